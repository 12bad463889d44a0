#pragma once

#include "harness/test.hpp"

namespace clvet::user_suite {

constexpr std::string_view test_file_extension = ".toml";

// The options that apply to test files alone. A run keeps them among its settings.
constexpr const char* against_setting = "against";
constexpr const char* save_setting = "save";

// A test for each file. Nothing is evaluated, so a worker may call it before it has loaded its
// driver. `against` is the value of --against, or empty. Throws UsageError.
Suite make(const Strings& paths, const std::string& against = "");

}  // namespace clvet::user_suite
