// Oclgrind claims to be a GPU too, so a run under it also tests a kernel's shape for GPUs.
#pragma once

#include "support/program.hpp"

namespace clvet::testing {

Outcome check_under_oclgrind(const std::string& selectors, const Variables& defect = {});
// All `count` cases pass, and it reports nothing.
void expect_clean_under_oclgrind(const std::string& selectors, std::size_t count);
// The run has a finding that matches the regular expression.
void expect_report(const Outcome& run, const std::string& pattern);

void expect_all_pass(const Outcome& run, std::size_t count);

}  // namespace clvet::testing
