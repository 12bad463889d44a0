add_executable(clvet
  arguments.cpp build_hooks.cpp commands.cpp main.cpp outputs.cpp reports.cpp test_files.cpp)
target_link_libraries(clvet PRIVATE clvet_report clvet_runner clvet_suites CLI11::CLI11)
target_compile_definitions(clvet PRIVATE CLVET_VERSION="${PROJECT_VERSION}")
clvet_private_runtime(clvet)
# A library's builds must reach build_hooks.cpp too.
target_link_options(clvet PRIVATE LINKER:--export-dynamic-symbol=cl*Program)
