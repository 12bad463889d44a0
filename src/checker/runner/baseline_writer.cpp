// Renews a baseline from results.

#include <tuple>
#include <utility>

#include "runner/baseline.hpp"
#include "runner/selection.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// This limit keeps a line short enough for the reader to accept it.
constexpr std::ptrdiff_t most_alternatives = 1000;

// Merges ids that differ in only one key, for each key in turn. The resulting selectors match
// exactly the given cases.
Strings merge_ids(const Strings& ids) {
  std::vector<Strings> rows;
  std::size_t longest = 0;
  for (const std::string& id : ids) {
    longest = std::max(longest, rows.emplace_back(split(id, '/')).size());
  }
  for (std::size_t column = longest; column-- > 2;) {
    std::map<Strings, Strings> values_by_rest;
    for (Strings& row : rows) {
      std::string value;
      if (column < row.size()) {
        const std::size_t start = row[column].find('=') + 1;
        value = row[column].substr(start);
        row[column].resize(start);
      }
      values_by_rest[row].push_back(value);
    }
    rows.clear();
    for (auto& [rest, values] : values_by_rest) {
      std::ranges::sort(values);
      for (auto first = values.begin(); first != values.end();) {
        const auto last = first + std::min(most_alternatives, values.end() - first);
        if (Strings& row = rows.emplace_back(rest); column < row.size()) {
          row[column] += join(Strings(first, last), ",");
        }
        first = last;
      }
    }
  }
  Strings selectors(rows.size());
  std::ranges::transform(rows, selectors.begin(),
                         [](const Strings& row) { return join(row, "/"); });
  return selectors;
}

// The statuses for a case's line, or an empty string if it has no finding. A case that failed in
// one run and passed in another is listed as flaky.
std::string statuses_to_list(const std::set<Status>& seen) {
  Strings names;
  for (const Status status : seen) {
    if (is_finding(status)) {
      names.emplace_back(name_of(status));
    }
  }
  const bool is_flaky =
      seen.contains(Status::flaky) || (!names.empty() && seen.contains(Status::pass));
  return is_flaky ? std::string(name_of(Status::flaky)) : join(names, ",");
}

// After a hang the runner skips similar cases, and which of them hangs first depends on the order.
// So a case that hangs is not listed as `ran`.
bool always_runs(const std::set<Status>& seen) {
  return !seen.contains(Status::skip) && !seen.contains(Status::timeout);
}

bool has_same_keys(const Selector& selector, const CaseId& id) {
  return std::ranges::equal(
      selector.constraints, id.pairs(),
      [](const Axis& axis, const auto& pair) { return axis.key == pair.first; });
}

class BaselineUpdate {
 public:
  BaselineUpdate(const Suites& suites, const Baseline& old, const Observations& seen)
      : catalog_(suites), old_(old), seen_(seen), overlaps_(old.listings.size()) {}

  WrittenBaseline run() {
    for (const Baseline::Entry& entry : old_.entries) {
      overlaps_[entry.number].selector = &entry.selector;
    }
    take_observed();
    for (const Baseline::Entry& entry : old_.entries) {
      carry_over(entry);
    }
    take_rest_of_built_in();
    merge_into_lines();
    result_.text = text();
    if (has_kept_) {
      result_.notes.emplace_back("Kept what the baseline said of cases that these results lack.");
    }
    return std::move(result_);
  }

 private:
  // What was observed of the cases that the old entries with one number match.
  struct Overlap {
    const Selector* selector = nullptr;
    bool gives_every_key = true;
    std::set<Status> seen = {};  // empty if none of them was observed
    bool uses_catalog = false;
  };
  // Lines are sorted with the failures first, since those are what people read.
  using SortKey = std::tuple<bool, std::string, std::string>;  // `ran`, selector, implementation
  struct Line {
    std::string text;
    Strings comments = {};
  };

  void take_observed() {
    std::size_t lost = 0;
    for (const auto& [key, seen] : seen_.statuses) {
      const CaseId id(key.second);
      bool ran = false;
      for (const std::size_t number : old_.matching(id, key.first)) {
        Overlap& overlap = overlaps_[number];
        overlap.gives_every_key = overlap.gives_every_key && has_same_keys(*overlap.selector, id);
        overlap.seen.insert(seen.begin(), seen.end());
        ran = ran || old_.listings[number].ran;
      }
      listings_[key] = {seen, always_runs(seen)};
      if (std::ranges::any_of(seen, is_finding)) {
        ++result_.failures;
      } else if (seen.contains(Status::pass)) {
        ++result_.passes;
      }
      lost += ran && seen.contains(Status::skip) ? 1 : 0;
    }
    if (lost > 0) {
      result_.notes.push_back(
          fmt::format("The baseline no longer expects {} to run, which these results skip.",
                      counted(lost, "case")));
    }
  }

  // Keeps what the entry says of the cases that were not observed.
  void carry_over(const Baseline::Entry& entry) {
    Overlap& overlap = overlaps_[entry.number];
    if (entry.is_within(seen_.whole_test_files)) {
      replaced_.push_back(&entry);
    } else if (overlap.seen.empty()) {
      keep(entry);
    } else if (!entry.is_of_test_files() && catalog_.mode_of(entry.selector) == Mode::check) {
      overlap.uses_catalog = true;
      catalog_.add_numbered(entry.selector);
      for (const Selected& part : catalog_.tests_of(entry.selector)) {
        built_in_tests_.emplace(entry.impl, part.test);
      }
      replaced_.push_back(&entry);
    } else {
      carry_over_by_selector(entry, overlap);
    }
  }

  // The catalog does not list a test file's cases or a benchmark's sizes, so these entries are
  // split by expanding their selectors.
  void carry_over_by_selector(const Baseline::Entry& entry, const Overlap& overlap) {
    const std::vector<CaseId> ids =
        overlap.gives_every_key ? expand_selector(entry.selector) : std::vector<CaseId>{};
    const bool is_contradicted = entry.lists_runs() ? overlap.seen.contains(Status::skip)
                                                    : overlap.seen.contains(Status::pass) &&
                                                          !entry.statuses.contains(Status::flaky);
    if (ids.empty() && !is_contradicted) {
      keep(entry);
      return;
    }
    if (ids.empty()) {
      result_.notes.push_back(
          fmt::format("Dropped the line '{}', which no longer holds. It may have listed cases that "
                      "these results lack.",
                      entry.line));
    }
    for (const CaseId& id : ids) {
      keep_unless_observed({entry.impl, id.str()}, old_.listings[entry.number]);
    }
    replaced_.push_back(&entry);
  }

  void take_rest_of_built_in() {
    for (const auto& [impl, test] : built_in_tests_) {
      for (const CaseId& id : catalog_.cases(*test)) {
        for (const std::size_t number : old_.matching(id, impl)) {
          if (overlaps_[number].uses_catalog) {
            keep_unless_observed({impl, id.str()}, old_.listings[number]);
          }
        }
      }
    }
  }

  void keep(const Baseline::Entry& entry) {
    lines_.emplace(SortKey{entry.lists_runs(), entry.selector.text, entry.impl},
                   Line{entry.line, entry.comments});
    has_kept_ = true;
  }

  void keep_unless_observed(const Observations::Case& key, const Baseline::Listing& listing) {
    if (!seen_.statuses.contains(key)) {
      listings_[key].add(listing);
      has_kept_ = true;
    }
  }

  void merge_into_lines() {
    std::map<std::pair<std::string, std::string>, Strings> groups;  // by statuses and impl
    for (const auto& [key, listing] : listings_) {
      if (const std::string statuses = statuses_to_list(listing.statuses); !statuses.empty()) {
        groups[{statuses, key.first}].push_back(key.second);
      }
      if (listing.ran) {
        groups[{std::string(baseline_syntax::ran), key.first}].push_back(key.second);
      }
    }
    for (const auto& [key, ids] : groups) {
      const auto& [statuses, impl] = key;
      for (const std::string& selector : merge_ids(ids)) {
        lines_.emplace(SortKey{statuses == baseline_syntax::ran, selector, impl},
                       Line{fmt::format("{:<7} {} {}", statuses, seen_.labels.at(impl), selector)});
      }
    }
  }

  // Puts the comments of each replaced entry above the first line with its cases, and returns those
  // that have no such line.
  Strings move_comments() {
    std::map<std::pair<bool, std::size_t>, Line*> new_lines;  // by `ran` and the entry's number
    for (auto& [sort_key, line] : lines_) {
      const auto& [lists_runs, selector, impl] = sort_key;
      for (const std::size_t number : old_.matching(first_case(selector), impl)) {
        new_lines.try_emplace({lists_runs, number}, &line);
      }
    }
    Strings unattached = old_.unattached_comments;
    for (const Baseline::Entry* entry : replaced_) {
      const auto new_line = new_lines.find({entry->lists_runs(), entry->number});
      Strings& destination = new_line != new_lines.end() ? new_line->second->comments : unattached;
      destination.insert(destination.end(), entry->comments.begin(), entry->comments.end());
      if (const std::size_t hash = entry->line.find('#'); hash != std::string::npos) {
        destination.push_back(entry->line.substr(hash));
      }
    }
    return unattached;
  }

  std::string text() {
    Strings text = move_comments();
    text.push_back(fmt::format("{} 2", baseline_syntax::name));
    Strings devices = has_kept_ ? old_.devices : Strings{};
    for (const std::string& device : seen_.devices) {
      add_unique(devices, device);
    }
    for (const std::string& device : devices) {
      text.push_back(std::string(baseline_syntax::device_comment) + device);
    }
    std::set<std::string> suites = old_.covered_suites;
    for (const auto& [key, seen] : seen_.statuses) {
      suites.emplace(CaseId(key.second).suite());
    }
    text.push_back(fmt::format("{}  {}", baseline_syntax::covers,
                               join(Strings(suites.begin(), suites.end()), ",")));
    bool is_among_runs = false;
    for (const auto& [sort_key, line] : lines_) {
      if (std::get<0>(sort_key) && !std::exchange(is_among_runs, true)) {
        text.insert(text.end(), {"", std::string(baseline_syntax::ran_comment)});
      }
      text.insert(text.end(), line.comments.begin(), line.comments.end());
      text.push_back(line.text);
    }
    return join(text, "\n") + "\n";
  }

  Catalog catalog_;
  const Baseline& old_;
  const Observations& seen_;
  std::vector<Overlap> overlaps_;  // by number
  std::vector<const Baseline::Entry*> replaced_;
  std::set<std::pair<std::string, const Test*>> built_in_tests_;  // with the implementation
  std::map<Observations::Case, Baseline::Listing> listings_;  // for the cases that get new lines
  std::multimap<SortKey, Line> lines_;
  bool has_kept_ = false;
  WrittenBaseline result_;
};

}  // namespace

void Observations::add(const RunHeader& header, bool is_complete) {
  add_unique(devices, trim(join(split(printable(describe_device(header.device)), '\n'), " ")));
  if (is_complete) {
    whole_test_files.merge(clvet::whole_test_files(header));
  }
}

void Observations::add(const Record& record) {
  // An `error` is a fault in clvet itself, and says nothing about the case.
  if (record.status != Status::error) {
    const std::string impl = lowercase(record.impl);
    labels.try_emplace(impl, record.impl);
    statuses[{impl, record.id.str()}].insert(record.status);
  }
}

WrittenBaseline renew_baseline(const Suites& suites, const Baseline& old,
                               const Observations& seen) {
  return BaselineUpdate(suites, old, seen).run();
}

}  // namespace clvet
