// The suite that checks the built-in functions and operators of OpenCL C.
#pragma once

#include <map>

#include "harness/test.hpp"

namespace clvet::builtin_suite {

Suite make();

constexpr const char* suite_name = "builtin";

// The functions whose result depends on their operands alone.
std::vector<Test> call_tests();
std::vector<Test> work_item_tests();
std::vector<Test> collective_tests();
std::vector<Test> atomic_tests();
std::vector<Test> async_copy_tests();

// The rows of a table that have each name, in the order of the names' first rows. Each is a test.
template <class Row>
auto rows_by_name(const std::vector<Row>& table) {
  std::vector<std::pair<std::string, std::vector<const Row*>>> groups;
  std::map<std::string_view, std::size_t> places;
  for (const Row& row : table) {
    const auto [place, is_new] = places.try_emplace(row.name, groups.size());
    if (is_new) {
      groups.push_back({row.name, {}});
    }
    groups[place->second].second.push_back(&row);
  }
  return groups;
}

}  // namespace clvet::builtin_suite
