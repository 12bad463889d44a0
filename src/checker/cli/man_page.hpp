#pragma once

#include <CLI/App.hpp>

#include <string>

#include "text/strings.hpp"

namespace clvet {

// The man page, in roff: clvet.1.in, filled in with the commands and options of `app`.
std::string man_page(const CLI::App& app, const Strings& suite_names);

}  // namespace clvet
