# libclvet's tests of threads. They need little else, so this folder is also a project of its own,
# which threads_test.cpp builds under ThreadSanitizer.
if(NOT TARGET clvet_kernels)
  cmake_minimum_required(VERSION 3.22)
  project(thread_tests LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  find_package(GTest REQUIRED)
  add_subdirectory(../../.. clvet)
endif()

add_executable(thread_tests threads.cpp)
target_link_libraries(thread_tests PRIVATE clvet_kernels GTest::gtest_main ${CMAKE_DL_LIBS})
