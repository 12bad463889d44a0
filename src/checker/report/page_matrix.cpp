#include <unordered_map>

#include "report/page_parts.hpp"

namespace clvet::page {
namespace {

constexpr std::size_t most_rows = 1000;
constexpr std::size_t most_columns = 40;
constexpr std::size_t most_lanes = 16;
constexpr std::size_t most_suites = 20;

constexpr const char* no_label = "(any)";

std::string label_of(const CaseId& id, const Strings& keys, std::string_view without_keys) {
  std::string label(keys.empty() ? without_keys : "");
  for (const std::string& key : keys) {
    if (const auto value = id.find(key)) {
      label.append(label.empty() ? "" : " ").append(*value);
    }
  }
  return label.empty() ? no_label : label;
}

// For each case of a finding, that finding's index among its run's new or known findings.
using FindingIndices = std::unordered_map<const Entry*, std::size_t>;

FindingIndices finding_indices(const Report& report) {
  FindingIndices indices;
  for (const std::vector<Finding>* list : {&report.findings, &report.known}) {
    for (std::size_t i = 0; i < list->size(); ++i) {
      for (const Entry* entry : (*list)[i].cases) {
        indices.emplace(entry, i);
      }
    }
  }
  return indices;
}

struct Cell {
  std::size_t passed = 0;
  std::size_t skipped = 0;
  std::size_t known = 0;
  std::size_t unexpected = 0;
  std::size_t lost = 0;  // these are among the unexpected
  // The worst finding here: whether it is known, and its index. New findings sort first.
  std::pair<bool, std::size_t> worst = {true, SIZE_MAX};

  std::size_t judged() const { return passed + known + unexpected; }

  void add(const Entry& entry, const FindingIndices& indices) {
    const BaselineStatus status = entry.baseline_status;
    if (status == BaselineStatus::passed || status == BaselineStatus::skipped) {
      ++(status == BaselineStatus::passed ? passed : skipped);
    } else if (status == BaselineStatus::lost) {
      ++unexpected;
      ++lost;
    } else {
      ++(status == BaselineStatus::known ? known : unexpected);
      worst = std::min(worst, {status == BaselineStatus::known, indices.at(&entry)});
    }
  }

  Data data(std::size_t run) const {
    if (judged() == 0 && skipped == 0) {
      return {{"state", "none"}};
    }
    if (judged() == 0) {
      return {{"state", "skip"}, {"text", "–"}, {"title", fmt::format("{} skipped", skipped)}};
    }
    if (judged() == passed) {
      return {{"state", "pass"}, {"text", "✓"}, {"title", fmt::format("{} passed", passed)}};
    }
    const bool is_known = unexpected == 0;
    const bool is_lost = !is_known && lost == unexpected;
    const std::size_t count = is_known ? known : unexpected;
    const char* kind = is_known ? "known failures" : (is_lost ? "no longer checked" : "findings");
    const std::string anchor = is_lost ? "coverage" : anchor_of(run, is_known, worst.second);
    return {{"state", is_known ? "known" : "fail"},
            {"text", fmt::format("{} {}", is_known ? "○" : "✕", count)},
            {"title", fmt::format("{} of {}: {}", count, counted(judged(), "case"), kind)},
            {"link", anchor.empty() ? "findings" : anchor}};
  }
};

// One run's results for one implementation: a narrow column within each column.
struct Lane {
  std::size_t run;
  std::string title;
};

class Matrix {
 public:
  explicit Matrix(PageLayout layout) : layout_(std::move(layout)) {}

  void add(const Lane& lane, const LaneResults& results, const FindingIndices& indices) {
    if (lanes_.size() == most_lanes) {
      is_truncated_ = true;
      return;
    }
    lanes_.push_back(lane);
    for (const Entry* entry : results.entries) {
      if (Cell* cell = cell_for(entry->id)) {
        cell->add(*entry, indices);
      }
    }
  }

  Data data(std::string_view suite) const {
    // Columns go by name, but those with cases only in the unlabelled row come last.
    Strings columns(columns_.size());
    std::ranges::transform(columns_, columns.begin(), [](auto& column) { return column.first; });
    std::stable_partition(columns.begin(), columns.end(),
                          [&](const std::string& label) { return columns_.at(label); });
    List lanes;
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      lanes.push_back({{"name", lane_name(i)}, {"title", lanes_[i].title}, {"is_first", i == 0}});
    }
    std::string rows;
    for (const auto& [label, cells] : rows_) {
      rows += row_html(label, cells, columns);
    }
    return {{"suite", suite},
            {"lanes", lanes},
            {"lane_count", lanes.size()},
            {"has_lanes", lanes.size() > 1},
            {"header_rows", lanes.size() > 1 ? 2 : 1},
            {"row_title", layout_.row_title},
            {"columns", List(columns.begin(), columns.end())},
            {"rows_html", rows},
            {"is_truncated", is_truncated_}};
  }

 private:
  using Cells = std::map<std::pair<std::string, std::size_t>, Cell>;  // by column and lane

  Cell* cell_for(const CaseId& id) {
    const std::string row = label_of(id, layout_.row_keys, id.test());
    const std::string column =
        label_of(id, layout_.column_keys, layout_.row_keys.empty() ? "" : id.test());
    if ((rows_.size() == most_rows && !rows_.contains(row)) ||
        (columns_.size() == most_columns && !columns_.contains(column))) {
      is_truncated_ = true;
      return nullptr;
    }
    columns_[column] |= row != no_label;
    return &rows_[row][{column, lanes_.size() - 1}];
  }

  // A lane is named for its run, with a number if the run has several lanes.
  std::string lane_name(std::size_t lane) const {
    const auto same_run = [&](const Lane& other) { return other.run == lanes_[lane].run; };
    const auto before = std::count_if(lanes_.begin(), lanes_.begin() + lane, same_run);
    const bool is_alone = std::ranges::count_if(lanes_, same_run) == 1;
    return run_name(lanes_[lane].run) + (is_alone ? "" : std::to_string(before + 1));
  }

  std::string row_html(const std::string& label, const Cells& cells, const Strings& columns) const {
    List list;
    list.reserve(columns.size() * lanes_.size());
    bool has_run = false;
    bool has_failed = false;
    for (const std::string& column : columns) {
      for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        const auto found = cells.find({column, lane});
        const Cell cell = found != cells.end() ? found->second : Cell();
        list.emplace_back(cell.data(lanes_[lane].run)).set("is_first", lane == 0);
        has_run = has_run || cell.judged() > 0;
        has_failed = has_failed || cell.judged() > cell.passed;
      }
    }
    const char* state = has_failed ? "failed" : (has_run ? "passed" : "skipped");
    return render("matrix_row", {{"state", state}, {"label", label}, {"cells", list}});
  }

  PageLayout layout_;
  std::vector<Lane> lanes_;
  std::map<std::string, bool> columns_;  // whether each has a case in a row with a label
  std::map<std::string, Cells> rows_;
  bool is_truncated_ = false;
};

}  // namespace

Data matrix_section(const std::deque<Report>& reports, PageLayouts layouts) {
  std::map<std::string_view, Matrix, std::greater<>> matrices;
  for (std::size_t run = 0; run < reports.size(); ++run) {
    const RunHeader& header = reports[run].results.header();
    if (header.mode == "bench") {
      continue;
    }
    const FindingIndices indices = finding_indices(reports[run]);
    const std::string device = describe_device(header.device);
    const std::string on_device = reports.size() > 1 ? " on " + device : "";
    for (const auto& [key, results] : reports[run].results.lanes()) {
      const auto& [suite, impl] = key;
      if (matrices.size() < most_suites || matrices.contains(suite)) {
        const Lane lane = {run, header.has_libraries(suite) ? impl + on_device : device};
        matrices.try_emplace(suite, layouts[suite]).first->second.add(lane, results, indices);
      }
    }
  }
  List tables;
  for (const auto& [suite, matrix] : matrices) {
    tables.push_back(matrix.data(suite));
  }
  return tables.empty() ? false : Data{{"tables", tables}};
}

}  // namespace clvet::page
