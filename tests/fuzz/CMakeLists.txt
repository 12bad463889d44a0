add_executable(clvet_fuzzer fuzzer.cpp parsers.cpp)
target_include_directories(clvet_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(clvet_fuzzer PRIVATE clvet_runner clvet_init)
target_link_options(clvet_fuzzer PRIVATE -fsanitize=fuzzer)
