// Groups the findings that have kernels by their causes, as docs/compiler.md describes. The keys of
// a generated case's id say nothing of why it fails.
#pragma once

#include "report/clusters.hpp"

namespace clvet {

struct KernelCause {
  Cluster cluster;
  const Entry* example;
  // For generated kernels, what follows the effect in the finding's sentence: ", for a kernel with
  // a barrier and an early return; it is right without optimisation".
  std::string explanation;
};

// Takes the rows whose records have kernels out of `test.wanted`.
std::vector<KernelCause> take_kernel_causes(const ResultStore& results, TestCases& test);

}  // namespace clvet
