// The pieces of C that `clvet repro` needs for a BLAS call. An operand is an array with its own
// name and, unless the library works on the host, a cl_mem with "_buffer" after that.
#pragma once

#include <span>

#include "suites/blas/judge.hpp"
#include "suites/blas/slot.hpp"

namespace clvet::blas_suite {

// Statements that make the operands, make `call`, and read the operands back.
std::string c_statements(std::span<const Slot> slots, const std::string& call, bool on_host);

// The rest are verdicts.
std::string c_status_among(const std::vector<int>& statuses);
std::string c_has_event();
// On the first byte that has changed and is not part of an output. Empty if there is none.
std::string c_unchanged(std::span<const Slot> slots, bool outputs_may_change);
std::string c_wrong_sum(const Slot& slot, const WrongSum& wrong_sum, std::size_t first_index);

}  // namespace clvet::blas_suite
