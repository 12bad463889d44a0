#pragma once

#include <string>

#include "clvet/opencl.hpp"

namespace clvet::cl {

// "CL_INVALID_VALUE", or the bare number of a code that OpenCL does not define.
std::string error_name(cl_int code);

inline void check(cl_int code, const char* call) {
  if (code != CL_SUCCESS) {
    throw OpenclError(code, call);
  }
}

}  // namespace clvet::cl
