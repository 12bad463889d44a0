// Arrays whose type is known only at run time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "numeric/scalar.hpp"
#include "text/strings.hpp"

namespace clvet {

// A scalar, or a vector whose lanes are of that scalar type.
struct ElementType : ScalarType {
  ElementType(const ScalarType& lane = {}, std::size_t lane_count = 1, double its_scale = 1)
      : ScalarType(lane), lanes(lane_count), scale(its_scale) {}

  std::size_t lanes;
  double scale;  // the stored number that stands for 1 in a normalized type

  // "float", "uchar4".
  static std::optional<ElementType> named(std::string_view name);

  std::string full_name() const;
  const ScalarType& lane() const { return *this; }
  bool is_normalized() const { return scale != 1; }
  // A vector of three takes the room of four.
  std::size_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  std::size_t stored_size() const { return size * stored_lanes(); }
};

using Extents = std::vector<std::size_t>;

std::size_t product(const Extents& extents);
// "640x480".
std::string describe(const Extents& extents);

// Values are numbered lane by lane with no gaps, the first extent varying fastest.
struct Array {
  ElementType type;
  Extents extents;
  Bytes bytes;

  Array(const ElementType& its_type, Extents its_extents);

  std::size_t count() const { return bytes.size() / type.size; }
  std::byte* at(std::size_t index) { return &bytes[index * type.size]; }
  const std::byte* at(std::size_t index) const { return &bytes[index * type.size]; }
  double number(std::size_t index) const { return type.load(at(index)); }
  Exact exact(std::size_t index) const { return type.load_exact(at(index)); }
  bool has_same_bits(const Array& other, std::size_t index) const {
    return std::memcmp(at(index), other.at(index), type.size) == 0;
  }

  // For shrinking: its first elements and the rest, in one dimension. None if it has only one.
  std::vector<Array> halves() const;

  std::string describe_value(std::size_t index) const;
  // "y[5]", "y[5], at (1, 2), lane 0".
  std::string describe_place(const std::string& name, std::size_t index) const;

  // To and from the layout of a device, where a vector of three has a gap.
  Bytes padded() const;
  void take_padded(const std::byte* stored);
  std::size_t padded_index(std::size_t index) const {
    return index / type.lanes * type.stored_lanes() + index % type.lanes;
  }
};

}  // namespace clvet
