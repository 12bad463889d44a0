#pragma once

#include "harness/test.hpp"

namespace clvet {

Suites built_in_suites();

}  // namespace clvet
