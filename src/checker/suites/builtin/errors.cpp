#include "suites/builtin/errors.hpp"

#include <cfloat>

#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

// A record is smaller without digits that nobody reads.
double with_four_digits(double error) {
  return error < DBL_MAX / 2 ? std::strtod(fmt::format("{:.4g}", error).c_str(), nullptr) : DBL_MAX;
}

}  // namespace

Mismatch mismatch_of(const Calls& calls, std::size_t call, std::size_t lane, const Allowed& allowed,
                     Exact got) {
  const Expected& expected = *calls.expected(call)[lane];
  const ScalarType& type = calls.overload().result();
  const auto number = static_cast<double>(got);
  Mismatch mismatch = {.bound = *expected.bound,
                       .input = calls.describe(call, lane),
                       .alternatives = {{allowed}},
                       .got_text = type.is_real() ? describe_number(number) : describe_exact(got)};
  if (expected.unit > 0 && expected.is_in_ulps && std::isfinite(got)) {
    mismatch.note = fmt::format("which is {:.4g} ulps off, where the limit is {}",
                                expected.error_of(type, got), expected.limit);
  }
  if (got == 0 && allowed.is_signed_zero()) {
    mismatch.patterns = {"a zero of the wrong sign"};
  } else if (!type.is_wide_integer()) {
    // Patterns are found in doubles, which would hide the low bits of a wide integer.
    explain_number(mismatch.patterns, std::array{number}, mismatch.alternatives);
  }
  return mismatch;
}

Measurement measurement_of(const Calls& calls, std::size_t call, std::size_t lane, double error) {
  const Expected& expected = *calls.expected(call)[lane];
  return {expected.is_in_ulps ? "error in ulps" : "error as a share of its limit", error,
          calls.describe_inputs(call, lane), expected.limit};
}

std::optional<ErrorPlot> plot_of(std::vector<ErrorPoint> points, const Measurement& worst) {
  constexpr std::size_t ranges = 96;
  std::erase_if(points, [](const ErrorPoint& point) { return !std::isfinite(point.input); });
  if (points.size() < ranges) {
    return std::nullopt;
  }
  std::ranges::stable_sort(points, {}, &ErrorPoint::input);
  ErrorPlot plot = {"x", worst.name, worst.limit};
  for (std::size_t range = 0; range < ranges; ++range) {
    const std::size_t first = range * points.size() / ranges;
    const std::size_t end = (range + 1) * points.size() / ranges;
    const ErrorPoint point =
        std::ranges::max(std::span(points).subspan(first, end - first), {}, &ErrorPoint::error);
    plot.inputs.push_back(point.input);
    plot.errors.push_back(with_four_digits(point.error));
  }
  return plot;
}

}  // namespace clvet::builtin_suite
