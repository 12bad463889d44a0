// Formats the times of a benchmark run for the terminal.

#include <cmath>
#include <map>
#include <utility>

#include "numeric/statistics.hpp"
#include "report/summary.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

using Samples = std::vector<double>;

std::string rate(double amount, double seconds) {
  const double giga = amount / seconds / 1e9;
  return amount == 0 ? "" : fmt::format("{:.{}f}", giga, giga < 10 ? 2 : (giga < 100 ? 1 : 0));
}

// `lead` is the first implementation's record of the same case. Both must have a timing.
double speed_up(const Record& record, const Record& lead, Samples Timing::*kind) {
  return median((*record.timing).*kind) / median((*lead.timing).*kind);
}

Strings time_cells(const Record& record, const Record& lead, Samples Timing::*kind) {
  const Samples& samples = (*record.timing).*kind;
  if (samples.empty()) {
    return Strings(3);
  }
  const bool has_lead = &record != &lead && lead.timing && !((*lead.timing).*kind).empty();
  return {format_seconds(median(samples)), fmt::format("{:.0f}%", 100 * spread(samples)),
          has_lead ? fmt::format("{:.2f}x", speed_up(record, lead, kind)) : ""};
}

Strings row_of(const Record& record, const Record& lead) {
  Strings row = {&record == &lead ? std::string(record.id.at(size_key)) : "", record.impl};
  if (!record.timing) {
    row.emplace_back(name_of(record.status));
    return row;
  }
  const Timing& timing = *record.timing;
  const double kernel = median(timing.kernel);
  const Strings rates = {
      rate(timing.work.flops, kernel), rate(timing.work.bytes, kernel),
      timing.copy.empty() ? "" : fmt::format("{:.0f}%", 100 * median(timing.copy) / kernel)};
  for (const Strings& cells :
       {time_cells(record, lead, &Timing::kernel), rates, time_cells(record, lead, &Timing::burst),
        time_cells(record, lead, &Timing::full)}) {
    row.insert(row.end(), cells.begin(), cells.end());
  }
  row.push_back(format_seconds(timing.first_call));
  row.emplace_back(timing.steady ? "" : "~");
  return row;
}

// Leaves out the columns that are empty.
std::string format_columns(const Strings& headings, std::vector<Strings> rows, std::size_t labels) {
  rows.insert(rows.begin(), headings);
  for (std::size_t i = headings.size(); i-- > 0;) {
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](auto& row) { return i >= row.size() || row[i].empty(); })) {
      for (Strings& row : rows) {
        if (i < row.size()) {
          row.erase(row.begin() + static_cast<std::ptrdiff_t>(i));
        }
      }
    }
  }
  return format_table(rows, labels);
}

std::string format_benchmark(std::vector<Strings> rows) {
  return format_columns({"size", "impl", "kernel", "+-", "speed-up", "GFLOP/s", "GB/s", "of copy",
                         "burst", "+-", "speed-up", "full", "+-", "speed-up", "first call"},
                        std::move(rows), 2);
}

// Records, each with its lead.
using Pairs = std::vector<std::pair<const Record*, const Record*>>;

// What tells a benchmark from the others of its mean.
std::string label_of(const CaseId& id) {
  if (!id.find(family_key)) {
    return std::string(id.test());
  }
  Strings values;
  for (const auto& [key, value] : id.pairs()) {
    if (key == "routine" || key == "type" || key == size_key) {
      values.emplace_back(value);
    }
  }
  return join(values, " ");
}

// The geometric mean of the speed-ups, and the worst of them.
Strings mean_cells(const Pairs& pairs, Samples Timing::*kind) {
  double logarithms = 0;
  std::pair<double, std::string> worst = {INFINITY, ""};
  for (const auto& [record, lead] : pairs) {
    if (((*record->timing).*kind).empty() || ((*lead->timing).*kind).empty()) {
      return Strings(2);
    }
    const double ratio = speed_up(*record, *lead, kind);
    logarithms += std::log(ratio);
    worst = std::min(worst, {ratio, label_of(record->id)});
  }
  return {fmt::format("{:.2f}x", std::exp(logarithms / static_cast<double>(pairs.size()))),
          fmt::format("{} {:.2f}x", worst.second, worst.first)};
}

// A row for each size, or family, in which the same two implementations have several benchmarks of
// a suite.
std::string format_means(const std::map<Strings, Pairs>& groups) {
  constexpr std::size_t fewest_benchmarks = 3;
  std::vector<Strings> rows;
  for (const auto& [key, pairs] : groups) {
    if (pairs.size() < fewest_benchmarks) {
      continue;
    }
    Strings& row = rows.emplace_back(key);
    row.push_back(std::to_string(pairs.size()));
    for (const auto kind : {&Timing::kernel, &Timing::burst, &Timing::full}) {
      std::ranges::copy(mean_cells(pairs, kind), std::back_inserter(row));
    }
  }
  const Strings headings = {"suite", "size",  "impl",  "against", "cases", "kernel",
                            "worst", "burst", "worst", "full",    "worst"};
  return rows.empty() ? ""
                      : "\nGeometric means of the speed-ups\n" + format_columns(headings, rows, 4);
}

}  // namespace

std::string format_timings(const std::vector<Record>& records) {
  std::string text;
  std::vector<Strings> rows;
  std::map<Strings, Pairs> groups;  // by the first four cells of their row of means
  const Record* lead = nullptr;
  for (const Record& record : records) {
    if (lead == nullptr || lead->id != record.id) {
      lead = &record;
    } else if (lead->timing && record.timing) {
      const std::string suite(record.id.suite());
      const auto family = record.id.find(family_key);
      const std::string group(family.value_or(record.id.at(size_key)));
      groups[{suite, group, lead->impl, record.impl}].emplace_back(&record, lead);
      if (family) {
        groups[{suite, "(all)", lead->impl, record.impl}].emplace_back(&record, lead);
      }
    }
    rows.push_back(row_of(record, *lead));
    const std::string title = record.id.without_last_key();
    if (&record == &records.back() || std::next(&record)->id.without_last_key() != title) {
      text += fmt::format("\n{}\n{}", title, format_benchmark(std::exchange(rows, {})));
    }
  }
  text += format_means(groups);
  if (std::ranges::any_of(records, [](const Record& one) { return one.timing.has_value(); })) {
    text +=
        "\nkernel: data already on the device; full: with upload and download; both are medians\n"
        "burst: each call of many that are enqueued together and share one wait\n"
        "+-: half the interquartile range; ~: the median did not settle within 2%\n"
        "first call: the case's first launch, with any compiling that the run had not yet done\n"
        "speed-up: how many times faster the size's first row is than this one\n";
  }
  return text;
}

}  // namespace clvet
