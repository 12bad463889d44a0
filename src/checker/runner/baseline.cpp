#include "runner/baseline.hpp"

#include <iterator>
#include <sstream>
#include <utility>

#include "record/results_file.hpp"
#include "runner/selection.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

constexpr const char* no_version = "a baseline begins with the line 'clvet-baseline 2'";
constexpr std::array<const char*, 4> suites_of_format_1 = {"image", "color", "blas", "user"};

Strings words_in(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

int parse_version(const std::string& line) {
  const Strings words = words_in(line);
  if (words.empty() || words.front() != baseline_syntax::name) {
    throw UsageError(no_version);
  }
  if (words.size() != 2 || (words.back() != "1" && words.back() != "2")) {
    throw UsageError("this clvet reads only 'clvet-baseline 1' and 'clvet-baseline 2'");
  }
  return words.back() == "1" ? 1 : 2;
}

// Parses "covers SUITE[,SUITE...]". An unknown name is refused, since a typo would otherwise stop
// that suite's findings from counting.
Strings parse_covered_suites(const Suites& suites, const std::string& line) {
  Strings valid = names_of(suites);
  add_unique(valid, user_suite_name);
  Strings names = words_in(join(split(line.substr(baseline_syntax::covers.size()), ','), " "));
  for (const std::string& name : names) {
    if (!contains(valid, name)) {
      throw UsageError(unknown_name("suite", name, valid));
    }
  }
  return names;
}

std::set<Status> parse_statuses(const std::string& list, int version) {
  if (list == baseline_syntax::ran) {
    if (version == 1) {
      throw UsageError("a line 'ran ...' needs 'clvet-baseline 2'");
    }
    return {};
  }
  Strings valid;
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    if (is_finding(static_cast<Status>(i))) {
      valid.emplace_back(status_names[i]);
    }
  }
  std::set<Status> statuses;
  for (const std::string& name : split(list, ',')) {
    if (!contains(valid, name)) {
      throw UsageError(unknown_name("status", name, valid));
    }
    statuses.insert(Status(std::ranges::find(status_names, name) - status_names.begin()));
  }
  return statuses;
}

Baseline::Entry parse_entry(Catalog& catalog, const std::string& line, int version) {
  std::istringstream words(line);
  std::string statuses;
  std::string impl;
  std::string selector;
  if (!std::getline(words >> statuses >> impl >> std::ws, selector) || contains(impl, '/')) {
    throw UsageError("the line is not STATUS IMPL SELECTOR, as in 'fail driver image/fill/dim=3d'");
  }
  Baseline::Entry entry = {parse_statuses(statuses, version), impl, Selector::parse(selector)};
  // A baseline may list test files that are no part of this run.
  if (!entry.is_of_test_files()) {
    catalog.require_known(entry.selector, catalog.mode_of(entry.selector));
  }
  return entry;
}

}  // namespace

CaseId first_case(const std::string& selector) {
  Strings parts = split(selector, '/');
  for (std::string& part : parts) {
    part = split(part, ',').front();
  }
  return CaseId(join(parts, "/"));
}

std::vector<CaseId> expand_selector(const Selector& selector) {
  constexpr double most = 1e6;
  auto count = static_cast<double>(selector.suites.size() * selector.tests.size());
  for (const Axis& constraint : selector.constraints) {
    count *= static_cast<double>(constraint.values.size());
  }
  std::vector<CaseId> ids;
  for (const std::string& suite : count <= most ? selector.suites : Strings{}) {
    for (const std::string& test : selector.tests) {
      std::ranges::move(combinations({suite, test}, selector.constraints), std::back_inserter(ids));
    }
  }
  return ids;
}

std::set<std::string> whole_test_files(const RunHeader& header) {
  std::set<std::string> names;
  for (const TestFileInfo& file : header.test_files) {
    if (file.is_whole) {
      names.insert(file.name);
    }
  }
  return names;
}

bool Baseline::Entry::is_of_test_files() const {
  return selector.suites.size() == 1 && selector.suites.front() == user_suite_name;
}

bool Baseline::Entry::is_within(const std::set<std::string>& test_files) const {
  return is_of_test_files() && selector.values(size_key) == nullptr && !selector.tests.empty() &&
         std::ranges::all_of(selector.tests, [&](auto& test) { return test_files.contains(test); });
}

void Baseline::Listing::add(const Listing& other) {
  statuses.insert(other.statuses.begin(), other.statuses.end());
  ran = ran || other.ran;
}

Baseline::Baseline(const Suites& suites, const std::string& path) {
  if (path.empty()) {
    return;
  }
  Catalog catalog(suites);
  int version = 0;
  Strings comments;
  for_each_line(path, [&](const std::string& whole) {
    const std::size_t hash = whole.find('#');
    const std::string line = lowercase(trim(std::string_view(whole).substr(0, hash)));
    const std::string first_word = line.substr(0, line.find_first_of(" \t"));
    if (whole.starts_with(baseline_syntax::device_comment)) {
      devices.push_back(whole.substr(baseline_syntax::device_comment.size()));
    } else if (line.empty()) {
      if (whole != baseline_syntax::ran_comment) {
        comments.push_back(whole);
      }
    } else if (version == 0 || (version > 1 && first_word == baseline_syntax::covers)) {
      if (version == 0) {
        version = parse_version(line);
      } else {
        const Strings names = parse_covered_suites(suites, line);
        covered_suites.insert(names.begin(), names.end());
      }
      if (hash != std::string::npos) {
        comments.push_back(whole.substr(hash));
      }
      std::ranges::move(std::exchange(comments, {}), std::back_inserter(unattached_comments));
    } else {
      Entry entry = parse_entry(catalog, line, version);
      entry.line = whole;
      entry.comments = std::exchange(comments, {});
      add(std::move(entry));
    }
  });
  std::ranges::move(comments, std::back_inserter(unattached_comments));
  if (version == 0) {
    throw UsageError(fmt::format("{}: {}", path, no_version));
  }
  if (version == 1) {
    covered_suites.insert(suites_of_format_1.begin(), suites_of_format_1.end());
  } else if (covered_suites.empty()) {
    throw UsageError(fmt::format(
        "{}: a baseline of format 2 names its suites, in a line such as 'covers image,blas'",
        path));
  }
}

void Baseline::add(Entry entry) {
  entry.number = index_.add(entry.selector, entry.impl);
  listings.resize(index_.size());
  listings[entry.number].add({entry.statuses, entry.lists_runs()});
  entries.push_back(std::move(entry));
}

std::vector<std::size_t> Baseline::matching(const CaseId& id, const std::string& impl) const {
  return index_.matching(id, lowercase(impl));
}

void Baseline::mark(const RunHeader& header, Record& record) const {
  Listing all;
  for (const std::size_t number : matching(record.id, record.impl)) {
    all.add(listings[number]);
  }
  // A suite that a selector names always counts, whether or not the baseline covers it.
  const bool counts = !header.all_suites || covered_suites.empty() ||
                      covered_suites.contains(std::string(record.id.suite()));
  record.known.assign(all.statuses.begin(), all.statuses.end());
  if (record.status == Status::skip && !(all.ran && counts)) {
    record.known.clear();
  } else if (record.status == Status::skip && record.known.empty()) {
    record.known = {Status::pass};
  }
  record.uncovered = !counts && record.status != Status::error && !record.is_as_expected();
}

std::vector<Record> Baseline::absent_cases(const RunHeader& header,
                                           const std::vector<CaseId>& present) const {
  const std::set<std::string> whole = whole_test_files(header);
  // The ids are matched as selectors, since a line that was typed by hand may leave keys out.
  SelectorIndex index;
  std::vector<Record> records;
  for (const Entry& entry : entries) {
    if (!entry.lists_runs() || !entry.is_within(whole)) {
      continue;
    }
    for (CaseId& id : expand_selector(entry.selector)) {
      if (index.add(Selector::parse(id.str())) == records.size()) {
        records.push_back(
            {std::move(id), entry.impl, Status::skip, "its test file no longer has the case"});
      }
    }
  }
  for (const CaseId& id : present) {
    for (const std::size_t number : index.matching(id)) {
      records[number].status = Status::pass;
    }
  }
  std::erase_if(records, [](const Record& record) { return record.status == Status::pass; });
  for (Record& record : records) {
    mark(header, record);
  }
  return records;
}

}  // namespace clvet
