#include "runner/selection.hpp"

#include <set>
#include <unordered_set>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

bool is_timed(const Test& test, const Selector& selector) {
  return test.benchmark && (!test.benchmark->only_when_named || !selector.tests.empty());
}

Axis sizes_of(const Test& test, const Selector& selector) {
  const Strings* sizes = selector.values(size_key);
  return {size_key, sizes != nullptr ? *sizes : test.benchmark->ladder};
}

// An id has one spelling for each number.
std::uint64_t parse_number(const Selector& selector, const std::string& key,
                           const std::string& value) {
  const std::optional<std::uint64_t> number = parse_unsigned(value);
  if (!number || std::to_string(*number) != value) {
    selector.refuse(fmt::format(
        "{}= takes whole numbers below 2^64 with no leading zeros, and '{}' is none", key, value));
  }
  return *number;
}

// The selectors of one command, and which of them have not matched a case yet.
class SelectorSet {
 public:
  explicit SelectorSet(Catalog& catalog) : catalog_(catalog) {}

  void add(Selector selector) {
    if (const std::size_t number = index_.add(selector); number == selectors_.size()) {
      for (const Selected& part : catalog_.tests_of(selector)) {
        by_test_[part.test].push_back(number);
      }
      unmatched_.insert(number);
      selectors_.push_back(std::move(selector));
    }
  }

  // Gives each of the tests its matching cases, and drops the tests that have none.
  Selection select(Selection tests, Mode mode) {
    for (Selected& part : tests) {
      if (by_test_.contains(part.test)) {
        mode == Mode::check ? add_checks(part) : add_benchmarks(part);
      }
    }
    if (!unmatched_.empty()) {
      catalog_.refuse_unmatched(selectors_[*unmatched_.begin()], mode);
    }
    std::erase_if(tests, [](const Selected& part) { return part.cases.empty(); });
    return tests;
  }

 private:
  void add_checks(Selected& part) {
    for (const CaseId& id : catalog_.cases(*part.test)) {
      const std::vector<std::size_t> numbers = index_.matching(id);
      for (const std::size_t number : numbers) {
        unmatched_.erase(number);
        part.is_named = part.is_named || !selectors_[number].tests.empty();
      }
      if (!numbers.empty()) {
        part.cases.push_back(id);
      }
    }
  }

  void add_benchmarks(Selected& part) {
    std::unordered_set<std::string> seen;
    for (const std::size_t number : by_test_.at(part.test)) {
      for (CaseId& id : catalog_.benchmarks(part, selectors_[number])) {
        unmatched_.erase(number);
        try {
          part.test->benchmark->parse_size(id.at(size_key));
        } catch (const UsageError& error) {
          selectors_[number].refuse(fmt::format("for {}, {}", part.test->name, error.what()));
        }
        if (seen.insert(id.str()).second) {
          part.cases.push_back(std::move(id));
        }
      }
    }
  }

  Catalog& catalog_;
  SelectorIndex index_;
  std::vector<Selector> selectors_;  // by their numbers in the index
  std::set<std::size_t> unmatched_;
  std::map<const Test*, std::vector<std::size_t>> by_test_;
};

}  // namespace

Catalog::Catalog(const Suites& suites, Settings settings)
    : suites_(suites), settings_(std::move(settings)) {
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      tests_.emplace(CaseId(suite.name, test.name).str(), Selected{&suite, &test});
      for (const std::string& alias : test.aliases) {
        aliases_.emplace(CaseId(suite.name, alias).str(), test.name);
      }
    }
  }
}

const std::vector<CaseId>& Catalog::cases(const Test& test) {
  const auto [entry, is_new] = cases_.try_emplace(&test);
  if (is_new && !test.numbering) {
    entry->second = test.cases();
  } else if (is_new) {
    for (std::uint64_t i = 0, count = test.numbering->count(settings_); i < count; ++i) {
      std::ranges::move(test.numbering->cases(i), std::back_inserter(entry->second));
    }
  }
  return entry->second;
}

void Catalog::add_numbered(const Selector& selector) {
  for (const Selected& part : tests_of(selector)) {
    const std::optional<Numbering>& numbering = part.test->numbering;
    const Strings* named = numbering ? selector.values(numbering->key) : nullptr;
    if (named == nullptr) {
      continue;
    }
    cases(*part.test);
    for (const std::string& value : *named) {
      const std::uint64_t number = parse_number(selector, numbering->key, value);
      for (CaseId& id : numbering->cases(number)) {
        if (number >= numbering->count(settings_) && selector.matches(id) &&
            added_.insert(id.str()).second) {
          cases_[part.test].push_back(std::move(id));
        }
      }
    }
  }
}

Selection Catalog::tests_of(const Selector& selector) const {
  Selection found;
  for (const Suite& suite : suites_) {
    if (!contains(selector.suites, suite.name)) {
      continue;
    }
    for (const std::string& name :
         selector.tests.empty() ? names_of(suite.tests) : selector.tests) {
      if (const auto test = tests_.find(CaseId(suite.name, name).str()); test != tests_.end()) {
        found.push_back(test->second);
      }
    }
  }
  return found;
}

const Catalog::Vocabulary& Catalog::vocabulary(const Test& test, Mode mode) {
  const auto [entry, is_new] = vocabularies_.try_emplace({&test, mode});
  auto& [axes, places] = entry->second;
  if (!is_new) {
    return entry->second;
  }
  if (mode == Mode::bench && test.benchmark->listed.empty()) {
    axes = test.benchmark->axes;
    axes.insert(axes.end(), test.benchmark->variants.begin(), test.benchmark->variants.end());
    for (const Axis& axis : axes) {
      for (std::size_t place = 0; place < axis.values.size(); ++place) {
        places.emplace(axis.key + "=" + axis.values[place], place);
      }
    }
    return entry->second;
  }
  std::unordered_map<std::string_view, std::size_t> axis_of_key;
  const std::vector<CaseId> first =
      test.numbering ? test.numbering->cases(0) : std::vector<CaseId>();
  const std::vector<CaseId>& ids = mode == Mode::bench ? test.benchmark->listed
                                   : test.numbering    ? first
                                                       : cases(test);
  for (const CaseId& id : ids) {
    for (const auto& [key, value] : id.pairs()) {
      if (axis_of_key.try_emplace(key, axes.size()).second) {
        axes.push_back({std::string(key)});
      }
      Axis& axis = axes[axis_of_key[key]];
      if (places.try_emplace(axis.key + "=" + std::string(value), axis.values.size()).second) {
        axis.values.emplace_back(value);
      }
    }
  }
  return entry->second;
}

std::vector<CaseId> Catalog::benchmarks(const Selected& part, const Selector& selector) {
  const Test& test = *part.test;
  if (!is_timed(test, selector)) {
    return {};
  }
  if (!test.benchmark->listed.empty()) {
    std::vector<CaseId> matching = test.benchmark->listed;
    std::erase_if(matching, [&](const CaseId& id) { return !selector.matches(id); });
    return matching;
  }
  const Vocabulary& known = vocabulary(test, Mode::bench);
  std::vector<Axis> axes;
  std::size_t keys_met = selector.values(size_key) != nullptr ? 1 : 0;
  for (const Axis& axis : known.axes) {
    const bool is_variant = axes.size() >= test.benchmark->axes.size();
    const Strings* named = selector.values(axis.key);
    if (named == nullptr) {
      axes.push_back({axis.key, is_variant ? Strings{axis.values.front()} : axis.values});
      continue;
    }
    ++keys_met;
    std::set<std::size_t> places;
    for (const std::string& value : *named) {
      if (const auto place = known.places.find(axis.key + "=" + value);
          place != known.places.end()) {
        places.insert(place->second);
      }
    }
    axes.push_back({axis.key});
    for (const std::size_t place : places) {
      axes.back().values.push_back(axis.values[place]);
    }
  }
  axes.push_back(sizes_of(test, selector));
  return keys_met == selector.constraints.size() ? combinations({part.suite->name, test.name}, axes)
                                                 : std::vector<CaseId>{};
}

Selector Catalog::without_aliases(Selector selector) const {
  for (const Suite& suite : suites_) {
    if (!contains(selector.suites, suite.name)) {
      continue;
    }
    for (std::string& name : selector.tests) {
      if (const auto alias = aliases_.find(CaseId(suite.name, name).str());
          alias != aliases_.end()) {
        name = alias->second;
      }
    }
  }
  return selector;
}

Mode Catalog::mode_of(const Selector& selector) const {
  const auto has_benchmark = [](const Selected& part) { return part.test->benchmark.has_value(); };
  return selector.values(size_key) != nullptr &&
                 std::ranges::any_of(tests_of(selector), has_benchmark)
             ? Mode::bench
             : Mode::check;
}

void Catalog::require_known_names(const Selector& selector) const {
  for (const std::string& name : selector.suites) {
    if (find_named(suites_, name) != nullptr) {
      continue;
    }
    for (const Suite& other : suites_) {
      if (find_named(other.tests, name) != nullptr) {
        selector.refuse(fmt::format("it must begin with a suite: {}/{}", other.name, name));
      }
    }
    selector.refuse(unknown_name("suite", name, names_of(suites_)));
  }
  for (const std::string& name : selector.tests) {
    if (tests_of({.suites = selector.suites, .tests = {name}}).empty()) {
      Strings valid;
      for (const Selected& part : tests_of({.suites = selector.suites})) {
        valid.push_back(part.test->name);
      }
      selector.refuse(unknown_name("test", name, valid));
    }
  }
}

void Catalog::require_known(const Selector& selector, Mode mode) {
  require_known_names(selector);
  if (mode == Mode::check && mode_of(selector) == Mode::bench) {
    selector.refuse("size= is a key of `bench` and `list --bench`; a check tries many sizes");
  }
  if (mode == Mode::check && selector.constraints.empty()) {
    return;
  }
  add_numbered(selector);
  std::vector<const Vocabulary*> vocabularies;
  Strings open_keys = {mode == Mode::bench ? size_key : ""};
  for (const Selected& part : tests_of(selector)) {
    if (mode == Mode::check || is_timed(*part.test, selector)) {
      vocabularies.push_back(&vocabulary(*part.test, mode));
      open_keys.push_back(part.test->numbering ? part.test->numbering->key : "");
    }
  }
  if (vocabularies.empty()) {
    selector.refuse("it has no benchmarks; `clvet list --bench` shows those that there are");
  }
  for (const Axis& constraint : selector.constraints) {
    const auto unknown = std::ranges::find_if(constraint.values, [&](const std::string& value) {
      const std::string pair = constraint.key + "=" + value;
      return std::ranges::none_of(vocabularies,
                                  [&](auto* one) { return one->places.contains(pair); });
    });
    if (unknown != constraint.values.end() && !contains(open_keys, constraint.key)) {
      std::vector<Axis> axes;
      for (const Vocabulary* one : vocabularies) {
        axes.insert(axes.end(), one->axes.begin(), one->axes.end());
      }
      if (mode == Mode::bench) {
        axes.push_back({size_key});
      }
      selector.refuse_unknown(constraint.key, *unknown, axes);
    }
  }
}

void Catalog::refuse_unmatched(const Selector& selector, Mode mode) {
  std::vector<CaseId> candidates;
  for (const Selected& part : tests_of(selector)) {
    const Test& test = *part.test;
    if (mode == Mode::check) {
      std::ranges::copy(cases(test), std::back_inserter(candidates));
    } else if (is_timed(test, selector) && !test.benchmark->listed.empty()) {
      std::ranges::copy(test.benchmark->listed, std::back_inserter(candidates));
    } else if (is_timed(test, selector)) {
      std::vector<Axis> axes = vocabulary(test, mode).axes;
      axes.push_back(sizes_of(test, selector));
      std::ranges::move(combinations({part.suite->name, test.name}, axes),
                        std::back_inserter(candidates));
    }
  }
  selector.refuse_combination(std::move(candidates));
}

Selection select_cases(const Suites& suites, const Strings& selectors, Mode mode,
                       const Settings& settings) {
  Catalog catalog(suites, settings);
  SelectorSet set(catalog);
  for (const std::string& text : selectors) {
    Selector selector = catalog.without_aliases(Selector::parse(text));
    catalog.require_known(selector, mode);
    set.add(std::move(selector));
  }
  const Selector everything = {.suites = names_of(suites)};
  if (selectors.empty()) {
    set.add(everything);
  }
  return set.select(catalog.tests_of(everything), mode);
}

Selection select_shard(const Selection& whole, Shard shard, Mode mode) {
  const auto group_of = [&](const Selected& part, const CaseId& id) {
    return mode == Mode::check ? part.suite->name + "/" + part.test->group(id)
                               : id.without_last_key();
  };
  std::map<std::string, std::size_t> sizes;
  for (const Selected& part : whole) {
    for (const CaseId& id : part.cases) {
      ++sizes[group_of(part, id)];
    }
  }
  // The groups go to the shards in rotation, the largest first: each group costs a build, and each
  // case a little.
  std::vector<std::pair<std::string, std::size_t>> by_size(sizes.rbegin(), sizes.rend());
  std::ranges::stable_sort(by_size, std::greater(), [](auto& group) { return group.second; });
  std::unordered_set<std::string> own_groups;
  for (std::size_t i = shard.index - 1; i < by_size.size(); i += shard.count) {
    own_groups.insert(by_size[i].first);
  }

  Selection selection = whole;
  for (Selected& part : selection) {
    std::erase_if(part.cases,
                  [&](const CaseId& id) { return !own_groups.contains(group_of(part, id)); });
  }
  std::erase_if(selection, [](const Selected& part) { return part.cases.empty(); });
  return selection;
}

std::string hash_of(const Selection& selection) {
  // The hashes are added, so that the order of a benchmark's sizes makes no difference.
  std::uint64_t hash = 0;
  for (const Selected& part : selection) {
    for (const CaseId& id : part.cases) {
      hash += derive_seed(0, id.str());
    }
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace clvet
