// The calls that call_cost.py times from Python, made from C++ on the same queue and buffers.
#include <chrono>
#include <utility>

#include "clvet/blas.hpp"
#include "clvet/color.hpp"

namespace {

namespace blas = clvet::blas;
namespace color = clvet::color;

struct Output {
  cl_context context;
  cl_mem buffer;  // null for a new one, which is released again
  std::size_t bytes;
  cl_event last;  // the buffer's latest event, or null
};

// Returns the nanoseconds of one call which, like a call from Python, waits for the last event of
// its output and replaces it.
template <class Call>
long long time_call(Output& output, Call call) {
  const auto start = std::chrono::steady_clock::now();
  const bool is_new = output.buffer == nullptr;
  cl_mem buffer =
      is_new ? clCreateBuffer(output.context, CL_MEM_READ_WRITE, output.bytes, nullptr, nullptr)
             : output.buffer;
  cl_event earlier = output.last;
  call(buffer, clvet::Events{{&earlier, earlier != nullptr ? 1U : 0U}, &output.last});
  if (is_new) {
    clReleaseEvent(std::exchange(output.last, nullptr));
    clReleaseMemObject(buffer);
  } else if (earlier != nullptr) {
    clReleaseEvent(earlier);
  }
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

extern "C" {

long long time_axpy(cl_command_queue queue, Output* output, std::size_t n, cl_mem x) {
  return time_call(*output, [&](cl_mem y, const clvet::Events& events) {
    blas::axpy<float>(queue, 2, {x, n}, {y, n}, events);
  });
}

long long time_gemm(cl_command_queue queue, Output* output, std::size_t n, cl_mem a, cl_mem b) {
  return time_call(*output, [&](cl_mem c, const clvet::Events& events) {
    const auto rows = blas::Layout::row_major;
    blas::gemm<float>(queue, 1, {a, n, n, rows}, {b, n, n, rows}, 0, {c, n, n, rows}, events);
  });
}

long long time_convert(cl_command_queue queue, Output* output, std::size_t n, cl_mem source) {
  return time_call(*output, [&](cl_mem target, const clvet::Events& events) {
    color::convert(queue, color::Code::bgr2hsv, {source, n, n, 3}, {target, n, n, 3}, events);
  });
}
}
