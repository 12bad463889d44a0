// The names of the Stages that the supervisor acts on; see docs/time-limits.md.
#pragma once

namespace clvet {

// Some drivers do most of their compiling in clCreateKernel.
constexpr const char* kernel_creation_stage = "the making of its kernel";
// A launch in which the kernel does nothing. It leaves the driver nothing to compile, and its time
// shows how busy the device is.
constexpr const char* empty_launch_stage = "an empty launch";
// The same launch with its work, which takes milliseconds unless it hangs.
constexpr const char* short_launch_stage = "a launch of a kernel that had already run";
// A launch that calls only the case's own function, though its kernel may be shared.
constexpr const char* own_launch_stage = "the launch";

}  // namespace clvet
