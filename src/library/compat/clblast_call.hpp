// One call of a CLBlast routine: CLBlast's conventions and statuses over libclvet.
#pragma once

#include "compat/arguments.hpp"

namespace clvet::compat {

namespace status {
constexpr int invalid_dimension = -1017;
constexpr int not_implemented = -1024;
constexpr int unknown_error = -2040;
constexpr int no_double_precision = -2044;
constexpr int invalid_batch_count = -2049;
}  // namespace status

// The status for the exception in flight; call it in a `catch (...)`. An error that is not the
// caller's mistake is also printed on the standard error.
int status_of_exception() noexcept;

// The bytes of the temporary buffer that a GEMM asks for.
int temporary_size(Type type, const cl_command_queue* queue, std::size_t* bytes) noexcept;

class ClblastCall : public Arguments {
 public:
  ClblastCall(const char* routine_name, Type element_type) noexcept;

  // In a rank-k update, CLBlast takes either kind of transposition as the routine's own, `meaning`.
  void transpose_as(blas::classic::Transpose meaning, int code) noexcept;
  void size(std::size_t Call::*field, std::size_t value) noexcept;
  // Unlike a size, it may be zero.
  void width(std::size_t Call::*field, std::size_t value) noexcept;
  void batches(std::size_t count) noexcept;
  void window(int mode, std::size_t channels, const blas::Slide& down,
              const blas::Slide& across) noexcept;

  void alpha(Scalar value) noexcept { call.alpha = value; }
  void beta(Scalar value) noexcept { call.beta = value; }
  // These take one scalar for each problem of the batch.
  void alphas(const void* values) noexcept;
  void betas(const void* values) noexcept;

  void operand(cl_mem buffer, std::size_t offset, std::size_t stride = 0,
               std::size_t batch_stride = 0) noexcept;
  void listed_operand(cl_mem buffer, const std::size_t* offsets, std::size_t stride) noexcept;
  void result(cl_mem buffer, std::size_t offset) noexcept;
  // A real result of a complex routine. CLBlast counts its offset in complex elements, and writes
  // the real part of one.
  void real_result(cl_mem buffer, std::size_t offset) noexcept;

  int run(const cl_command_queue* queue, cl_event* event) noexcept;

 private:
  int own_status() const;
  void read_lists();

  std::size_t operands_ = 0;
  std::optional<blas::classic::Operand> result_;
  bool is_empty_ = false;
  const void* alphas_ = nullptr;
  const void* betas_ = nullptr;
  std::array<const std::size_t*, 3> offsets_ = {};
};

}  // namespace clvet::compat
