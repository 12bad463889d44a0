# The program, less its list of suites. Whatever links it defines built_in_suites().
add_library(clvet_cli OBJECT
  arguments.cpp build_hooks.cpp commands.cpp main.cpp man_page.cpp outputs.cpp reports.cpp
  test_files.cpp)
clvet_embed(clvet_cli clvet.1.in)
target_link_libraries(clvet_cli PUBLIC clvet_report clvet_runner clvet_user_suite PRIVATE CLI11::CLI11)
target_compile_definitions(clvet_cli PRIVATE CLVET_VERSION="${PROJECT_VERSION}")
# A library's builds must reach build_hooks.cpp too.
target_link_options(clvet_cli INTERFACE LINKER:--export-dynamic-symbol=cl*Program)

add_executable(clvet)
target_link_libraries(clvet PRIVATE clvet_cli clvet_suites)
clvet_private_runtime(clvet)

# The program writes its own man page, so a cross build has one only if it has an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(TARGET clvet POST_BUILD
    COMMAND clvet --man-page > ${PROJECT_BINARY_DIR}/clvet.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/clvet.1 VERBATIM)
endif()
