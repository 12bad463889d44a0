#include "suites/builtin/features.hpp"

#include <CL/cl_ext.h>

#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr const char* correct_rounding = "correctly rounded division";

std::string_view needed_for(const ScalarType& type) {
  if (type.is_wide_integer()) {
    return "64-bit integers";
  }
  if (type == scalar::f16 || type == scalar::f64) {
    return type.size == 2 ? "cl_khr_fp16" : "double precision";
  }
  return "";
}

std::string lacking(std::string_view name) {
  return fmt::format("the device does not offer {}", name);
}

Arithmetic arithmetic_of(cl_device_fp_config config) {
  return {(config & CL_FP_DENORM) != 0, (config & CL_FP_INF_NAN) != 0,
          (config & CL_FP_ROUND_TO_NEAREST) != 0};
}

}  // namespace

Features::Features(const Device& device)
    : names_(split(cl::query_text(clGetDeviceInfo, device.id(), CL_DEVICE_EXTENSIONS), ' ')) {
  const auto single = device.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  const auto of_double = device.info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG);
  profile = {device.is_embedded(), {Arithmetic{}, arithmetic_of(single), arithmetic_of(of_double)}};
  if (offers(scalar::f16)) {
    profile.by_size[0] = arithmetic_of(device.info<cl_device_fp_config>(CL_DEVICE_HALF_FP_CONFIG));
  }
  emulates_arithmetic = (single & CL_FP_FMA) == 0 && of_double == 0;
  if (of_double != 0) {
    names_.emplace_back(needed_for(scalar::f64));
  }
  if (cl::has_64_bit_integers(device.id())) {
    names_.emplace_back(needed_for(scalar::i64));
  }
  if ((single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
    names_.emplace_back(correct_rounding);
  }
  add_language(device);
}

void Features::add_language(const Device& device) {
  const auto list = [&](cl_device_info key) {
    return cl::query_list<cl_name_version>(clGetDeviceInfo, device.id(), key);
  };
  const auto is_third = [](const cl_name_version& language) {
    return CL_VERSION_MAJOR(language.version) == 3;
  };
  if (device.version() >= 300 &&
      std::ranges::any_of(list(CL_DEVICE_OPENCL_C_ALL_VERSIONS), is_third)) {
    newest_language_ = "-cl-std=CL3.0";
    for (const cl_name_version& feature : list(CL_DEVICE_OPENCL_C_FEATURES)) {
      names_.emplace_back(feature.name);
    }
  } else if (cl::query_text(clGetDeviceInfo, device.id(), CL_DEVICE_OPENCL_C_VERSION)
                 .starts_with("OpenCL C 2.")) {
    newest_language_ = "-cl-std=CL2.0";
    // OpenCL C 3.0 made these optional.
    names_.insert(names_.end(),
                  {"__opencl_c_generic_address_space", "__opencl_c_work_group_collective_functions",
                   "__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_device"});
  }
  if (!newest_language_.empty()) {
    names_.emplace_back("OpenCL C 2.0");
  }
  if (offers("cl_khr_subgroups")) {
    names_.emplace_back("__opencl_c_subgroups");
  }
  if (device.version() >= 300
          ? device.info<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == CL_TRUE
          : device.version() >= 200) {
    names_.emplace_back("non-uniform work-groups");
  }
}

bool Features::offers(const ScalarType& type) const {
  return offers(needed_for(type));
}

std::string Features::lack(const Overload& overload) const {
  for (const ScalarType& type : overload.arithmetic_types()) {
    if (!offers(type)) {
      return lacking(needed_for(type));
    }
  }
  const Function& function = *overload.function;
  if (function.math == Math::correctly_rounded && !offers(correct_rounding)) {
    return lacking(correct_rounding);
  }
  return offers(function.needs) ? "" : lacking(function.needs);
}

void Features::require(std::string_view name) const {
  if (!offers(name)) {
    throw Skip(lacking(name));
  }
}

void Features::require(const ScalarType& type) const {
  require(needed_for(type));
}

std::string Features::pragmas() const {
  std::string text;
  for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
    text +=
        offers(extension) ? fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension) : "";
  }
  return text;
}

}  // namespace clvet::builtin_suite
