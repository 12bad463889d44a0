// What must hold of the parsers that we wrote, whatever they are given. The property tests and the
// fuzzer share it.
#pragma once

#include "text/strings.hpp"

namespace clvet::testing {

struct Parser {
  std::string name;
  // False if the input was refused, as it must be by a UsageError. Anything else that it throws
  // is a fault.
  bool (*takes)(const std::string& input);
  Strings samples;  // that it takes
};

std::vector<Parser> parsers();

// The bytes of a .npy file.
std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     bool is_fortran = false, int version = 1);

}  // namespace clvet::testing
