#include "oracle/compiler/memory.hpp"

namespace clvet::compiler {
namespace {

constexpr int address_bits = 32;

Number value_of_cell(const std::optional<Number>& cell) {
  require(cell.has_value(), "a value is read before it is written");
  return *cell;
}

}  // namespace

Address Address::unpack(Number pointer) {
  const auto field = [&](int index) {
    return static_cast<std::uint32_t>(pointer >> (index * address_bits));
  };
  return {field(0), field(1), field(2)};
}

Number Address::packed() const {
  return Number{cell} | Number{begin} << address_bits | Number{end} << (2 * address_bits);
}

Address Address::moved(Number cells) const {
  const Number target = cell + cells;
  require(target >= begin && target <= end, "a pointer leaves its array");
  return {static_cast<std::size_t>(target), begin, end};
}

// Nothing orders two work-groups, and the atomics of OpenCL C 1.2 have only a group's scope.
bool Memory::Access::is_unordered_with(const Access& later) const {
  return group != 0 && (group != later.group || (fences == later.fences && item != later.item));
}

void Memory::Access::add(const Access& later) {
  if (!is_unordered_with(later)) {
    *this = later;
  } else {
    (group != later.group ? group : item) = several;
  }
}

Memory::Memory(const Program& program, std::size_t group_size)
    : private_cells_(program.cells.front()) {
  for (std::size_t i = 0; i < spaces_.size(); ++i) {
    spaces_[i].values.resize(program.cells[i] * (i == 0 ? group_size : 1));
  }
  for (const Space space : {Space::local, Space::global}) {
    cells_of(space).histories.resize(cells_of(space).values.size());
  }
}

void Memory::fill(Space space, std::size_t first, const Value& value) {
  std::ranges::copy(value, cells_of(space).values.data() + first);
}

Value Memory::contents(Space space, std::size_t first, std::size_t cells) const {
  Value value(cells);
  const auto& values = spaces_.at(static_cast<std::size_t>(space)).values;
  std::ranges::transform(std::span(values).subspan(first, cells), value.begin(), value_of_cell);
  return value;
}

void Memory::begin_group() {
  ++group_;
  for (const Space space : {Space::private_memory, Space::local}) {
    std::ranges::fill(cells_of(space).values, std::nullopt);
    std::ranges::fill(cells_of(space).histories, History());
  }
}

void Memory::fence(Space space) {
  ++cells_of(space).fences;
}

std::size_t Memory::first_cell(std::size_t item, Space space, Address address,
                               std::size_t cells) const {
  require(address.cell + cells <= address.end, "an access is outside its array");
  return address.cell + (space == Space::private_memory ? item * private_cells_ : 0);
}

Value Memory::load(std::size_t item, Space space, Address address, std::size_t cells) {
  const std::size_t first = first_cell(item, space, address, cells);
  Cells& memory = cells_of(space);
  const Access now = {group_, memory.fences, item};
  for (std::size_t i = 0; i < cells && !memory.histories.empty(); ++i) {
    History& history = memory.histories[first + i];
    require(!history.write.is_unordered_with(now) && !history.update.is_unordered_with(now),
            "a read races with a write");
    history.read.add(now);
  }
  return contents(space, first, cells);
}

void Memory::store(std::size_t item, Space space, Address address, const Value& value) {
  const std::size_t first = first_cell(item, space, address, value.size());
  Cells& memory = cells_of(space);
  const Access now = {group_, memory.fences, item};
  for (std::size_t i = 0; i < value.size() && !memory.histories.empty(); ++i) {
    History& history = memory.histories[first + i];
    require(!history.read.is_unordered_with(now) && !history.write.is_unordered_with(now) &&
                !history.update.is_unordered_with(now),
            "a write races with another access");
    history.write = now;
  }
  fill(space, first, value);
}

void Memory::forget(std::size_t item, std::size_t first, std::size_t cells) {
  std::fill_n(&cells_of(Space::private_memory).values.at(item * private_cells_ + first), cells,
              std::nullopt);
}

void Memory::update(std::size_t item, Space space, Address address, const Operation& operation,
                    const ScalarType& type, Number operand) {
  Cells& memory = cells_of(space);
  const std::size_t cell = first_cell(item, space, address, 1);
  const Access now = {group_, memory.fences, item};
  History& history = memory.histories[cell];
  // Updates with another operation do not commute with this one, so they count as writes.
  if (history.updated_with != nullptr && history.updated_with != &operation) {
    history.write.add(history.update);
  }
  require(!history.read.is_unordered_with(now) && !history.write.is_unordered_with(now) &&
              (history.update.group == 0 || history.update.group == group_),
          "an atomic races with another access");
  history.update.add(now);
  history.updated_with = &operation;
  memory.values[cell] =
      represented(type, operation.exact({type, value_of_cell(memory.values[cell]), operand}));
}

}  // namespace clvet::compiler
