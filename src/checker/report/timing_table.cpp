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
  return {
      format_seconds(median(samples)), fmt::format("{:.0f}%", 100 * spread(samples)),
      &record != &lead && lead.timing ? fmt::format("{:.2f}x", speed_up(record, lead, kind)) : ""};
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
  for (const Strings& cells : {time_cells(record, lead, &Timing::kernel), rates,
                               time_cells(record, lead, &Timing::full)}) {
    row.insert(row.end(), cells.begin(), cells.end());
  }
  row.push_back(format_seconds(timing.first_call));
  row.emplace_back(timing.steady ? "" : "~");
  return row;
}

// Adds the headings, except those of columns that are empty.
std::string format_benchmark(std::vector<Strings> rows) {
  Strings headings = {"size", "impl",    "kernel", "+-", "speed-up", "GFLOP/s",
                      "GB/s", "of copy", "full",   "+-", "speed-up", "first call"};
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (std::ranges::all_of(rows, [&](auto& row) { return i >= row.size() || row[i].empty(); })) {
      headings[i].clear();
    }
  }
  rows.insert(rows.begin(), headings);
  return format_table(rows, 2);
}

// Records, each with its lead.
using Pairs = std::vector<std::pair<const Record*, const Record*>>;

// A row for each size at which the same two implementations have several benchmarks of a suite.
std::string format_means(const std::map<Strings, Pairs>& groups) {
  constexpr std::size_t fewest_benchmarks = 3;
  std::vector<Strings> rows = {
      {"suite", "size", "impl", "against", "cases", "kernel", "worst", "full", "worst"}};
  for (const auto& [key, pairs] : groups) {
    if (pairs.size() < fewest_benchmarks) {
      continue;
    }
    Strings& row = rows.emplace_back(key);
    row.push_back(std::to_string(pairs.size()));
    for (const auto kind : {&Timing::kernel, &Timing::full}) {
      double logarithms = 0;
      std::pair<double, std::string_view> worst = {INFINITY, pairs.front().first->id.test()};
      for (const auto& [record, lead] : pairs) {
        const double ratio = speed_up(*record, *lead, kind);
        logarithms += std::log(ratio);
        worst = std::min(worst, {ratio, record->id.test()});
      }
      row.push_back(
          fmt::format("{:.2f}x", std::exp(logarithms / static_cast<double>(pairs.size()))));
      row.push_back(fmt::format("{} {:.2f}x", worst.second, worst.first));
    }
  }
  return rows.size() == 1 ? "" : "\nGeometric means of the speed-ups\n" + format_table(rows, 4);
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
      const std::string size(record.id.at(size_key));
      groups[{suite, size, lead->impl, record.impl}].emplace_back(&record, lead);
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
        "+-: half the interquartile range; ~: the median did not settle within 2%\n"
        "first call: the case's first launch, with any compiling that the run had not yet done\n"
        "speed-up: how many times faster the size's first row is than this one\n";
  }
  return text;
}

}  // namespace clvet
