# The checker. Each folder is a static library, made of all its files.
set(CLVET_INCLUDE_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(clvet_headers INTERFACE)
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_path(PCG_INCLUDE_DIR pcg_random.hpp REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(clvet_headers SYSTEM INTERFACE ${fmt_headers} ${MUSTACHE_INCLUDE_DIR}
  ${PCG_INCLUDE_DIR} ${TOML_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})

# Debian's CMake package for OpenCV would pull in all of OpenCV; two libraries are enough.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5)
find_library(OPENCV_CORE opencv_core)
find_library(OPENCV_IMGPROC opencv_imgproc)

# The rest are static, since the program must run where only it has been copied.
list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)
pkg_check_modules(static_mpfr REQUIRED IMPORTED_TARGET mpfr>=4.2)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng zlib)
# Never a shared one, which would load the system's C++ runtime ahead of the driver.
find_library(PUGIXML_LIBRARY libpugixml.a REQUIRED)
find_library(MCPP_LIBRARY libmcpp.a REQUIRED)

clvet_library(text FOLDERS text USES clvet_headers)
# Every clvet_library from here on shares these headers, which are much of the cost of compiling it.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(clvet_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(clvet_precompiled PRIVATE clvet_headers Threads::Threads)
target_precompile_headers(clvet_precompiled PRIVATE
  text/format.hpp <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map>
  <memory> <optional> <set> <span> <string> <vector>)

clvet_library(numeric HOT FOLDERS numeric USES clvet_text)
target_compile_definitions(clvet_numeric PRIVATE CL_TARGET_OPENCL_VERSION=300)
foreach(subject blas color image)
  clvet_library(${subject}_oracle HOT FOLDERS oracle/${subject} USES clvet_numeric)
endforeach()
clvet_library(compiler_oracle FOLDERS oracle/compiler USES clvet_numeric)
clvet_library(builtin_oracle HOT FOLDERS oracle/builtin USES clvet_numeric
  PRIVATE PkgConfig::static_mpfr)
clvet_library(platform FOLDERS platform USES clvet_numeric Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
clvet_library(record FOLDERS record USES clvet_platform PRIVATE nlohmann_json::nlohmann_json)
clvet_library(harness FOLDERS harness USES clvet_cl clvet_record)
clvet_library(testing FOLDERS testing USES clvet_harness)
clvet_library(worker FOLDERS worker USES clvet_harness)
clvet_library(runner FOLDERS runner USES clvet_worker)
clvet_library(report FOLDERS report USES clvet_record PRIVATE PkgConfig::png ${PUGIXML_LIBRARY})

clvet_library(own_library FOLDERS suites/own USES clvet_harness clvet_kernels)
clvet_library(blas_suite FOLDERS suites/blas USES clvet_blas_oracle clvet_own_library
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::ffi)
clvet_library(builtin_suite FOLDERS suites/builtin USES clvet_builtin_oracle clvet_harness)
clvet_library(color_suite FOLDERS suites/color USES clvet_color_oracle clvet_own_library
  PRIVATE PkgConfig::png)
clvet_library(image_suite FOLDERS suites/image USES clvet_image_oracle clvet_harness)
clvet_library(compiler_suite FOLDERS suites/compiler USES clvet_compiler_oracle clvet_harness)
clvet_library(user_suite FOLDERS suites/user USES clvet_image_oracle clvet_harness
  PRIVATE PkgConfig::png)
clvet_library(init FOLDERS init USES clvet_user_suite PRIVATE ${MCPP_LIBRARY})
add_library(clvet_suites INTERFACE)
target_link_libraries(clvet_suites INTERFACE
  clvet_blas_suite clvet_builtin_suite clvet_color_suite clvet_compiler_suite clvet_image_suite
  clvet_user_suite)

# The program, less its list of suites. Whatever links it defines built_in_suites().
add_library(clvet_cli OBJECT)
clvet_add_folder(clvet_cli cli)
target_link_libraries(clvet_cli PUBLIC clvet_init clvet_report clvet_runner
  PRIVATE CLI11::CLI11)
target_include_directories(clvet_cli PRIVATE ..)
# A library's builds must reach build_hooks.cpp too.
target_link_options(clvet_cli INTERFACE LINKER:--export-dynamic-symbol=cl*Program)
add_executable(clvet built_in_suites.cpp)
target_link_libraries(clvet PRIVATE clvet_cli clvet_suites)
clvet_private_runtime(clvet)

# The program writes its own man page, so a cross build has one only if it has an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(TARGET clvet POST_BUILD
    COMMAND clvet --man-page > ${PROJECT_BINARY_DIR}/clvet.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/clvet.1 VERBATIM)
endif()

# OpenCV has only a C++ interface, so a module that links it stands between it and the program.
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE AND OPENCV_IMGPROC)
  add_library(clvet_opencv MODULE opencv/opencv_module.cpp)
  target_include_directories(clvet_opencv PRIVATE ${CLVET_INCLUDE_ROOT})
  target_include_directories(clvet_opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(clvet_opencv PRIVATE clvet_cl ${OPENCV_IMGPROC} ${OPENCV_CORE})
else()
  message(STATUS "OpenCV was not found: --impl opencv and opencv-cpu will not be available")
endif()

# What the program knows of its build: its version, and how to compile a reproducer.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(JOIN CLVET_SANITIZER_FLAGS " " sanitizers)
foreach(name harness own_library color_suite cli)
  target_compile_definitions(clvet_${name} PRIVATE CLVET_VERSION="${PROJECT_VERSION}"
    CLVET_TO_INCLUDES="${to_includes}" CLVET_TO_LIBRARIES="${to_libraries}"
    CLVET_SANITIZER_FLAGS=" ${sanitizers}" CLVET_OPENCV_INCLUDE_DIR="${OPENCV_INCLUDE_DIR}")
endforeach()
