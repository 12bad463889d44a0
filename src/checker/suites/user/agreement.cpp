#include "suites/user/agreement.hpp"

#include <numeric>

namespace clvet::user_suite {
namespace {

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
            ? real_tolerance(result.type, first.values, false)
            : std::sqrt(result.type.format().unit_roundoff()) * magnitude_of(result, first);
  } else if (result.type.is_normalized() || (is_captured && launches.traits().has_reals)) {
    tolerance.ulps = 1;
  }
}

// A real program's buffer may hold anything beside the results, so only what the launch changed
// counts, before and after.
double Agreement::real_tolerance(const ScalarType& type, const Array& values, bool is_guess,
                                 const std::vector<bool>& is_padding) const {
  const std::optional<Array>& before = launches_.contents[slot_];
  const bool has_before = before && before->bytes.size() == values.bytes.size();
  const bool has_prefill = !launches_.problem.slots[slot_].undefined.empty();
  double magnitude = 0;
  const auto count = [&](const std::byte* address) {
    if (const double number = type.load(address);
        is_guess ? is_plausible(number) : std::isfinite(number)) {
      magnitude = std::max(magnitude, std::abs(number));
    }
  };
  for (std::size_t at = 0; at + type.size <= values.bytes.size(); at += type.size) {
    const bool is_untouched = !first_.untouched.empty() && first_.untouched[at / values.type.size];
    if (is_untouched || (!is_padding.empty() && is_padding[at % is_padding.size()]) ||
        (has_before && std::memcmp(&before->bytes[at], &values.bytes[at], type.size) == 0)) {
      continue;
    }
    count(&values.bytes[at]);
    if (has_before && !has_prefill) {
      count(&before->bytes[at]);
    }
  }
  const KernelTraits& traits = launches_.traits();
  // A double is no more exact than the floats that it may be worked out from.
  const FloatFormat format = type.size == 8 && traits.has_floats ? binary32 : type.format();
  const double half_of_the_digits = std::sqrt(format.unit_roundoff());
  return magnitude * std::max(half_of_the_digits, traits.has_fast_math ? 0x1p-8 : 0);
}

Array Agreement::excuse_as(const ScalarType& type, const Array& first, const Array& other,
                           const std::vector<bool>& is_padding) const {
  const double room = type.is_real() ? real_tolerance(type, first, true, is_padding) : 1;
  Array excused = other;
  for (std::size_t at = 0; at + type.size <= first.bytes.size(); at += type.size) {
    const double one = type.load(&first.bytes[at]);
    const double another = type.load(&other.bytes[at]);
    const bool is_of_type = !type.is_real() || (is_plausible(one) && is_plausible(another));
    if ((is_of_type && std::abs(one - another) <= room) ||
        (type.size >= 4 && std::isnan(one) && std::isnan(another))) {
      std::copy_n(&first.bytes[at], type.size, &excused.bytes[at]);
    }
  }
  return excused;
}

std::optional<Array> Agreement::excuse(const Array& first, const Array& other) const {
  if (launches_.problem.slots[slot_].written->compare != Compare::any_type ||
      first.bytes == other.bytes || first.bytes.size() != other.bytes.size()) {
    return std::nullopt;
  }
  Array excused = excuse_as_best_type(first, other, {});
  // The padding costs a build, so it is asked for last.
  if (excused.bytes == first.bytes || launches_.padding(slot_).empty()) {
    return excused;
  }
  const std::vector<bool>& is_padding = launches_.padding(slot_);
  excused = other;
  for (std::size_t at = 0; at < first.bytes.size(); ++at) {
    if (is_padding[at % is_padding.size()]) {
      excused.bytes[at] = first.bytes[at];
    }
  }
  return excuse_as_best_type(first, excused, is_padding);
}

Array Agreement::excuse_as_best_type(const Array& first, const Array& other,
                                     const std::vector<bool>& is_padding) const {
  if (is_exact_ || !launches_.traits().has_reals) {
    return other;
  }
  std::vector<ScalarType> types = {scalar::u8,  scalar::i8,  scalar::u16, scalar::i16,
                                   scalar::u32, scalar::i32, scalar::f32};
  if (launches_.traits().has_halves) {
    types.push_back(scalar::f16);
  }
  if (launches_.traits().has_doubles) {
    types.push_back(scalar::f64);
  }
  Array best = other;
  std::size_t fewest = count_differences(first, other);
  for (auto type = types.begin(); type != types.end() && fewest > 0; ++type) {
    Array excused = excuse_as(*type, first, other, is_padding);
    if (const std::size_t count = count_differences(first, excused); count < fewest) {
      fewest = count;
      best = std::move(excused);
    }
  }
  return best;
}

}  // namespace clvet::user_suite
