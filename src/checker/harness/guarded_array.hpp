#pragma once

#include "harness/comparison.hpp"
#include "harness/operand.hpp"

namespace clvet {

// What guard zones and outputs hold before a launch. Nothing is known of the kernel, which may
// write just what was there; but it cannot do so for two of these.
enum class Prefill { positive, negative, not_a_number };

// The bytes of each guard zone of a buffer of `size` bytes.
std::size_t guard_size(std::size_t size);
// None on a simulator, which checks each access itself and would take a guard zone for the
// buffer's.
std::size_t guard_size(const Device& device, std::size_t size);

// The host's side of a kernel's array: its bytes, between two guard zones, before and after a
// launch.
class GuardedArray {
 public:
  // Without `contents` it holds the prefill. Each guard zone has `guard_bytes`.
  GuardedArray(const std::string& name, const ElementType& its_type, const Extents& its_extents,
               const Array* contents, Prefill kind, std::size_t guard_bytes);

  const ElementType type;
  const Extents extents;
  const std::size_t size;  // in bytes, without the guard zones
  const std::size_t guard;
  const Array prefill;  // the lanes that are repeated to fill it

  // Both begin with the first guard zone.
  const Bytes& before() const { return operand_.initial_bytes(); }
  std::byte* after() { return operand_.host(); }
  // Forgets the result of any launch.
  void reset() { operand_.upload(); }

  const std::string& name() const { return operand_.name(); }
  Array result() const { return unpack(operand_.result(0)); }
  // For each value, whether it is as it was before the launch.
  std::vector<bool> untouched() const;
  std::optional<Failure> find_overrun() const;
  std::optional<Failure> find_change() const;

 private:
  Array unpack(const std::byte* stored) const;

  Operand operand_;
};

}  // namespace clvet
