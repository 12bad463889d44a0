#pragma once

#include <span>
#include <stdexcept>
#include <string_view>

namespace clvet {

// Thrown where the device or the library lacks what a case needs. The summary counts skips by
// their reason, so a reason does not repeat what the case's id says.
class Skip : public std::runtime_error {
 public:
  // With `keys`, every case of the test that has the same values for them lacks the same, and the
  // supervisor need not ask about each.
  explicit Skip(const std::string& reason, std::span<const std::string_view> keys = {})
      : std::runtime_error(reason), keys_(keys) {}

  std::span<const std::string_view> keys() const { return keys_; }

 private:
  std::span<const std::string_view> keys_;  // of static storage
};

}  // namespace clvet
