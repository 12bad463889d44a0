#pragma once

#include "suites/blas/routine.hpp"

namespace clvet::blas_suite {

// One way to break one argument, and the status that CLBlast and clBLAS document for it.
struct BadArgument {
  enum class Kind { null_buffer, short_buffer, bad_stride };

  std::string name;
  Kind kind;
  std::size_t operand;
  int status;
  int older_status;  // in the releases of CLBlast before 1.7, where z counts as y
};

std::vector<BadArgument> bad_arguments(const Routine& routine);

}  // namespace clvet::blas_suite
