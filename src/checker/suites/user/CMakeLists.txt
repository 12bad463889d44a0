# toml++ is compiled in, and muparser is loaded at run time: see "Loading and linking" in
# docs/architecture.md.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(MUPARSER_INCLUDE_DIR muParserDLL.h REQUIRED)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)

clvet_library(user_suite
  SOURCES build.cpp computed_include.cpp contents.cpp data_file.cpp file_format.cpp formula.cpp
          guesses.cpp includes.cpp kernel.cpp launch.cpp npy.cpp options.cpp outline.cpp paths.cpp
          problem.cpp promises.cpp reproducer.cpp session.cpp source.cpp source_tree.cpp starter.cpp
          suite.cpp table.cpp test_file.cpp trials.cpp
  USES clvet_image_oracle clvet_testing
  PRIVATE PkgConfig::png)
target_include_directories(clvet_user_suite SYSTEM PRIVATE
  ${TOML_INCLUDE_DIR} ${MUPARSER_INCLUDE_DIR})
clvet_embed(clvet_user_suite guarded.c.in source_tree.c.in starter.toml.in)
# GCC refuses a member of a file's private type if that file is included by another.
set_property(SOURCE formula.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
