#pragma once

#include "harness/test.hpp"
#include "suites/blas/routines.hpp"

namespace clvet::blas_suite {

// An operand as it is passed. Offset and stride count elements.
struct Argument {
  cl_mem buffer;
  std::byte* host;  // the buffer's first byte, for a library on the host
  std::size_t offset;
  std::size_t stride;  // the leading dimension, or the increment
};

// CLBlast and clBLAS share these status codes.
constexpr int success = 0;
constexpr int not_implemented = -1024;

class Library : public Implementation {
 public:
  // Returns the status, when the work is complete. Throws Skip for a routine that it lacks.
  virtual int call(const Routine& routine, const Scalars& scalars,
                   std::span<const Argument> operands) = 0;
  virtual bool has_status_codes() const { return true; }
};

std::vector<Adapter> adapters();

}  // namespace clvet::blas_suite
