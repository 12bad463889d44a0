#include "harness/test.hpp"

#include <cfloat>
#include <cmath>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {

void Case::measure(const Measurement& measurement) {
  const auto old = std::ranges::find(measurements, measurement.name, &Measurement::name);
  Measurement& kept = old != measurements.end() ? *old : measurements.emplace_back(measurement);
  kept = measurement.value > kept.value ? measurement : kept;
  // JSON has no infinity and no NaN.
  kept.value = std::fmax(std::fmin(kept.value, DBL_MAX), -DBL_MAX);
}

std::vector<std::size_t> Benchmark::parse_size(std::string_view text) const {
  // The interfaces of BLAS and OpenCV count in int.
  constexpr std::uint64_t largest = (1U << 31) - 1;
  std::vector<std::size_t> size;
  for (const std::string& piece : split(text, 'x')) {
    const std::uint64_t number = parse_unsigned(piece).value_or(0);
    size.push_back(number <= largest ? number : 0);
  }
  if (size.size() == 1) {
    size.resize(dimensions.size(), size.front());
  }
  if (size.size() != dimensions.size() || contains(size, 0U)) {
    throw UsageError(fmt::format("size '{}' is not N{}, with numbers from 1 to {}", text,
                                 dimensions.size() > 1 ? " or " + join(dimensions, "x") : "",
                                 largest));
  }
  return size;
}

}  // namespace clvet
