#include "numeric/array.hpp"

#include <array>
#include <numeric>

#include "text/format.hpp"

namespace clvet {
std::optional<ElementType> ElementType::named(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const ScalarType* lane = find_named(scalar::all, name.substr(0, digits));
  const std::string_view width = name.substr(digits);
  if (lane == nullptr || !contains(std::array{"", "2", "3", "4", "8", "16"}, width)) {
    return std::nullopt;
  }
  return ElementType(*lane, parse_unsigned(width).value_or(1));
}

std::string ElementType::full_name() const {
  return std::string(name) + (lanes == 1 ? "" : std::to_string(lanes));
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

std::vector<Array> Array::halves() const {
  const std::size_t elements = product(extents);
  if (elements < 2) {
    return {};
  }
  std::vector<Array> both = {{type, {elements / 2}}, {type, {elements - elements / 2}}};
  std::copy_n(at(0), both[0].bytes.size(), both[0].at(0));
  std::copy_n(at(both[0].count()), both[1].bytes.size(), both[1].at(0));
  return both;
}

std::string Array::describe_value(std::size_t index) const {
  return type.is_real() ? describe_number(number(index)) : describe_exact(exact(index));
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
