// Parses a test file's build options, and hands the user's program to the device's compiler.
#pragma once

#include "harness/device.hpp"
#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

// The text of a program that includes nothing. A compiler's log names its file and its lines.
std::string numbered_source(const SourceFile& file);

// The text of a program that is the file at `path`. It differs whenever one of `sources` does,
// since a driver's cache may look at nothing else.
std::string including_source(const Sources& sources, const std::string& path);

// `options` has no -I. Throws an OpenclError with the compiler's log, and UsageError.
cl::Program build_sources(const Device& device, const Sources& sources, const Strings& folders,
                          const std::string& options);

struct BuildOptions {
  Strings folders;   // of -I, as they were written but for their quotes
  Macros macros;     // of -D
  std::string rest;  // every option but -I, untouched

  // Quotes, braces and a backslash before a space keep a word together.
  static BuildOptions parse(std::string_view text);
};

// Returns every folder that an -I may name in any case. Throws UsageError.
Strings possible_folders(const TestFile& file, const Text& options);
// Returns those of one case's -I folders that exist.
Strings locate_folders(const TestFile& file, const BuildOptions& options);

}  // namespace clvet::user_suite
