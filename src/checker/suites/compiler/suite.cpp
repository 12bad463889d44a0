#include "suites/compiler/suite.hpp"

#include "suites/compiler/constructs.hpp"
#include "suites/compiler/generator/generator.hpp"
#include "suites/compiler/patterns.hpp"
#include "suites/compiler/reducer.hpp"
#include "suites/compiler/trial.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::compiler {
namespace {

constexpr const char* suite_name = "compiler";
constexpr const char* count_option = "kernels";
constexpr std::uint64_t usual_count = 500;
constexpr std::uint64_t largest_count = 1'000'000;

Axis optimization() {
  return {"opt", {"on", "off"}};
}

std::uint64_t parse_count(const std::string& text) {
  const std::optional<std::uint64_t> count = parse_unsigned(text);
  if (!count || *count == 0 || *count > largest_count) {
    throw UsageError(
        fmt::format("--{}: '{}' is not a whole number from 1 to {}; for more, use other seeds too",
                    count_option, text, largest_count));
  }
  return *count;
}

// A test whose cases each build and run the kernel that `source_of` gives.
Test test_of_kernels(const std::string& name, const decltype(KernelSource::source_of)& source_of) {
  const auto prepare = [source_of](Case& context) {
    Trials trials;
    add_kernel_trial(trials, context,
                     context.other_kernel.empty() ? source_of(context.id, context.run_seed)
                                                  : context.other_kernel,
                     context.id.at("opt") == "on");
    return trials;
  };
  const auto bound = [](const std::string& source) {
    Program program = parse(source);
    return bound_of(interpret(program));
  };
  return {.name = name, .prepare = prepare, .kernel_source = KernelSource{source_of, bound}};
}

// Both builds of a number have one kernel, so `opt` is no part of its seed.
std::string random_source(const CaseId& id, std::uint64_t run_seed) {
  const CaseId kernel = CaseId(suite_name, id.test()).with("kernel", id.at("kernel"));
  return generate_kernel(derive_seed(run_seed, kernel.str()));
}

std::pair<CaseId, std::string> other_build(const CaseId& id) {
  const bool optimizes = id.at("opt") == "on";
  return {CaseId(suite_name, id.test())
              .with("opt", optimizes ? "off" : "on")
              .with("kernel", id.at("kernel")),
          optimizes ? "without optimisation" : "with optimisation"};
}

Test random_test() {
  Test test = test_of_kernels("random", random_source);
  // They share no program, but a group's wrong values share a worker for their second tries.
  test.group = [](const CaseId& id) {
    constexpr std::uint64_t kernels_in_a_group = 20;
    return fmt::format("random {}", parse_unsigned(id.at("kernel")).value() / kernels_in_a_group);
  };
  test.numbering = {"kernel",
                    [](const Settings& settings) {
                      const Setting* count = find_named(settings, count_option);
                      return count != nullptr ? parse_count(count->value) : usual_count;
                    },
                    [](std::uint64_t number) {
                      return combinations({suite_name, "random"},
                                          {optimization(), {"kernel", {std::to_string(number)}}});
                    }};
  test.kernel_source->constructs_of = constructs_of;
  test.kernel_source->reduce = reduce;
  test.kernel_source->other_build = other_build;
  return test;
}

Test pattern_test() {
  Test test = test_of_kernels("pattern", [](const CaseId& id, std::uint64_t /*run_seed*/) {
    return row_named(patterns(), id.at("name")).source;
  });
  test.cases = [] {
    return combinations({suite_name, "pattern"}, {{"name", names_of(patterns())}, optimization()});
  };
  test.group = [](const CaseId& id) {
    return std::string(row_named(patterns(), id.at("name")).topic);
  };
  return test;
}

}  // namespace

Suite make_suite() {
  const SuiteOption count = {
      .name = count_option,
      .help = fmt::format("For compiler/random: how many kernels (default: {})", usual_count),
      .validate = parse_count,
      .form = "N"};
  // A kernel runs for microseconds, but PoCL compiles it at its launch, in about a third of a
  // second.
  return {.name = suite_name,
          .tests = {pattern_test(), random_test()},
          .options = {count},
          .page_layout = {.column_keys = {"opt"}},
          .cpu_seconds_to_hang = 5,
          .cases_per_worker = 200};
}

}  // namespace clvet::compiler
