// Typed forms of the clGet*Info functions: query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_...).
#pragma once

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
