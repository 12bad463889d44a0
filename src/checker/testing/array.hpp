// Arrays whose type is known only at run time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clvet/testing.hpp"
#include "numeric/bytes.hpp"
#include "numeric/floats.hpp"
#include "text/strings.hpp"

namespace clvet {

struct ElementType {
  std::string_view name;  // of one lane, in OpenCL C
  char kind;              // as in testing::Scalar
  std::size_t size;       // of one lane
  std::size_t lanes = 1;
  double scale = 1;  // the stored number that stands for 1 in a normalized type

  // "float", "uchar4".
  static std::optional<ElementType> named(std::string_view name);
  static std::optional<ElementType> of(testing::Scalar scalar);
  static Strings scalar_names();

  std::string full_name() const;
  bool is_real() const { return kind == 'f'; }
  bool is_normalized() const { return scale != 1; }
  // A double does not hold all of its values.
  bool is_wide_integer() const { return !is_real() && size == 8; }
  bool has_same_lane(const ElementType& other) const {
    return kind == other.kind && size == other.size;
  }
  // A vector of three takes the room of four.
  std::size_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  std::size_t stored_size() const { return size * stored_lanes(); }

  FloatFormat format() const;  // of a real type
  Interval range() const;      // of its finite values

  double load(const std::byte* lane) const;
  // A real type rounds. False if an integer type has no such value.
  bool store(std::byte* lane, double number) const;
  // An integer with its sign extended, or the bits of a real; and the reverse, which wraps.
  std::uint64_t load_bits(const std::byte* lane) const;
  void store_bits(std::byte* lane, std::uint64_t bits) const;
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
  bool has_same_bits(const Array& other, std::size_t index) const {
    return std::memcmp(at(index), other.at(index), type.size) == 0;
  }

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
