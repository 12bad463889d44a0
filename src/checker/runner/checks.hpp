#pragma once

#include "runner/lanes.hpp"

namespace clvet {

// Gives `sink` one record for each case and lane, from up to `jobs` workers at a time, or for 0
// as many as suit the machine. Throws Interrupted, once every worker is gone.
void run_checks(const Plan& plan, std::size_t jobs, const RecordSink& sink);

}  // namespace clvet
