# A project of its own, in C alone, that takes libclvet from where it is installed.
cmake_minimum_required(VERSION 3.22)
project(c_example LANGUAGES C)

find_package(clvet REQUIRED)

add_executable(c_example example.c)
target_link_libraries(c_example PRIVATE clvet::c)
