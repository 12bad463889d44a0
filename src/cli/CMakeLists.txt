add_executable(clvet arguments.cpp commands.cpp main.cpp outputs.cpp reports.cpp test_files.cpp)
target_link_libraries(clvet PRIVATE clvet_report clvet_runner clvet_suites CLI11::CLI11)
target_compile_definitions(clvet PRIVATE CLVET_VERSION="${PROJECT_VERSION}")
clvet_private_runtime(clvet)
