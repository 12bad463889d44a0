// What every part of libclvet's interface shares: errors, event dependencies and the kernel cache.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <span>
#include <stdexcept>
#include <string>

namespace clvet {

// An argument was refused. Nothing has been enqueued.
class ArgumentError : public std::invalid_argument {
 public:
  ArgumentError(const std::string& argument, const std::string& cause);

  // Such as "source.step".
  const std::string& argument() const { return argument_; }

 private:
  std::string argument_;
};

// The driver returned an error.
class OpenclError : public std::runtime_error {
 public:
  OpenclError(cl_int code, const std::string& call, const std::string& log = {});

  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

// How a call is ordered against other work. A call on device buffers blocks only if it builds a
// kernel. On a CPU it then also waits for that kernel; see docs/kernel-cache.md.
struct Events {
  std::span<const cl_event> wait_for = {};
  // If not null, receives an event that completes with the call. The caller releases it.
  cl_event* done = nullptr;
};

// Kernels, scratch and staging buffers are created on first use and kept for each context, which
// keeps that context alive. This releases them; a later call creates them again.
void release_kernels(cl_context context);
// The same for every context.
void release_kernels();

}  // namespace clvet
