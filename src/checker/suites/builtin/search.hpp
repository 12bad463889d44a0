// Looks for larger errors near the largest that have been seen.
#pragma once

#include "suites/builtin/call_trial.hpp"

namespace clvet::builtin_suite {

// Whether the overload has too many inputs to sweep, and an error that can creep past its limit.
bool is_worth_a_search(const Overload& overload);

// Runs `start`, and then rounds of calls near its worst. Returns the worst calls of all, for a
// trial to judge.
CallProblem search_for_worst(Case& context, const CallProblem& start, const Profile& profile);

}  // namespace clvet::builtin_suite
