// Sizes as expressions of a test file's axes, and fitting one to the sizes that dry runs needed.
#pragma once

#include <map>

#include "text/strings.hpp"

namespace clvet::user_suite::init {

// The values of the axes, and of the scalars that bound a loop.
using Sample = std::map<std::string, double>;

struct Factor {
  std::string name;
  std::size_t divisor = 1;  // the quotient is rounded up
};

// scale * factors + addend
struct SizeFormula {
  double scale = 1;
  std::vector<Factor> factors = {};
  double addend = 0;

  double at(const Sample& sample) const;
  std::string str() const;
};

struct Need {
  Sample sample;
  double size;
  bool is_tested;  // a sample that the file will not have only helps to tell formulas apart
};

// The simplest product of some of `factors` that covers the needs with the least to spare.
SizeFormula fit_size(const std::vector<Need>& needs, const std::vector<Factor>& factors);

}  // namespace clvet::user_suite::init
