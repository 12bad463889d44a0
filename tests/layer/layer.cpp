#include "layer/layer.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

namespace planted {
namespace {

cl_icd_dispatch driver_calls;
cl_icd_dispatch layer_calls;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

cl_program create_edited_program(cl_context context, cl_uint count, const char** strings,
                                 const std::size_t* lengths, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(strings[i],
                  lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(strings[i]));
  }
  const std::string find = variable("CLVET_PLANT_FIND");
  const std::string put = variable("CLVET_PLANT_PUT");
  for (std::size_t at = 0; !find.empty() && (at = source.find(find, at)) != std::string::npos;
       at += put.size()) {
    source.replace(at, find.size(), put);
    const std::ofstream marker(variable("CLVET_PLANT_FOUND"));
  }
  source.insert(0, variable("CLVET_PLANT_PREAMBLE") + "\n");
  const char* text = source.c_str();
  return driver().clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_int describe_as_gpu(cl_device_id device, cl_device_info key, std::size_t size, void* value,
                       std::size_t* size_needed) {
  const cl_int status = driver().clGetDeviceInfo(device, key, size, value, size_needed);
  if (key == CL_DEVICE_TYPE && status == CL_SUCCESS && value != nullptr) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  }
  return status;
}

void plant(const std::string& name) {
  for (const Defects& table : {process_defects(), image_defects(), lifetime_defects()}) {
    for (const Defect& defect : table) {
      if (defect.name == name) {
        defect.plant(layer_calls);
        return;
      }
    }
  }
  std::fprintf(stderr, "no defect is named %s\n", name.c_str());
  std::abort();
}

}  // namespace

const cl_icd_dispatch& driver() {
  return driver_calls;
}

}  // namespace planted

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names
cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void* param_value,
                      std::size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION ||
      (param_value != nullptr && param_value_size < sizeof version)) {
    return CL_INVALID_VALUE;
  }
  if (param_value != nullptr) {
    std::memcpy(param_value, &version, sizeof version);
  }
  if (param_value_size_ret != nullptr) {
    *param_value_size_ret = sizeof version;
  }
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  using namespace planted;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  std::memcpy(&driver_calls, target_dispatch, *num_entries_ret * sizeof(void*));
  layer_calls = driver_calls;
  if (!variable("CLVET_PLANT_FIND").empty() || !variable("CLVET_PLANT_PREAMBLE").empty()) {
    layer_calls.clCreateProgramWithSource = create_edited_program;
  }
  if (!variable("CLVET_PLANT_GPU").empty()) {
    layer_calls.clGetDeviceInfo = describe_as_gpu;
  }
  if (const std::string name = variable("CLVET_PLANT"); !name.empty()) {
    plant(name);
  }
  *layer_dispatch_ret = &layer_calls;
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
