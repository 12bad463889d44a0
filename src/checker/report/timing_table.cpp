#include "report/timing_table.hpp"

#include <cmath>
#include <map>
#include <span>

#include "numeric/statistics.hpp"
#include "report/result_store.hpp"
#include "report/terminal.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

using Samples = std::vector<double>;

std::string rate(double amount, double seconds) {
  const double giga = amount / seconds / 1e9;
  return amount == 0 ? "" : fmt::format("{:.{}f}", giga, giga < 10 ? 2 : (giga < 100 ? 1 : 0));
}

Strings time_cells(const Record& record, const Record& lead, Samples Timing::*kind) {
  const Samples& samples = (*record.timing).*kind;
  Strings cells = {format_seconds(median(samples)), fmt::format("{:.0f}%", 100 * spread(samples)),
                   ""};
  if (&record != &lead && lead.timing) {
    cells.back() = fmt::format("{:.2f}x", median(samples) / median((*lead.timing).*kind));
  }
  return cells;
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

std::string format_benchmark(std::span<const Record> records) {
  std::vector<Strings> rows = {{"size", "impl", "kernel", "+-", "speed-up", "GFLOP/s", "GB/s",
                                "of copy", "full", "+-", "speed-up", "first call"}};
  const Record* lead = nullptr;
  for (const Record& record : records) {
    if (lead == nullptr || lead->id != record.id) {
      lead = &record;
    }
    rows.push_back(row_of(record, *lead));
  }
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    if (std::all_of(rows.begin() + 1, rows.end(), [&](const Strings& row) {
          return column >= row.size() || row[column].empty();
        })) {
      rows.front()[column].clear();
    }
  }
  return fmt::format("\n{}\n{}", benchmark_title(records.front().id), format_table(rows, 2));
}

// The speed-ups in kernel time, or in full time, over several benchmarks.
class SpeedUps {
 public:
  void add(const Record& record, const Record& lead, Samples Timing::*kind) {
    ratios_.emplace_back(median((*record.timing).*kind) / median((*lead.timing).*kind),
                         record.id.test());
  }

  std::size_t count() const { return ratios_.size(); }

  Strings cells() const {
    double logarithms = 0;
    for (const auto& [ratio, test] : ratios_) {
      logarithms += std::log(ratio);
    }
    const auto& [least, test] = *std::min_element(ratios_.begin(), ratios_.end());
    return {fmt::format("{:.2f}x", std::exp(logarithms / static_cast<double>(count()))),
            fmt::format("{} {:.2f}x", test, least)};
  }

 private:
  std::vector<std::pair<double, std::string_view>> ratios_;
};

// A row for each size at which the same two implementations have several benchmarks of a suite.
std::string format_means(const std::vector<Record>& records) {
  constexpr std::size_t fewest_benchmarks = 3;
  std::map<Strings, std::pair<SpeedUps, SpeedUps>> groups;
  const Record* lead = nullptr;
  for (const Record& record : records) {
    if (lead == nullptr || lead->id != record.id) {
      lead = &record;
    } else if (lead->timing && record.timing) {
      auto& [kernel, full] = groups[{std::string(record.id.suite()),
                                     std::string(record.id.at(size_key)), lead->impl, record.impl}];
      kernel.add(record, *lead, &Timing::kernel);
      full.add(record, *lead, &Timing::full);
    }
  }
  std::vector<Strings> rows = {
      {"suite", "size", "impl", "against", "cases", "kernel", "worst", "full", "worst"}};
  for (const auto& [key, group] : groups) {
    if (group.first.count() >= fewest_benchmarks) {
      Strings& row = rows.emplace_back(key);
      for (const Strings& cells : {Strings{std::to_string(group.first.count())},
                                   group.first.cells(), group.second.cells()}) {
        row.insert(row.end(), cells.begin(), cells.end());
      }
    }
  }
  return rows.size() == 1 ? "" : "\nGeometric means of the speed-ups\n" + format_table(rows, 4);
}

}  // namespace

std::string format_timings(const std::vector<Record>& records) {
  std::string text;
  for (auto first = records.begin(); first != records.end();) {
    const auto last = std::find_if(first, records.end(), [&](const Record& record) {
      return benchmark_title(record.id) != benchmark_title(first->id);
    });
    text += format_benchmark({first, last});
    first = last;
  }
  text += format_means(records);
  if (std::any_of(records.begin(), records.end(),
                  [](const Record& record) { return record.timing.has_value(); })) {
    text +=
        "\nkernel: data already on the device; full: with upload and download; both are medians\n"
        "+-: half the interquartile range; ~: the median did not settle within 2%\n"
        "first call: the case's first launch, with any compiling that the run had not yet done\n"
        "speed-up: how many times faster the size's first row is than this one\n";
  }
  return text;
}

}  // namespace clvet
