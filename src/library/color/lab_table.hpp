#pragma once

#include "runtime/device_kernels.hpp"

namespace clvet::color {

// The buffer of 16-bit entries behind OpenCV's 8-bit Lab, made on first use. The first 256 are the
// linear light of each sRGB code, with white at 2040. Then comes the CIE's f(t) for each such level
// of light, with 15 fractional bits.
cl_mem lab_table(DeviceKernels& kernels);

}  // namespace clvet::color
