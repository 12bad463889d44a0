// The kinds of trial, what they share, and the words by which an id chooses them.
#pragma once

#include "clvet/color.hpp"
#include "harness/test.hpp"
#include "suites/color/problem.hpp"

namespace clvet::color_suite {

// In the order of Depth.
constexpr std::array<std::string_view, 3> depth_names = {"8u", "16u", "32f"};
// The `bound` of the cases in which one argument is wrong.
constexpr std::string_view errors_bound = "errors";

// In the order of Accuracy.
constexpr std::array<std::string_view, 3> bound_names = {"formula", "exact", "tight"};
// With this bound any floats go in, and the call need only return and stay within its rows.
constexpr std::string_view no_bound = "none";

constexpr color::HostOptions small_tiles = {.tile_bytes = 1024, .always_copy = true};

constexpr const char* c_sample_reader = R"(
template <class Sample>
Sample sample(const cl_uchar* bytes) {
  Sample value;
  memcpy(&value, bytes, sizeof value);
  return value;
}
)";

inline std::string_view name_of(Depth depth) {
  return depth_names.at(static_cast<std::size_t>(depth));
}

// An id that names no depth means 8 bits, which every conversion takes.
inline Depth depth_of(const CaseId& id) {
  const auto* name = std::ranges::find(depth_names, id.find("depth").value_or("8u"));
  return static_cast<Depth>(name - depth_names.begin());
}

// Empty if the values are not judged.
inline std::optional<Accuracy> accuracy_of(const CaseId& id) {
  const auto* name = std::ranges::find(bound_names, id.at("bound"));
  return name == bound_names.end()
             ? std::nullopt
             : std::optional(static_cast<Accuracy>(name - bound_names.begin()));
}

Placement random_placement(Random& random);

void add_conversion(Trials& trials, Case& context, const ColorProblem& problem);

void add_error_cases(std::vector<CaseId>& cases, const Conversion& conversion);
Trials error_trials(Case& context, const Conversion& conversion);

// The two tests of video frames: to RGB, and from it.
Test frame_test(bool to_rgb);

}  // namespace clvet::color_suite
