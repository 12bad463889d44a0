#include "numeric/allowed.hpp"

#include <algorithm>
#include <limits>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clvet {

namespace {

// Nine digits, unless the interval is too narrow for them.
std::string describe_end(double end, double other_end) {
  return std::abs(end - other_end) > 1e-7 * std::abs(end) ? fmt::format("{:.9g}", end)
                                                          : describe_number(end);
}

}  // namespace

Interval Allowed::hull() const {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Interval all = {infinity, -infinity};
  for (std::size_t i = 0; i < count_; ++i) {
    all = {std::min(all.low, intervals_[i].low), std::max(all.high, intervals_[i].high)};
  }
  return all;
}

std::string Allowed::describe() const {
  Strings parts;
  for (std::size_t i = 0; i < count_; ++i) {
    const auto [low, high] = intervals_[i];
    parts.push_back(
        low == high ? describe_number(low)
                    : fmt::format("[{}, {}]", describe_end(low, high), describe_end(high, low)));
  }
  if (nan_) {
    parts.emplace_back("nan");
  }
  return join(parts, " or ");
}

std::string describe_number(double value) {
  const bool is_float = static_cast<double>(static_cast<float>(value)) == value;
  const bool is_small_integer = std::abs(value) <= 0x1p32 && std::trunc(value) == value;
  return is_float && !is_small_integer ? fmt::format("{:.9g}", value) : fmt::format("{}", value);
}

}  // namespace clvet
