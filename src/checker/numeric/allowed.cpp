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

Allowed Allowed::near_integer(Exact value, double error) {
  Allowed allowed;
  allowed.origin_ = std::abs(value) < 0x1p53 ? 0 : static_cast<double>(value);
  const auto offset = static_cast<double>(value - allowed.origin_);
  return allowed.or_between(std::ceil(offset - error) + 0.0, std::floor(offset + error));
}

std::vector<std::array<Exact, 2>> Allowed::intervals() const {
  std::vector<std::array<Exact, 2>> all;
  for (std::size_t i = 0; i < count_ + more_.size(); ++i) {
    const auto [low, high] = i < count_ ? first_[i] : more_[i - count_];
    // Adding an origin of zero would lose the sign of a zero.
    const auto placed = [&](Exact end) { return origin_ == 0 ? end : end + origin_; };
    all.push_back({placed(low), placed(high)});
  }
  return all;
}

Interval Allowed::hull() const {
  Interval all = {HUGE_VAL, -HUGE_VAL};
  for (std::size_t i = 0; i < count_ + more_.size(); ++i) {
    const auto [low, high] = i < count_ ? first_[i] : more_[i - count_];
    all = {std::min(all.low, low), std::max(all.high, high)};
  }
  return origin_ == 0 ? all : Interval{origin_ + all.low, origin_ + all.high};
}

std::string Allowed::describe() const {
  Strings parts;
  for (const auto& [low, high] : intervals()) {
    const auto text = [&](Exact end, Exact other) {
      return origin_ != 0 ? describe_exact(end)
                          : describe_end(static_cast<double>(end), static_cast<double>(other));
    };
    parts.push_back(low == high ? text(low, low)
                                : fmt::format("[{}, {}]", text(low, high), text(high, low)));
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

std::string describe_exact(Exact value) {
  const bool is_large_integer =
      std::abs(value) > 0x1p32 && std::abs(value) <= 0x1p64 && std::trunc(value) == value;
  return is_large_integer ? fmt::format("{:.0f}", value)
                          : describe_number(static_cast<double>(value));
}

}  // namespace clvet
