# A project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_CLVET_IS_INSTALLED
cmake_minimum_required(VERSION 3.22)
project(saxpy_test LANGUAGES CXX)

if(NOT TARGET clvet::testing)
  find_package(clvet 0.1 REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(saxpy_test saxpy_test.cpp)
target_link_libraries(saxpy_test PRIVATE clvet::testing GTest::gtest_main)
