#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace clvet {

// Holds every value of every scalar type.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64,
              "the checker needs an extended long double");

struct Interval {
  double low;
  double high;
};

// The permitted results for one number: closed intervals, and perhaps NaN. The two zeros are one
// value, except after `identically`.
class Allowed {
 public:
  // Permits nothing.
  Allowed() = default;

  static Allowed between(double low, double high) {
    return std::move(Allowed().or_between(low, high));
  }
  static Allowed near(double value, double error) { return between(value - error, value + error); }
  static Allowed exactly(double value) { return Allowed().or_exactly(value); }

  // For a value that must be kept whole, so with its sign if it is a zero.
  static Allowed identically(double value) {
    Allowed allowed = exactly(value);
    allowed.signed_zero_ = value == 0;
    return allowed;
  }

  // The integers within `error` of one that a double need not hold.
  static Allowed near_integer(Exact value, double error);

  Allowed& or_between(double low, double high) {
    (count_ < first_.size() ? first_[count_++] : more_.emplace_back()) = {low, high};
    return *this;
  }

  Allowed& or_exactly(double value) {
    nan_ = nan_ || std::isnan(value);
    return contains(value) ? *this : or_between(value, value);
  }

  template <class Number>
  bool contains(Number value) const {
    if (signed_zero_ && std::signbit(value) != std::signbit(first_[0].low)) {
      return false;
    }
    return (origin_ == 0 ? covers(value) : covers(Exact(value) - origin_)) ||
           (nan_ && std::isnan(value));
  }

  // The ends of each interval.
  std::vector<std::array<Exact, 2>> intervals() const;
  bool permits_nan() const { return nan_; }
  bool is_signed_zero() const { return signed_zero_; }

  // The least interval that holds every permitted number.
  Interval hull() const;

  // "3", "[0.5, 0.75]", "65504 or inf".
  std::string describe() const;

 private:
  template <class Number>
  bool covers(Number offset) const {
    const auto holds = [&](const Interval& one) { return offset >= one.low && offset <= one.high; };
    return std::any_of(first_.begin(), first_.begin() + count_, holds) ||
           std::ranges::any_of(more_, holds);
  }

  // Nearly all sets fit in `first_`, and so are made without allocating.
  std::array<Interval, 3> first_{};
  std::vector<Interval> more_;
  double origin_ = 0;  // the intervals are offsets from this, which makes 64-bit integers exact
  std::uint8_t count_ = 0;
  bool nan_ = false;
  bool signed_zero_ = false;
};

// Enough digits to tell any two floats apart, or any two doubles if the value is no float.
std::string describe_number(double value);
// The same, but with all the digits of a large integer.
std::string describe_exact(Exact value);

}  // namespace clvet
