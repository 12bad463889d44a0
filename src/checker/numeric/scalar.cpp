#include "numeric/scalar.hpp"

#include <algorithm>

namespace clvet {
namespace {

// Calls `visit` with a zero of the unsigned type of that size.
template <class Visit>
auto with_unsigned(std::size_t size, Visit visit) {
  if (size <= 2) {
    return size == 1 ? visit(std::uint8_t{}) : visit(std::uint16_t{});
  }
  return size == 4 ? visit(std::uint32_t{}) : visit(std::uint64_t{});
}

std::array<Exact, 2> integer_ends(const ScalarType& type) {
  const Exact values = std::ldexp(1.0, static_cast<int>(8 * type.size));
  const Exact lowest = type.kind == 'i' ? -values / 2 : 0;
  return {lowest, lowest + (values - 1)};
}

}  // namespace

Interval ScalarType::range() const {
  if (is_real()) {
    return {-format().largest(), format().largest()};
  }
  const auto [low, high] = integer_ends(*this);
  return {static_cast<double>(low), static_cast<double>(binary64.round(high, Rounding::downward))};
}

std::uint64_t ScalarType::load_bits(const std::byte* address) const {
  return with_unsigned(size, [&](auto zero) -> std::uint64_t {
    using Unsigned = decltype(zero);
    return kind == 'i'
               ? static_cast<std::uint64_t>(clvet::load<std::make_signed_t<Unsigned>>(address))
               : clvet::load<Unsigned>(address);
  });
}

void ScalarType::store_bits(std::byte* address, std::uint64_t bits) const {
  with_unsigned(size, [&](auto zero) { clvet::store(address, static_cast<decltype(zero)>(bits)); });
}

Exact ScalarType::load_exact(const std::byte* address) const {
  if (is_real()) {
    return load(address);
  }
  const std::uint64_t bits = load_bits(address);
  return kind == 'i' ? static_cast<Exact>(static_cast<std::int64_t>(bits)) : bits;
}

double ScalarType::load(const std::byte* address) const {
  if (!is_real()) {
    return static_cast<double>(load_exact(address));
  }
  if (size == 2) {
    return from_half(clvet::load<std::uint16_t>(address));
  }
  return size == 4 ? clvet::load<float>(address) : clvet::load<double>(address);
}

bool ScalarType::store(std::byte* address, double number) const {
  if (!is_real()) {
    const auto [low, high] = integer_ends(*this);
    if (!(number >= low && number <= high) || std::trunc(number) != number) {
      return false;
    }
    store_bits(address, number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                                   : static_cast<std::uint64_t>(number));
  } else if (size == 2) {
    clvet::store(address, to_half(number));
  } else if (size == 4) {
    clvet::store(address, static_cast<float>(number));
  } else {
    clvet::store(address, number);
  }
  return true;
}

Exact ScalarType::round(Exact value, Rounding rounding) const {
  if (is_real()) {
    return format().round(value, rounding);
  }
  const auto [low, high] = integer_ends(*this);
  // Adding zero turns -0 into 0.
  return std::isnan(value) ? 0 : std::clamp(round_to_integer(value, rounding), low, high) + 0;
}

const ScalarType* scalar::find(char kind, std::size_t bytes) {
  const auto* found = std::ranges::find_if(
      all, [&](const ScalarType& type) { return type.kind == kind && type.size == bytes; });
  return found != all.end() ? found : nullptr;
}

}  // namespace clvet
