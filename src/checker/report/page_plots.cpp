#include <cmath>

#include "numeric/statistics.hpp"
#include "report/page_parts.hpp"
#include "report/terminal.hpp"

namespace clvet::page {
namespace {

constexpr std::size_t most_benchmarks = 200;
constexpr std::size_t most_sizes = 100;

// The area between the axes, in the coordinates of the drawing in benchmark.mustache.
constexpr double left = 46;
constexpr double right = 408;
constexpr double top = 22;
constexpr double bottom = 196;

// A series differs from the others in its marker and its dashes as well as in its colour.
constexpr std::array<std::pair<const char*, const char*>, 6> markers_and_dashes = {
    {{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "none"},
     {"m-3.5-3.5h7v7h-7z", "7 3"},
     {"m0-5l4.5 8h-9z", "3 3"},
     {"m0-5l5 5l-5 5l-5-5z", "9 3 2 3"},
     {"m0 5l4.5-8h-9z", "12 4"},
     {"m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z", "1 3"}}};

Data style_of(std::size_t series) {
  const std::size_t number = series % markers_and_dashes.size();
  const auto [marker, dashes] = markers_and_dashes.at(number);
  return {{"number", number}, {"marker", marker}, {"dashes", dashes}};
}

using Samples = std::vector<double>;
using Rates = std::map<std::size_t, double>;  // by the index of the size

// One benchmark of one run.
struct Chart {
  Strings impls;
  Strings sizes;
  std::map<std::pair<std::string, std::string>, Record> records;  // by size and implementation
  bool counts_flops = false;

  // Sorts the sizes by their work, and chooses the unit. A benchmark that is compared with a copy
  // kernel is limited by memory bandwidth, so its unit is GB/s.
  void arrange() {
    std::map<std::string, double> bytes;
    bool has_copy = false;
    for (const auto& [place, record] : records) {
      if (record.timing) {
        bytes[place.first] = record.timing->work.bytes;
        has_copy = has_copy || !record.timing->copy.empty();
        counts_flops = counts_flops || record.timing->work.flops > 0;
      }
    }
    counts_flops = counts_flops && !has_copy;
    std::erase_if(sizes, [&](const std::string& size) { return !bytes.contains(size); });
    std::ranges::stable_sort(sizes, {}, [&](const std::string& size) { return bytes[size]; });
  }

  const Record* find(const std::string& size, const std::string& impl) const {
    const auto found = records.find({size, impl});
    return found != records.end() ? &found->second : nullptr;
  }

  double rate(const Timing& timing, const Samples& samples) const {
    return (counts_flops ? timing.work.flops : timing.work.bytes) / median(samples) / 1e9;
  }

  // The best rate at each size among the given implementations.
  Rates rates(const Strings& among, Samples Timing::*kind) const {
    Rates best;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      for (const std::string& impl : among) {
        const Record* record = find(sizes[i], impl);
        if (record != nullptr && record->timing && !((*record->timing).*kind).empty()) {
          best[i] = std::max(best[i], rate(*record->timing, (*record->timing).*kind));
        }
      }
    }
    return best;
  }
};

// 1, 2 or 5 times a power of ten, such that at most five steps reach `most`.
double tick_for(double most) {
  const double power = std::pow(10, std::floor(std::log10(most / 5)));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= most) {
      return factor * power;
    }
  }
  return 10 * power;
}

Data plot(const char* title, const Chart& chart, Samples Timing::*kind, const Rates& limit) {
  double most = 1e-9;
  for (const Rates& rates : {chart.rates(chart.impls, kind), limit}) {
    for (const auto& [size, rate] : rates) {
      most = std::clamp(rate, most, 1e30);
    }
  }
  const double tick = tick_for(most);
  const double tick_count = std::ceil(most / tick);
  const std::size_t size_count = chart.sizes.size();
  const double step = (right - left) / static_cast<double>(size_count);
  const auto x = [&](std::size_t size) { return left + step * (static_cast<double>(size) + 0.5); };
  const auto y = [&](double rate) { return bottom - (bottom - top) * rate / (tick * tick_count); };
  const auto points = [&](const Rates& rates) {
    List list;
    for (const auto& [size, rate] : rates) {
      list.push_back({{"x", x(size)},
                      {"y", y(rate)},
                      {"joins", rates.contains(size - 1)},
                      {"size", chart.sizes[size]},
                      {"rate", fmt::format("{:.4g}", rate)}});
    }
    return list;
  };

  List ticks;
  for (int i = 0; i <= tick_count; ++i) {
    ticks.push_back({{"y", y(i * tick)}, {"rate", fmt::format("{:g}", i * tick)}});
  }
  constexpr std::size_t most_level_labels = 5;
  constexpr std::size_t most_labels = 12;
  List labels;
  for (std::size_t i = 0; i < size_count; i += (size_count + most_labels - 1) / most_labels) {
    labels.push_back(
        {{"x", x(i)}, {"size", chart.sizes[i]}, {"is_slanted", size_count > most_level_labels}});
  }
  // The first implementation is drawn last, on top of the others.
  List series;
  for (std::size_t i = chart.impls.size(); i-- > 0;) {
    series.push_back({{"impl", chart.impls[i]},
                      {"style", style_of(i)},
                      {"points", points(chart.rates({chart.impls[i]}, kind))}});
  }
  Data data = {{"title", title}, {"ticks", ticks}, {"labels", labels}, {"series", series}};
  if (!limit.empty()) {
    // The line overhangs by half a step on each side, so that it shows with a single size too.
    data.set("limit", Data{{"x", x(limit.begin()->first) - step / 2},
                           {"y", y(limit.begin()->second)},
                           {"points", points(limit)},
                           {"overhang", step / 2}});
  }
  return data;
}

Data table_row(const Chart& chart, const std::string& size, const std::string& impl) {
  Data row = {{"size", size}, {"impl", impl}};
  const Record* record = chart.find(size, impl);
  if (record == nullptr) {
    row.set("note", "not run");
  } else if (const auto& timing = record->timing) {
    row.set("times", Data(List{format_seconds(median(timing->kernel)),
                               fmt::format("±{:.0f}%", 100 * spread(timing->kernel)),
                               fmt::format("{:.4g}", chart.rate(*timing, timing->kernel)),
                               format_seconds(median(timing->full))}));
  } else {
    row.set("note", fmt::format("{}: {}", name_of(record->status), record->reason));
  }
  return row;
}

std::string panel_html(const Chart& chart, const std::deque<Report>& reports, std::size_t run) {
  List legend;
  for (const std::string& impl : chart.impls) {
    legend.push_back({{"impl", impl}, {"style", style_of(legend.size())}});
  }
  List rows;
  for (const std::string& size : chart.sizes) {
    for (const std::string& impl : chart.impls) {
      rows.push_back(table_row(chart, size, impl));
    }
  }
  // The copy kernel bounds work on the device, but says nothing of transfers from the host.
  const Rates limit = chart.rates(chart.impls, &Timing::copy);
  const List plots = {plot("Data on the device", chart, &Timing::kernel, limit),
                      plot("From host memory and back", chart, &Timing::full, {})};
  return render("benchmark", {{"run", reports.size() > 1 ? run_name(run) : ""},
                              {"device", reports[run].results.header().device.name},
                              {"unit", chart.counts_flops ? "GFLOP/s" : "GB/s"},
                              {"legend", legend},
                              {"has_limit", !limit.empty()},
                              {"plots", plots},
                              {"rows", rows}});
}

}  // namespace

Data speed_section(const std::deque<Report>& reports) {
  Strings titles;
  std::map<std::string, std::map<std::size_t, Chart>> charts;  // by title and run
  bool is_truncated = false;
  for (std::size_t run = 0; run < reports.size(); ++run) {
    for (Record& record : reports[run].results.benchmarks()) {
      const std::string title = record.id.without_last_key();
      if (!charts.contains(title) && titles.size() == most_benchmarks) {
        is_truncated = true;
        continue;
      }
      add_unique(titles, title);
      Chart& chart = charts[title][run];
      const std::pair<std::string, std::string> place(record.id.at(size_key), record.impl);
      if (chart.sizes.size() == most_sizes && !contains(chart.sizes, place.first)) {
        is_truncated = true;
        continue;
      }
      add_unique(chart.sizes, place.first);
      add_unique(chart.impls, place.second);
      chart.records.emplace(place, std::move(record));
    }
  }
  List benchmarks;
  for (const std::string& title : titles) {
    std::string panels;
    for (auto& [run, chart] : charts[title]) {
      chart.arrange();
      panels += chart.sizes.empty() ? "" : panel_html(chart, reports, run);
    }
    if (!panels.empty()) {
      benchmarks.push_back({{"title", title}, {"panels_html", panels}});
    }
  }
  return benchmarks.empty() ? false
                            : Data{{"benchmarks", benchmarks}, {"is_truncated", is_truncated}};
}

}  // namespace clvet::page
