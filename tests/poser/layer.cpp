#include "poser/layer.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace posed {
namespace {

cl_icd_dispatch driver_calls;
cl_icd_dispatch layer_calls;
Profile chosen_profile;

}  // namespace

const cl_icd_dispatch& driver() {
  return driver_calls;
}

const Profile& profile() {
  return chosen_profile;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

cl_int Reply::bytes(const void* answer, std::size_t count) const {
  if (value != nullptr && room < count) {
    return CL_INVALID_VALUE;
  }
  if (value != nullptr && count > 0) {
    std::memcpy(value, answer, count);
  }
  if (size != nullptr) {
    *size = count;
  }
  return CL_SUCCESS;
}

}  // namespace posed

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names
cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void* param_value,
                      std::size_t* param_value_size_ret) {
  const posed::Reply reply = {param_value_size, param_value, param_value_size_ret};
  return param_name == CL_LAYER_API_VERSION
             ? reply.number<cl_layer_api_version>(CL_LAYER_API_VERSION_100)
             : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  using namespace posed;
  try {
    chosen_profile = read_profile(variable("CLVET_POSE"), variable("CLVET_POSE_LIMITS"));
  } catch (const std::invalid_argument& error) {
    // Given an error code, the loader would go on without the layer, and every test would pass.
    std::fprintf(stderr, "%s\n", error.what());
    std::abort();
  }
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  std::memcpy(&driver_calls, target_dispatch, *num_entries_ret * sizeof(void*));
  layer_calls = driver_calls;
  for (const auto pose : {pose_queries, pose_resources, pose_builds, pose_launches}) {
    pose(layer_calls);
  }
  *layer_dispatch_ret = &layer_calls;
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
