#include "harness/comparison.hpp"

#include "harness/diagnosis.hpp"
#include "harness/trial.hpp"
#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// An expression such as x * 0 may give -0, which no integer has.
double expected_number(const Comparison& comparison, std::size_t index) {
  const double number = comparison.expected.number(index);
  return comparison.got.type.is_real() ? number : number + 0.0;
}

// "1 ulp", "2.5 ulps", "1e-06 absolute".
std::string describe_amount(double amount, std::string_view unit) {
  const std::string digits = fmt::format("{:.3g}", amount);
  return fmt::format("{} {}{}", digits, unit, unit == "ulp" && digits != "1" ? "s" : "");
}

Allowed permitted_integer(const ElementType& type, double expected, double room) {
  if (!type.is_normalized()) {
    return Allowed::near(expected, room);
  }
  // OpenCL C, "Conversion Rules": a write saturates, and may be 0.6 from the unrounded code.
  constexpr double rounding = 0.6;
  const double code = std::isnan(expected) ? 0 : expected;
  const auto [low, high] = type.range();
  const double lowest_meant = std::max(low, -type.scale);
  return Allowed::between(std::ceil(std::clamp(code, low, high) - room - rounding) + 0.0,
                          std::floor(std::clamp(code, lowest_meant, high) + room + rounding));
}

Allowed permitted(const Comparison& comparison, std::size_t index) {
  const ElementType& type = comparison.got.type;
  const double expected = expected_number(comparison, index);
  const double room = slack(type, expected, comparison.tolerance);
  if (type.is_wide_integer() && std::isfinite(expected)) {
    return Allowed::near_integer(comparison.expected.exact(index), room);
  }
  if (!type.is_real()) {
    return permitted_integer(type, expected, room);
  }
  std::array<std::byte, sizeof(double)> lane{};
  type.store(lane.data(), expected);
  const double rounded = type.load(lane.data());
  if (comparison.wants_same_bits) {
    return Allowed::identically(rounded);
  }
  Allowed allowed = room > 0 ? Allowed::near(expected, room) : Allowed();
  allowed.or_exactly(rounded);
  // Denormals are optional in OpenCL C, but for doubles.
  if (type.size < 8 && !comparison.is_between_results && type.format().is_denormal(expected)) {
    allowed.or_exactly(0);
  }
  return allowed;
}

bool is_untouched(const Comparison& comparison, std::size_t index) {
  return !comparison.untouched.empty() && comparison.untouched[index];
}

bool is_right(const Comparison& comparison, std::size_t index) {
  const auto& [got, expected] = std::tie(comparison.got, comparison.expected);
  if ((got.type.lane() == expected.type.lane() && got.has_same_bits(expected, index)) ||
      (comparison.passes_untouched && is_untouched(comparison, index))) {
    return true;
  }
  if (comparison.wants_same_bits && got.type.lane() == expected.type.lane()) {
    return false;
  }
  return permitted(comparison, index).contains(got.exact(index));
}

Tally::Evidence evidence_of(const Comparison& comparison, std::size_t index) {
  const Allowed allowed = permitted(comparison, index);
  const std::string expected = expected_number(comparison, index) == 0
                                   ? describe_number(expected_number(comparison, index))
                                   : comparison.expected.describe_value(index);
  Tally::Evidence evidence = {comparison.bound,
                              comparison.got.describe_place(comparison.name, index),
                              comparison.got.describe_value(index), allowed.describe()};
  if (evidence.allowed != expected) {
    evidence.allowed += fmt::format(", for {} ({})", expected, describe(comparison.tolerance));
  }
  if (comparison.wants_same_bits && std::isnan(comparison.got.number(index)) &&
      allowed.permits_nan()) {
    const ElementType& type = comparison.got.type;
    evidence.got += fmt::format(" ({:#x})", type.load_bits(comparison.got.at(index)));
    evidence.allowed += fmt::format(" ({:#x})", type.load_bits(comparison.expected.at(index)));
  }
  if (is_untouched(comparison, index)) {
    evidence.patterns.emplace_back(patterns::not_written);
  }
  // Patterns are found in doubles, which would hide the low bits of a wide integer.
  if (!comparison.got.type.is_wide_integer()) {
    explain_number(evidence.patterns, std::array{comparison.got.number(index)}, {{allowed}});
  }
  return evidence;
}

// What a user needs in order to tell a tolerance that is too tight from a wrong result.
std::string describe_worst(const Comparison& comparison, const std::vector<bool>& is_wrong) {
  const ElementType& type = comparison.got.type;
  Tolerance worst;
  for (std::size_t i = 0; i < is_wrong.size(); ++i) {
    if (!is_wrong[i]) {
      continue;
    }
    const double error =
        static_cast<double>(std::abs(comparison.got.exact(i) - comparison.expected.exact(i)));
    const double expected = comparison.expected.number(i);
    const double ulps = error / slack(type, expected, {.ulps = 1});
    if (!std::isfinite(error) || error == 0 || is_untouched(comparison, i)) {
      return {};
    }
    worst = {std::max(worst.ulps, ulps), std::max(worst.absolute, error / type.scale),
             std::max(worst.relative, error / std::abs(expected))};
  }
  const std::string ulps = describe_amount(worst.ulps, "ulp");
  const std::string absolute = describe_amount(worst.absolute, "absolute");
  if (!std::isfinite(worst.ulps)) {
    return "; the largest error is " + absolute;
  }
  // No error is relative to an expected zero.
  return "; the largest errors are " +
         (std::isfinite(worst.relative) ? fmt::format("{}, {} and {}", ulps, absolute,
                                                      describe_amount(worst.relative, "relative"))
                                        : fmt::format("{} and {}", ulps, absolute));
}

ErrorMap picture_of(const Comparison& comparison, const std::vector<bool>& is_wrong,
                    std::size_t focus) {
  const Array& got = comparison.got;
  const std::size_t lanes = got.type.lanes;
  return map_pixels("pixel", got.extents.front(), product(got.extents), focus / lanes,
                    [&](std::size_t pixel) {
                      MapPixel map_pixel = {true};
                      for (std::size_t i = pixel * lanes; i < (pixel + 1) * lanes; ++i) {
                        map_pixel.right = map_pixel.right && !is_wrong[i];
                        map_pixel.got.push_back(got.number(i));
                        map_pixel.allowed.push_back(permitted(comparison, i));
                      }
                      return map_pixel;
                    });
}

}  // namespace

double slack(const ElementType& type, double expected, const Tolerance& tolerance) {
  if (!std::isfinite(expected)) {
    return 0;
  }
  return std::max({tolerance.ulps * (type.is_real() ? type.format().ulp(expected) : 1),
                   tolerance.absolute * type.scale, tolerance.relative * std::abs(expected)});
}

std::string describe(const Tolerance& tolerance) {
  Strings parts;
  for (const auto& [amount, unit] : {std::pair(tolerance.ulps, "ulp"),
                                     {tolerance.absolute, "absolute"},
                                     {tolerance.relative, "relative"}}) {
    if (amount > 0) {
      parts.push_back(describe_amount(amount, unit));
    }
  }
  return parts.empty() ? "exact" : join(parts, " or ");
}

std::optional<WrongElement> Comparison::run() const {
  Tally tally;
  std::vector<bool> is_wrong(got.count());
  for (std::size_t i = 0; i < got.count(); ++i) {
    is_wrong[i] = !is_right(*this, i);
    tally.note(!is_wrong[i], [&] { return evidence_of(*this, i); });
  }
  if (!tally.has_wrong()) {
    return std::nullopt;
  }
  const std::size_t first = tally.first_wrong();
  const bool has_pixels = got.extents.size() > 1 && got.type.lanes > 1 && got.type.lanes <= 4;
  tally.illustrate(has_pixels ? picture_of(*this, is_wrong, first) : map_of(name, got, is_wrong));
  WrongElement mismatch = {*tally.verdict("value"), first, permitted(*this, first)};
  mismatch.failure.got += describe_worst(*this, is_wrong);
  return mismatch;
}

ErrorMap map_of(const std::string& name, const Array& array, const std::vector<bool>& is_wrong) {
  const std::size_t columns = array.extents.front();
  WrongMap map(name, product(array.extents) / columns, columns);
  for (std::size_t i = 0; i < is_wrong.size(); ++i) {
    const std::size_t element = i / array.type.lanes;
    map.mark(element / columns, element % columns, !is_wrong[i]);
  }
  return map.error_map();
}

}  // namespace clvet
