#include "report/measurements.hpp"

#include <cfloat>

#include "text/format.hpp"

namespace clvet {

std::string format_measured(double value) {
  return value >= DBL_MAX ? "∞" : fmt::format("{:.4g}", value);
}

void WorsenedMeasurements::add(const Record& before, const Record& after) {
  // The worst error of a sample moves a little whenever the sample does.
  constexpr double least_share_of_limit = 0.05;
  constexpr double least_ratio = 1.1;
  bool is_worse = false;
  for (const Measurement& now : after.measurements) {
    const Measurement* old = find_named(before.measurements, now.name);
    // Only a limit says that more is worse.
    if (old == nullptr || now.limit <= 0) {
      continue;
    }
    const double rise = (now.value - old->value) / now.limit;
    if (rise < least_share_of_limit || now.value < least_ratio * old->value) {
      continue;
    }
    is_worse = true;
    Worsened& worst = by_test_[fmt::format("{}/{} {} {}", after.id.suite(), after.id.test(),
                                           after.impl, now.name)];
    ++worst.cases;
    if (rise > worst.rise) {
      worst = {after.id, old->value, now, rise, worst.cases};
    }
  }
  count_ += is_worse ? 1 : 0;
}

std::vector<Strings> WorsenedMeasurements::rows() const {
  std::vector<Strings> rows;
  for (const auto& [test, worst] : by_test_) {
    if (rows.empty()) {
      rows.push_back({"  worst case", "measured", "old", "new", "limit", "cases", "at"});
    }
    rows.push_back({"  " + worst.id.str(), worst.after.name, format_measured(worst.before),
                    format_measured(worst.after.value), format_measured(worst.after.limit),
                    std::to_string(worst.cases), worst.after.input});
  }
  return rows;
}

}  // namespace clvet
