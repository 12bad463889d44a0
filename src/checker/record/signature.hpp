#pragma once

#include "record/record.hpp"

namespace clvet {

// How a kernel failed, less all that would change if the kernel were smaller. Reduction keeps this
// the same, and kernels that differ in it are never taken to have one cause.
struct Signature {
  std::string effect;  // "wrong values", "a crash"
  // What the compiler said as it refused the kernel or died, with a # for each number. Such a
  // message names a place in the compiler, and so a cause.
  std::string message;

  bool operator==(const Signature&) const = default;
  bool operator<(const Signature& other) const {
    return effect != other.effect ? effect < other.effect : message < other.message;
  }
};

// Empty unless the record is a finding.
Signature signature_of(const Record& record);

}  // namespace clvet
