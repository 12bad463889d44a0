#include "testing/array.hpp"

#include <array>
#include <limits>
#include <numeric>

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::array<ElementType, 11> scalars = {{
    {"char", 'i', 1},
    {"uchar", 'u', 1},
    {"short", 'i', 2},
    {"ushort", 'u', 2},
    {"int", 'i', 4},
    {"uint", 'u', 4},
    {"long", 'i', 8},
    {"ulong", 'u', 8},
    {"half", 'f', 2},
    {"float", 'f', 4},
    {"double", 'f', 8},
}};

// Calls `visit` with a zero of the unsigned type of that size.
template <class Visit>
auto with_unsigned(std::size_t size, Visit visit) {
  if (size <= 2) {
    return size == 1 ? visit(std::uint8_t{}) : visit(std::uint16_t{});
  }
  return size == 4 ? visit(std::uint32_t{}) : visit(std::uint64_t{});
}

}  // namespace

std::optional<ElementType> ElementType::named(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const ElementType* scalar = find_named(scalars, name.substr(0, digits));
  const std::string_view width = name.substr(digits);
  if (scalar == nullptr || !contains(std::array{"", "2", "3", "4", "8", "16"}, width)) {
    return std::nullopt;
  }
  ElementType type = *scalar;
  type.lanes = parse_unsigned(width).value_or(1);
  return type;
}

std::optional<ElementType> ElementType::of(testing::Scalar scalar) {
  for (const ElementType& type : scalars) {
    if (type.kind == scalar.kind && type.size == scalar.size) {
      return type;
    }
  }
  return std::nullopt;
}

Strings ElementType::scalar_names() {
  return names_of(scalars);
}

std::string ElementType::full_name() const {
  return std::string(name) + (lanes == 1 ? "" : std::to_string(lanes));
}

FloatFormat ElementType::format() const {
  constexpr FloatFormat binary64 = {53, -1022};
  return size == 2 ? binary16 : (size == 4 ? binary32 : binary64);
}

Interval ElementType::range() const {
  if (is_real()) {
    const double largest = std::ldexp(2 - 2 * format().unit_roundoff(), 1 - format().min_exponent);
    return {-largest, largest};
  }
  const double values = std::ldexp(1.0, static_cast<int>(8 * size));
  const double lowest = kind == 'i' ? -values / 2 : 0;
  return {lowest, std::floor(std::nextafter(lowest + values, 0.0))};
}

std::uint64_t ElementType::load_bits(const std::byte* lane) const {
  return with_unsigned(size, [&](auto zero) -> std::uint64_t {
    using Unsigned = decltype(zero);
    return kind == 'i' ? static_cast<std::uint64_t>(clvet::load<std::make_signed_t<Unsigned>>(lane))
                       : clvet::load<Unsigned>(lane);
  });
}

void ElementType::store_bits(std::byte* lane, std::uint64_t bits) const {
  with_unsigned(size, [&](auto zero) { clvet::store(lane, static_cast<decltype(zero)>(bits)); });
}

double ElementType::load(const std::byte* lane) const {
  if (!is_real()) {
    const std::uint64_t bits = load_bits(lane);
    return kind == 'i' ? static_cast<double>(static_cast<std::int64_t>(bits))
                       : static_cast<double>(bits);
  }
  if (size == 2) {
    return from_half(clvet::load<std::uint16_t>(lane));
  }
  return size == 4 ? clvet::load<float>(lane) : clvet::load<double>(lane);
}

bool ElementType::store(std::byte* lane, double number) const {
  if (!is_real()) {
    const auto [low, high] = range();
    if (!(number >= low && number <= high) || std::trunc(number) != number) {
      return false;
    }
    store_bits(lane, number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                                : static_cast<std::uint64_t>(number));
  } else if (size == 2) {
    clvet::store(lane, to_half(number));
  } else if (size == 4) {
    clvet::store(lane, static_cast<float>(number));
  } else {
    clvet::store(lane, number);
  }
  return true;
}

std::size_t product(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
}

std::string describe(const Extents& extents) {
  Strings words;
  for (const std::size_t extent : extents) {
    words.push_back(std::to_string(extent));
  }
  return join(words, "x");
}

Array::Array(const ElementType& its_type, Extents its_extents)
    : type(its_type),
      extents(std::move(its_extents)),
      bytes(product(extents) * type.lanes * type.size) {}

std::string Array::describe_value(std::size_t index) const {
  if (!type.is_wide_integer()) {
    return describe_number(number(index));
  }
  const std::uint64_t bits = type.load_bits(at(index));
  return type.kind == 'i' ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

std::string Array::describe_place(const std::string& name, std::size_t index) const {
  std::size_t rest = index / type.lanes;
  std::string text = fmt::format("{}[{}]", name, rest);
  if (extents.size() > 1) {
    Strings coordinates;
    for (const std::size_t extent : extents) {
      coordinates.push_back(std::to_string(rest % extent));
      rest /= extent;
    }
    text += ", at (" + join(coordinates, ", ") + ")";
  }
  return text + (type.lanes > 1 ? fmt::format(", lane {}", index % type.lanes) : "");
}

Bytes Array::padded() const {
  if (type.stored_lanes() == type.lanes) {
    return bytes;
  }
  Bytes stored(product(extents) * type.stored_size());
  for (std::size_t i = 0; i < count(); ++i) {
    std::copy_n(at(i), type.size, &stored[padded_index(i) * type.size]);
  }
  return stored;
}

void Array::take_padded(const std::byte* stored) {
  if (type.stored_lanes() == type.lanes) {
    std::copy_n(stored, bytes.size(), bytes.begin());
    return;
  }
  for (std::size_t i = 0; i < count(); ++i) {
    std::copy_n(stored + padded_index(i) * type.size, type.size, at(i));
  }
}

}  // namespace clvet
