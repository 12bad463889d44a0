find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng zlib)
include(GoogleTest)

set(CMAKE_CXX_FLAGS_RELEASE -O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(cross)
  return()
endif()

# The OpenCL layer that plants defects in a real driver, and the stand-ins for libraries.
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.cpp)
add_library(planting_layer MODULE ${layer_sources})
target_include_directories(planting_layer PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(planting_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
clvet_private_runtime(planting_layer)
add_subdirectory(example)
add_subdirectory(fakes)
add_subdirectory(poser)
add_subdirectory(library/threads)

add_executable(first_call library/first_call.cpp)
target_link_libraries(first_call PRIVATE clvet_kernels ${CMAKE_DL_LIBS})
clvet_private_runtime(first_call)

add_executable(host_speed EXCLUDE_FROM_ALL library/host_speed.cpp)
target_link_libraries(host_speed PRIVATE clvet_kernels)
clvet_private_runtime(host_speed)

if(TARGET clvet_opencv)
  add_executable(opencv_header_test library/opencv_header.cpp)
  target_include_directories(opencv_header_test SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(opencv_header_test PRIVATE
    clvet::clvet GTest::gtest_main ${OPENCV_IMGPROC} ${OPENCV_CORE})
  # A test builds this itself. The target only gives clang-tidy its flags.
  add_library(opencv_program OBJECT EXCLUDE_FROM_ALL capture/opencv_program.cpp)
  target_include_directories(opencv_program SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
endif()

# A test builds this against the installed package. The target only gives clang-tidy its flags.
add_library(released_client OBJECT EXCLUDE_FROM_ALL released/0.1.0/client/main.cpp)
target_link_libraries(released_client PRIVATE clvet::clvet)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
# Nothing here calls fuzzer.cpp, but this way every build compiles it and clang-tidy has its flags.
add_executable(clvet_tests ${test_sources} fuzz/fuzzer.cpp fuzz/parsers.cpp
  ${PROJECT_SOURCE_DIR}/src/checker/built_in_suites.cpp)
target_link_libraries(clvet_tests PRIVATE
  clvet_init clvet_report clvet_runner clvet_suites clvet_testing GTest::gmock_main
  nlohmann_json::nlohmann_json PkgConfig::mpfr PkgConfig::png rapidcheck)
target_compile_definitions(clvet_tests PRIVATE
  CLVET_BINARY_DIR="${PROJECT_BINARY_DIR}" CLVET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(clvet_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/src/checker/text/format.hpp <gmock/gmock.h> <filesystem> <fstream>)
set_target_properties(clvet_tests PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
endforeach()
add_dependencies(clvet_tests clvet clvet_cblas clvet_clblast planting_layer posing_layer
  clvet_shared clvet_with_example first_call thread_tests)

# A report ends its process by SIGABRT, since status 1 could pass for a finding. The drivers leak,
# crash and overrun, and other people's programs load our libraries: none of that is our fault.
set(asan abort_on_error=1 detect_leaks=0 handle_segv=0 handle_sigbus=0 handle_sigfpe=0
         use_sigaltstack=0 allocator_may_return_null=1 alloc_dealloc_mismatch=0
         new_delete_type_mismatch=0 verify_asan_link_order=0
         suppressions=${CMAKE_CURRENT_SOURCE_DIR}/asan_suppressions.txt)
list(JOIN asan : asan)
function(discover filter cost)
  gtest_discover_tests(clvet_tests TEST_FILTER ${filter}
    DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
    PROPERTIES COST ${cost} TIMEOUT 1800 ENVIRONMENT ASAN_OPTIONS=${asan}
               ENVIRONMENT_MODIFICATION UBSAN_OPTIONS=set:abort_on_error=1:print_stacktrace=1)
endfunction()
# The longest tests start first, so that none is left to run alone at the end.
discover(*WholeImageSuite* 1000)
discover(-*WholeImageSuite* 0)
