#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "cl/handle.hpp"

namespace clvet::cl {

// Throws an OpenclError that carries the compiler's log.
Program build_program(cl_context context, cl_device_id device, std::string_view source,
                      const std::string& options);

Program build_binary(cl_context context, cl_device_id device, const std::string& binary,
                     const std::string& options = "");
// The binary of a program that has been built for this device.
std::string binary_of(cl_program program, cl_device_id device);

// The kernels of one device in one context, each built once. Not thread-safe.
class KernelCache {
 public:
  KernelCache(cl_context context, cl_device_id device) : context_(context), device_(device) {}

  // If `build` is given, it builds the program, and `source` and `options` are only the cache's
  // key.
  cl_program program(std::string_view source, const std::string& options,
                     const std::function<Program()>& build = {});
  cl_kernel kernel(std::string_view source, const std::string& options, const std::string& name);

 private:
  cl_context context_;
  cl_device_id device_;
  std::map<std::string, std::map<std::string, Program, std::less<>>> programs_;  // by options first
  std::map<std::tuple<cl_program, std::string>, Kernel> kernels_;
};

template <class... Arguments>
void set_arguments(cl_kernel kernel, const Arguments&... arguments) {
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle's own size is meant
  (check(clSetKernelArg(kernel, index++, sizeof(Arguments), &arguments), "clSetKernelArg"), ...);
}

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit;
}

struct Grid {
  std::array<std::size_t, 2> items;  // at least this many: rounded up to whole groups
  std::array<std::size_t, 2> group;
};

void enqueue(cl_command_queue queue, cl_kernel kernel, const Grid& grid, const Events& events = {});

// The largest of `wanted`, `wanted` / 2, ... that the kernel allows as its work-group size.
std::size_t fit_group(cl_kernel kernel, cl_device_id device, std::size_t wanted);

}  // namespace clvet::cl
