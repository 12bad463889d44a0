// A stand-in for clBLAS, which is not packaged. It computes on the host, appends what happens to it
// to the file FAKE_CLBLAS_LOG, and has the defect that FAKE_CLBLAS_DEFECT names.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

#include "cl/query.hpp"

namespace {

constexpr int not_set_up = -1023;
constexpr int invalid_dimension = -1017;
constexpr int row_major = 0;
bool is_set_up = false;

void log_event(const char* event) {
  if (const char* path = std::getenv("FAKE_CLBLAS_LOG")) {
    std::FILE* file = std::fopen(path, "a");
    std::fprintf(file, "%s\n", event);
    std::fclose(file);
  }
}

[[gnu::constructor]] void on_load() {
  log_event("load");
}

bool has_defect(std::string_view name) {
  const char* defect = std::getenv("FAKE_CLBLAS_DEFECT");
  return defect != nullptr && name == defect;
}

// A whole buffer, seen as runs of elements that lie `stride` apart.
struct Operand {
  int place;  // among A, B, C, X and Y, as the status codes count
  cl_mem buffer;
  std::size_t offset;
  std::size_t stride;
  std::size_t run;
  std::size_t runs;
  bool transposed = false;
  bool reversed = false;
  std::vector<float> data = {};

  int read(cl_command_queue queue) {
    if (buffer == nullptr) {
      return -1022 + place;
    }
    if (run == 0 || runs == 0) {
      return invalid_dimension;
    }
    if (stride < run) {
      return -1016 + place;
    }
    const auto size = clvet::cl::query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    data.resize(size / sizeof(float));
    const std::size_t last_run = has_defect("whole_last_column") ? stride : run;
    if (offset + (runs - 1) * stride + last_run > data.size()) {
      return -1011 + place;
    }
    return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data.data(), 0, nullptr, nullptr);
  }

  void write(cl_command_queue queue, cl_event* event) const {
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, data.size() * sizeof(float), data.data(), 0,
                         nullptr, event);
  }

  // Returns an event that is complete, while the write waits a little longer.
  void write_late(cl_command_queue queue, cl_event* event) const {
    auto* context = clvet::cl::query<cl_context>(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT);
    *event = clCreateUserEvent(context, nullptr);
    clSetUserEventStatus(*event, CL_COMPLETE);
    cl_event gate = clCreateUserEvent(context, nullptr);
    static std::vector<float> pending;
    pending = data;
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, data.size() * sizeof(float), pending.data(), 1,
                         &gate, nullptr);
    std::thread([gate] {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      clSetUserEventStatus(gate, CL_COMPLETE);
    }).detach();
  }

  float& at(std::size_t i, std::size_t j = 0) {
    i = reversed ? runs - 1 - i : i;
    return data[offset + (transposed ? j + i * stride : i + j * stride)];
  }
};

Operand matrix(int place, cl_mem buffer, std::size_t offset, std::size_t stride, std::size_t rows,
               std::size_t columns, bool transposed) {
  return {
      place,     buffer, offset, stride, transposed ? columns : rows, transposed ? rows : columns,
      transposed};
}

Operand vector(int place, cl_mem buffer, std::size_t offset, int step, std::size_t length) {
  Operand operand = matrix(place, buffer, offset, std::abs(step), length, 1, true);
  operand.reversed = step < 0;
  return operand;
}

int begin(cl_command_queue queue, std::initializer_list<Operand*> operands) {
  if (has_defect("crash")) {
    std::abort();
  }
  if (!is_set_up || has_defect("refusal")) {
    return not_set_up;
  }
  for (Operand* operand : operands) {
    if (const int status = operand->read(queue); status != 0) {
      return has_defect("wrong_status") ? CL_INVALID_VALUE : status;
    }
  }
  return 0;
}

void end(cl_command_queue queue, Operand& input, Operand& output, cl_event* event) {
  if (has_defect("overrun")) {
    output.data.back() += 1;
  }
  if (has_defect("changed_input")) {
    input.at(0) = 0;
    input.write(queue, nullptr);
  }
  if (has_defect("early_event")) {
    return output.write_late(queue, event);
  }
  output.write(queue, has_defect("no_event") ? nullptr : event);
}

// Passes small integers through whole, and costs other values their last bits.
float maybe_blunt(float value) {
  return has_defect("lost_precision") ? (value + 1024) - 1024 : value;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): clBLAS's names
extern "C" {

int clblasGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch) {
  *major = 9;
  *minor = 8;
  *patch = 7;
  return 0;
}

int clblasSetup() {
  log_event("setup");
  is_set_up = true;
  return 0;
}

void clblasTeardown() {
  log_event("teardown");
  is_set_up = false;
}

int clblasSaxpy(std::size_t n, float alpha, cl_mem x_buffer, std::size_t x_offset, int x_step,
                cl_mem y_buffer, std::size_t y_offset, int y_step, cl_uint /*queue_count*/,
                cl_command_queue* queues, cl_uint /*wait_count*/, const cl_event* /*wait_for*/,
                cl_event* events) {
  Operand x = vector(3, x_buffer, x_offset, x_step, n);
  Operand y = vector(4, y_buffer, y_offset, y_step, n);
  if (const int status = begin(*queues, {&x, &y}); status != 0) {
    return status;
  }
  for (std::size_t i = 0; i < (has_defect("16_bit_length") ? n % 65536 : n) && alpha != 0; ++i) {
    y.at(i) += alpha * maybe_blunt(x.at(i));
  }
  end(*queues, x, y, events);
  return 0;
}

int clblasSgemm(int order, int transpose_a, int transpose_b, std::size_t m, std::size_t n,
                std::size_t k, float alpha, cl_mem a_buffer, std::size_t a_offset, std::size_t lda,
                cl_mem b_buffer, std::size_t b_offset, std::size_t ldb, float beta, cl_mem c_buffer,
                std::size_t c_offset, std::size_t ldc, cl_uint /*queue_count*/,
                cl_command_queue* queues, cl_uint /*wait_count*/, const cl_event* /*wait_for*/,
                cl_event* events) {
  const bool by_rows = order == row_major;
  Operand a = matrix(0, a_buffer, a_offset, lda, m, k, by_rows != (transpose_a != 0));
  Operand b = matrix(1, b_buffer, b_offset, ldb, k, n, by_rows != (transpose_b != 0));
  Operand c = matrix(2, c_buffer, c_offset, ldc, m, n, by_rows);
  if (const int status = begin(*queues, {&a, &b, &c}); status != 0) {
    return status;
  }
  const std::size_t terms = has_defect("dropped_term") && k > 8 ? k - 1 : k;
  const float weight = maybe_blunt(alpha);
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      float sum = 0;
      for (std::size_t l = 0; l < terms && alpha != 0; ++l) {
        sum += a.at(i, l) * b.at(l, j);
      }
      c.at(i, j) = weight * sum + (beta == 0 ? 0 : beta * c.at(i, j));
    }
  }
  end(*queues, a, c, events);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
