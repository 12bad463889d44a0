// The one device on which libclvet_cblas works.
#pragma once

#include <string>

#include "cl/handle.hpp"

namespace clvet::compat {

struct CblasDevice {
  std::string name;
  cl_ulong largest_buffer;  // in bytes
  cl::Context context;
  cl::Queue queue;  // in order, and shared by all threads
};

// Opened by the first call, as CLVET_CBLAS_DEVICE says. Throws if there is no such device, or
// if its driver was started before a fork.
const CblasDevice& cblas_device();

}  // namespace clvet::compat
