// What a kernel's text says about how exactly its results can repeat.
#pragma once

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// Each is true if it may be so. The text is not preprocessed, so every branch counts.
struct KernelTraits {
  bool has_reals = false;
  bool has_halves = false;
  bool has_floats = false;
  bool has_doubles = false;
  bool has_chars = false;  // signed ones, as are the shorts
  bool has_shorts = false;
  bool has_fast_math = false;  // or a linear filter, whose weights may have as few bits
  bool may_depend_on_order =
      false;  // it uses the value of an atomic function, exchanges one, or has one of reals
};

// Of the kernels that are launched, without the functions and macros that they never use.
KernelTraits traits_of(const FileProblem& problem);

}  // namespace clvet::user_suite
