# What a program needs to be built against our libclblast: headers, a CMake package and a pkg-config
# file. They lie beside the library, both here and when installed, so that they shadow nothing.
include(CMakePackageConfigHelpers)
include(enums.cmake)
include(functions.cmake)

# The latest release of CLBlast whose interface the drop-in has.
set(major 1)
set(minor 7)
set(patch 0)

declare_enums(c_enums cxx_enums)
declare_functions(c_functions cxx_functions)

set(folder ${PROJECT_BINARY_DIR}/compat)
foreach(header clblast.h clblast_c.h clblast_half.h)
  configure_file(${header}.in ${folder}/include/${header} @ONLY)
endforeach()
configure_file(clblast.pc.in ${folder}/pkgconfig/clblast.pc @ONLY)
file(GENERATE OUTPUT ${folder}/cmake/CLBlastConfig.cmake
     INPUT ${CMAKE_CURRENT_SOURCE_DIR}/CLBlastConfig.cmake.in)
write_basic_package_version_file(${folder}/cmake/CLBlastConfigVersion.cmake
  VERSION ${major}.${minor}.${patch} COMPATIBILITY SameMajorVersion)
