#include "compat/cblas_call.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "compat/cblas_device.hpp"

namespace clvet::compat {
namespace {

using blas::classic::Transpose;

// Converts a column-major region to the call's layout.
Region in_layout(const Call& call, Region region) {
  if (call.layout == blas::Layout::row_major) {
    std::swap(region.lines, region.length);
    std::swap(region.before, region.after);
  }
  return region;
}

Region dense(const Call& call, std::size_t rows, std::size_t columns,
             Transpose transpose = Transpose::none) {
  return in_layout(call,
                   transpose == Transpose::none ? Region{columns, rows} : Region{rows, columns});
}

Region one_triangle(const Call& call, std::size_t size, std::size_t diagonals, bool is_band) {
  const bool is_upper = call.triangle == blas::Triangle::upper;
  return in_layout(call, {size, size, is_upper ? diagonals : 0, is_upper ? 0 : diagonals, is_band});
}

Region region_of(OperandForm form, const Call& call) {
  const bool is_transposed = call.transposes[0] != Transpose::none;
  switch (form) {
    case OperandForm::scalar:
      break;
    case OperandForm::rotm_param:
      return {.lines = 1, .length = 5};
    case OperandForm::packed:
      return {call.n * (call.n + 1) / 2};
    case OperandForm::m:
      return {call.m};
    case OperandForm::n:
    case OperandForm::n_forward:
      return {call.n};
    case OperandForm::op_rows:
      return {is_transposed ? call.n : call.m};
    case OperandForm::op_columns:
      return {is_transposed ? call.m : call.n};
    case OperandForm::m_by_n:
      return dense(call, call.m, call.n);
    case OperandForm::m_by_k:
      return dense(call, call.m, call.k, call.transposes[0]);
    case OperandForm::k_by_n:
      return dense(call, call.k, call.n, call.transposes[1]);
    case OperandForm::n_by_k:
      return dense(call, call.n, call.k, call.transposes[0]);
    case OperandForm::triangle:
      return one_triangle(call, call.n, Region::all, false);
    case OperandForm::side_triangle:
      return one_triangle(call, call.side == blas::Side::left ? call.m : call.n, Region::all,
                          false);
    case OperandForm::band:
      return in_layout(call, {call.n, call.m, call.ku, call.kl, true});
    case OperandForm::triangular_band:
      return one_triangle(call, call.n, call.k, true);
  }
  return {};
}

// Tries the allocation before checking its size, since some drivers allow more than they report.
cl::Memory upload_to(const CblasDevice& device, const HostOperand& operand) {
  try {
    return operand.upload(device.context.get());
  } catch (const OpenclError&) {
    if (operand.device_bytes() <= device.largest_buffer) {
      throw;
    }
    throw std::runtime_error("an operand takes " + std::to_string(operand.device_bytes()) +
                             " bytes, but the device's largest buffer is " +
                             std::to_string(device.largest_buffer) +
                             " (CL_DEVICE_MAX_MEM_ALLOC_SIZE). Split the call, or choose another "
                             "device with CLVET_CBLAS_DEVICE");
  }
}

void run_on_device(const char* routine, Type type, Call call,
                   std::span<const HostOperand> operands) {
  const CblasDevice& device = cblas_device();
  try {
    std::vector<cl::Memory> buffers;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      buffers.push_back(upload_to(device, operands[i]));
      call.operands[i] = {buffers[i].get(), 0,
                          static_cast<std::ptrdiff_t>(operands[i].region.pitch())};
    }
    blas::classic::find_routine(routine)({device.queue.get(), type}, call);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i].download(device.queue.get(), buffers[i].get());
    }
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("on " + device.name + ": " + error.what());
  }
}

}  // namespace

CblasCall::CblasCall(const char* function, const char* routine_name, Type element_type) noexcept
    : Arguments(routine_name, element_type), function_(function) {}

void CblasCall::layout(int code) noexcept {
  Arguments::layout(code);
  checks_arguments_ = true;
}

void CblasCall::transpose_as(Transpose meaning, int code) noexcept {
  const bool is_other =
      code == (meaning == Transpose::plain ? code::conjugate_transpose : code::plain_transpose);
  // Netlib refuses the wrong kind of transposition only in a complex, column-major call.
  if (is_other && is_complex(type) && call.layout == blas::Layout::column_major) {
    return require(false, "the routine does not have this kind of transposition");
  }
  transpose(is_other ? code::plain_transpose + code::conjugate_transpose - code : code);
}

void CblasCall::size(std::size_t Call::*field, int value) noexcept {
  width(field, value);
  is_empty_ = is_empty_ || value <= 0;
}

void CblasCall::width(std::size_t Call::*field, int value) noexcept {
  require(value >= 0 || !checks_arguments_, "a size is not negative");
  call.*field = std::max(value, 0);
}

void CblasCall::alpha(Scalar value) noexcept {
  accept();
  call.alpha = value;
  ignores_inputs_ = value == 0.0;
}

void CblasCall::beta(Scalar value) noexcept {
  accept();
  call.beta = value;
  overwrites_ = value == 0.0;
}

void CblasCall::operand(void* address, Role role, OperandForm form) noexcept {
  add(address, role, region_of(form, call), 1);
}

void CblasCall::operand(void* address, Role role, OperandForm form, int stride) noexcept {
  const Region region = add(address, role, region_of(form, call), stride).region;
  if (form >= OperandForm::m_by_n) {
    require(stride >= static_cast<std::ptrdiff_t>(region.pitch()),
            "a leading dimension is at least 1, and no less than a stored row or column");
  } else {
    require(stride != 0 || !checks_arguments_, "an increment is not 0");
    is_empty_ = is_empty_ || (form == OperandForm::n_forward && stride <= 0);
  }
}

HostOperand& CblasCall::add(void* address, Role role, const Region& region, int stride) noexcept {
  accept();
  if (role == Role::read && ignores_inputs_) {
    role = Role::ignored;
  } else if (role == Role::updated && overwrites_) {
    role = Role::written;
  }
  return operands_[count_++] = {static_cast<std::byte*>(address), size_of(type), role, region,
                                stride};
}

void CblasCall::compute() {
  const std::span operands(operands_.data(), count_);
  const auto is_chained = [](const HostOperand& o) {
    return o.role == Role::updated && o.stride == 0;
  };
  if (std::none_of(operands.begin(), operands.end(), is_chained)) {
    return run_on_device(routine, type, call, operands);
  }
  // With an increment of 0, each step updates the result of the previous one, so the steps must run
  // one at a time. Only level 1 allows this, and its vectors are its first two operands.
  const std::size_t steps = std::exchange(call.n, 1);
  for (std::size_t i = 0; i < steps; ++i) {
    auto step = operands_;
    step[0] = operands[0].line(i);
    step[1] = operands[1].line(i);
    run_on_device(routine, type, call, std::span(step.data(), count_));
  }
}

void CblasCall::run() {
  if (refusal) {
    RowMajorStrg = 0;
    return cblas_xerbla(refusal->position, function_, "%s\n", refusal->rule);
  }
  if (is_empty_) {
    return;
  }
  std::string cause;
  try {
    return compute();
  } catch (const std::exception& error) {
    cause = error.what();
  }
  cblas_xerbla(0, function_, "%s\n", cause.c_str());
  // If the handler returns, abort: the caller would mistake its unchanged outputs for the answer.
  std::abort();
}

std::size_t CblasCall::run_for_index() {
  // Netlib keeps the first element until another compares greater, and none does with a NaN.
  if (!is_empty_) {
    const Scalar first = number(operands_[0].address, type);
    is_empty_ = std::isnan(first.real()) || std::isnan(first.imag());
  }
  return run_for<std::uint32_t>();
}

}  // namespace clvet::compat
