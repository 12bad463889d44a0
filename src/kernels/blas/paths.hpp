// Which family of kernels a device runs. The device's mutex must be held.
#pragma once

#include "kernels/device_kernels.hpp"

namespace clvet::blas {

const char* name_of(Path path);

// Gives the device a path if it has none. Throws ArgumentError for a wrong CLVET_BLAS_PATH.
void settle_path(DeviceKernels& device);

// After one of NVIDIA's paths has failed to build, takes the one before it and says so.
void give_way(DeviceKernels& device, const OpenclError& error);

}  // namespace clvet::blas
