// Which family of kernels a device runs.
#pragma once

#include "runtime/device_kernels.hpp"

namespace clvet::blas {

const char* name_of(Path path);

// Returns the device's path, which the first call chooses. Throws ArgumentError for a wrong
// CLVET_BLAS_PATH.
Path select_path(DeviceKernels& device);

// After one of NVIDIA's paths has failed to build, warns and switches to the next simpler path.
Path fall_back(DeviceKernels& device, Path failed, const OpenclError& error);

}  // namespace clvet::blas
