#include "runner/selection.hpp"

#include <set>
#include <unordered_set>

#include "record/selector_index.hpp"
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

// The selectors of one command, and which of them have matched a case so far.
class Selecting {
 public:
  Selecting(Catalogue& catalogue, std::vector<Selector> selectors)
      : catalogue_(catalogue), selectors_(std::move(selectors)) {
    for (const Selector& selector : selectors_) {
      if (index_.add(selector) == distinct_.size()) {
        for (const Selected& part : catalogue.tests_of(selector)) {
          by_test_[part.test].push_back(distinct_.size());
        }
        distinct_.push_back(&selector);
      }
    }
    has_matched_.resize(distinct_.size());
  }

  bool names(const Test& test) const { return by_test_.contains(&test); }

  void add_checks(Selected& part) {
    for (const CaseId& id : catalogue_.cases(*part.test)) {
      const std::vector<std::size_t> numbers = index_.matching(id);
      for (const std::size_t number : numbers) {
        has_matched_[number] = true;
      }
      if (!numbers.empty()) {
        part.cases.push_back(id);
      }
    }
  }

  void add_benchmarks(Selected& part) {
    std::unordered_set<std::string> seen;
    for (const std::size_t number : by_test_.at(part.test)) {
      for (CaseId& id : catalogue_.benchmarks(part, *distinct_[number])) {
        has_matched_[number] = true;
        try {
          part.test->benchmark->parse_size(id.at(size_key));
        } catch (const UsageError& error) {
          distinct_[number]->refuse(fmt::format("for {}, {}", part.test->name, error.what()));
        }
        if (seen.insert(id.str()).second) {
          part.cases.push_back(std::move(id));
        }
      }
    }
  }

  void require_all_matched(Mode mode) {
    for (std::size_t number = 0; number < distinct_.size(); ++number) {
      if (!has_matched_[number]) {
        catalogue_.refuse_unmatched(*distinct_[number], mode);
      }
    }
  }

 private:
  Catalogue& catalogue_;
  std::vector<Selector> selectors_;
  SelectorIndex index_;
  std::vector<const Selector*> distinct_;  // by their numbers in the index
  std::vector<bool> has_matched_;
  std::map<const Test*, std::vector<std::size_t>> by_test_;
};

}  // namespace

Catalogue::Catalogue(const Suites& suites) : suites_(suites) {
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      tests_.emplace(CaseId(suite.name, test.name).str(), Selected{&suite, &test});
      for (const std::string& alias : test.aliases) {
        aliases_.emplace(CaseId(suite.name, alias).str(), test.name);
      }
    }
  }
}

const std::vector<CaseId>& Catalogue::cases(const Test& test) {
  const auto [entry, is_new] = cases_.try_emplace(&test);
  if (is_new) {
    entry->second = test.cases();
  }
  return entry->second;
}

Selection Catalogue::tests_of(const Selector& selector) const {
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

const Catalogue::Vocabulary& Catalogue::vocabulary(const Test& test, Mode mode) {
  const auto [entry, is_new] = vocabularies_.try_emplace({&test, mode});
  auto& [axes, places] = entry->second;
  if (!is_new) {
    return entry->second;
  }
  if (mode == Mode::check) {
    add_vocabulary(axes, cases(test));
  } else {
    axes = test.benchmark->axes;
    axes.insert(axes.end(), test.benchmark->variants.begin(), test.benchmark->variants.end());
  }
  for (const Axis& axis : axes) {
    for (std::size_t place = 0; place < axis.values.size(); ++place) {
      places.emplace(axis.key + "=" + axis.values[place], place);
    }
  }
  return entry->second;
}

std::vector<CaseId> Catalogue::benchmarks(const Selected& part, const Selector& selector) {
  const Test& test = *part.test;
  if (!is_timed(test, selector)) {
    return {};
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

Selector Catalogue::without_aliases(Selector selector) const {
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

Mode Catalogue::mode_of(const Selector& selector) const {
  const auto has_benchmark = [](const Selected& part) { return part.test->benchmark.has_value(); };
  return selector.values(size_key) != nullptr &&
                 std::ranges::any_of(tests_of(selector), has_benchmark)
             ? Mode::bench
             : Mode::check;
}

void Catalogue::require_known_names(const Selector& selector) const {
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

void Catalogue::require_known(const Selector& selector, Mode mode) {
  require_known_names(selector);
  if (mode == Mode::check && mode_of(selector) == Mode::bench) {
    selector.refuse("size= is a key of `bench` and `list --bench`; a check tries many sizes");
  }
  if (mode == Mode::check && selector.constraints.empty()) {
    return;
  }
  std::vector<const Vocabulary*> vocabularies;
  for (const Selected& part : tests_of(selector)) {
    if (mode == Mode::check || is_timed(*part.test, selector)) {
      vocabularies.push_back(&vocabulary(*part.test, mode));
    }
  }
  if (vocabularies.empty()) {
    selector.refuse("it has no benchmarks; `clvet list --bench` shows those that there are");
  }
  const auto is_known = [&](const Axis& constraint) {
    return (mode == Mode::bench && constraint.key == size_key) ||
           std::ranges::all_of(constraint.values, [&](const std::string& value) {
             const std::string pair = constraint.key + "=" + value;
             return std::ranges::any_of(
                 vocabularies, [&](const Vocabulary* one) { return one->places.contains(pair); });
           });
  };
  if (std::ranges::all_of(selector.constraints, is_known)) {
    return;
  }
  // Only a refusal is worth gathering every word, to name the nearest.
  std::vector<Axis> axes;
  for (const Vocabulary* one : vocabularies) {
    axes.insert(axes.end(), one->axes.begin(), one->axes.end());
  }
  if (mode == Mode::bench) {
    const Strings* sizes = selector.values(size_key);
    axes.push_back({size_key, sizes != nullptr ? *sizes : Strings{}});
  }
  selector.require_known(axes);
}

void Catalogue::refuse_unmatched(const Selector& selector, Mode mode) {
  std::vector<CaseId> candidates;
  for (const Selected& part : tests_of(selector)) {
    const Test& test = *part.test;
    if (mode == Mode::check) {
      std::ranges::copy(cases(test), std::back_inserter(candidates));
    } else if (is_timed(test, selector)) {
      std::vector<Axis> axes = vocabulary(test, mode).axes;
      axes.push_back(sizes_of(test, selector));
      std::ranges::move(combinations({part.suite->name, test.name}, axes),
                        std::back_inserter(candidates));
    }
  }
  selector.refuse_combination(std::move(candidates));
}

Selection select_cases(const Suites& suites, const Strings& selectors, Mode mode) {
  Catalogue catalogue(suites);
  std::vector<Selector> parsed;
  for (const std::string& text : selectors) {
    catalogue.require_known(parsed.emplace_back(catalogue.without_aliases(Selector::parse(text))),
                            mode);
  }
  if (parsed.empty()) {
    parsed.push_back({.suites = names_of(suites)});
  }
  Selecting selecting(catalogue, std::move(parsed));
  Selection selection;
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      if (selecting.names(test)) {
        Selected& part = selection.emplace_back(Selected{&suite, &test});
        mode == Mode::check ? selecting.add_checks(part) : selecting.add_benchmarks(part);
      }
    }
  }
  selecting.require_all_matched(mode);
  std::erase_if(selection, [](const Selected& part) { return part.cases.empty(); });
  return selection;
}

Selection select_shard(const Selection& whole, Shard shard, Mode mode) {
  const auto group_of = [&](const Selected& part, const CaseId& id) {
    return mode == Mode::check ? part.suite->name + "/" + part.test->group(id)
                               : id.str().substr(0, id.str().rfind('/'));
  };
  std::map<std::string, std::size_t> sizes;
  for (const Selected& part : whole) {
    for (const CaseId& id : part.cases) {
      ++sizes[group_of(part, id)];
    }
  }
  // The groups go to the shards in rotation, the largest first: each group costs a build, and each
  // case a little.
  std::vector<std::pair<std::size_t, std::string>> by_size;
  by_size.reserve(sizes.size());
  for (const auto& [group, size] : sizes) {
    by_size.emplace_back(size, group);
  }
  std::sort(by_size.rbegin(), by_size.rend());
  std::unordered_set<std::string> own_groups;
  for (std::size_t i = shard.index - 1; i < by_size.size(); i += shard.count) {
    own_groups.insert(by_size[i].second);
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
  // A sum, so that the order in which a benchmark's sizes were named makes no difference.
  std::uint64_t hash = 0;
  for (const Selected& part : selection) {
    for (const CaseId& id : part.cases) {
      hash += derive_seed(0, id.str());
    }
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace clvet
