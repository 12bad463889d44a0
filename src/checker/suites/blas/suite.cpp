#include "suites/blas/suite.hpp"

#include <map>

#include "suites/blas/call_trial.hpp"
#include "suites/blas/shapes.hpp"
#include "suites/blas/sizes.hpp"
#include "suites/blas/tuning_file.hpp"
#include "suites/blas/variants.hpp"
#include "text/usage_error.hpp"

namespace clvet::blas_suite {
namespace {

std::vector<Type> types_of(const Routine& routine) {
  std::vector<Type> found;
  std::ranges::copy_if(blas_oracle::types, std::back_inserter(found),
                       [&](const Type& type) { return contains(routine.letters, type.letter); });
  return found;
}

std::vector<Axis> further_axes(const Routine& routine, const Type& type, Inputs inputs) {
  if (inputs == Inputs::errors) {
    return {{"broken", bad_argument_names(routine)}};
  }
  return has_case_per_variant(inputs) ? variant_axes(routine, type.is_complex)
                                      : std::vector<Axis>();
}

std::vector<CaseId> list_cases(const Routine& routine) {
  std::vector<CaseId> cases;
  for (const Type& type : types_of(routine)) {
    const CaseId stem = CaseId("blas", routine.name).with("type", type.name);
    for (std::size_t i = 0; i < inputs_names.size(); ++i) {
      const auto inputs = static_cast<Inputs>(i);
      if (applies(inputs, routine)) {
        const auto more = combinations(stem.with("inputs", inputs_names.at(i)),
                                       further_axes(routine, type, inputs));
        cases.insert(cases.end(), more.begin(), more.end());
      }
    }
  }
  return cases;
}

std::size_t parse_largest(const std::string& text) {
  const std::size_t largest = parse_unsigned(text).value_or(0);
  if (largest == 0) {
    throw UsageError("--largest: '" + text + "' is not a whole number above 0");
  }
  return largest;
}

// Applies --largest. A case whose problems are all larger than that keeps its smallest.
std::vector<BlasProblem> problems_to_check(const Routine& routine, Case& context) {
  std::vector<BlasProblem> problems = checked_problems(routine, context);
  if (const Setting* setting = find_named(context.settings, "largest")) {
    // A shorter sum would pass without testing the promise.
    if (problems.front().inputs == Inputs::long_sum &&
        long_sum_length(routine) > parse_largest(setting->value)) {
      throw Skip("its sums are longer than --largest allows");
    }
    const auto size = [&](const BlasProblem& problem) {
      std::size_t most = 0;
      for (const auto dimension : routine.dimensions()) {
        most = std::max(most, problem.scalars.*dimension);
      }
      return most;
    };
    const std::size_t largest =
        std::max(parse_largest(setting->value), size(std::ranges::min(problems, {}, size)));
    std::erase_if(problems, [&](const BlasProblem& problem) { return size(problem) > largest; });
  }
  return problems;
}

Trials prepare(const Routine& routine, Case& context) {
  context.subject<Library>().prepare(routine, row_named(blas_oracle::types, context.id.at("type")),
                                     context);
  Trials trials;
  for (const BlasProblem& problem : !context.is_benchmark() ? problems_to_check(routine, context)
                                                            : timed_problems(routine, context)) {
    const auto add = problem.inputs == Inputs::errors ? add_error_trial : add_value_trial;
    add(trials, context, problem);
  }
  return trials;
}

struct BenchmarkSizes {
  Strings timed;
  Strings tuned_on_gpu;
  Strings tuned_on_cpu;
};

Benchmark benchmark_of(const Routine& routine) {
  static const std::map<Level, BenchmarkSizes> sizes_by_level = {
      {Level::scalars, {{"1"}, {"1"}, {"1"}}},
      {Level::vectors, {{"65536", "16777216"}, {"33554432"}, {"16777216"}}},
      {Level::matrix_vector, {{"512", "4096"}, {"8192"}, {"4096"}}},
      {Level::matrices, {{"256", "1000"}, {"4096", "1000"}, {"1000"}}},
      {Level::images, {{"64", "256"}, {"256"}, {"256"}}}};
  const BenchmarkSizes& sizes = sizes_by_level.at(routine.level);
  // Halves go last, since the tuner's time may run out before the last type.
  Strings types = names_of(types_of(routine));
  std::stable_partition(types.begin(), types.end(), [](const auto& name) {
    return !name.starts_with("f16") && !name.ends_with("f16");
  });
  Benchmark benchmark = {
      .axes = {{"type", types}},
      .variants = variant_axes(routine, contains(routine.letters, 'C')),
      .ladder = sizes.timed,
      .bound_by_memory = routine.level == Level::vectors || routine.level == Level::matrix_vector,
      .prepare = [&](Case& context) { return prepare(routine, context); },
      .tuning_ladders = {sizes.tuned_on_gpu, sizes.tuned_on_cpu}};
  if (routine.has(Parameter::batches)) {
    benchmark.variants.push_back({"batches", {"4", "32", "1000"}});
  }
  for (const auto dimension : routine.dimensions()) {
    benchmark.dimensions.emplace_back(
        dimension == &Scalars::m ? "M" : (dimension == &Scalars::n ? "N" : "K"));
  }
  if (benchmark.dimensions.empty()) {
    benchmark.dimensions = {"N"};
  }
  return benchmark;
}

// It has no cases to check, and is timed only when it is named.
Test shapes_test() {
  const auto prepare_shape = [](Case& context) {
    return prepare(row_named(routines(), context.id.at("routine")), context);
  };
  return {.name = "shapes",
          .cases = [] { return std::vector<CaseId>(); },
          .benchmark = Benchmark{.dimensions = {"M", "N", "K"},
                                 .prepare = prepare_shape,
                                 .only_when_named = true,
                                 .listed = real_shapes()}};
}

}  // namespace

Suite make() {
  Suite suite = {.name = "blas",
                 .adapters = {{"clvet", load_clvet, true},
                              {"clblast", load_clblast},
                              {"clblas", load_clblas},
                              {"cblas", load_cblas},
                              {"cublas", load_cublas}},
                 .checked_by_default = {"clvet"},
                 .timed_by_default = {"clvet", "clblast"},
                 .options = {{.name = "params",
                              .help = "Apply CLBlast tuning parameters first: its tuner's JSON, or "
                                      "lines like 'Xgemm: MWG=64 ...'",
                              .needs_impl = "clblast",
                              .validate = read_tuning_file},
                             {.name = "largest",
                              .help = "Check BLAS only at sizes up to this, as on a simulator",
                              .validate = parse_largest,
                              .form = "N"}}};
  suite.page_layout = {.row_title = "routine", .column_keys = {"inputs"}};
  for (const Routine& routine : routines()) {
    suite.tests.push_back(
        {.name = routine.name,
         .cases = [&] { return list_cases(routine); },
         // A library compiles a program for each routine and type.
         .group = [&](const CaseId& id) { return routine.name + "/" + std::string(id.at("type")); },
         .prepare = [&](Case& context) { return prepare(routine, context); },
         .benchmark = benchmark_of(routine),
         .policy = {.has_long_full_cases = true}});
  }
  suite.tests.push_back(shapes_test());
  return suite;
}

}  // namespace clvet::blas_suite
