// Which family of kernels a device runs.
#pragma once

#include "runtime/device_kernels.hpp"

namespace clvet::blas {

const char* name_of(Path path);

// Gives the device a path if it has none. Throws ArgumentError for a wrong CLVET_BLAS_PATH.
Path settle_path(DeviceKernels& device);

// After one of NVIDIA's paths has failed to build, takes the one before it and says so.
Path fall_back(DeviceKernels& device, Path failed, const OpenclError& error);

}  // namespace clvet::blas
