#include "suites/color/suite.hpp"

#include "suites/color/converters.hpp"
#include "suites/color/trial.hpp"

namespace clvet::color_suite {
namespace {

Placement random_placement(Random& random) {
  // Half of them keep to 16 bytes or to a pixel, where kernels have their fast paths.
  const std::int64_t unit = random.pick(std::array{1, 1, 4, 16});
  Placement placement;
  placement.offset = unit * random.between(1, 33);
  placement.row_gap = unit * random.between(0, 9);
  return placement;
}

std::vector<Geometry> geometries(Case& context) {
  std::vector<Geometry> all;
  for (const std::size_t width :
       {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 257}) {
    all.push_back({.width = width, .height = 1 + width % 3, .tail = 0});
    for (int i = 0; i < (context.full ? 40 : 3); ++i) {
      const auto height = static_cast<std::size_t>(context.random.between(1, 6));
      all.push_back(
          {width, height, random_placement(context.random), random_placement(context.random)});
    }
  }
  // Wider and taller than a work-group, a tile or a 16-bit count.
  all.push_back({2051, 3, {4, 4}, {1, 2}});
  all.push_back({65536 + 19, 2, {16, 4}, {8, 5}});
  all.push_back({1, 65536 + 3, {4, 4}, {1, 1}});
  return all;
}

Trials prepare_check(Case& context) {
  const Closeness closeness =
      context.id.at("bound") == "exact" ? Closeness::exact : Closeness::formula;
  Trials trials;
  for (const Geometry& geometry : geometries(context)) {
    add_conversion(trials, context, {geometry, Pixels::random, closeness});
  }
  add_conversion(trials, context, {{32, 16}, Pixels::extremes, closeness});
  add_conversion(trials, context, {{128, 64}, Pixels::near_ties, closeness});
  if (context.full) {
    add_conversion(trials, context, {{4096, 4096}, Pixels::every_color, closeness});
  }
  return trials;
}

Trials prepare_benchmark(Case& context) {
  Trials trials;
  add_conversion(trials, context,
                 {{context.size[0], context.size[1]}, Pixels::random, Closeness::formula});
  return trials;
}

Test conversion_test(const std::string& name) {
  const Axis depth = {"depth", {"8u"}};
  return {.name = name,
          .cases =
              [=] {
                return combinations({"color", name}, {depth, {"bound", {"formula", "exact"}}});
              },
          .group = [=](const CaseId&) { return name; },
          .prepare = prepare_check,
          .benchmark =
              Benchmark{.axes = {depth},
                        .dimensions = {"WIDTH", "HEIGHT"},
                        .ladder = {"256x256", "1023x767", "1920x1080", "4096x4096", "8192x8192"},
                        .bound_by_memory = true,
                        .prepare = prepare_benchmark}};
}

}  // namespace

Suite make() {
  return {.name = "color",
          .tests = {conversion_test("rgba2gray")},
          .adapters = adapters(),
          .checked_by_default = {"clvet"},
          .timed_by_default = {"clvet", "opencv", "opencv-cpu"}};
}

}  // namespace clvet::color_suite
