# A user of CLBlast, in C and in C++, that knows nothing of clvet.
cmake_minimum_required(VERSION 3.22)
project(client LANGUAGES C CXX)

find_package(CLBlast 1.5 REQUIRED)

configure_file(client.c client.cpp COPYONLY)
add_executable(in_c client.c)
add_executable(in_cxx ${PROJECT_BINARY_DIR}/client.cpp)
target_link_libraries(in_c PRIVATE clblast)
target_link_libraries(in_cxx PRIVATE clblast)
