// A whole suite, which checks one built-in function. docs/extending.md explains it.
#include <bit>

#include "harness/script_trial.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr Bound popcount_bound = {Basis::spec, "OpenCL C, \"Integer Functions\""};
constexpr std::string_view source = R"(
kernel void count_bits(global const T* x, global T* y) {
  y[get_global_id(0)] = popcount(x[get_global_id(0)]);
})";

void add_popcount_trial(Trials& trials, Case& context, const Array& x) {
  add_script_trial(trials, context, [&context, x](ScriptTrial& trial) {
    const DeviceArray& y = trial.output("y", x.type, x.extents);
    const Term kernel = trial.script.kernel(source, "-DT=" + x.type.full_name(), "count_bits");
    trial.run_kernel(kernel, {trial.input("x", x), y}, x.extents);
    trial.description = counted(x.count(), "number");
    trial.expect_values(
        y, popcount_bound,
        [x](std::size_t i) { return Allowed::exactly(std::popcount(x.type.load_bits(x.at(i)))); },
        [x](std::size_t i) { return fmt::format("popcount({})", x.describe_value(i)); });
    trial.shrink = [&context, x] {
      Trials smaller;
      for (const Array& half : x.halves()) {
        add_popcount_trial(smaller, context, half);
      }
      return smaller;
    };
  });
}

Trials prepare_popcount(Case& context) {
  Array x(row_named(scalar::all, context.id.at("type")), {1000});
  context.random.fill(x.bytes);
  Trials trials;
  add_popcount_trial(trials, context, x);
  return trials;
}

}  // namespace

Suite example_suite() {
  const Axis types = {"type", {"uchar", "ushort", "uint"}};
  const Test test = {.name = "popcount",
                     .cases =
                         [=] {
                           return combinations({"example", "popcount"}, {types});
                         },
                     .group = [](const CaseId& id) { return id.str(); },
                     .prepare = prepare_popcount};
  return {.name = "example", .tests = {test}};
}

}  // namespace clvet
