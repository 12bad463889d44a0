// One call of a CBLAS function: Netlib's rules for its arguments, over libclvet.
#pragma once

#include <cstdint>

#include "compat/arguments.hpp"
#include "compat/routines.hpp"

// NOLINTBEGIN(readability-identifier-naming): Netlib's names
extern "C" {
// A program may define its own. Position 0 stands for a failure that is no argument's.
void cblas_xerbla(int position, const char* function, const char* format, ...);
// While it is set, handlers written for Netlib take a position to be that of the transposed call.
extern int RowMajorStrg;
}
// NOLINTEND(readability-identifier-naming)

namespace clvet::compat {

class CblasCall : public Arguments {
 public:
  CblasCall(const char* function, const char* routine_name, Type element_type) noexcept;

  // Having one makes it a routine of level 2 or 3. Level 1 refuses nothing.
  void layout(int code) noexcept;
  void transpose_as(blas::classic::Transpose meaning, int code) noexcept;
  // A size of zero leaves nothing to do.
  void size(std::size_t Call::*field, int value) noexcept;
  void width(std::size_t Call::*field, int value) noexcept;

  void alpha(Scalar value) noexcept;
  void beta(Scalar value) noexcept;
  void cosine(double value) noexcept { call.alpha = value; }
  void sine(double value) noexcept { call.beta = value; }

  void operand(void* address, Role role, OperandForm form) noexcept;
  void operand(void* address, Role role, OperandForm form, int stride) noexcept;

  // These report to cblas_xerbla, and return only if it does.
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
  bool refuses_ = false;
  bool is_empty_ = false;
  bool ignores_inputs_ = false;
  bool overwrites_ = false;
  std::array<HostOperand, 5> operands_ = {};
  std::size_t count_ = 0;
};

}  // namespace clvet::compat
