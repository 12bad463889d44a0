cmake_minimum_required(VERSION 3.22)
project(clvet VERSION 0.4.0 LANGUAGES CXX)

option(CLVET_CHECKER "Build the clvet program as well as libclvet" ${PROJECT_IS_TOP_LEVEL})
option(CLVET_COMPAT "Build libclblast.so.1 and libclvet_cblas.so" ${PROJECT_IS_TOP_LEVEL})
option(CLVET_PYTHON "Build the Python module, which needs nanobind" OFF)
option(CLVET_TESTS "Build the tests" OFF)
option(CLVET_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CLVET_FUZZ "Build the fuzzer of the parsers, which needs Clang" OFF)
option(CLVET_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# No contraction: a seed must give the same inputs and bounds on every host.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${CLVET_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC 12 sees an overlap in "text" + std::string
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It warns of any function that takes a temporary and returns a reference, to whatever that is.
  add_compile_options(-Wno-dangling-reference)
endif()
# Only inner loops repay a slow optimizer; clvet_library's HOT marks the folders that have them.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
  if(CLVET_SANITIZE)
    set(CMAKE_CXX_FLAGS_RELEASE "-Og -DNDEBUG") # the sanitizers make even -O1 slow to compile
  endif()
  # A folder's files instantiate the same templates, so compiling them as one halves the build.
  set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile the files of each folder as one")
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

include(cmake/sanitizers.cmake)
include(cmake/targets.cmake)
include(GNUInstallDirs)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src)
include(cmake/interface.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(CLVET_PYTHON)
  add_subdirectory(python)
endif()
if(CLVET_TESTS)
  enable_testing()
  add_subdirectory(examples/blas)
  add_subdirectory(examples/color)
  add_subdirectory(examples/testing)
  add_subdirectory(tests)
  add_subdirectory(tests/python)
endif()
if(CLVET_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
