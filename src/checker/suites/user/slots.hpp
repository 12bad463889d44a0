// A test file's arguments, worked out for one choice of its axes' values.
#pragma once

#include "harness/device_array.hpp"
#include "suites/user/formula.hpp"

namespace clvet::user_suite {

constexpr std::size_t most_array_mebibytes = 2048;

struct SamplerForm {
  cl_bool normalized;
  cl_addressing_mode address;
  cl_filter_mode filter;
};

// One argument of the kernel, or one field of it, with its type, size and value worked out for one
// case. All the numbers that a field has in one structure are the lanes of one element.
struct Slot {
  const Argument* written;
  std::string type_name;  // as a kernel declares it, less any pointer
  ElementType type = {};
  Extents extents = {};
  std::optional<ImageForm> image = {};
  std::string layout = "rgba";  // which channel of a picture each lane takes
  Bytes value = {};             // of a scalar: its lanes, with no gaps
  SamplerForm sampler = {};
  std::optional<Tolerance> tolerance = {};
  bool is_null = false;
  std::vector<std::array<std::size_t, 2>> undefined = {};
  std::uint64_t svm_address = 0;  // what pointers to it are in the file; 0 if it has none

  // Where its values are. `storage` is the slot that has the memory: this one, its structure, or
  // the one that it is an alias of. The other numbers are bytes.
  std::size_t storage = 0;
  std::size_t offset = 0;
  std::size_t stride = 0;
  std::vector<std::size_t> lane_offsets = {};
  bool is_packed = false;     // that memory is not simply this array, with all its values given
  ElementType declared = {};  // of a field: its type, less any brackets

  const std::string& name() const { return written->name.text; }
  Kind kind() const { return written->kind; }
  // Whether the kernel gets a buffer or an image for it.
  bool is_object() const { return is_memory(kind()) && !written->field && !is_null; }
  std::size_t size() const { return product(extents) * stride; }
  std::size_t byte_of(std::size_t index) const {
    return offset + index / type.lanes * stride + lane_offsets[index % type.lanes];
  }
};

// All of these throw UsageError. The first adds the scalars and the sizes to the scope. Until
// apply_layouts has asked the device, a structure has a layout that only serves for its size.
std::vector<Slot> resolve_slots(const TestFile& file, Scope& scope);
// Returns the lanes of a scalar, and adds it to the scope with the value that the kernel gets.
Bytes resolve_value(const Slot& slot, Scope& scope);
// Refuses extents whose product is beyond `most`, which `limit` puts in words.
Extents evaluate_extents(const Texts& texts, const Scope& scope, double most, const char* limit);
// A whole number from 0.
std::size_t evaluate_count(const Text& text, const Scope& scope);

// Sets where a field's lanes are, from the offset of each of its designators.
void place_field(Slot& field, const std::vector<std::size_t>& offsets);

// Both refuse a number that an integer type does not have.
void store_value(const Text& text, const Scope& scope, const ElementType& type, std::byte* lane);
void store_number(const Text& origin, const Number& number, const ElementType& type,
                  std::byte* lane);

}  // namespace clvet::user_suite
