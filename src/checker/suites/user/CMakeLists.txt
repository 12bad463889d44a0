find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

clvet_library(user_suite
  SOURCES build.cpp computed_include.cpp contents.cpp data_file.cpp expression.cpp file_format.cpp
          formula.cpp guesses.cpp includes.cpp kernel.cpp launch.cpp launch_set.cpp npy.cpp
          options.cpp outline.cpp paths.cpp problem.cpp promises.cpp reproducer.cpp source.cpp
          source_tree.cpp starter.cpp suite.cpp table.cpp test_file.cpp trials.cpp
  USES clvet_harness clvet_image_oracle
  PRIVATE PkgConfig::png)
target_include_directories(clvet_user_suite SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
clvet_embed(clvet_user_suite source_tree.c.in starter.toml.in)
