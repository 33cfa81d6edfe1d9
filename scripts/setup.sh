# shellcheck shell=bash
# Sourced by the other scripts and by .ci/run: the Debian packages, NVRTC and the build.
# Everything here writes to standard error, which leaves standard output to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034
{
  build_packages=(
    g++ cmake ninja-build pkgconf python3-glad python3-pip ca-certificates
    libx11-dev libxrandr-dev libxinerama-dev libxcursor-dev libxi-dev libxext-dev
    libgl-dev libgl1-mesa-dri libglx-mesa0
    libfmt-dev libseccomp-dev libcereal-dev libxxhash-dev libboost-dev libcli11-dev nlohmann-json3-dev
    libstb-dev libpng-dev zlib1g-dev libjpeg-dev libwebp-dev libtiff-dev libgif-dev libheif-dev
    fonts-inter fonts-jetbrains-mono fonts-dejavu-core fonts-droid-fallback
  )
  # From version 1.16, libheif's HEVC and AV1 decoders are packages of their own.
  grep -qs bookworm /etc/os-release ||
    build_packages+=(libheif-plugin-libde265 libheif-plugin-dav1d)
  test_packages=(libgtest-dev libgmock-dev xvfb procps
    python3-pytest python3-pytest-xdist python3-xlib python3-numpy python3-pil)
  # libclang-common has the headers that the wheel passes on.
  wheel_packages=(python3-venv dpkg-dev meson libclang-common-19-dev)
  windows_packages=(wine wine64 zip)
  check_packages=(clang-19 clang-format-19 clang-tidy-22 libclang-rt-19-dev
    clang-22 libclang-rt-22-dev libomp-22-dev flake8 mypy shellcheck file git)
}

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. The build needs the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists as they are." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Whole programs need clang 19 or newer, and some need its OpenMP library. All else works without.
install_program_compiler() {
  local wanted=()
  [[ -n ${WARPGLASS_CLANG:-} ]] || compgen -c clang- | grep -Ex 'clang-(19|[23][0-9])' >/dev/null ||
    wanted+=(clang-19)
  # Any version of the library will do, and installing a second one would remove the first.
  compgen -G '/usr/lib/*/libomp.so.5' >/dev/null || wanted+=(libomp5-19)
  ((${#wanted[@]})) || return 0
  install_missing "${wanted[@]}" ||
    echo "Going on without ${wanted[*]}, so some whole programs will not run." >&2
}

# fetch_missing_nvrtc [CMAKE_OPTION...]: where CMake would find none, gets NVIDIA's packages.
fetch_missing_nvrtc() {
  local option places=()
  for option in "$@"; do
    [[ $option =~ ^-D(WARPGLASS_CUDA_HOME|CMAKE_CUDA_COMPILER)= ]] && places+=("$option")
  done
  cmake "${places[@]}" -P "$root/cmake/find_nvrtc.cmake" 2>/dev/null && return
  # A folder that the user named is for CMake to complain of.
  [[ -n ${WARPGLASS_CUDA_HOME:-} || ${places[*]} == *WARPGLASS_CUDA_HOME* ]] && return
  echo "There is no CUDA Toolkit 12.1 or newer." >&2
  "$root/scripts/fetch-cuda"
}

# A compiler takes up to 2 GB, and a laptop may have many cores and little memory.
build_jobs() {
  awk -v cores="$(nproc)" '/^MemAvailable/ {
    jobs = int($2 / 2000000); print (jobs < 1 ? 1 : jobs > cores ? cores : jobs) }' /proc/meminfo
}

# build [CMAKE_OPTION...]: the default preset, into build/.
build() {
  fetch_missing_nvrtc "$@"
  cmake -S "$root" --preset default --log-level=NOTICE "$@" >&2
  cmake --build "$root/build" --parallel "$(build_jobs)" >&2
}

# Gives Wine a folder of its own, and the DLLs that the Windows build links.
use_wine() {
  export WINEPREFIX=$root/build-package/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
  export WINEPATH=$root/build-package/windows/libraries/Library/bin LANG=C.UTF-8
  [[ -d $WINEPREFIX ]] || DISPLAY='' wineboot --init >/dev/null 2>&1
}
