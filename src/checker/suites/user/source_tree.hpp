// Puts a program's files into a reproducer, which writes them to a temporary folder to build it.
#pragma once

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

struct EmbeddedProgram {
  std::string source;   // for clCreateProgramWithSource
  std::string options;  // for clBuildProgram
  std::string entries;  // the rows of a C array of Entry; empty if the program includes nothing
};

EmbeddedProgram embed_program(const TestFile& file, const KernelLaunch& call);

// The C that defines Entry and build_in_tree.
std::string_view tree_definitions();

}  // namespace clvet::user_suite
