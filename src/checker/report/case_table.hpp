// Finds the keys and values that distinguish some of a test's cases from the others.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "record/case_id.hpp"

namespace clvet {

// A case meets these if its value for each key is among those listed. The empty value stands for a
// case that lacks the key.
using Conditions = std::vector<Axis>;

// Indices of cases in a CaseTable.
using Rows = std::vector<std::uint32_t>;

// The ids of one test, as a column of small numbers for each key.
class CaseTable {
 public:
  // The id must outlive the table.
  void add(const CaseId& id);

  // Finds a few conditions that as many of `wanted` as possible meet, and none of `unwanted`. It
  // narrows one key at a time by information gain, as Quinlan's FOIL does, and then drops every
  // condition that is not needed. `wanted` must not be empty.
  Conditions separate(Rows wanted, const Rows& unwanted) const;
  // The conditions that all of `wanted` meet, without those that exclude none of `unwanted`.
  Conditions common_conditions(const Rows& wanted, const Rows& unwanted) const;

  // For each of `rows`, a mask with a bit for each condition that the row violates.
  std::vector<std::uint32_t> violations(const Conditions& conditions, const Rows& rows) const;
  Rows matching(const Conditions& conditions, const Rows& rows) const;

 private:
  struct Column {
    std::string_view key;
    std::vector<std::string_view> values = {""};
    std::unordered_map<std::string_view, std::uint32_t> numbers = {{"", 0}};
    std::vector<std::uint32_t> cells = {};
  };
  // A split of the rows by their values in one column.
  struct Split {
    double gain = -1;
    const Column* column = nullptr;
    std::vector<bool> keeps = {};
  };

  static Split best_split(const Column& column, const Rows& wanted, const Rows& unwanted);

  std::vector<Column> columns_;
  std::size_t size_ = 0;
};

}  // namespace clvet
