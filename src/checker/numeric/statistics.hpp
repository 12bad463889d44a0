#pragma once

#include <vector>

#include "numeric/allowed.hpp"

namespace clvet {

// Of at least one sample.
double median(std::vector<double> samples);

// Half the interquartile range, as a share of the median.
double spread(std::vector<double> samples);

// Half the width of a 95 % confidence interval of the median, as a share of the median. It comes
// from order statistics, so it assumes nothing of the distribution. Infinite for too few samples.
double median_uncertainty(std::vector<double> samples);

// Where the median of another run may lie, for all that these samples show: the quartiles, or the
// confidence interval where that is wider. Under five samples say nothing, and it is (0, infinity).
Interval median_noise(std::vector<double> samples);

}  // namespace clvet
