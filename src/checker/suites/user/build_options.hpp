// Parses the options of an OpenCL compiler.
#pragma once

#include "suites/user/includes.hpp"

namespace clvet::user_suite {

// Splits a text into words as BuildOptions does, and takes their quotes off.
Strings split_options(std::string_view text);

struct BuildOptions {
  Strings folders;   // of -I, as they were written but for their quotes
  Macros macros;     // of -D
  std::string rest;  // every option but -I, untouched

  // Quotes, braces and a backslash before a space keep a word together.
  static BuildOptions parse(std::string_view text);
};

}  // namespace clvet::user_suite
