#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "record/case_id.hpp"

namespace clvet {

// "suite[/test][/key=value...]", where commas give alternatives and letter case does not matter.
struct Selector {
  std::string text;  // as typed
  Strings suites;
  Strings tests;  // empty for any
  std::vector<Axis> constraints;

  // Checks the form alone, and throws UsageError.
  static Selector parse(std::string_view text);

  // A case without one of the selector's keys does not match.
  bool matches(const CaseId& id) const;
  // The values given for `key`, or null.
  const Strings* values(std::string_view key) const;

  [[noreturn]] void refuse(std::string_view cause) const;
  // For a key or value that is not in `vocabulary`: names the nearest that are.
  [[noreturn]] void refuse_unknown(const std::string& key, const std::string& value,
                                   const std::vector<Axis>& vocabulary) const;
  // For a selector of known words that matches none of `cases`: names the constraint at fault.
  [[noreturn]] void refuse_combination(std::vector<CaseId> cases) const;
};

// Finds which of many selectors match an id, without trying each. It is a trie with an edge for
// each list of alternatives.
class SelectorIndex {
 public:
  // Returns the selector's number, counted from 0. One that was added before keeps its number.
  std::size_t add(const Selector& selector, const std::string& scope = {});
  std::size_t size() const { return size_; }

  // The numbers of those that were added with this scope and match.
  std::vector<std::size_t> matching(const CaseId& id, std::string_view scope = {}) const;

 private:
  using Children = std::map<std::string, std::vector<std::size_t>, std::less<>>;  // by value
  struct Node {
    std::map<std::string, Children> branches;  // by key
    std::optional<std::size_t> number;         // of the selector that ends here
  };

  std::size_t descend(std::size_t node, const std::string& key, const Strings& values);

  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::unordered_map<std::string, std::size_t> edges_;  // by node, key and values
  std::size_t size_ = 0;
};

}  // namespace clvet
