// The one test of memory that a call must leave alone: guard zones, gaps and inputs.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "numeric/bytes.hpp"

namespace clvet {

// Calls its argument with the first byte and the size of each range that a call may write.
using Writable = std::function<void(const std::function<void(std::size_t, std::size_t)>&)>;

// The first byte in which `after` differs from `before`, outside what is writable.
std::optional<std::size_t> first_changed_byte(std::span<const std::byte> before,
                                              const std::byte* after,
                                              const Writable& writable = {});

}  // namespace clvet
