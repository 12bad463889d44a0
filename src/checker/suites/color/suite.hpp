#pragma once

#include "harness/test.hpp"

namespace clvet::color_suite {

Suite make();

}  // namespace clvet::color_suite
