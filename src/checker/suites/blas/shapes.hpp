// The shapes that real programs multiply, which `clvet bench blas/shapes` times.
#pragma once

#include "record/case_id.hpp"

namespace clvet::blas_suite {

// Each id has a `family`, a `routine`, and the keys of that routine's own benchmark.
std::vector<CaseId> real_shapes();

}  // namespace clvet::blas_suite
