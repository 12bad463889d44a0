#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace clvet {

// A table for each benchmark, with a row for each size and implementation. The records of one case
// must be adjacent; speed-ups are those of its first implementation over each of the others.
std::string format_timings(const std::vector<Record>& records);

}  // namespace clvet
