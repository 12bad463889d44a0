#include "numeric/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clvet {
namespace {

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted.at(below), sorted.at(std::min(below + 1, sorted.size() - 1)),
                   position - static_cast<double>(below));
}

// The rank, from 1 at either end, of the samples that bound the median with 95 % confidence. The
// number of samples below the true median is binomial: n/2, with a deviation of sqrt(n)/2.
double bounding_rank(std::size_t samples) {
  const auto count = static_cast<double>(samples);
  return std::floor((count + 1 - 1.96 * std::sqrt(count)) / 2);
}

}  // namespace

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return quantile(samples, 0.5);
}

double spread(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2 / quantile(samples, 0.5);
}

double median_uncertainty(std::vector<double> samples) {
  const double rank = bounding_rank(samples.size());
  if (rank < 1) {
    return std::numeric_limits<double>::infinity();
  }
  std::sort(samples.begin(), samples.end());
  const auto outside = static_cast<std::size_t>(rank) - 1;
  return (samples[samples.size() - 1 - outside] - samples[outside]) / 2 / quantile(samples, 0.5);
}

Interval median_noise(std::vector<double> samples) {
  // The ends of five samples hold the median with 94 % confidence.
  if (samples.size() < 5) {
    return {0, std::numeric_limits<double>::infinity()};
  }
  std::sort(samples.begin(), samples.end());
  const auto outside = static_cast<std::size_t>(std::max(bounding_rank(samples.size()), 1.0)) - 1;
  return {std::min(samples[outside], quantile(samples, 0.25)),
          std::max(samples[samples.size() - 1 - outside], quantile(samples, 0.75))};
}

}  // namespace clvet
