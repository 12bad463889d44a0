// The interpreter's memory. It refuses an access outside an array, a read of what was never
// written, and a data race.
#pragma once

#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {

// A cell, and the array of cells that pointer arithmetic may not leave.
struct Address {
  std::size_t cell;
  std::size_t begin;
  std::size_t end;

  static Address of_object(std::size_t first, std::size_t cells) {
    return {first, first, first + cells};
  }
  // To and from the value of a pointer.
  static Address unpack(Number pointer);
  Number packed() const;

  // It may end up just past the array.
  Address moved(Number cells) const;
};

class Memory {
 public:
  Memory(const Program& program, std::size_t group_size);

  // As the host does, before the launch and after it.
  void fill(Space space, std::size_t first, const Value& value);
  Value contents(Space space, std::size_t first, std::size_t cells) const;

  // Private and local memory start with no values.
  void begin_group();
  // Orders what the group has done in the space before what it will do.
  void fence(Space space);

  // `item` is a work-item's linear index in its group.
  Value load(std::size_t item, Space space, Address address, std::size_t cells);
  void store(std::size_t item, Space space, Address address, const Value& value);
  void forget(std::size_t item, std::size_t first, std::size_t cells);
  // An atomic whose result is unused. The order of those with one `operation` does not matter.
  void update(std::size_t item, Space space, Address address, const Operation& operation,
              const ScalarType& type, Number operand);

 private:
  // Who made the latest accesses of one kind to a cell.
  struct Access {
    static constexpr std::size_t several = SIZE_MAX;

    std::size_t group = 0;  // counted from 1
    std::size_t fences = 0;
    std::size_t item = 0;

    bool is_unordered_with(const Access& later) const;
    void add(const Access& later);
  };

  struct History {
    Access read;
    Access write;
    Access update;
    const Operation* updated_with = nullptr;
  };

  struct Cells {
    std::vector<std::optional<Number>> values;
    std::vector<History> histories;  // none where there can be no race
    std::size_t fences = 0;
  };

  Cells& cells_of(Space space) { return spaces_.at(static_cast<std::size_t>(space)); }
  std::size_t first_cell(std::size_t item, Space space, Address address, std::size_t cells) const;

  std::array<Cells, space_names.size()> spaces_;
  std::size_t private_cells_;  // of one work-item
  std::size_t group_ = 0;
};

}  // namespace clvet::compiler
