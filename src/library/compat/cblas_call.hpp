// One call of a CBLAS function: Netlib's rules for its arguments, over libclvet.
#pragma once

#include <cstdint>

#include "compat/arguments.hpp"
#include "compat/routines.hpp"

// NOLINTBEGIN(readability-identifier-naming): Netlib's names
extern "C" {
// A program may define its own handler. Position 0 means that no argument caused the failure.
void cblas_xerbla(int position, const char* function, const char* format, ...);
// If this is nonzero, handlers written for Netlib renumber the position for a row-major call.
extern int RowMajorStrg;
}
// NOLINTEND(readability-identifier-naming)

namespace clvet::compat {

class CblasCall : public Arguments {
 public:
  CblasCall(const char* function, const char* routine_name, Type element_type) noexcept;

  // Only routines of levels 2 and 3 have a layout, and only they refuse illegal arguments.
  void layout(int code) noexcept;
  void transpose_as(blas::classic::Transpose meaning, int code) noexcept;
  // A `size` of zero makes the call do nothing. A `width` of zero does not.
  void size(std::size_t Call::*field, int value) noexcept;
  void width(std::size_t Call::*field, int value) noexcept;

  void alpha(Scalar value) noexcept;
  void beta(Scalar value) noexcept;
  void cosine(double value) noexcept { call.alpha = value; }
  void sine(double value) noexcept { call.beta = value; }

  void operand(void* address, Role role, OperandForm form) noexcept;
  void operand(void* address, Role role, OperandForm form, int stride) noexcept;

  // These report an error to cblas_xerbla. After an illegal argument, they return if it does.
  void run();
  template <class Result>
  Result run_for() {
    Result result = 0;
    add(&result, Role::written, {}, 1).element_size = sizeof(Result);
    run();
    return result;
  }
  std::size_t run_for_index();

 private:
  HostOperand& add(void* address, Role role, const Region& region, int stride) noexcept;
  void compute();

  const char* function_;
  bool checks_arguments_ = false;
  bool is_empty_ = false;
  bool ignores_inputs_ = false;
  bool overwrites_ = false;
  std::array<HostOperand, 5> operands_ = {};
  std::size_t count_ = 0;
};

}  // namespace clvet::compat
