#include "runner/baseline.hpp"

#include <sstream>
#include <utility>

#include "record/results_file.hpp"
#include "runner/selection.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

constexpr std::string_view version_line = "clvet-baseline 1";
constexpr std::string_view device_comment = "# Device: ";

void require_version(const std::string& line) {
  std::istringstream words(line);
  std::string name;
  std::string version;
  words >> name >> version;
  if (name != split(version_line, ' ').front()) {
    throw UsageError(fmt::format("a baseline begins with the line '{}'", version_line));
  }
  if (name + " " + version != version_line || !words.eof()) {
    throw UsageError(fmt::format("this clvet reads only '{}'", version_line));
  }
}

std::vector<Status> parse_statuses(const std::string& list) {
  Words valid;
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    if (is_finding(static_cast<Status>(i))) {
      valid.emplace_back(status_names[i]);
    }
  }
  std::vector<Status> statuses;
  for (const std::string& name : split(list, ',')) {
    if (!contains(valid, name)) {
      throw UsageError(unknown_name("status", name, valid));
    }
    statuses.push_back(static_cast<Status>(
        std::find(status_names.begin(), status_names.end(), name) - status_names.begin()));
  }
  return statuses;
}

Baseline::Entry parse_entry(Catalogue& catalogue, const std::string& line) {
  std::istringstream words(line);
  std::string statuses;
  std::string impl;
  std::string selector;
  if (!std::getline(words >> statuses >> impl >> std::ws, selector) || contains(impl, '/')) {
    throw UsageError("the line is not STATUS IMPL SELECTOR, as in 'fail driver image/fill/dim=3d'");
  }
  Baseline::Entry entry = {parse_statuses(statuses), impl, Selector::parse(selector)};
  // A baseline may list test files that are no part of this run.
  if (entry.selector.suites != Words{std::string(user_suite_name)}) {
    catalogue.require_known(entry.selector,
                            entry.selector.values("size") != nullptr ? Mode::bench : Mode::check);
  }
  return entry;
}

// Joins ids that differ in one key alone, for each key in turn. The selectors that come of it match
// just the cases that went in: none is wider than what was seen.
Words merge_ids(const Words& ids) {
  std::vector<Words> rows;
  std::size_t longest = 0;
  for (const std::string& id : ids) {
    longest = std::max(longest, rows.emplace_back(split(id, '/')).size());
  }
  for (std::size_t column = longest; column-- > 2;) {
    std::map<Words, Words> values_by_rest;
    for (Words& row : rows) {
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
      std::sort(values.begin(), values.end());
      if (Words& row = rows.emplace_back(rest); column < row.size()) {
        row[column] += join(values, ",");
      }
    }
  }
  Words selectors;
  for (const Words& row : rows) {
    selectors.push_back(join(row, "/"));
  }
  return selectors;
}

// Empty for a case with no finding. One that passed in another run is flaky.
std::string statuses_to_list(const std::set<Status>& seen) {
  Words names;
  for (const Status status : seen) {
    if (is_finding(status)) {
      names.emplace_back(name_of(status));
    }
  }
  const bool is_flaky =
      seen.contains(Status::flaky) || (!names.empty() && seen.contains(Status::pass));
  return is_flaky ? std::string(name_of(Status::flaky)) : join(names, ",");
}

}  // namespace

CaseId first_case(const std::string& selector) {
  Words parts = split(selector, '/');
  for (std::string& part : parts) {
    part = split(part, ',').front();
  }
  return CaseId(join(parts, "/"));
}

Baseline::Baseline(const Suites& suites, const std::string& path) {
  Catalogue catalogue(suites);
  bool has_version = false;
  Words comments;
  for_each_line(path, [&](const std::string& whole) {
    const std::size_t hash = whole.find('#');
    if (hash != std::string::npos && !whole.starts_with(device_comment)) {
      comments.push_back(whole.substr(hash));
    }
    const std::string line = lowercase(trim(whole.substr(0, hash)));
    if (line.empty()) {
      return;
    }
    if (std::exchange(has_version, true)) {
      entries_.push_back(parse_entry(catalogue, line));
      entries_.back().comments = std::exchange(comments, {});
    } else {
      require_version(line);
      loose_comments_ = std::exchange(comments, {});
    }
  });
  if (!has_version) {
    throw UsageError(fmt::format("{}: a baseline begins with the line '{}'", path, version_line));
  }
  loose_comments_.insert(loose_comments_.end(), comments.begin(), comments.end());
}

void Baseline::mark(Record& record) const {
  record.known.clear();
  if (record.status == Status::skip) {
    return;
  }
  const std::string impl = lowercase(record.impl);
  const std::string_view suite = record.id.suite();
  const std::string_view test = record.id.test();
  for (const Entry& entry : entries_) {
    if (entry.selector.matches_test(suite, test) && entry.impl == impl &&
        entry.selector.matches(record.id)) {
      record.known.insert(record.known.end(), entry.statuses.begin(), entry.statuses.end());
    }
  }
}

void BaselineWriter::add(const RunHeader& header) {
  add_unique(devices_, join(split(printable(describe_device(header.device)), '\n'), " "));
}

void BaselineWriter::add(const Record& record) {
  if (record.status != Status::skip) {
    seen_[{record.impl, record.id.str()}].insert(record.status);
  }
}

std::size_t BaselineWriter::size() const {
  return std::count_if(seen_.begin(), seen_.end(),
                       [](const auto& entry) { return !statuses_to_list(entry.second).empty(); });
}

std::string BaselineWriter::text() const {
  std::map<std::pair<std::string, std::string>, Words> ids;  // by implementation and statuses
  for (const auto& [key, seen] : seen_) {
    if (const std::string statuses = statuses_to_list(seen); !statuses.empty()) {
      ids[{key.first, statuses}].push_back(key.second);
    }
  }
  std::map<std::pair<std::string, std::string>, Words> lines;  // by selector and implementation
  for (const auto& [key, list] : ids) {
    for (const std::string& selector : merge_ids(list)) {
      lines[{selector, key.first}] = {fmt::format("{:<7} {} {}", key.second, key.first, selector)};
    }
  }

  Words text = old_.loose_comments();
  for (const Baseline::Entry& entry : old_.entries()) {
    if (entry.comments.empty()) {
      continue;
    }
    const auto heir = std::find_if(lines.begin(), lines.end(), [&](const auto& line) {
      return lowercase(line.first.second) == entry.impl &&
             entry.selector.matches(first_case(line.first.first));
    });
    Words& home = heir != lines.end() ? heir->second : text;
    home.insert(home.end() - (heir != lines.end() ? 1 : 0), entry.comments.begin(),
                entry.comments.end());
  }
  text.emplace_back(version_line);
  for (const std::string& device : devices_) {
    text.push_back(std::string(device_comment) + device);
  }
  for (const auto& [key, block] : lines) {
    text.insert(text.end(), block.begin(), block.end());
  }
  return join(text, "\n") + "\n";
}

}  // namespace clvet
