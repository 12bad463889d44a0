// The two kinds of trial, and the words by which an id chooses them.
#pragma once

#include "harness/test.hpp"
#include "suites/color/problem.hpp"

namespace clvet::color_suite {

// In the order of Depth.
constexpr std::array<std::string_view, 3> depth_names = {"8u", "16u", "32f"};
// The `bound` of the cases in which one argument is wrong.
constexpr std::string_view errors_bound = "errors";

inline std::string_view name_of(Depth depth) {
  return depth_names.at(static_cast<std::size_t>(depth));
}

// An id that names no depth means 8 bits, which every conversion takes.
inline Depth depth_of(const CaseId& id) {
  const auto* name = std::ranges::find(depth_names, id.find("depth").value_or("8u"));
  return static_cast<Depth>(name - depth_names.begin());
}

void add_conversion(Trials& trials, Case& context, const ColorProblem& problem);

void add_error_cases(std::vector<CaseId>& cases, const Conversion& conversion);
Trials error_trials(Case& context, const Conversion& conversion);

}  // namespace clvet::color_suite
