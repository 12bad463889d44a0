cmake_minimum_required(VERSION 3.22)
project(client LANGUAGES CXX)

find_package(clvet 0.1 REQUIRED)
add_executable(client main.cpp)
target_link_libraries(client PRIVATE clvet::clvet clvet::testing)
