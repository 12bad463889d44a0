#include "init/trace.hpp"

namespace clvet::user_suite::init {
namespace {

bool are_unordered(const std::optional<Accessor>& earlier, const Accessor& now) {
  return earlier && (earlier->group != now.group ||
                     (earlier->item != now.item && earlier->barriers == now.barriers));
}

}  // namespace

void SharedMemory::note(std::size_t variable, bool is_local, std::uint64_t offset, std::size_t size,
                        bool is_write, const Accessor& who) {
  // The work-items run one after another, so each span between barriers needs its own history.
  constexpr int offset_bits = 40;
  History& history =
      is_local ? local_[variable].by_barrier_and_offset[who.barriers << offset_bits | offset]
               : global_[variable][offset];
  if (are_unordered(history.writer, who) || (is_write && are_unordered(history.reader, who))) {
    trace_.faults.emplace(variable, Fault::race);
  }
  if (is_local) {
    (is_write ? local_[variable].written : local_[variable].read).insert(offset);
  } else if (is_write && !history.writer) {
    trace_.usages[variable].written += static_cast<double>(size);
  }
  (is_write ? history.writer : history.reader) = who;
}

void SharedMemory::end_group() {
  for (const auto& [variable, memory] : local_) {
    for (const std::uint64_t offset : memory.read) {
      if (!memory.written.contains(offset)) {
        trace_.faults.emplace(variable, Fault::uninitialized);
      }
    }
  }
  local_.clear();
}

}  // namespace clvet::user_suite::init
