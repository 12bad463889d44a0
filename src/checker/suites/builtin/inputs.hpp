// Directed inputs for a function: its operands together.
#pragma once

#include "oracle/builtin/permitted.hpp"
#include "suites/builtin/values.hpp"

namespace clvet::builtin_suite {

// How many inputs a function gets.
enum class Effort {
  few,  // for constants, which cost compile time, and for a simulator
  usual,
  full,
};

// Inputs for one lane of a function that works lane by lane. Like ones are next to each other.
// The oracle shows where the function has its zeros, poles and overflows.
std::vector<Values> lane_inputs(const Overload& overload, Effort effort, Oracle& oracle,
                                Random& random);

// Every lane of every operand, one call after another, for a function of whole vectors.
std::vector<Bits> vector_inputs(const Overload& overload, Effort effort, Random& random);

}  // namespace clvet::builtin_suite
