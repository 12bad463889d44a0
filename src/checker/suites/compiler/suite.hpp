#pragma once

#include "harness/test.hpp"

namespace clvet::compiler {

Suite make_suite();

}  // namespace clvet::compiler
