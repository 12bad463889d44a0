// Pieces of the stand-alone programs that `clvet repro` writes. All of it is both C99 and C++.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/device.hpp"
#include "numeric/scalar.hpp"

namespace clvet {

// "cl_float".
std::string c_name(const ScalarType& type);
// The number in an expression of that type.
std::string c_value(const ScalarType& type, const std::string& expression);

// A literal for exactly `text`, with a line of source for each of its lines.
std::string c_string(std::string_view text);
std::string c_number(Exact value);

// Statements that define an aligned array `name` which holds `bytes`.
std::string c_array(const ScalarType& type, const std::string& name,
                    std::span<const std::byte> bytes);

// Statements that print the values of `expressions` and what was expected, and return 0 if the
// values are those of one of the alternatives, or else 1.
std::string c_verdict(const Strings& expressions,
                      const std::vector<std::vector<Allowed>>& alternatives);

// Statements that say what is wrong and return 1 if `condition` holds, or else return 0.
std::string c_finding(const std::string& condition, const std::string& got,
                      const std::string& expected);
std::string indented(const std::string& statements);

// "(1, [0.5, 0.6]) or (0, 0)".
std::string describe_alternatives(const std::vector<std::vector<Allowed>>& alternatives);

// Statements that load a shared library as `library`.
std::string c_load(const std::string& path);

struct Reproducer {
  std::string id;
  std::string problem;      // what the calls do
  std::string definitions;  // at file scope
  // The body of a function that has `device`, `context`, `queue`, `status` and CHECK(call).
  std::string statements;
  // From c_verdict. Without one, the defect is that a call fails, crashes or hangs.
  std::string verdict;
};

std::string c_program(const Device& device, const Reproducer& reproducer);

}  // namespace clvet
