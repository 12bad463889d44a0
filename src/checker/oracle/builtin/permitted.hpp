// Turns a function's reference into the results that a device may give.
#pragma once

#include <deque>
#include <unordered_map>

#include "oracle/builtin/function.hpp"

namespace clvet::builtin {

// What one lane of a result must be.
struct Expected {
  bool is_defined = false;
  Promise promise = Promise::accuracy;  // any but zero_sign
  bool has_zero_sign = false;           // the reference is a zero whose sign is prescribed
  Allowed allowed;
  const Bound* bound = nullptr;
  Exact reference = 0;

  // An error is measured in ulps, or else as a share of the tolerance, whose limit is then 1.
  bool is_in_ulps = true;
  Exact unit = 0;  // 0 if an error has no meaning, as where a value may have been flushed
  double limit = 0;

  bool tests(Promise wanted) const {
    return is_defined && (wanted == Promise::zero_sign ? has_zero_sign : wanted == promise);
  }
  // In `unit`s, for a result of this type.
  double error_of(const ScalarType& type, Exact got) const;
};

Expected expected_of(const Arguments& arguments);

// The gap between the numbers on either side of `value`, as FloatFormat::ulp, but for any Exact.
Exact ulp_at(const FloatFormat& format, Exact value);

// The limit of a function that has one for all of its inputs.
double limit_in_ulps(const Overload& overload, const Profile& profile);

// The oracle of one function for one type. It keeps its answers, since every width asks the same
// questions, and they stay valid for its life.
class Oracle {
 public:
  explicit Oracle(const Profile& profile) : profile_(profile) {}

  // For a function that works lane by lane.
  const Expected& expect(const Overload& overload, const Values& values);
  // For any function. `operands` has every lane of every operand of one call.
  const Expected& expect(const Overload& overload, std::span<const Bits> operands,
                         std::size_t lane);

 private:
  struct Hash {
    std::size_t operator()(const Values& values) const;
  };

  Profile profile_;
  // Truth values and integer promotion make scalars differ from vectors, which have the second map.
  std::array<std::unordered_map<Values, Expected, Hash>, 2> by_values_;
  std::deque<Expected> of_whole_vectors_;
};

}  // namespace clvet::builtin
