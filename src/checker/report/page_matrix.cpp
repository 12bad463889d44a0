#include <unordered_map>

#include "report/page_parts.hpp"

namespace clvet::page {
namespace {

constexpr std::size_t most_rows = 1000;
constexpr std::size_t most_columns = 40;
constexpr std::size_t most_lanes = 16;
constexpr std::size_t most_suites = 20;

constexpr const char* no_label = "(any)";

// The keys that name a case's row and column. With none, the test's name does.
struct Layout {
  std::string_view name;
  std::string_view row_title;
  std::vector<std::string_view> row_keys;
  std::vector<std::string_view> column_keys;
};

const Layout& layout_of(std::string_view suite) {
  static const std::vector<Layout> layouts = {{"image", "format", {"order", "type"}, {}},
                                              {"color", "conversion", {}, {"depth", "bound"}},
                                              {"blas", "routine", {}, {"inputs"}},
                                              {"user", "test file", {}, {"check"}}};
  static const Layout any_other = {"", "test", {}, {""}};
  const Layout* layout = find_named(layouts, suite);
  return layout != nullptr ? *layout : any_other;
}

std::string label_of(const CaseId& id, const std::vector<std::string_view>& keys) {
  std::string label(keys.empty() ? id.test() : "");
  for (const std::string_view key : keys) {
    if (const auto value = id.find(key)) {
      label.append(label.empty() ? "" : " ").append(*value);
    }
  }
  return label.empty() ? no_label : label;
}

struct Cell {
  std::size_t passed = 0;
  std::size_t skipped = 0;
  std::size_t known = 0;
  std::size_t troubles = 0;
  std::size_t lost = 0;         // among the troubles
  std::size_t rank = SIZE_MAX;  // of the worst finding here: new ones first

  std::size_t run() const { return passed + known + troubles; }
};

// One run's results for one implementation: a narrow column within each column.
struct Lane {
  std::size_t run;
  std::string title;
  std::size_t new_findings;
};

using Ranks = std::unordered_map<const Entry*, std::size_t>;

class Matrix {
 public:
  explicit Matrix(std::string_view suite) : suite_(suite), layout_(layout_of(suite)) {}

  template <class Iterator>
  void add(const Lane& lane, Iterator first, Iterator last, const Ranks& ranks) {
    if (lanes_.size() == most_lanes) {
      is_cut_ = true;
      return;
    }
    lanes_.push_back(lane);
    for (; first != last; ++first) {
      if (Cell* cell = cell_for(first->id)) {
        count(*cell, *first, ranks);
      }
    }
  }

  Markup render() const {
    const Columns columns = ordered_columns();
    Markup rows;
    for (const auto& [label, cells] : rows_) {
      rows += row(label, cells, columns);
    }
    return markup(
        "<div class=\"matrix\"><h3>{0}</h3>{1}\n<div class=\"scroll\" tabindex=\"0\" "
        "role=\"region\" "
        "aria-label=\"The matrix of {0}\">\n<table "
        "class=\"{2}\"><thead>{3}</thead>\n<tbody>{4}</tbody></table></div>{5}</div>\n",
        suite_, key(), lanes_.size() > 1 ? "lanes" : "", head(columns), rows,
        is_cut_ ? markup("<p>The table is too large to show whole.</p>") : Markup());
  }

 private:
  using Cells = std::map<std::pair<std::size_t, std::size_t>, Cell>;  // by column and lane

  using Columns = std::vector<std::pair<std::string, std::size_t>>;

  // By name, but those whose cases belong to no row in particular come last.
  Columns ordered_columns() const {
    std::vector<bool> has_rows(columns_.size());
    for (const auto& [label, cells] : rows_) {
      for (const auto& [place, cell] : cells) {
        has_rows[place.first] = has_rows[place.first] || label != no_label;
      }
    }
    Columns columns(columns_.begin(), columns_.end());
    std::stable_partition(columns.begin(), columns.end(),
                          [&](const auto& column) { return has_rows[column.second]; });
    return columns;
  }

  Cell* cell_for(const CaseId& id) {
    std::string row_label = label_of(id, layout_.row_keys);
    std::string column_label = label_of(id, layout_.column_keys);
    if ((rows_.size() == most_rows && !rows_.contains(row_label)) ||
        (columns_.size() == most_columns && !columns_.contains(column_label))) {
      is_cut_ = true;
      return nullptr;
    }
    const std::size_t column =
        columns_.try_emplace(std::move(column_label), columns_.size()).first->second;
    return &rows_[std::move(row_label)][{column, lanes_.size() - 1}];
  }

  static void count(Cell& cell, const Entry& entry, const Ranks& ranks) {
    if (entry.standing == Standing::passed || entry.standing == Standing::skipped) {
      ++(entry.standing == Standing::passed ? cell.passed : cell.skipped);
      return;
    }
    ++(entry.standing == Standing::known ? cell.known : cell.troubles);
    if (entry.standing == Standing::lost) {
      ++cell.lost;
    } else {
      cell.rank = std::min(cell.rank, ranks.at(&entry));
    }
  }

  Markup key() const {
    Markup items;
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      items += markup(
          "<li>{}{}</li>",
          lanes_.size() > 1 ? markup(R"(<span class="run">{}</span>)", lane_name(i)) : Markup(),
          lanes_[i].title);
    }
    return markup(R"(<ul class="legend">{}</ul>)", items);
  }

  // Its run's name, with a number if the run has several.
  std::string lane_name(std::size_t lane) const {
    const auto same_run = [&](const Lane& other) { return other.run == lanes_[lane].run; };
    const auto before = std::count_if(lanes_.begin(), lanes_.begin() + lane, same_run);
    return run_name(lanes_[lane].run) + (std::count_if(lanes_.begin(), lanes_.end(), same_run) > 1
                                             ? std::to_string(before + 1)
                                             : "");
  }

  Markup head(const Columns& columns) const {
    const bool has_lanes = lanes_.size() > 1;
    Markup names;
    Markup lanes;
    for (const auto& [label, column] : columns) {
      names += markup(R"(<th scope="col" colspan="{}">{}</th>)", lanes_.size(), label);
      for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        lanes += markup(R"(<th scope="col"{}>{}</th>)", Markup{lane == 0 ? " class=\"first\"" : ""},
                        lane_name(lane));
      }
    }
    return markup(R"(<tr><th scope="col" class="corner" rowspan="{}">{}</th>{}</tr>{})",
                  has_lanes ? 2 : 1, layout_.row_title, names,
                  has_lanes ? markup("<tr>{}</tr>", lanes) : Markup());
  }

  Markup row(const std::string& label, const Cells& cells, const Columns& columns) const {
    Markup line;
    for (const auto& [name, column] : columns) {
      for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        const auto found = cells.find({column, lane});
        line += describe(found != cells.end() ? found->second : Cell(), lane);
      }
    }
    bool has_run = false;
    bool has_failed = false;
    for (const auto& [place, cell] : cells) {
      has_run = has_run || cell.run() > 0;
      has_failed = has_failed || cell.run() > cell.passed;
    }
    return markup("<tr class=\"{}\"><th scope=\"row\">{}</th>{}</tr>\n",
                  has_failed ? "failed" : (has_run ? "passed" : "skipped"), label, line);
  }

  Markup describe(const Cell& cell, std::size_t lane) const {
    const char* edge = lane == 0 ? " first" : "";
    if (cell.run() == 0) {
      return cell.skipped == 0
                 ? markup(R"(<td class="none{}"></td>)", edge)
                 : markup(R"(<td class="skip{}" title="{} skipped">–</td>)", edge, cell.skipped);
    }
    if (cell.run() == cell.passed) {
      return markup(R"(<td class="pass{}" title="{} passed">✓</td>)", edge, cell.passed);
    }
    if (cell.lost > 0 && cell.lost == cell.troubles) {
      return markup(
          R"(<td class="fail{0}"><a href="#coverage" title="{1} of {2}: no longer checked">✕ {1}</a></td>)",
          edge, cell.lost, counted(cell.run(), "case"));
    }
    const bool is_known = cell.troubles == 0;
    const std::size_t count = is_known ? cell.known : cell.troubles;
    const std::string anchor = anchor_of(lanes_[lane].run, is_known,
                                         cell.rank - (is_known ? lanes_[lane].new_findings : 0));
    return markup(R"(<td class="{0}{1}"><a href="#{2}" title="{3} of {4}: {5}">{6}{3}</a></td>)",
                  is_known ? "known" : "fail", edge, anchor.empty() ? "findings" : anchor, count,
                  counted(cell.run(), "case"), is_known ? "known failures" : "findings",
                  is_known ? "○ " : "✕ ");
  }

  std::string suite_;
  const Layout& layout_;
  std::vector<Lane> lanes_;
  std::map<std::string, std::size_t> columns_;
  std::map<std::string, Cells> rows_;
  bool is_cut_ = false;
};

std::string title_of(const Report& report, const std::string& impl, bool names_device) {
  const std::string device = describe_device(report.results.header().device);
  return impl == "driver" ? device : impl + (names_device ? " on " + device : "");
}

Ranks ranks_of(const Report& report) {
  Ranks ranks;
  std::size_t rank = 0;
  for (const std::vector<Finding>* list : {&report.findings, &report.known}) {
    for (const Finding& finding : *list) {
      for (const Entry* entry : finding.cases) {
        ranks.emplace(entry, rank);
      }
      ++rank;
    }
  }
  return ranks;
}

constexpr const char* controls = R"(<ul class="legend marks">
<li><span class="pass">✓</span>all passed</li>
<li><span class="fail">✕ 3</span>three cases have findings</li>
<li><span class="known">○ 3</span>three are known failures</li>
<li><span class="skip">–</span>all skipped</li>
</ul>
<div class="filters" role="search" hidden>
<label>Filter <input type="search" id="filter" placeholder="rgba float, gemm, …" autocomplete="off"></label>
<label>Show <select id="show">
<option value="failed passed">rows that ran</option>
<option value="failed">rows with failures</option>
<option value="failed passed skipped">all rows</option>
</select></label>
<output id="shown" for="filter show"></output>
</div>
<a class="bypass" href="#after-matrix">Skip the matrix</a>
{}<span id="after-matrix"></span>
)";

}  // namespace

Markup matrices(const std::deque<Report>& reports) {
  std::map<std::string_view, Matrix> by_suite;
  for (std::size_t run = 0; run < reports.size(); ++run) {
    const Report& report = reports[run];
    if (report.results.header().mode == "bench") {
      continue;
    }
    const Ranks ranks = ranks_of(report);
    const std::deque<Entry>& entries = report.results.entries();
    for (auto first = entries.begin(); first != entries.end();) {
      const auto last = end_of_lane(first, entries.end());
      const std::string_view suite = first->id.suite();
      if (by_suite.size() < most_suites || by_suite.contains(suite)) {
        by_suite.try_emplace(suite, suite)
            .first->second.add(
                {run, title_of(report, *first->impl, reports.size() > 1), report.findings.size()},
                first, last, ranks);
      }
      first = last;
    }
  }
  Markup tables;
  // Images first, as everywhere.
  std::for_each(by_suite.rbegin(), by_suite.rend(),
                [&](auto& matrix) { tables += matrix.second.render(); });
  return tables.text.empty() ? tables : markup(controls, tables);
}

}  // namespace clvet::page
