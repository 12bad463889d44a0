#!/usr/bin/env bash
# Builds libclvet, the drop-ins and the checker for 64-bit Arm Linux, in build/arm.
# usage: scripts/cross-arm.sh [FOLDER [CMAKE_OPTION...]]
set -euo pipefail
folder=$(realpath -m "${1:-$(dirname "$0")/../build/arm}")
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages cmake ninja-build pkg-config "${arm_packages[@]}"

# apt gets a state folder of its own, so that the system's architectures and packages stay as they
# are. Its hooks are cleared, since they tend the system's caches.
state=$folder/apt
arm_apt() {
  "$1" -c "$state/apt.conf" -o Dir::State="$state" -o Dir::State::status=/dev/null \
    -o Dir::Cache="$state" -o APT::Architecture=arm64 -o APT::Architectures=arm64 "${@:2}"
}

# The libraries of a native build and its tests, less OpenCV and CLBlast, and what they depend on.
libraries=$(printf '%s\n' "${build_packages[@]}" "${test_packages[@]}" |
  grep -e '-dev$' | grep -v -e opencv -e clblast -e python
  printf '%s\n' libgmp-dev ocl-icd-libopencl1 opencl-c-headers zlib1g-dev)

sysroot=$folder/sysroot
if [[ ! -e $sysroot/packages.txt || $(<"$sysroot/packages.txt") != "$libraries" ]]; then
  mkdir -p "$state/lists/partial" "$state/debs" "$sysroot"
  printf '#clear APT::Update::%s;\n' Post-Invoke Post-Invoke-Success >"$state/apt.conf"
  # A package list that is partly out of reach may still do.
  arm_apt apt-get update -qq || true
  mapfile -t packages <<<"$libraries"
  # fmt's CMake package insists on its shared library, whose name holds its version.
  packages+=("$(arm_apt apt-cache depends --important libfmt-dev | grep -oE 'libfmt[0-9]+')")
  (cd "$state/debs" && arm_apt apt-get download -qq "${packages[@]}")
  for package in "$state"/debs/*.deb; do
    dpkg-deb -x "$package" "$sysroot"
  done
  rm -r "$state"
  echo "$libraries" >"$sysroot/packages.txt"
fi

configure "$folder" --toolchain "$PWD/cmake/toolchains/aarch64-linux.cmake" \
  -DCMAKE_SYSROOT="$sysroot" "${@:2}"
cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
