#pragma once

#include "runner/lanes.hpp"

namespace clvet {

// Gives `sink` one record for each case and lane. Up to `jobs` workers verify at a time. One is
// timed at a time, and the lanes of a case take turns, so that drift in the machine reaches them
// all alike. `seconds` is for the timing of each. Throws Interrupted.
void run_benchmarks(const Plan& plan, std::size_t jobs, double seconds, const RecordSink& sink);

}  // namespace clvet
