#pragma once

#include "color/arguments.hpp"
#include "runtime/device_kernels.hpp"

namespace clvet::color {

// Enqueues the kernel, which it builds if need be, for a job on buffers that is not empty.
void launch(cl_command_queue queue, DeviceKernels& kernels, const Job& job,
            const Events& events = {});

}  // namespace clvet::color
