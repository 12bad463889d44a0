#include <cmath>

#include "numeric/statistics.hpp"
#include "report/page_parts.hpp"
#include "report/terminal.hpp"

namespace clvet::page {
namespace {

constexpr std::size_t most_benchmarks = 200;
constexpr std::size_t most_sizes = 100;

// The drawing, and within it the axes.
constexpr double width = 420;
constexpr double height = 250;
constexpr double left = 46;
constexpr double right = 408;
constexpr double top = 22;
constexpr double bottom = 196;

// A series is told by its mark and its dashes as well as by its colour.
struct Pen {
  const char* mark;
  const char* dashes;
};
constexpr std::array<Pen, 6> pens = {
    {{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "none"},
     {"m-3.5-3.5h7v7h-7z", "7 3"},
     {"m0-5l4.5 8h-9z", "3 3"},
     {"m0-5l5 5l-5 5l-5-5z", "9 3 2 3"},
     {"m0 5l4.5-8h-9z", "12 4"},
     {"m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z", "1 3"}}};

using Samples = std::vector<double>;
using Rates = std::vector<std::optional<double>>;  // one for each size

// One benchmark of one run.
struct Chart {
  std::size_t run;
  Strings impls = {};
  Strings sizes = {};
  std::map<std::pair<std::string, std::string>, Record> records = {};  // by size and implementation
  bool counts_flops = false;

  const Record* find(const std::string& size, const std::string& impl) const {
    const auto found = records.find({size, impl});
    return found != records.end() ? &found->second : nullptr;
  }
  const char* unit() const { return counts_flops ? "GFLOP/s" : "GB/s"; }
  double rate(const Timing& timing, const Samples& samples) const {
    return (counts_flops ? timing.work.flops : timing.work.bytes) / median(samples) / 1e9;
  }
  Rates rates(const std::string& impl, Samples Timing::*kind) const {
    Rates all;
    for (const std::string& size : sizes) {
      const Record* record = find(size, impl);
      const bool has = record != nullptr && record->timing && !((*record->timing).*kind).empty();
      all.push_back(has ? std::optional(rate(*record->timing, (*record->timing).*kind))
                        : std::nullopt);
    }
    return all;
  }
};

// Sizes in the order of their work, and the unit: what is timed beside a copy is bound by memory.
void arrange(Chart& chart) {
  std::map<std::string, double> bytes;
  bool has_copy = false;
  for (const auto& [place, record] : chart.records) {
    if (record.timing) {
      bytes[place.first] = record.timing->work.bytes;
      has_copy = has_copy || !record.timing->copy.empty();
      chart.counts_flops = chart.counts_flops || record.timing->work.flops > 0;
    }
  }
  chart.counts_flops = chart.counts_flops && !has_copy;
  std::erase_if(chart.sizes, [&](const std::string& size) { return !bytes.contains(size); });
  std::stable_sort(chart.sizes.begin(), chart.sizes.end(),
                   [&](const std::string& a, const std::string& b) { return bytes[a] < bytes[b]; });
}

// The best copy kernel at each size.
Rates limit_of(const Chart& chart) {
  Rates limit(chart.sizes.size());
  for (const std::string& impl : chart.impls) {
    const Rates rates = chart.rates(impl, &Timing::copy);
    std::transform(limit.begin(), limit.end(), rates.begin(), limit.begin(),
                   [](const auto& a, const auto& b) { return std::max(a, b); });
  }
  return limit;
}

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

Markup mark(std::size_t pen, double x, double y, const std::string& title) {
  return markup(R"(<path class="mark" d="M{:.1f} {:.1f}{}">{}</path>)", x, y,
                pens.at(pen % pens.size()).mark,
                title.empty() ? Markup() : markup("<title>{}</title>", title));
}

Markup stroke(std::size_t pen, const std::string& path, const Markup& marks) {
  return markup(
      "<g class=\"pen{}\"><path class=\"line\" stroke-dasharray=\"{}\" d=\"{}\"/>{}</g>\n",
      pen % pens.size(), pens.at(pen % pens.size()).dashes, path, marks);
}

class Plot {
 public:
  Plot(const Chart& chart, Samples Timing::*kind) : chart_(chart) {
    for (const std::string& impl : chart.impls) {
      series_.push_back(chart.rates(impl, kind));
    }
    // A transfer has another limit.
    series_.push_back(kind == &Timing::kernel ? limit_of(chart) : Rates());
    double most = 1e-9;
    for (const Rates& rates : series_) {
      for (const auto& rate : rates) {
        most = std::clamp(rate.value_or(0), most, 1e30);
      }
    }
    tick_ = tick_for(most);
    ticks_ = static_cast<int>(std::ceil(most / tick_));
  }

  Markup render(std::string_view title) const {
    Markup drawing = axes();
    // Half a step to each side, so that a single size has a line too.
    std::string limit;
    for (std::size_t i = 0; i < series_.back().size(); ++i) {
      if (const auto& rate = series_.back()[i]) {
        limit += limit.empty() ? fmt::format("M{:.1f} {:.1f}", x(i) - step() / 2, y(*rate)) : "";
        limit += fmt::format("L{:.1f} {:.1f}", x(i), y(*rate));
      }
    }
    drawing += limit.empty() ? Markup()
                             : markup(R"(<path class="limit" d="{}h{:.1f}"/>)", limit, step() / 2);
    for (std::size_t pen = chart_.impls.size(); pen-- > 0;) {
      drawing += line(pen);
    }
    return markup(
        "<figure><figcaption>{0}</figcaption><svg viewBox=\"0 0 {1} {2}\" role=\"img\" "
        "aria-label=\"{0}: {3} against size. The table below has the "
        "numbers.\">\n{4}</svg></figure>\n",
        title, width, height, chart_.unit(), drawing);
  }

 private:
  double step() const { return (right - left) / static_cast<double>(chart_.sizes.size()); }
  double x(std::size_t size) const { return left + step() * (static_cast<double>(size) + 0.5); }
  double y(double rate) const { return bottom - (bottom - top) * rate / (tick_ * ticks_); }

  Markup axes() const {
    Markup all = markup(R"(<text x="2" y="11">{}</text>)", chart_.unit());
    for (int i = 0; i <= ticks_; ++i) {
      all += markup(
          R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text class="end" x="{3}" y="{1:.1f}" dy="4">{4:g}</text>)",
          left, y(i * tick_), right, left - 6, i * tick_);
    }
    constexpr std::size_t most_level = 5;
    constexpr std::size_t most_labels = 12;
    const std::size_t count = chart_.sizes.size();
    for (std::size_t i = 0; i < count; i += (count + most_labels - 1) / most_labels) {
      all += markup(
          count <= most_level
              ? R"svg(<text class="middle" transform="translate({:.1f} {})" dy="4">{}</text>)svg"
              : R"svg(<text class="end" transform="translate({:.1f} {}) rotate(-35)">{}</text>)svg",
          x(i), bottom + 14, chart_.sizes[i]);
    }
    return all;
  }

  Markup line(std::size_t pen) const {
    std::string path;
    Markup marks;
    for (std::size_t i = 0; i < series_[pen].size(); ++i) {
      if (const auto& rate = series_[pen][i]) {
        path += fmt::format("{}{:.1f} {:.1f}", i > 0 && series_[pen][i - 1] ? 'L' : 'M', x(i),
                            y(*rate));
        marks += mark(pen, x(i), y(*rate),
                      fmt::format("{} at {}: {:.4g} {}", chart_.impls[pen], chart_.sizes[i], *rate,
                                  chart_.unit()));
      }
    }
    return stroke(pen, path, marks);
  }

  const Chart& chart_;
  std::vector<Rates> series_;  // for each implementation, and then the limit
  double tick_;
  int ticks_;
};

Markup legend(const Chart& chart) {
  constexpr const char* item = R"(<li><svg viewBox="0 0 34 12" aria-hidden="true">{}</svg>{}</li>)";
  Markup items;
  for (std::size_t pen = 0; pen < chart.impls.size(); ++pen) {
    items += markup(item, stroke(pen, "M0 6h34", mark(pen, 17, 6, "")), chart.impls[pen]);
  }
  const Rates limit = limit_of(chart);
  if (std::any_of(limit.begin(), limit.end(), [](const auto& rate) { return rate.has_value(); })) {
    items += markup(item, markup(R"(<path class="limit" d="M0 6h34"/>)"),
                    "bandwidth limit: a plain copy");
  }
  return markup(R"(<ul class="legend">{}</ul>)", items);
}

Markup numbers(const Chart& chart) {
  Markup rows;
  for (const std::string& size : chart.sizes) {
    for (const std::string& impl : chart.impls) {
      const Record* record = chart.find(size, impl);
      Markup cells = markup(R"(<td colspan="4">{}</td>)",
                            record == nullptr
                                ? "not run"
                                : fmt::format("{}: {}", name_of(record->status), record->reason));
      if (record != nullptr && record->timing) {
        const Timing& timing = *record->timing;
        cells = markup("<td>{}</td><td>±{:.0f}%</td><td>{:.4g}</td><td>{}</td>",
                       format_seconds(median(timing.kernel)), 100 * spread(timing.kernel),
                       chart.rate(timing, timing.kernel), format_seconds(median(timing.full)));
      }
      rows += markup("<tr><th scope=\"row\">{}</th><th scope=\"row\">{}</th>{}</tr>\n", size, impl,
                     cells);
    }
  }
  return markup(
      "<details class=\"more\"><summary>The numbers</summary><div class=\"scroll\" "
      "tabindex=\"0\"><table class=\"times\">"
      "<thead><tr><th>size</th><th>impl</th><th>kernel</th><th>spread</th><th>{}</th><th>full</"
      "th></tr></thead>\n"
      "<tbody>{}</tbody></table></div></details>\n",
      chart.unit(), rows);
}

Markup render(const Chart& chart, const std::deque<Report>& reports, bool names_run) {
  return markup("<div>{}{}<div class=\"plots\">{}{}</div>{}</div>\n",
                names_run
                    ? markup(R"(<p class="device"><span class="run">{}</span>{}</p>)",
                             run_name(chart.run), reports[chart.run].results.header().device.name)
                    : Markup(),
                legend(chart), Plot(chart, &Timing::kernel).render("Data on the device"),
                Plot(chart, &Timing::full).render("From host memory and back"), numbers(chart));
}

Markup card(const std::string& title, std::vector<Chart>& charts,
            const std::deque<Report>& reports) {
  Markup panels;
  for (Chart& chart : charts) {
    arrange(chart);
    panels += chart.sizes.empty() ? Markup() : render(chart, reports, reports.size() > 1);
  }
  return panels.text.empty() ? panels
                             : markup(
                                   "<div class=\"card benchmark\"><h3><code>{}</code></h3><div "
                                   "class=\"panels\">{}</div></div>\n",
                                   title, panels);
}

}  // namespace

Markup plots(const std::deque<Report>& reports) {
  Strings titles;
  std::map<std::string, std::vector<Chart>> charts;
  bool is_cut = false;
  for (std::size_t run = 0; run < reports.size(); ++run) {
    for (Record& record : reports[run].results.benchmarks()) {
      const std::string title = benchmark_title(record.id);
      if (!charts.contains(title) && titles.size() == most_benchmarks) {
        is_cut = true;
        continue;
      }
      add_unique(titles, title);
      std::vector<Chart>& list = charts[title];
      Chart& chart =
          list.empty() || list.back().run != run ? list.emplace_back(Chart{run}) : list.back();
      const std::pair<std::string, std::string> place(record.id.at("size"), record.impl);
      if (chart.sizes.size() == most_sizes && !contains(chart.sizes, place.first)) {
        is_cut = true;
        continue;
      }
      add_unique(chart.sizes, place.first);
      add_unique(chart.impls, place.second);
      chart.records.emplace(place, std::move(record));
    }
  }
  Markup all;
  for (const std::string& title : titles) {
    all += card(title, charts[title], reports);
  }
  return all.text.empty() ? all
                          : markup(
                                "<p class=\"quiet\">Medians of results that were verified first. "
                                "Higher is faster.{}</p>\n{}",
                                is_cut ? " There are too many to draw them all." : "", all);
}

}  // namespace clvet::page
