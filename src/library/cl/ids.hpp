// Lists platforms and devices: list_ids<cl_platform_id>(clGetPlatformIDs).
#pragma once

#include <vector>

#include "cl/error.hpp"

namespace clvet::cl {

// clGetPlatformIDs and clGetDeviceIDs report an empty list as an error. This returns it as empty.
template <class Id, class Function, class... Keys>
std::vector<Id> list_ids(Function function, Keys... keys) {
  cl_uint count = 0;
  if (function(keys..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return {};
  }
  std::vector<Id> ids(count);
  check(function(keys..., count, ids.data(), nullptr), "listing the devices");
  return ids;
}

}  // namespace clvet::cl
