# shellcheck shell=bash
# Sourced by scripts/package: fills $WARPGLASS_PACKAGING with a compiler and the libraries for $system.
# shellcheck disable=SC2154

# conda_folder FOLDER PLATFORM PACKAGE...
conda_folder() {
  micromamba create --quiet --yes --prefix "$1" --platform "$2" --override-channels \
    --channel conda-forge "${@:3}" >/dev/null
}

# Unpacks Debian's source packages, with lists of its own so that it needs no root.
fetch_sources() {
  local apt=$1/apt
  mkdir -p "$apt"/{lists/partial,parts}
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' | sed -nE '/-security /d; s/^(Debian|Ubuntu) //p' |
    sort -u >"$apt/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/parts"
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update
  (cd "$1" && apt-get "${options[@]}" source fmtlib giflib dav1d libde265 libheif >/dev/null)
}

# copy_conda_licences FOLDER DESTINATION NAME_PATTERN...
copy_conda_licences() {
  local pattern record package
  mkdir -p "$2"
  for pattern in "${@:3}"; do
    for record in "$1"/conda-meta/$pattern.json; do
      package=$(/usr/bin/python3 -c 'import json, sys
print(json.load(open(sys.argv[1]))["extracted_package_dir"])' "$record")
      [[ ! -d $package/info/licenses ]] ||
        cp -r "$package/info/licenses" "$2/$(basename "${record%-*}")"
    done
  done
}

# Debian's libraries that are headers alone serve any system.
link_headers() {
  local name
  for name in "${@:2}"; do ln -s "/usr/include/$name" "$1/include/$name"; done
}

# The numbers and structures of the system calls that came after glibc 2.28.
copy_kernel_headers() {
  mkdir -p "$1/linux"
  cp /usr/include/linux/{landlock,openat2,close_range,ptrace}.h "$1/linux"
  sed -nE 's/^#define __NR_(landlock_\w+|openat2|close_range) /#define SYS_\1 /p' \
    /usr/include/x86_64-linux-gnu/asm/unistd_64.h >"$1/new_calls.h"
}

# build_program_libraries WORK LIBRARIES: the C and C++ libraries that users' programs link on
# Windows, and the flags for their headers. The first is MinGW's, and Zig builds the second.
build_program_libraries() {
  local tools=$1/compiler/bin/x86_64-w64-mingw32 from=$1/compiler/x86_64-w64-mingw32/sysroot/usr/lib
  local zig=$1/zig/ziglang to=$2/for-programs headers=lib/libc/include/any-windows-any name
  /usr/bin/python3 -m pip install --quiet --no-compile --root-user-action=ignore --target "$1/zig" \
    "$(grep -o 'ziglang==[0-9.]*' "$root/pyproject.toml")"
  mkdir -p "$to" "$2/licences/zig"
  cp "$zig/LICENSE" "$2/licences/zig"
  cp "$zig/lib/libcxx/LICENSE.TXT" "$2/licences/zig/libc++.txt"
  {
    echo "create merged.a"
    for name in mingw32 mingwex ucrt pthread kernel32 advapi32 user32 shell32; do
      cp "$from/lib$name.a" "$1/zig" && echo "addlib lib$name.a"
    done
    echo save
  } >"$1/zig/merge"
  (cd "$1/zig" && "$tools-ar" -M <merge)
  # With no line numbers, no place in these is taken for one in the user's program.
  "$tools-objcopy" --strip-debug "$1/zig/merged.a" "$to/libmingw32.lib"
  "$tools-objcopy" --strip-debug "$from/crt2.o" "$to/crt2.obj"
  printf '%s\n' {,sys_}"include_dir=$zig/$headers" "crt_dir=$to" {msvc_lib,kernel32_lib,gcc}_dir= \
    >"$zig/libc.txt"
  echo 'int main() {}' >"$zig/empty.cpp"
  (cd "$zig" && ZIG_LIBC=libc.txt ZIG_GLOBAL_CACHE_DIR=cache ZIG_LOCAL_CACHE_DIR=cache \
    ZIG_VERBOSE_CC=1 ./zig c++ -target x86_64-windows-gnu -O2 -s -w empty.cpp 2>log) ||
    { tail -n 5 "$zig/log" && return 1; }
  cp "$zig"/cache/o/*/{c++,c++abi,unwind,compiler_rt}.lib "$to"
  {
    grep -m 1 ' empty.cpp ' "$zig/log" | grep -o ' -D_LIBC[^ ]*' | tr -d ' '
    # The last three let CUDA's headers, which know only Linux's and Microsoft's, work with these.
    printf '%s\n' lib/{libcxx/,libcxxabi/,}include "$headers" -D__MSVCRT_VERSION__=0xE00 \
      -D_WIN32_WINNT=0x0a00 -DNOMINMAX -D_USE_MATH_DEFINES -D__CRT__NO_INLINE -U__ELF__
  } >"$to/flags"
}

prepare() {
  local work=$WARPGLASS_PACKAGING libraries=$WARPGLASS_PACKAGING/libraries
  local codecs=(libpng libjpeg-turbo libwebp-base libtiff zlib)
  rm -rf "$work"
  mkdir -p "$work"
  if [[ $system == linux ]]; then
    conda_folder "$work/compiler" linux-64 gxx_linux-64=14 sysroot_linux-64=2.28
    # Left as it is, this compiler has every program look for libraries in the compiler's folder.
    sed -i -E 's/-rpath [^ }]+//' "$work"/compiler/lib/gcc/*/*/specs
    # Later builds of lerc need a newer libstdc++ than manylinux_2_28 allows.
    conda_folder "$libraries" linux-64 "${codecs[@]}" libseccomp lerc=4.0.0=h27087fc_0
    link_headers "$libraries" X11
    copy_kernel_headers "$work/kernel-headers"
    "$root/scripts/fetch-cuda" "$work/cuda"
  else
    conda_folder "$work/compiler" linux-64 gxx_win-64=15
    conda_folder "$libraries" win-64 "${codecs[@]}" llvm-openmp
    libraries+=/Library
    mv "$libraries"/bin/{L,l}erc.dll  # CMake looks for it in lower case
    copy_conda_licences "$work/compiler" "$libraries/licences" 'mingw-w64-*'
    "$root/scripts/fetch-cuda" "$work/cuda" win_amd64
    build_program_libraries "$work" "$libraries"
  fi
  link_headers "$libraries" boost cereal CLI nlohmann stb xxhash.h
  copy_conda_licences "$work/libraries" "$libraries/licences" '*'
  fetch_sources "$work/sources"
  cmake -S "$root/packaging/libraries" -B "$work/libraries-build" -G Ninja --log-level=WARNING \
    --toolchain "$root/packaging/$system.cmake" -DSOURCES="$work/sources" \
    -DCMAKE_INSTALL_PREFIX="$libraries" -DWARPGLASS_UNOPTIMISED="$unoptimised"
  cmake --build "$work/libraries-build" --parallel 1 --target install >"$work/libraries.log" ||
    { tail -n 40 "$work/libraries.log" && return 1; }
}
