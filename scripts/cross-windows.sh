#!/usr/bin/env bash
# Builds libclvet.a, clvet.dll and clblast.dll for 64-bit Windows, in build/windows.
# usage: scripts/cross-windows.sh [FOLDER [CMAKE_OPTION...]]
set -euo pipefail
folder=$(realpath -m "${1:-$(dirname "$0")/../build/windows}")
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages cmake ninja-build "${windows_packages[@]}"

# OpenCL's headers suit any system. The import library names only the functions of OpenCL 1.2, so
# a call to a later one fails to link, and not when Windows loads the DLL beside an old OpenCL.dll.
sysroot=$folder/sysroot
if [[ ! -e $sysroot/lib/libOpenCL.a ]]; then
  mkdir -p "$sysroot/include" "$sysroot/lib"
  cp -r /usr/include/CL "$sysroot/include"
  {
    echo EXPORTS
    x86_64-w64-mingw32-gcc-posix -E -DCL_TARGET_OPENCL_VERSION=120 -I "$sysroot/include" \
      "$sysroot/include/CL/cl.h" | grep -oE '\bcl[A-Z]\w+' | sort -u
  } >"$sysroot/lib/OpenCL.def"
  x86_64-w64-mingw32-dlltool --dllname OpenCL.dll --input-def "$sysroot/lib/OpenCL.def" \
    --output-lib "$sysroot/lib/libOpenCL.a"
fi

configure "$folder" --toolchain "$PWD/cmake/toolchains/mingw-x86_64.cmake" \
  -DCMAKE_FIND_ROOT_PATH="$sysroot" -DCLVET_CHECKER=OFF "${@:2}"
cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
