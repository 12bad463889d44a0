#pragma once

#include "color/arguments.hpp"
#include "color/frame_arguments.hpp"
#include "runtime/device_kernels.hpp"

namespace clvet::color {

// Enqueues the kernel, and builds it first if necessary. The job must be on buffers, and not empty.
void launch(cl_command_queue queue, DeviceKernels& kernels, const Job& job,
            const Events& events = {});
void launch(cl_command_queue queue, DeviceKernels& kernels, const FrameJob& job,
            const Events& events = {});

// Throws ArgumentError if the device has no 64-bit integers, and a plane needs them.
void require_offsets_fit(const DeviceKernels& kernels, const FrameJob& job);

// Enqueues the conversion of a frame of which some planes are OpenCL images.
void launch_with_images(cl_command_queue queue, DeviceKernels& kernels, FrameJob job,
                        const Events& events);

}  // namespace clvet::color
