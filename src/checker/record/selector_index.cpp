#include "record/selector_index.hpp"

#include "text/format.hpp"

namespace clvet {
namespace {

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
