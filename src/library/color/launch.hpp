#pragma once

#include "color/arguments.hpp"
#include "runtime/device_kernels.hpp"

namespace clvet::color {

// Enqueues the kernel, and builds it first if necessary. The job must be on buffers, and not empty.
void launch(cl_command_queue queue, DeviceKernels& kernels, const Job& job,
            const Events& events = {});

}  // namespace clvet::color
