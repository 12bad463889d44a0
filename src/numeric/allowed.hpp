#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>

namespace clvet {

struct Interval {
  double low;
  double high;
};

// The permitted results for one number: a few closed intervals, and perhaps NaN. A double holds
// every value that we judge exactly. The two zeros are one value.
class Allowed {
 public:
  // Permits nothing.
  Allowed() = default;

  static Allowed between(double low, double high) { return Allowed().add({low, high}); }
  static Allowed near(double value, double error) { return between(value - error, value + error); }
  static Allowed exactly(double value) { return Allowed().or_exactly(value); }

  Allowed& or_exactly(double value) {
    nan_ = nan_ || std::isnan(value);
    return contains(value) ? *this : add({value, value});
  }

  bool contains(double value) const {
    for (std::size_t i = 0; i < count_; ++i) {
      if (value >= intervals_[i].low && value <= intervals_[i].high) {
        return true;
      }
    }
    return nan_ && std::isnan(value);
  }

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
};

// Enough digits to tell any two floats apart, or any two doubles if the value is no float.
std::string describe_number(double value);

}  // namespace clvet
