#include "suites/user/agreement.hpp"

#include <numeric>

namespace clvet::user_suite {
namespace {

constexpr double fast_math_share = 0x1p-8;

std::size_t count_differences(const Array& one, const Array& other) {
  return std::transform_reduce(one.bytes.begin(), one.bytes.end(), other.bytes.begin(),
                               std::size_t{0}, std::plus(), std::not_equal_to());
}

}  // namespace

bool is_plausible(double number) {
  return number == 0 || (std::abs(number) >= 0x1p-100 && std::abs(number) <= 0x1p40);
}

Bound agreement_bound(const TestFile& file) {
  return {Basis::policy, file.capture ? "docs/capture.md, \"When two results agree\""
                                      : "docs/test-files.md, \"Results that vary\""};
}

double magnitude_of(const Slot& slot, const Output& output) {
  double magnitude = 0;
  for (std::size_t i = 0; i < output.length * slot.type.lanes; ++i) {
    if (const double size = std::abs(output.values.number(i)); std::isfinite(size)) {
      magnitude =
          slot.written->compare == Compare::sum ? magnitude + size : std::max(magnitude, size);
    }
  }
  return magnitude;
}

// Each result may be off by the file's tolerance. Without one, the same code must give the same
// bits, and other code must agree in half of the digits.
Agreement::Agreement(const LaunchSet& launches, std::size_t slot, const Output& first,
                     bool is_same_code)
    : launches_(launches), slot_(slot), first_(first) {
  const Slot& result = launches.problem.slots[slot];
  const Compare compare = result.written->compare;
  const bool is_captured = launches.problem.file->capture.has_value();
  is_exact_ = compare == Compare::bits ||
              (is_same_code && !(is_captured && launches.traits().may_depend_on_order));
  if (const auto& stated = result.tolerance) {
    tolerance = {2 * stated->ulps, 2 * stated->absolute, 2 * stated->relative};
  } else if (is_exact_ || compare == Compare::any_type) {
    tolerance = {};
  } else if (result.type.is_real()) {
    tolerance.absolute =
        is_captured && compare != Compare::sum
            ? real_tolerance(result.type, false)
            : std::sqrt(result.type.format().unit_roundoff()) * magnitude_of(result, first);
  } else if (result.type.is_normalized()) {
    const bool is_fast = is_captured && launches.traits().has_fast_math;
    tolerance.ulps = 1 + (is_fast ? fast_math_share * result.type.scale : 0);
  } else if ((is_captured && launches.traits().has_reals && !is_mask(result.type))) {
    tolerance.ulps = 1;
  }
}

// A real program's buffer may hold anything beside the results, so only what the launch changed
// counts. Returns the first byte of each such value.
std::vector<std::size_t> Agreement::changed_places(const ScalarType& type) const {
  const Array& values = first_.values;
  const Bytes* before = initial_bytes();
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at + type.size <= values.bytes.size(); at += type.size) {
    const bool is_untouched = !first_.untouched.empty() && first_.untouched[at / values.type.size];
    if (!is_untouched && !touches_padding(at, type.size) &&
        (before == nullptr || std::memcmp(&(*before)[at], &values.bytes[at], type.size) != 0)) {
      places.push_back(at);
    }
  }
  return places;
}

// Programs pack pixels and the bits of floats into 32-bit integers.
bool Agreement::is_type_unknown() const {
  const Slot& slot = launches_.problem.slots[slot_];
  const bool may_be_packed = launches_.problem.file->capture && !slot.image && !slot.tolerance &&
                             !slot.type.is_real() && slot.type.size == 4 && !slot.written->field;
  return slot.written->compare == Compare::any_type ||
         (slot.written->compare == Compare::values && may_be_packed && !is_exact_);
}

const Bytes* Agreement::initial_bytes() const {
  const std::optional<Array>& before = launches_.contents[slot_];
  return before && before->bytes.size() == first_.values.bytes.size() ? &before->bytes : nullptr;
}

bool Agreement::touches_padding(std::size_t at, std::size_t size) const {
  for (std::size_t byte = at; byte < at + size && !is_padding_.empty(); ++byte) {
    if (is_padding_[byte % is_padding_.size()]) {
      return true;
    }
  }
  return false;
}

double Agreement::real_tolerance(const ScalarType& type, bool is_guess) const {
  const Bytes* before =
      launches_.problem.slots[slot_].undefined.empty() ? initial_bytes() : nullptr;
  double magnitude = 0;
  const auto count = [&](const std::byte* address) {
    if (const double number = type.load(address);
        is_guess ? is_plausible(number) : std::isfinite(number)) {
      magnitude = std::max(magnitude, std::abs(number));
    }
  };
  for (const std::size_t at : changed_places(type)) {
    count(&first_.values.bytes[at]);
    if (before != nullptr) {
      count(&(*before)[at]);
    }
  }
  const KernelTraits& traits = launches_.traits();
  // A double is no more exact than the floats that it may be worked out from.
  const FloatFormat format = type.size == 8 && traits.has_floats ? binary32 : type.format();
  const double half_of_the_digits = std::sqrt(format.unit_roundoff());
  return magnitude * std::max(half_of_the_digits, traits.has_fast_math ? fast_math_share : 0);
}

// A tolerance of 1 would permit any result at all in such integers.
bool Agreement::is_mask(const ScalarType& type) const {
  return std::ranges::all_of(changed_places(type), [&](std::size_t at) {
    return std::abs(type.load(&first_.values.bytes[at])) <= 1;
  });
}

// Bytes that are read as the wrong type can seem close: 255 and 0 are neighbours as `char`, and so
// are most pixels as the low bytes of a `float`.
bool Agreement::may_be_of(const ScalarType& type) const {
  const KernelTraits& traits = launches_.traits();
  const std::vector<std::size_t> places = changed_places(type);
  const auto count = [&](const auto& is_counted) {
    return static_cast<std::size_t>(std::ranges::count_if(
        places, [&](std::size_t at) { return is_counted(type.load(&first_.values.bytes[at])); }));
  };
  if (type.is_real()) {
    // A structure's small integers are denormals or NaNs, and say nothing against it.
    const auto is_odd = [&](double number) {
      return std::isfinite(number) && !is_plausible(number) && !type.format().is_denormal(number);
    };
    return (type.size == 4 || (type.size == 2 ? traits.has_halves : traits.has_doubles)) &&
           4 * count(is_odd) <= places.size();
  }
  if (type.range().low == 0) {
    return true;
  }
  // Signed numbers that pass through 0 have -2 and 1 about as often as -1.
  return (type.size == 4 || (type.size == 1 ? traits.has_chars : traits.has_shorts)) &&
         count([](double number) { return number == -1; }) <=
             4 * count([](double number) { return number == -2 || number == 1; });
}

Array Agreement::excuse_as(const ScalarType& type, const Array& first, const Array& other) const {
  const double room = type.is_real() ? real_tolerance(type, true) : 1;
  Array excused = other;
  for (std::size_t at = 0; at + type.size <= first.bytes.size(); at += type.size) {
    const double one = type.load(&first.bytes[at]);
    const double another = type.load(&other.bytes[at]);
    const bool is_of_type = !type.is_real() || (is_plausible(one) && is_plausible(another));
    const bool is_close = (is_of_type && std::abs(one - another) <= room) ||
                          (type.size >= 4 && std::isnan(one) && std::isnan(another));
    if (is_close && !touches_padding(at, type.size)) {
      std::copy_n(&first.bytes[at], type.size, &excused.bytes[at]);
    }
  }
  return excused;
}

std::optional<Array> Agreement::excuse(const Array& first, const Array& other) {
  if (!is_type_unknown() || first.bytes == other.bytes ||
      first.bytes.size() != other.bytes.size()) {
    return std::nullopt;
  }
  // It costs a build, so it is asked for only now.
  is_padding_ = launches_.padding(slot_);
  Array unpadded = other;
  for (std::size_t at = 0; at < first.bytes.size(); ++at) {
    if (touches_padding(at, 1)) {
      unpadded.bytes[at] = first.bytes[at];
    }
  }
  if (is_exact_ || !launches_.traits().has_reals) {
    return unpadded;
  }
  const bool has_flags = is_mask(scalar::i8) || is_mask(scalar::i32);
  Array best = unpadded;
  std::size_t fewest = count_differences(first, unpadded);
  for (const ScalarType& type : {scalar::u8, scalar::i8, scalar::u16, scalar::i16, scalar::u32,
                                 scalar::i32, scalar::f32, scalar::f16, scalar::f64}) {
    if (fewest == 0 || has_flags || !may_be_of(type)) {
      continue;
    }
    Array excused = excuse_as(type, first, unpadded);
    if (const std::size_t count = count_differences(first, excused); count < fewest) {
      fewest = count;
      best = std::move(excused);
    }
  }
  return best;
}

}  // namespace clvet::user_suite
