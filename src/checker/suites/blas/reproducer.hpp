// The verdicts of a BLAS call's reproducer, in C.
#pragma once

#include <span>

#include "suites/blas/judge.hpp"
#include "suites/blas/slot.hpp"

namespace clvet::blas_suite {

std::string c_status_among(const std::vector<int>& statuses);
std::string c_has_event();
// On the first byte that has changed and is not part of an output. Empty if there is none.
std::string c_unchanged(std::span<const Slot> slots, bool outputs_may_change);
std::string c_wrong_sum(const Slot& slot, const WrongSum& wrong_sum, std::size_t first_index);

}  // namespace clvet::blas_suite
