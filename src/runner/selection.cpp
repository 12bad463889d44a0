#include "runner/selection.hpp"

#include <unordered_set>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// With `every_variant`, also the variants that are timed only when they are named.
std::vector<CaseId> bench_cases(const Suite& suite, const Test& test, const Selector& selector,
                                bool every_variant) {
  if (!test.benchmark || (test.benchmark->only_when_named && selector.tests.empty())) {
    return {};
  }
  std::vector<Axis> axes = test.benchmark->axes;
  for (const Axis& variant : test.benchmark->variants) {
    const bool all = every_variant || selector.values(variant.key) != nullptr;
    axes.push_back({variant.key, all ? variant.values : Words{variant.values.front()}});
  }
  const Words* sizes = selector.values("size");
  axes.push_back({"size", sizes != nullptr ? *sizes : test.benchmark->ladder});
  return combinations({suite.name, test.name}, axes);
}

Selector without_aliases(const Suites& suites, Selector selector) {
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      for (std::string& name : selector.tests) {
        if (contains(selector.suites, suite.name) && contains(test.aliases, name)) {
          name = test.name;
        }
      }
    }
  }
  return selector;
}

void require_known_names(const Suites& suites, const Selector& selector) {
  Words tests;
  for (const std::string& name : selector.suites) {
    const Suite* suite = find_named(suites, name);
    if (suite == nullptr) {
      for (const Suite& other : suites) {
        if (find_named(other.tests, name) != nullptr) {
          selector.refuse(fmt::format("it must begin with a suite: {}/{}", other.name, name));
        }
      }
      selector.refuse(unknown_name("suite", name, names_of(suites)));
    }
    const Words names = names_of(suite->tests);
    tests.insert(tests.end(), names.begin(), names.end());
  }
  for (const std::string& name : selector.tests) {
    if (!contains(tests, name)) {
      selector.refuse(unknown_name("test", name, tests));
    }
  }
}

template <class Visit>
void for_each_test(const Suites& suites, const Selector& selector, Visit visit) {
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      if (selector.matches_test(suite.name, test.name)) {
        visit(suite, test);
      }
    }
  }
}

std::vector<CaseId> select_checks(const std::vector<CaseId>& all,
                                  const std::vector<const Selector*>& selectors) {
  std::vector<CaseId> cases;
  std::copy_if(all.begin(), all.end(), std::back_inserter(cases), [&](const CaseId& id) {
    return std::any_of(selectors.begin(), selectors.end(),
                       [&](const Selector* selector) { return selector->matches(id); });
  });
  return cases;
}

std::vector<CaseId> select_benchmarks(const Suite& suite, const Test& test,
                                      const std::vector<const Selector*>& selectors) {
  std::vector<CaseId> cases;
  std::unordered_set<std::string> seen;
  for (const Selector* selector : selectors) {
    for (CaseId& id : bench_cases(suite, test, *selector, false)) {
      if (!selector->matches(id) || !seen.insert(id.str()).second) {
        continue;
      }
      try {
        test.benchmark->parse_size(id.at("size"));
      } catch (const UsageError& error) {
        selector->refuse(fmt::format("for {}, {}", test.name, error.what()));
      }
      cases.push_back(std::move(id));
    }
  }
  return cases;
}

}  // namespace

const std::vector<CaseId>& Catalogue::cases(const Test& test) {
  const auto [entry, is_new] = cases_.try_emplace(&test);
  if (is_new) {
    entry->second = test.cases();
  }
  return entry->second;
}

void Catalogue::require_known(const Selector& selector, Mode mode) {
  require_known_names(suites_, selector);
  if (mode == Mode::check && selector.values("size") != nullptr) {
    selector.refuse("size= is a key of `bench` and `list --bench`; a check tries many sizes");
  }
  if (mode == Mode::check && selector.constraints.empty()) {
    return;
  }
  std::vector<Axis> vocabulary;
  for_each_test(suites_, selector, [&](const Suite& suite, const Test& test) {
    if (mode == Mode::bench) {
      add_vocabulary(vocabulary, bench_cases(suite, test, selector, true));
      return;
    }
    const auto [entry, is_new] = vocabularies_.try_emplace(&test);
    if (is_new) {
      add_vocabulary(entry->second, cases(test));
    }
    vocabulary.insert(vocabulary.end(), entry->second.begin(), entry->second.end());
  });
  if (vocabulary.empty()) {
    selector.refuse("it has no benchmarks; `clvet list --bench` shows those that there are");
  }
  selector.require_known(vocabulary);
}

void Catalogue::require_match(const Selector& selector, Mode mode) {
  require_known(selector, mode);
  const auto matches = [&](const CaseId& id) { return selector.matches(id); };
  bool found = false;
  std::vector<CaseId> missed;
  for_each_test(suites_, selector, [&](const Suite& suite, const Test& test) {
    const auto timed =
        mode == Mode::bench ? bench_cases(suite, test, selector, true) : std::vector<CaseId>{};
    const std::vector<CaseId>& candidates = mode == Mode::bench ? timed : cases(test);
    found = found || std::any_of(candidates.begin(), candidates.end(), matches);
    if (!found) {
      missed.insert(missed.end(), candidates.begin(), candidates.end());
    }
  });
  if (!found) {
    selector.refuse_combination(std::move(missed));
  }
}

Selection select_cases(const Suites& suites, const Words& selectors, Mode mode) {
  Catalogue catalogue(suites);
  std::vector<Selector> parsed;
  for (const std::string& text : selectors) {
    catalogue.require_match(parsed.emplace_back(without_aliases(suites, Selector::parse(text))),
                            mode);
  }
  if (parsed.empty()) {
    parsed.push_back({.suites = names_of(suites)});
  }
  Selection selection;
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      std::vector<const Selector*> relevant;
      for (const Selector& selector : parsed) {
        if (selector.matches_test(suite.name, test.name)) {
          relevant.push_back(&selector);
        }
      }
      if (relevant.empty()) {
        continue;
      }
      auto cases = mode == Mode::check ? select_checks(catalogue.cases(test), relevant)
                                       : select_benchmarks(suite, test, relevant);
      if (!cases.empty()) {
        selection.push_back({&suite, &test, std::move(cases)});
      }
    }
  }
  return selection;
}

Selection select_shard(const Selection& whole, Shard shard, Mode mode) {
  const auto group_of = [&](const Selected& part, const CaseId& id) {
    return mode == Mode::check ? part.suite->name + "/" + part.test->group(id)
                               : id.str().substr(0, id.str().rfind("/size="));
  };
  std::map<std::string, std::size_t> sizes;
  for (const Selected& part : whole) {
    for (const CaseId& id : part.cases) {
      ++sizes[group_of(part, id)];
    }
  }
  // Dealt out like cards, the largest first: each group costs a build, and each case a little.
  std::vector<std::pair<std::size_t, std::string>> deck;
  deck.reserve(sizes.size());
  for (const auto& [group, size] : sizes) {
    deck.emplace_back(size, group);
  }
  std::sort(deck.rbegin(), deck.rend());
  std::unordered_set<std::string> hand;
  for (std::size_t i = shard.index - 1; i < deck.size(); i += shard.count) {
    hand.insert(deck[i].second);
  }

  Selection selection = whole;
  for (Selected& part : selection) {
    std::erase_if(part.cases, [&](const CaseId& id) { return !hand.contains(group_of(part, id)); });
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
