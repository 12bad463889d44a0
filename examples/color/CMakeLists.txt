add_executable(color_example convert.cpp)
target_link_libraries(color_example PRIVATE clvet::clvet)
clvet_private_runtime(color_example)
