#include "suites/user/storage.hpp"

namespace clvet::user_suite {
namespace {

std::size_t value_count(const Slot& slot) {
  return product(slot.extents) * slot.type.lanes;
}

// The slots that have contents in this memory, in the order in which they are written: a fill that
// the file states comes after the random one that is the default, and among those the owner's last.
std::vector<std::size_t> filled_members(const FileProblem& problem, std::size_t storage,
                                        const Contents& contents) {
  std::vector<std::size_t> members;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    if (contents[i] && problem.slots[i].storage == storage) {
      members.push_back(i);
    }
  }
  std::ranges::stable_sort(members, {}, [&](std::size_t index) {
    const Argument& written = *problem.slots[index].written;
    const bool is_stated = written.fill.from != Values::From::nothing;
    const bool is_owner = (written.field ? written.field->owner : index) == storage;
    return std::pair(is_stated, is_stated != is_owner);
  });
  return members;
}

}  // namespace

Array gather(const Slot& slot, const Bytes& memory) {
  Array array(slot.type, slot.extents);
  for (std::size_t i = 0; i < array.count(); ++i) {
    std::copy_n(&memory[slot.byte_of(i)], slot.type.size, array.at(i));
  }
  return array;
}

std::size_t storage_size(const FileProblem& problem, std::size_t storage) {
  std::size_t size = 0;
  for (const Slot& slot : problem.slots) {
    size = slot.storage == storage ? std::max(size, slot.offset + slot.size()) : size;
  }
  return size;
}

PackedContents pack_contents(const FileProblem& problem, std::size_t storage,
                             const Contents& contents, Prefill prefill) {
  const Slot& owner = problem.slots[storage];
  const std::size_t size = storage_size(problem, storage);
  // The owner's type gives the prefill its values, and an overrun its index.
  const bool keeps_type = size % owner.type.stored_size() == 0 && owner.type.lanes != 3;
  const ElementType type = keeps_type ? owner.type : ElementType(scalar::u8);
  const Extents extents =
      owner.image && size == owner.size() ? owner.extents : Extents{size / type.stored_size()};
  PackedContents packed = {GuardedArray(owner.name(), type, extents, nullptr, prefill, 0).result(),
                           std::vector<bool>(size)};
  for (const std::size_t index : filled_members(problem, storage, contents)) {
    const Slot& slot = problem.slots[index];
    std::vector<bool> is_undefined(product(slot.extents));
    for (const auto& [first, end] : slot.undefined) {
      std::fill_n(is_undefined.begin() + static_cast<std::ptrdiff_t>(first), end - first, true);
    }
    for (std::size_t i = 0; i < value_count(slot); ++i) {
      if (const std::size_t byte = slot.byte_of(i); !is_undefined[i / slot.type.lanes]) {
        std::copy_n(contents[index]->at(i), slot.type.size, &packed.memory.bytes[byte]);
        std::fill_n(packed.is_given.begin() + static_cast<std::ptrdiff_t>(byte), slot.type.size,
                    true);
      }
    }
  }
  return packed;
}

void reconcile_aliases(const FileProblem& problem, Contents& contents) {
  for (std::size_t storage = 0; storage < contents.size(); ++storage) {
    if (std::ranges::none_of(problem.slots,
                             [&](const Slot& slot) { return slot.written->alias == storage; })) {
      continue;
    }
    const Array memory = pack_contents(problem, storage, contents, Prefill::positive).memory;
    for (const std::size_t index : filled_members(problem, storage, contents)) {
      contents[index] = gather(problem.slots[index], memory.bytes);
    }
  }
}

std::optional<std::size_t> first_changed_value(const FileProblem& problem, const Slot& input,
                                               const Bytes& before, const Bytes& after) {
  if (before == after) {
    return std::nullopt;
  }
  Bytes allowed = before;
  for (const Slot& slot : problem.slots) {
    if (slot.storage == input.storage && slot.is_object() && slot.kind() != Kind::input) {
      std::copy_n(&after[slot.offset], slot.size(), &allowed[slot.offset]);
    }
  }
  for (std::size_t i = 0; i < value_count(input); ++i) {
    if (std::memcmp(&allowed[input.byte_of(i)], &after[input.byte_of(i)], input.type.size) != 0) {
      return i;
    }
  }
  return std::nullopt;
}

Bytes pack_value(const FileProblem& problem, std::size_t slot, const KernelLaunch& call) {
  Bytes bytes(problem.slots[slot].stride);
  // A structure's fields follow it.
  for (std::size_t i = slot; i < problem.slots.size() && problem.slots[i].storage == slot; ++i) {
    const Slot& part = problem.slots[i];
    const Bytes& lanes = call.values.contains(i) ? call.values.at(i) : part.value;
    for (std::size_t lane = 0; lane < lanes.size() / part.type.size; ++lane) {
      std::copy_n(&lanes[lane * part.type.size], part.type.size, &bytes[part.byte_of(lane)]);
    }
  }
  return bytes;
}

}  // namespace clvet::user_suite
