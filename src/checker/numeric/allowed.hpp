#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>

namespace clvet {

struct Interval {
  double low;
  double high;
};

// The permitted results for one number: a few closed intervals, and perhaps NaN. A double holds
// every value that we judge exactly. The two zeros are one value, except after `identically`.
class Allowed {
 public:
  // Permits nothing.
  Allowed() = default;

  static Allowed between(double low, double high) { return Allowed().add({low, high}); }
  static Allowed near(double value, double error) { return between(value - error, value + error); }
  static Allowed exactly(double value) { return Allowed().or_exactly(value); }

  // For a value that must be kept whole, so with its sign if it is a zero.
  static Allowed identically(double value) {
    Allowed allowed = exactly(value);
    allowed.signed_zero_ = value == 0;
    return allowed;
  }

  Allowed& or_exactly(double value) {
    nan_ = nan_ || std::isnan(value);
    return contains(value) ? *this : add({value, value});
  }

  bool contains(double value) const {
    if (signed_zero_ && std::signbit(value) != std::signbit(intervals_[0].low)) {
      return false;
    }
    for (std::size_t i = 0; i < count_; ++i) {
      if (value >= intervals_[i].low && value <= intervals_[i].high) {
        return true;
      }
    }
    return nan_ && std::isnan(value);
  }

  std::span<const Interval> intervals() const { return {intervals_.data(), count_}; }
  bool permits_nan() const { return nan_; }
  bool is_signed_zero() const { return signed_zero_; }

  // The least interval that holds every permitted number.
  Interval hull() const;

  // "3", "[0.5, 0.75]", "65504 or inf".
  std::string describe() const;

 private:
  Allowed& add(Interval interval) {
    intervals_.at(count_++) = interval;
    return *this;
  }

  std::array<Interval, 3> intervals_{};
  std::uint8_t count_ = 0;
  bool nan_ = false;
  bool signed_zero_ = false;
};

// Enough digits to tell any two floats apart, or any two doubles if the value is no float.
std::string describe_number(double value);

}  // namespace clvet
