#pragma once

#include <stdexcept>

namespace clvet {

// Bad usage or input: exit status 2. The message names the cause and, where it can, the cure.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clvet
