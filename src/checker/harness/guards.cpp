#include "harness/guards.hpp"

#include <algorithm>

namespace clvet {

std::optional<std::size_t> first_changed_byte(std::span<const std::byte> before,
                                              const std::byte* after, const Writable& writable) {
  Bytes expected;
  if (writable) {
    expected.assign(before.begin(), before.end());
    writable([&](std::size_t first, std::size_t size) {
      std::copy_n(after + first, size, expected.begin() + static_cast<std::ptrdiff_t>(first));
    });
    before = expected;
  }
  // This is many times faster than the search, and nearly always enough.
  if (before.empty() || std::memcmp(before.data(), after, before.size()) == 0) {
    return std::nullopt;
  }
  return std::mismatch(before.begin(), before.end(), after).first - before.begin();
}

}  // namespace clvet
