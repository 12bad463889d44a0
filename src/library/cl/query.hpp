// Typed forms of the clGet*Info functions: query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_...).
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "cl/error.hpp"

namespace clvet::cl {

template <class Value, class Function, class... Keys>
Value query(Function function, Keys... keys) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle's own size is meant
  check(function(keys..., sizeof(Value), &value, nullptr), "a clGet*Info query");
  return value;
}

template <class Value, class Function, class... Keys>
std::vector<Value> query_list(Function function, Keys... keys) {
  std::size_t size = 0;
  check(function(keys..., 0, nullptr, &size), "a clGet*Info query");
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle's own size is meant
  std::vector<Value> values(size / sizeof(Value));
  check(function(keys..., size, values.data(), nullptr), "a clGet*Info query");
  return values;
}

template <class Function, class... Keys>
std::string query_text(Function function, Keys... keys) {
  std::vector<char> text = query_list<char>(function, keys...);
  text.push_back('\0');
  return text.data();
}

// The binary of a program that has been built for this device. `get_info` is a clGetProgramInfo.
template <class Function>
std::string binary_through(Function get_info, cl_program program, cl_device_id device) {
  const auto devices = query_list<cl_device_id>(get_info, program, CL_PROGRAM_DEVICES);
  // For a program that was built for a sub-device, a driver may list the parent device.
  const std::size_t index =
      devices.size() == 1 ? 0 : std::ranges::find(devices, device) - devices.begin();
  if (index == devices.size()) {
    throw OpenclError(CL_INVALID_DEVICE, "clGetProgramInfo",
                      "the program does not list the device");
  }
  // Every device gets a buffer, so that this does not rely on the driver to skip null pointers.
  std::vector<std::string> binaries;
  for (const std::size_t size :
       query_list<std::size_t>(get_info, program, CL_PROGRAM_BINARY_SIZES)) {
    binaries.emplace_back(size, '\0');
  }
  std::vector<char*> targets(binaries.size());
  std::ranges::transform(binaries, targets.begin(), [](std::string& one) { return one.data(); });
  check(get_info(program, CL_PROGRAM_BINARIES, targets.size() * sizeof(char*), targets.data(),
                 nullptr),
        "clGetProgramInfo");
  return std::move(binaries.at(index));
}

inline bool has_extension(cl_device_id device, const std::string& name) {
  const std::string all = " " + query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS) + " ";
  return all.find(" " + name + " ") != std::string::npos;
}

// The embedded profile makes 64-bit integers optional.
inline bool has_64_bit_integers(cl_device_id device) {
  return !query_text(clGetDeviceInfo, device, CL_DEVICE_PROFILE).starts_with("EMBEDDED_PROFILE") ||
         has_extension(device, "cles_khr_int64");
}

// Whether the device is a CPU and not also a GPU. A simulator such as Oclgrind claims every type,
// and should get the kernels for GPUs.
inline bool is_cpu(cl_device_id device) {
  const auto type = query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE);
  return (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
}

}  // namespace clvet::cl
