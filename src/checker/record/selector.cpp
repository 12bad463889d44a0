#include "record/selector.hpp"

#include <unordered_set>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

using WordSet = std::unordered_set<std::string_view>;

// Keeps the first occurrence of each word.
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

// No key of a selector has a slash, so these cannot be mistaken for one.
constexpr const char* scope_key = "/scope";
constexpr const char* suite_key = "/suite";
constexpr const char* test_key = "/test";

std::optional<std::string_view> value_at(std::string_view key, const CaseId& id,
                                         std::string_view scope) {
  if (!key.starts_with('/')) {
    return id.find(key);
  }
  if (key == scope_key) {
    return scope;
  }
  return key == suite_key ? id.suite() : id.test();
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

bool Selector::matches(const CaseId& id) const {
  return contains(suites, id.suite()) && (tests.empty() || contains(tests, id.test())) &&
         std::ranges::all_of(constraints, [&](const Axis& constraint) {
           return contains(constraint.values, id.find(constraint.key));
         });
}

const Strings* Selector::values(std::string_view key) const {
  const auto found = std::ranges::find(constraints, key, &Axis::key);
  return found != constraints.end() ? &found->values : nullptr;
}

void Selector::refuse(std::string_view cause) const {
  throw UsageError(fmt::format("selector '{}': {}", text, cause));
}

void Selector::refuse_unknown(const std::string& key, const std::string& value,
                              const std::vector<Axis>& vocabulary) const {
  Strings keys;
  Strings valid;
  for (const Axis& axis : vocabulary) {
    keys.push_back(axis.key);
    if (axis.key == key) {
      valid.insert(valid.end(), axis.values.begin(), axis.values.end());
    }
  }
  refuse(valid.empty() ? unknown_name("key", key, without_repeats(keys))
                       : unknown_name(key, value, without_repeats(valid)));
}

void Selector::refuse_combination(std::vector<CaseId> cases) const {
  Strings applied;
  for (const Axis& constraint : constraints) {
    Strings possible;
    for (const CaseId& id : cases) {
      if (const auto value = id.find(constraint.key)) {
        possible.emplace_back(*value);
      }
    }
    const std::string named = constraint.key + "=" + join(constraint.values, ",");
    const WordSet wanted(constraint.values.begin(), constraint.values.end());
    std::erase_if(cases, [&](const CaseId& id) {
      return !wanted.contains(id.find(constraint.key).value_or(""));
    });
    if (cases.empty()) {
      refuse(fmt::format("no case has {} together with {}; there, {} is {}", named,
                         join(applied, "/"), constraint.key,
                         possible.empty() ? "not a key" : join(without_repeats(possible), " or ")));
    }
    applied.push_back(named);
  }
  refuse("it matches no case");
}

std::size_t SelectorIndex::descend(std::size_t node, const std::string& key,
                                   const Strings& values) {
  const auto [edge, is_new] =
      edges_.try_emplace(fmt::format("{} {}={}", node, key, join(values, ",")), nodes_.size());
  if (is_new) {
    Children& children = nodes_[node].branches[key];
    for (const std::string& value : values) {
      children[value].push_back(edge->second);
    }
    nodes_.emplace_back();
  }
  return edge->second;
}

std::size_t SelectorIndex::add(const Selector& selector, const std::string& scope) {
  std::size_t node = descend(descend(0, scope_key, {scope}), suite_key, selector.suites);
  if (!selector.tests.empty()) {
    node = descend(node, test_key, selector.tests);
  }
  for (const Axis& constraint : selector.constraints) {
    node = descend(node, constraint.key, constraint.values);
  }
  std::optional<std::size_t>& number = nodes_[node].number;
  if (!number) {
    number = size_++;
  }
  return *number;
}

std::vector<std::size_t> SelectorIndex::matching(const CaseId& id, std::string_view scope) const {
  std::vector<std::size_t> numbers;
  for (std::vector<std::size_t> pending = {0}; !pending.empty();) {
    const Node& node = nodes_[pending.back()];
    pending.pop_back();
    if (node.number) {
      numbers.push_back(*node.number);
    }
    for (const auto& [key, children] : node.branches) {
      const auto value = value_at(key, id, scope);
      if (const auto found = value ? children.find(*value) : children.end();
          found != children.end()) {
        pending.insert(pending.end(), found->second.begin(), found->second.end());
      }
    }
  }
  return numbers;
}

}  // namespace clvet
