#pragma once

#include "harness/test.hpp"

namespace clvet::blas_suite {

Suite make();

}  // namespace clvet::blas_suite
