#include "record/selector.hpp"

#include <unordered_set>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

using WordSet = std::unordered_set<std::string_view>;

// The first of each.
Strings without_repeats(const Strings& words) {
  WordSet seen;
  Strings distinct;
  for (const std::string& word : words) {
    if (seen.insert(word).second) {
      distinct.push_back(word);
    }
  }
  return distinct;
}

Strings alternatives(const Selector& selector, std::string_view list) {
  Strings values;
  for (const std::string& value : split(list, ',')) {
    if (values.emplace_back(trim(value)).empty()) {
      selector.refuse("a name or value is empty");
    }
  }
  return without_repeats(values);
}

bool satisfies(const CaseId& id, const Axis& constraint) {
  const auto value = id.find(constraint.key);
  return value && contains(constraint.values, *value);
}

Strings values_among(const std::vector<CaseId>& cases, std::string_view key) {
  Strings values;
  for (const CaseId& id : cases) {
    if (const auto value = id.find(key)) {
      values.emplace_back(*value);
    }
  }
  return without_repeats(values);
}

}  // namespace

Selector Selector::parse(std::string_view text) {
  Selector selector{.text = std::string(text)};
  Strings parts = split(lowercase(trim(text)), '/');
  if (parts.size() > 1 && parts.back().empty()) {
    parts.pop_back();
  }
  if (contains(parts.front(), '=')) {
    selector.refuse("it must begin with a suite, as in image/order=rgba");
  }
  selector.suites = alternatives(selector, parts.front());
  WordSet keys;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::string_view part = parts[i];
    const std::size_t equals = part.find('=');
    if (equals == std::string_view::npos) {
      if (i > 1) {
        selector.refuse(fmt::format("'{}' is not key=value", part));
      }
      selector.tests = alternatives(selector, part);
      continue;
    }
    const std::string key(trim(part.substr(0, equals)));
    if (!keys.insert(trim(part.substr(0, equals))).second) {
      selector.refuse(fmt::format("{0} is given twice; write {0}=A,B for alternatives", key));
    }
    selector.constraints.push_back({key, alternatives(selector, part.substr(equals + 1))});
  }
  return selector;
}

bool Selector::matches_test(std::string_view suite, std::string_view test) const {
  return contains(suites, suite) && (tests.empty() || contains(tests, test));
}

bool Selector::matches(const CaseId& id) const {
  return matches_test(id.suite(), id.test()) &&
         std::all_of(constraints.begin(), constraints.end(),
                     [&](const Axis& constraint) { return satisfies(id, constraint); });
}

const Strings* Selector::values(std::string_view key) const {
  for (const Axis& constraint : constraints) {
    if (constraint.key == key) {
      return &constraint.values;
    }
  }
  return nullptr;
}

void Selector::refuse(std::string_view cause) const {
  throw UsageError(fmt::format("selector '{}': {}", text, cause));
}

void Selector::require_known(const std::vector<Axis>& vocabulary) const {
  for (const Axis& constraint : constraints) {
    Strings keys;
    Strings valid;
    for (const Axis& axis : vocabulary) {
      keys.push_back(axis.key);
      if (axis.key == constraint.key) {
        valid.insert(valid.end(), axis.values.begin(), axis.values.end());
      }
    }
    if (valid.empty()) {
      refuse(unknown_name("key", constraint.key, without_repeats(keys)));
    }
    const WordSet known(valid.begin(), valid.end());
    for (const std::string& value : constraint.values) {
      if (!known.contains(value)) {
        refuse(unknown_name(constraint.key, value, without_repeats(valid)));
      }
    }
  }
}

void Selector::refuse_combination(std::vector<CaseId> cases) const {
  Strings applied;
  for (const Axis& constraint : constraints) {
    const Strings possible = values_among(cases, constraint.key);
    const std::string named = constraint.key + "=" + join(constraint.values, ",");
    const WordSet wanted(constraint.values.begin(), constraint.values.end());
    std::erase_if(cases, [&](const CaseId& id) {
      return !wanted.contains(id.find(constraint.key).value_or(""));
    });
    if (cases.empty()) {
      refuse(fmt::format("no case has {} together with {}; there, {} is {}", named,
                         join(applied, "/"), constraint.key,
                         possible.empty() ? "not a key" : join(possible, " or ")));
    }
    applied.push_back(named);
  }
  refuse("it matches no case");
}

}  // namespace clvet
