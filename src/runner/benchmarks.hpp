#pragma once

#include "runner/lanes.hpp"

namespace clvet {

// Gives `sink` one record for each case and lane. One worker is busy at a time, and the lanes of a
// case take turns, so that drift in the machine reaches them all alike. Throws Interrupted.
void run_benchmarks(const Plan& plan, const RecordSink& sink);

}  // namespace clvet
