#pragma once

#include "harness/test.hpp"

namespace clvet::image_suite {

Suite make();

}  // namespace clvet::image_suite
