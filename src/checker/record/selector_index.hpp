#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "record/selector.hpp"

namespace clvet {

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
