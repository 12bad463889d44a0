// The one device on which libclvet_cblas works.
#pragma once

#include <string>

#include "cl/handle.hpp"

namespace clvet::compat {

struct CblasDevice {
  std::string name;
  cl::Context context;
  cl::Queue queue;  // in order, and shared by all threads
};

// Opened by the first call, as CLVET_CBLAS_DEVICE says. Throws if there is no such device.
const CblasDevice& cblas_device();

}  // namespace clvet::compat
