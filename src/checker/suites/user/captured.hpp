// What only a launch that was captured from a program needs before it is replayed.
#pragma once

#include "harness/test.hpp"
#include "suites/user/problem.hpp"

namespace clvet::user_suite {

bool is_capturing_device(const Device& device, const Capture& capture);

// Throws Skip if the program is a binary, and the case needs its source.
void require_source_if_needed(const Case& context, const FileProblem& problem);

// Drops the build options of other vendors than the device's, such as -cl-nv-verbose.
void drop_vendor_options(const Device& device, FileProblem& problem);

// Replays the earlier launches that [capture.unwritten] names, and marks as undefined what none of
// them writes. Memory counts as written by one that cannot be replayed.
void add_unwritten_by_earlier_launches(const Case& context, FileProblem& problem);

}  // namespace clvet::user_suite
