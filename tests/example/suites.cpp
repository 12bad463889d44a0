// The example, and a suite that uses what the harness offers and no built-in suite yet does.
#include "suites/suites.hpp"

#include <thread>

#include "harness/script_trial.hpp"

namespace clvet {

Suite example_suite();

namespace {

constexpr Bound sum_bound = {Basis::spec, "OpenCL C, \"Arithmetic Operators\""};
constexpr std::string_view add_source = R"(
kernel void add_one(global const ulong* x, global ulong* y) {
  y[0] = x[0] + 1;
})";

// Adds one twice, on two queues, to a number that no double holds.
void build_two_queues(ScriptTrial& trial) {
  constexpr std::uint64_t start = 0xF123456789ABCDE1;
  Script& script = trial.script;
  Array x(scalar::u64, {1});
  x.type.store_bits(x.at(0), start);
  const DeviceArray& middle = trial.output("middle", x.type, {1});
  const DeviceArray& y = trial.output("y", x.type, {1});
  const Term kernel = script.kernel(add_source, "", "add_one");
  const Term other = script.add_queue();
  const Term done = script.event();
  trial.run_kernel(kernel, {trial.input("x", x), middle}, {1}, {},
                   {.queue = &other, .event = &done});
  script.call(API(clFlush), {other});
  trial.run_kernel(kernel, {middle, y}, {1}, {}, {.after = &done});
  trial.expect_values(
      y, sum_bound, [](std::size_t) { return Allowed::near_integer(start + 2, 0); },
      [](std::size_t) { return "x + 1 + 1"; });
}

Trials prepare_sample(Case& context) {
  const bool reports = context.id.at("kind") == "reporting";
  constexpr int steps = 15;
  for (int step = 1; step <= steps && context.id.at("kind") != "quick"; ++step) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    if (reports) {
      context.report_progress(1.0 * step / steps);
    }
  }
  for (const double error : {0.25, 1.5, 0.5}) {
    context.measure({"error in ulps", error, "at " + std::to_string(error)});
  }
  Trials trials;
  add_script_trial(trials, context, build_two_queues);
  return trials;
}

std::vector<CaseId> sample_cases() {
  return combinations({"sample", "sum"},
                      {{"kind", {"quick", "reporting", "silent"}}, {"size", {"1"}}});
}

}  // namespace

Suites built_in_suites() {
  const Test test = {"sum", sample_cases, [](const CaseId& id) { return id.str(); },
                     prepare_sample};
  return {example_suite(), {"sample", {test}}};
}

}  // namespace clvet
