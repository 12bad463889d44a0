#pragma once

#include <stdexcept>

namespace clvet {

// Thrown where the device or the library lacks what a case needs. The summary counts skips by
// their reason, so a reason does not repeat what the case's id says.
class Skip : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clvet
