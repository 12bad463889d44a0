// The interface of libclvet_opencv.so. No exception and no C++ library type crosses it, since the
// module and the program each have their own C++ runtime.
#pragma once

#include "clvet/color.hpp"

namespace clvet::color_suite {

// New values go last, so that a module from an earlier release still loads.
enum class OpencvOutcome { done, ran_on_cpu, too_large, threw, replaced_target, cannot_wrap };

struct OpencvModule {
  const char* (*version)();
  // The file that holds cvtColor.
  const char* (*path)();
  // Gives OpenCV our device; left to itself it ignores CPU devices.
  OpencvOutcome (*attach)(cl_context context, cl_device_id device);
  // With null host pointers it takes the OpenCL path. Returns when the work is complete.
  OpencvOutcome (*convert)(int code, const color::Image* source, void* source_host,
                           const color::Image* target, void* target_host);
  // After `threw` or `cannot_wrap`.
  const char* (*last_error)();
};

}  // namespace clvet::color_suite

extern "C" const clvet::color_suite::OpencvModule* clvet_opencv_module_1();
