// Hands a user's program to the device's compiler, which reads the included files for itself.
#pragma once

#include "harness/device.hpp"
#include "suites/user/includes.hpp"

namespace clvet::user_suite {

// The text of a program that includes nothing. A compiler's log names its file and its lines.
std::string numbered_source(const SourceFile& file);

// The text of a program that is the file at `path`. It differs whenever one of `sources` does,
// since a driver's cache may look at nothing else.
std::string including_source(const Sources& sources, const std::string& path);

// `options` has no -I. Throws an OpenclError with the compiler's log, and UsageError.
cl::Program build_sources(const Device& device, const Sources& sources, const Strings& folders,
                          const std::string& options);

}  // namespace clvet::user_suite
