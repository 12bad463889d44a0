#pragma once

#include <vector>

namespace clvet {

// Of at least one sample.
double median(std::vector<double> samples);

// Half the interquartile range, as a share of the median.
double spread(std::vector<double> samples);

// Half the width of a 95 % confidence interval of the median, as a share of the median. It comes
// from order statistics, so it assumes nothing of the distribution. Infinite for too few samples.
double median_uncertainty(std::vector<double> samples);

}  // namespace clvet
