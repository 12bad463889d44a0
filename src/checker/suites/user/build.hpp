// Hands the user's program to the device's compiler.
#pragma once

#include "harness/device.hpp"
#include "suites/user/build_options.hpp"
#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

// The text of a program that includes nothing. A compiler's log names its file and its lines.
std::string numbered_source(const Sources& sources);

// The text of a program that includes its roots by these paths. It differs whenever one of
// `sources` does, since a driver's cache may look at nothing else.
std::string including_source(const Sources& sources, const Strings& paths);

// `options` has no -I, and the user's text is between `beginning` and `ending`. Throws an
// OpenclError with the compiler's log, and UsageError.
cl::Program build_sources(const Device& device, const Sources& sources, const Strings& folders,
                          const std::string& options, const std::string& beginning,
                          const std::string& ending);

// Returns every folder that an -I may name in any case. Throws UsageError.
Strings possible_folders(const TestFile& file, const Text& options);
// Returns those of one case's -I folders that exist.
Strings locate_folders(const TestFile& file, const BuildOptions& options);

}  // namespace clvet::user_suite
