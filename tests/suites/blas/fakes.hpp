#pragma once

#include "support/program.hpp"

namespace clvet::testing {

// A stand-in library from tests/fakes, as --impl and --reference take it.
inline std::string fake(const std::string& name) {
  return name + ":" + shell_quote(built("tests/libfake_" + name + ".so"));
}

}  // namespace clvet::testing
