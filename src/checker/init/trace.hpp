// What a dry run of a kernel has seen: which memory it uses, and how its scalars bound its ids.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "init/syntax.hpp"

namespace clvet::user_suite::init {

// A set of bits that says what a value was computed from.
using Origins = std::uint64_t;

constexpr Origins from_group(std::size_t axis) {
  return Origins{1} << axis;
}
constexpr Origins from_local_id(std::size_t axis) {
  return Origins{8} << axis;
}
constexpr Origins from_ids = 63;
constexpr Origins from_data = 64;
constexpr Origins from_atomic = 128;
constexpr std::size_t first_scalar_bit = 8;
// Scalars beyond the bits that there are leave no trace.
constexpr Origins from_scalar(std::size_t number) {
  return number + first_scalar_bit < 64 ? Origins{1} << (number + first_scalar_bit) : 0;
}

// A row's stride is set to this in order to see how long a row is.
constexpr double probing_stride = 1 << 20;

// Of one buffer or image. Sizes are bytes in a buffer and pixels in an image.
struct Usage {
  bool is_read = false;
  bool is_written = false;
  bool is_atomic = false;
  bool is_exchanged = false;  // by compare and exchange, as when floats are added
  bool has_unknown_index = false;
  Origins read_at = 0;
  Origins written_at = 0;
  double end = 0;
  double data_end = 0;  // of the accesses whose index comes from memory
  double row_end = 0;   // `end`, with whole multiples of probing_stride taken off
  double written = 0;
  const Type* lane = nullptr;  // the scalar type of every access, or `uchar` if they differ
  std::size_t widest_access = 1;
  std::string image_suffix = "f";
};

enum class Fault { outside, misaligned, race, uninitialized, division_by_zero, too_long };

// A comparison of something with a scalar.
struct Limit {
  Origins limited;
  Origins scalars;
  bool includes_it;  // as in `id <= n`

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
  auto operator<=>(const Limit&) const = default;
};

struct Trace {
  std::vector<Usage> usages;  // by variable
  std::set<std::pair<std::size_t, Fault>> faults;
  std::vector<Limit> limits;                        // in the order in which they were met
  std::set<std::pair<Origins, Origins>> quotients;  // of a group's number by a scalar
  Origins ids = 0;                                  // those that it asks for
  Origins scaled_groups = 0;  // the group ids that become part of a work-item's number
  bool minds_group = false;
  std::size_t steps = 0;
};

// Who makes an access, and after how many barriers.
struct Accessor {
  std::size_t group = 0;
  std::size_t item = 0;
  std::size_t barriers = 0;
};

// Finds races in global and local memory, and reads of local memory that nothing wrote.
class SharedMemory {
 public:
  explicit SharedMemory(Trace& trace) : trace_(trace) {}

  void note(std::size_t variable, bool is_local, std::uint64_t offset, std::size_t size,
            bool is_write, const Accessor& who);
  void end_group();

 private:
  struct History {
    std::optional<Accessor> writer;
    std::optional<Accessor> reader;
  };
  struct Local {
    std::unordered_map<std::uint64_t, History> by_barrier_and_offset;
    std::unordered_set<std::uint64_t> written;
    std::unordered_set<std::uint64_t> read;
  };

  Trace& trace_;
  std::unordered_map<std::size_t, std::unordered_map<std::uint64_t, History>> global_;
  std::unordered_map<std::size_t, Local> local_;
};

}  // namespace clvet::user_suite::init
