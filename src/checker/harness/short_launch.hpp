// The names of two Stages by which a trial gets a short time limit; see docs/time-limits.md.
#pragma once

namespace clvet {

// A launch in which the kernel does nothing. It leaves the driver nothing to compile, and its time
// shows how busy the device is.
constexpr const char* empty_launch_stage = "an empty launch";
// The same launch with its work, which takes milliseconds unless it hangs.
constexpr const char* short_launch_stage = "a launch of a kernel that had already run";

}  // namespace clvet
