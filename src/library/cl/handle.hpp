#pragma once

#include <memory>
#include <type_traits>

#include "cl/error.hpp"

namespace clvet::cl {

template <auto release>
struct Release {
  template <class Object>
  void operator()(Object* object) const {
    release(object);
  }
};

// Owns one reference to an OpenCL object. Never give one static storage: by the time static
// destructors run, the driver may have shut down.
template <class Raw, auto release>
using Handle = std::unique_ptr<std::remove_pointer_t<Raw>, Release<release>>;

using Context = Handle<cl_context, clReleaseContext>;
using Queue = Handle<cl_command_queue, clReleaseCommandQueue>;
using Memory = Handle<cl_mem, clReleaseMemObject>;
using Sampler = Handle<cl_sampler, clReleaseSampler>;
using Program = Handle<cl_program, clReleaseProgram>;
using Kernel = Handle<cl_kernel, clReleaseKernel>;
using Event = Handle<cl_event, clReleaseEvent>;

// Calls one of the clCreate* functions, whose last parameter is the status.
template <class Owner, class Function, class... Arguments>
Owner create(const char* call, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owner object(function(arguments..., &status));
  check(status, call);
  return object;
}

}  // namespace clvet::cl
