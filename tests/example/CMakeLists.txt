# The program, with the guide's example and a suite of the tests' own in place of the built-in ones.
add_executable(clvet_with_example suites.cpp ${PROJECT_SOURCE_DIR}/examples/suite/popcount.cpp)
target_link_libraries(clvet_with_example PRIVATE clvet_cli)
clvet_private_runtime(clvet_with_example)
