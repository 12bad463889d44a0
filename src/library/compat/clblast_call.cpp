#include "compat/clblast_call.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>

#include "cl/query.hpp"

namespace clvet::compat {
namespace {

// Strides and offsets are clamped to this. No buffer is so long, and twice it still fits a size_t.
constexpr std::size_t max_distance = std::numeric_limits<std::ptrdiff_t>::max();

// CLBlast looks at the queue and its device before any other argument.
int status_of_queue(const cl_command_queue* queue, Type type) {
  if (queue == nullptr || *queue == nullptr) {
    return CL_INVALID_COMMAND_QUEUE;
  }
  if (type != Type::f64 && type != Type::c64) {
    return CL_SUCCESS;
  }
  auto* device = cl::query<cl_device_id>(clGetCommandQueueInfo, *queue, CL_QUEUE_DEVICE);
  const auto doubles =
      cl::query<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG);
  return doubles != 0 ? CL_SUCCESS : status::no_double_precision;
}

std::vector<Scalar> numbers(const void* first, std::size_t count, Type type) {
  std::vector<Scalar> values(first != nullptr ? count : 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = number(static_cast<const std::byte*>(first) + i * size_of(type), type);
  }
  return values;
}

int report(const char* cause, int code) {
  std::fprintf(stderr, "libclvet, for CLBlast: %s\n", cause);
  return code;
}

}  // namespace

int status_of_exception() noexcept {
  try {
    throw;
  } catch (const ArgumentError& error) {
    return blas::classic::status_of(error);
  } catch (const blas::UnsupportedType&) {
    return status::no_double_precision;
  } catch (const OpenclError& error) {
    return report(error.what(), error.code());
  } catch (const std::bad_alloc&) {
    return report("the host is out of memory", CL_OUT_OF_HOST_MEMORY);
  } catch (const std::exception& error) {
    return report(error.what(), status::unknown_error);
  } catch (...) {
    return report("the driver threw an exception", status::unknown_error);
  }
}

int temporary_size(Type type, const cl_command_queue* queue, std::size_t* bytes) noexcept {
  if (queue == nullptr || *queue == nullptr) {
    return CL_INVALID_COMMAND_QUEUE;
  }
  if (bytes == nullptr) {
    return CL_INVALID_VALUE;
  }
  // libclvet has scratch memory of its own, but a caller could not create a buffer of no bytes.
  *bytes = size_of(type);
  return CL_SUCCESS;
}

ClblastCall::ClblastCall(const char* routine_name, Type element_type) noexcept
    : Arguments(routine_name, element_type) {}

void ClblastCall::transpose_as(blas::classic::Transpose meaning, int code) noexcept {
  transpose(code);
  if (code != code::no_transpose) {
    call.transposes[0] = meaning;
  }
}

void ClblastCall::size(std::size_t Call::*field, std::size_t value) noexcept {
  call.*field = value;
  is_empty_ = is_empty_ || value == 0;
}

void ClblastCall::width(std::size_t Call::*field, std::size_t value) noexcept {
  call.*field = value;
}

void ClblastCall::batches(std::size_t count) noexcept {
  call.batches = count;
}

void ClblastCall::window(int mode, std::size_t channels, const blas::Slide& down,
                         const blas::Slide& across) noexcept {
  constexpr int correlation = 151;
  constexpr int convolution = 152;
  require(mode == correlation || mode == convolution, "a mode is 151 or 152");
  call.window = {channels, down, across, mode == convolution};
  is_empty_ = channels == 0 || down.pixels == 0 || across.pixels == 0;
}

void ClblastCall::alphas(const void* values) noexcept {
  require(values != nullptr, "a list is not null");
  alphas_ = values;
}

void ClblastCall::betas(const void* values) noexcept {
  require(values != nullptr, "a list is not null");
  betas_ = values;
}

void ClblastCall::operand(cl_mem buffer, std::size_t offset, std::size_t stride,
                          std::size_t batch_stride) noexcept {
  // A huge stride must not turn into a negative one, which libclvet would accept.
  const auto forward = static_cast<std::ptrdiff_t>(std::min(stride, max_distance));
  call.operands[operands_++] = {buffer, offset, forward, batch_stride};
}

void ClblastCall::listed_operand(cl_mem buffer, const std::size_t* offsets,
                                 std::size_t stride) noexcept {
  require(offsets != nullptr, "a list is not null");
  offsets_[operands_] = offsets;
  operand(buffer, 0, stride);
}

void ClblastCall::result(cl_mem buffer, std::size_t offset) noexcept {
  result_ = {buffer, offset};
}

void ClblastCall::real_result(cl_mem buffer, std::size_t offset) noexcept {
  result(buffer, is_complex(type) ? 2 * std::min(offset, max_distance) : offset);
}

int ClblastCall::own_status() const {
  if (call.batches == 0) {
    return status::invalid_batch_count;
  }
  if (is_empty_) {
    return status::invalid_dimension;
  }
  return refusal ? CL_INVALID_VALUE : CL_SUCCESS;
}

// Reads the lists of a batch. This must wait until the batch count, which comes last, is known.
void ClblastCall::read_lists() {
  call.alphas = numbers(alphas_, call.batches, type);
  call.betas = numbers(betas_, call.batches, type);
  for (std::size_t i = 0; i < offsets_.size() && offsets_[i] != nullptr; ++i) {
    call.operands[i].offsets = {offsets_[i], call.batches};
  }
}

int ClblastCall::run(const cl_command_queue* queue, cl_event* event) noexcept {
  try {
    for (const int code : {status_of_queue(queue, type), own_status()}) {
      if (code != CL_SUCCESS) {
        return code;
      }
    }
    read_lists();
    if (result_) {
      call.operands[operands_] = *result_;
    }
    blas::classic::find_routine(routine)({*queue, type, {.done = event}}, call);
    return CL_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

}  // namespace clvet::compat
