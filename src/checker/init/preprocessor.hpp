// Runs a program's text through mcpp, a C99 preprocessor.
#pragma once

#include "suites/user/includes.hpp"

namespace clvet::user_suite::init {

struct Preprocessed {
  std::string text;
  Strings errors;  // of #error, and of headers that are not found
};

// Each of `macros` is NAME or NAME=VALUE, as for -D. Throws UsageError.
Preprocessed preprocess(const Sources& sources, const Strings& folders, const Strings& macros);

// The macros that every full-profile device of OpenCL 1.2 with images and doubles defines.
Strings usual_macros();

// The names that the conditions of #if and the like test, in any branch.
Strings tested_macros(const Sources& sources);
// Those that decide whether the source itself defines `macro`.
Strings macros_guarding(const Sources& sources, const std::string& macro);
// The names that any branch defines.
Strings defined_macros(const Sources& sources);

}  // namespace clvet::user_suite::init
