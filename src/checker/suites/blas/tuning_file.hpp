// The file of --params: parameters for CLBlast's kernels.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "oracle/blas/number.hpp"

namespace clvet::blas_suite {

// All the parameters of one kernel.
struct KernelTuning {
  std::string kernel;
  const blas_oracle::Type* type;  // null for every type
  std::map<std::string, std::size_t> values;
};

// How CLBlast numbers a type: 32, 3232.
int clblast_precision(const blas_oracle::Type& type);

// Those for every type come first. Throws a UsageError that names the line and the cause.
std::vector<KernelTuning> read_tuning_file(const std::string& path);

}  // namespace clvet::blas_suite
