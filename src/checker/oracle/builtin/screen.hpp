// The host's side of the screens in screens.cl, which find the results that MPFR must look at.
#pragma once

#include "oracle/builtin/permitted.hpp"

namespace clvet::builtin {

// Whether the row is a function of one float that a sweep can screen.
bool has_screen(const Function& function);

class Screen {
 public:
  // `overload` is for float, with a width of 1.
  Screen(const Overload& overload, const Profile& profile);

  // The text of screens.cl, and definitions of SCREEN and SCREENING for this function.
  std::string source() const;

  // What the function must give for `x`, nearly.
  double value(float x) const;
  // What the screen makes of a result, as ScreenedCall in screens.cl.
  struct Estimate {
    double error;  // in ulps
    bool is_special;
  };
  Estimate estimate(std::uint32_t input, double got) const;
  bool is_suspect(double error) const;

  // Whether a screen's value is as near to the oracle's as the margin of `is_suspect` needs.
  bool agrees(double screened, const Expected& expected) const;

 private:
  std::string name_;
  double (*function_)(double) = nullptr;
  double ulps_ = 0;
  double absolute_ = 0;
  Interval integers_ = {};
  double flushed_below_ = 0;
  std::array<double, 2> at_zeros_ = {};
  bool converts_ = false;
  bool saturates_ = false;
  bool may_flush_ = false;

  auto screening() const;
};

}  // namespace clvet::builtin
