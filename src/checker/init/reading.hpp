// Reads a program as a compiler does, and has the device's compiler confirm it if there is one.
#pragma once

#include "init/compiler_report.hpp"
#include "init/syntax.hpp"

namespace clvet::user_suite::init {

struct Reading {
  Program program;
  Function kernel;
  Strings other_kernels;
  Strings missing;                           // the macros that the program uses and nothing defines
  Strings remarks;                           // on those, and on a program that does not build
  std::map<std::string, std::size_t> sizes;  // of the types, as the compiler gave them
};

// `kernel` is empty for the first. Throws UsageError.
Reading read_program(const ProgramRequest& request, const std::string& kernel,
                     const AskWorker& ask);

}  // namespace clvet::user_suite::init
