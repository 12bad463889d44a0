#include "harness/guarded_array.hpp"

#include "numeric/random.hpp"
#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr Bound input_bound = {Basis::spec, "a kernel leaves its inputs as they are"};

BufferLayout shape_of(const ElementType& type, std::size_t size, std::size_t guard) {
  return {.element_size = type.size,
          .offset = guard / type.size,
          .extents = {size / type.size, 1, 1},
          .tail = guard / type.size};
}

// Positive and negative differ in every lane.
Array prefill_pattern(const std::string& name, const ElementType& type, Prefill prefill) {
  // A prime, so that it does not repeat from row to row.
  constexpr std::size_t length = 61;
  Array pattern(type.lane(), {length});
  Random random(derive_seed(0, name));
  for (std::size_t i = 0; i < length; ++i) {
    // Neither so large that adding to one is lost, nor so small that reading one is.
    const double number = random.uniform(16, 32);
    const auto bits = static_cast<std::uint64_t>(random.between(16, 111));
    if (prefill == Prefill::not_a_number) {
      type.store_bits(pattern.at(i), ~std::uint64_t{0});
    } else if (type.is_real()) {
      type.store(pattern.at(i), prefill == Prefill::positive ? number : -3 * number);
    } else {
      const std::uint64_t in_each_byte = bits * 0x0101010101010101;
      type.store_bits(pattern.at(i), prefill == Prefill::positive ? in_each_byte : ~in_each_byte);
    }
  }
  return pattern;
}

}  // namespace

std::size_t guard_size(std::size_t size) {
  // A multiple of any device's CL_DEVICE_MEM_BASE_ADDR_ALIGN, as a sub-buffer's origin must be.
  constexpr std::size_t unit = 64 << 10;
  constexpr std::size_t most_units = 64;
  return unit * std::clamp<std::size_t>(cl::divide_up(size, unit), 1, most_units);
}

std::size_t guard_size(const Device& device, std::size_t size) {
  return device.is_simulator() ? 0 : guard_size(size);
}

GuardedArray::GuardedArray(const std::string& name, const ElementType& its_type,
                           const Extents& its_extents, const Array* contents, Prefill kind,
                           std::size_t guard_bytes)
    : type(its_type),
      extents(its_extents),
      size(product(extents) * type.stored_size()),
      guard(guard_bytes),
      prefill(prefill_pattern(name, type, kind)),
      operand_(name, Role::in_out, shape_of(type, size, guard), nullptr, prefill.bytes) {
  if (contents != nullptr) {
    std::ranges::copy(contents->padded(), operand_.initial(0));
  }
  reset();
}

Array GuardedArray::unpack(const std::byte* stored) const {
  Array array(type, extents);
  array.take_padded(stored);
  return array;
}

std::vector<bool> GuardedArray::untouched() const {
  const Array initial = unpack(operand_.initial(0));
  const Array now = result();
  std::vector<bool> same(now.count());
  for (std::size_t i = 0; i < same.size(); ++i) {
    same[i] = now.has_same_bits(initial, i);
  }
  return same;
}

std::optional<Failure> GuardedArray::find_overrun() const {
  std::optional<Failure> failure = operand_.find_damage();
  if (failure) {
    // In the kernel's terms, which know nothing of the guard zone before the buffer.
    const double bytes_in =
        static_cast<double>(*operand_.first_damage()) - static_cast<double>(guard);
    failure->input = fmt::format("{}[{:.0f}], where it has {}", operand_.name(),
                                 std::floor(bytes_in / static_cast<double>(type.stored_size())),
                                 counted(product(extents), "element"));
    failure->got = "a byte changed to " + failure->got;
    failure->judged = product(extents);
  }
  return failure;
}

std::optional<Failure> GuardedArray::find_change() const {
  if (!first_changed_byte({operand_.initial(0), size}, operand_.result(0))) {
    return std::nullopt;
  }
  const std::vector<bool> same = untouched();
  const auto index = static_cast<std::size_t>(std::ranges::find(same, false) - same.begin());
  if (index == same.size()) {
    return std::nullopt;
  }
  const Array now = result();
  Failure failure(input_bound, fmt::format("the input {} was changed", operand_.name()),
                  now.describe_place(operand_.name(), index), now.describe_value(index),
                  unpack(operand_.initial(0)).describe_value(index) + ", unchanged",
                  patterns::changed_input);
  failure.judged = same.size();
  return failure;
}

}  // namespace clvet
