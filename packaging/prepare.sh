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
    conda_folder "$libraries" win-64 "${codecs[@]}"
    libraries+=/Library
    mv "$libraries"/bin/{L,l}erc.dll  # CMake looks for it in lower case
    copy_conda_licences "$work/compiler" "$libraries/licences" 'mingw-w64-*'
    "$root/scripts/fetch-cuda" "$work/cuda" win_amd64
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
