// Puts a program's files into a reproducer, which writes them to a temporary folder to build it.
#pragma once

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// Statements that define and build the cl_program `name`.
std::string c_user_program(const TestFile& file, const KernelLaunch& call, const std::string& name);

// The C that those need if the program includes any file.
std::string_view tree_definitions();

}  // namespace clvet::user_suite
