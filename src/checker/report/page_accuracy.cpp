// The tables of the worst that each test measured, and the plot of a failure's errors.
#include <cmath>
#include <set>

#include "report/measurements.hpp"
#include "report/page_parts.hpp"

namespace clvet::page {
namespace {

constexpr std::size_t most_accuracy_rows = 1000;
constexpr std::size_t most_accuracy_columns = 16;
constexpr std::size_t most_accuracy_tables = 20;

double share_of_limit(const Measurement& measurement) {
  return measurement.limit > 0 ? measurement.value / measurement.limit : measurement.value;
}

// One suite's measurements of one name.
class AccuracyTable {
 public:
  // A run, and one of its implementations.
  using Column = std::pair<std::size_t, std::string>;

  void add(const std::string& label, const Column& column, const CaseId& id,
           const Measurement& measurement) {
    columns_.insert(column);
    const auto [cell, is_new] = rows_[label].try_emplace(column, Worst{id, measurement});
    if (!is_new && share_of_limit(measurement) > share_of_limit(cell->second.measurement)) {
      cell->second = {id, measurement};
    }
  }

  Data data(const std::deque<Report>& reports, const std::string& suite) const {
    std::vector<Column> shown(columns_.begin(), columns_.end());
    shown.resize(std::min(shown.size(), most_accuracy_columns));
    List columns;
    for (const auto& [run, impl] : shown) {
      const RunHeader& header = reports[run].results.header();
      columns.push_back({{"run", reports.size() > 1 ? run_name(run) : ""},
                         {"title", header.has_libraries(suite) ? impl : header.device.name}});
    }
    std::string html;
    std::size_t count = 0;
    for (auto row = rows_.begin(); row != rows_.end() && count++ < most_accuracy_rows; ++row) {
      html += row_html(row->first, row->second, shown);
    }
    return {{"suite", suite},
            {"columns", columns},
            {"rows_html", html},
            {"is_truncated", rows_.size() > most_accuracy_rows || columns_.size() > shown.size()}};
  }

 private:
  struct Worst {
    CaseId id;
    Measurement measurement;
  };
  using Row = std::map<Column, Worst>;

  static std::string row_html(const std::string& label, const Row& row,
                              const std::vector<Column>& columns) {
    const double limit = row.begin()->second.measurement.limit;
    List cells;
    for (const Column& column : columns) {
      const auto found = row.find(column);
      if (found == row.end()) {
        cells.push_back({{"value", "–"}});
        continue;
      }
      const auto& [id, worst] = found->second;
      const bool is_beyond = worst.limit > 0 && worst.value > worst.limit;
      const bool has_bar = worst.limit > 0 && !is_beyond;
      cells.push_back(
          {{"value", format_measured(worst.value)},
           {"input", worst.input + " in " + id.str()},
           {"is_beyond", is_beyond},
           // Another device may have another profile, and another width another limit.
           {"own_limit", worst.limit != limit ? format_measured(worst.limit) : ""},
           {"percent", has_bar ? fmt::format("{:.0f}", 100 * share_of_limit(worst)) : ""}});
    }
    return render(
        "accuracy_row",
        {{"label", label}, {"limit", limit > 0 ? format_measured(limit) : "–"}, {"cells", cells}});
  }

  std::set<Column> columns_;
  std::map<std::string, Row> rows_;
};

std::string accuracy_label(const CaseId& id, const PageLayout& layout) {
  std::string label(id.test());
  for (const std::string& key : layout.measurement_keys) {
    if (const auto value = id.find(key)) {
      label.append(" ").append(*value);
    }
  }
  return label;
}

// Powers of ten from `lowest` to `highest`, over the height of a plot. Errors beyond them lie on
// its edges.
struct ErrorAxis {
  int lowest;
  int highest;

  explicit ErrorAxis(const ErrorPlot& plot)
      : lowest(static_cast<int>(std::floor(std::log10(plot.limit))) - 1), highest(lowest + 3) {
    constexpr int most_decades = 10;
    const double largest = std::max(std::ranges::max(plot.errors), plot.limit);
    highest = std::clamp(static_cast<int>(std::ceil(std::log10(largest))), highest,
                         lowest + most_decades);
  }

  double y_of(double error) const {
    constexpr double bottom = 184;
    constexpr double height = 160;
    const double decades = error > 0 ? std::log10(error) - lowest : 0;
    return bottom - height * std::clamp(decades / (highest - lowest), 0.0, 1.0);
  }
};

}  // namespace

Data accuracy_section(const std::deque<Report>& reports, const PageLayouts& layouts) {
  const auto layout_of = [&](std::string_view suite) {
    const auto found = layouts.find(suite);
    return found != layouts.end() ? found->second : PageLayout();
  };
  std::map<std::pair<std::string, std::string>, AccuracyTable> tables;  // by suite and name
  for (std::size_t run = 0; run < reports.size(); ++run) {
    const ResultStore& results = reports[run].results;
    for (const auto& [key, lane] : results.lanes()) {
      const PageLayout layout = layout_of(key.first);
      for (const Entry* entry : lane.entries) {
        const Record record = entry->has_measurements ? results.record(*entry) : Record();
        for (const Measurement& measurement : record.measurements) {
          tables[{key.first, measurement.name}].add(accuracy_label(entry->id, layout),
                                                    {run, key.second}, entry->id, measurement);
        }
      }
    }
  }
  List list;
  // In reverse, so that "error in ulps" comes before "error as a share of its limit".
  for (auto table = tables.rbegin(); table != tables.rend() && list.size() < most_accuracy_tables;
       ++table) {
    const auto& [suite, name] = table->first;
    Data& data = list.emplace_back(table->second.data(reports, suite));
    data.set("name", Data(name));
    data.set("row_title", Data(layout_of(suite).row_title));
  }
  return list.empty() ? false : Data{{"tables", list}};
}

std::string error_plot_html(const ErrorPlot& plot, const CaseId& id) {
  constexpr double left = 56;
  constexpr double width = 352;
  constexpr std::size_t most_points = 500;
  constexpr std::size_t label_count = 8;
  const std::size_t count = std::min(plot.inputs.size(), most_points);
  const auto x_of = [&](std::size_t i) {
    return left + width * static_cast<double>(i) / static_cast<double>(count - 1);
  };
  const ErrorAxis axis(plot);
  List ticks;
  for (int decade = axis.highest; decade >= axis.lowest;
       decade -= axis.highest - axis.lowest > 5 ? 2 : 1) {
    const double error = std::pow(10.0, decade);
    const bool is_clipped = decade == axis.highest && std::ranges::max(plot.errors) > error;
    ticks.push_back(
        {{"y", axis.y_of(error)}, {"label", fmt::format("{}{:g}", is_clipped ? "≥" : "", error)}});
  }
  List labels;
  for (std::size_t label = 0; label < label_count; ++label) {
    const std::size_t i = label * (count - 1) / (label_count - 1);
    labels.push_back({{"x", x_of(i)}, {"label", fmt::format("{:.2g}", plot.inputs[i])}});
  }
  List points;
  std::size_t beyond = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_beyond = plot.errors[i] > plot.limit;
    beyond += is_beyond ? 1 : 0;
    points.push_back({{"x", x_of(i)},
                      {"y", axis.y_of(plot.errors[i])},
                      {"state", is_beyond ? "beyond" : "within"},
                      {"radius", is_beyond ? 2.8 : 1.7},
                      {"label", fmt::format("{} at {} = {:.9g}", format_measured(plot.errors[i]),
                                            plot.input_name, plot.inputs[i])}});
  }
  return render("error_plot", {{"input_name", plot.input_name},
                               {"error_name", plot.error_name},
                               {"limit", format_measured(plot.limit)},
                               {"limit_y", axis.y_of(plot.limit)},
                               {"beyond", beyond},
                               {"total", count},
                               {"ticks", ticks},
                               {"labels", labels},
                               {"points", points},
                               {"id_html", code_html(id.str())}});
}

}  // namespace clvet::page
