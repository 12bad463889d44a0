// What a problem's arrays hold before the launch, and what its file expects of them after.
#pragma once

#include <set>

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// One entry for each argument. It is empty if the argument gets the prefill, or is no array.
using Contents = std::vector<std::optional<Array>>;

// All of these throw UsageError.
Contents make_contents(const FileProblem& problem, std::uint64_t seed);
// Returns stored numbers, not normalized ones. The argument must have `expect` or `expect_file`.
// An expression is worked out for `length` elements alone, and for a sum just once.
Array make_expected(const FileProblem& problem, const Contents& contents, const Slot& slot,
                    std::size_t length);
// The same form, for what a file holds.
Array as_expected(Array given, const Slot& slot);

// Finds the mistakes in the fills and expectations, at little cost. `seen` spares it reading a file
// again for the same size.
void examine_contents(const FileProblem& problem, std::set<std::string>& seen);

}  // namespace clvet::user_suite
