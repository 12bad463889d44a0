#include "suites/blas/suite.hpp"

#include "suites/blas/library.hpp"
#include "suites/blas/sizes.hpp"
#include "suites/blas/trials.hpp"
#include "suites/blas/tuning_file.hpp"
#include "suites/blas/variants.hpp"
#include "text/usage_error.hpp"

namespace clvet::blas_suite {
namespace {

std::vector<const Type*> types_of(const Routine& routine) {
  std::vector<const Type*> found;
  for (const Type& type : blas_oracle::types) {
    if (contains(routine.letters, type.letter)) {
      found.push_back(&type);
    }
  }
  return found;
}

std::vector<Axis> further_axes(const Routine& routine, const Type& type, Inputs inputs) {
  if (inputs == Inputs::errors) {
    return {{"broken", names_of(bad_arguments(routine))}};
  }
  return has_case_per_variant(inputs) ? variant_axes(routine, type.is_complex)
                                      : std::vector<Axis>();
}

std::vector<CaseId> list_cases(const Routine& routine) {
  std::vector<CaseId> cases;
  for (const Type* type : types_of(routine)) {
    const CaseId stem = CaseId("blas", routine.name).with("type", type->name);
    for (std::size_t i = 0; i < inputs_names.size(); ++i) {
      const auto inputs = static_cast<Inputs>(i);
      if (applies(inputs, routine)) {
        const auto more = combinations(stem.with("inputs", inputs_names.at(i)),
                                       further_axes(routine, *type, inputs));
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

// A case that has only larger problems keeps its smallest.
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
  const std::vector<BadArgument> all = bad_arguments(routine);
  Trials trials;
  for (const BlasProblem& problem : !context.is_benchmark() ? problems_to_check(routine, context)
                                                            : timed_problems(routine, context)) {
    if (problem.inputs == Inputs::errors) {
      add_error_trial(trials, context, problem, row_named(all, context.id.at("broken")));
    } else {
      add_value_trial(trials, context, problem);
    }
  }
  return trials;
}

Strings timed_sizes(Level level) {
  switch (level) {
    case Level::scalars:
      return {"1"};
    case Level::vectors:
      return {"65536", "16777216"};
    case Level::matrix_vector:
      return {"512", "4096"};
    case Level::matrices:
      return {"256", "1000"};
    default:
      return {"64", "256"};
  }
}

std::array<Strings, 2> tuning_sizes(Level level) {
  switch (level) {
    case Level::vectors:
      return {{{"33554432"}, {"16777216"}}};
    case Level::matrix_vector:
      return {{{"8192"}, {"4096"}}};
    case Level::matrices:
      return {{{"4096", "1000"}, {"1000"}}};
    default:
      return {{{timed_sizes(level).back()}, {timed_sizes(level).back()}}};
  }
}

Benchmark benchmark_of(const Routine& routine) {
  Benchmark benchmark = {
      .axes = {{"type", {}}},
      .variants = variant_axes(routine, contains(routine.letters, 'C')),
      .ladder = timed_sizes(routine.level),
      .bound_by_memory = routine.level == Level::vectors || routine.level == Level::matrix_vector,
      .prepare = [&](Case& context) { return prepare(routine, context); },
      .tuning_ladders = tuning_sizes(routine.level)};
  if (routine.has(Parameter::batches)) {
    benchmark.variants.push_back({"batches", {"4", "32", "1000"}});
  }
  Strings& types = benchmark.axes.front().values;
  for (const Type* type : types_of(routine)) {
    types.emplace_back(type->name);
  }
  // A tuner's budget may not reach the last.
  std::stable_partition(types.begin(), types.end(), [](const auto& name) { return name != "f16"; });
  for (const auto dimension : routine.dimensions()) {
    benchmark.dimensions.emplace_back(
        dimension == &Scalars::m ? "M" : (dimension == &Scalars::n ? "N" : "K"));
  }
  if (benchmark.dimensions.empty()) {
    benchmark.dimensions = {"N"};
  }
  return benchmark;
}

Test routine_test(const Routine& routine) {
  return {
      .name = routine.name,
      .cases = [&] { return list_cases(routine); },
      // A library compiles a program for each routine and type.
      .group = [&](const CaseId& id) { return routine.name + "/" + std::string(id.at("type")); },
      .prepare = [&](Case& context) { return prepare(routine, context); },
      .benchmark = benchmark_of(routine)};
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
    suite.tests.push_back(routine_test(routine));
  }
  return suite;
}

}  // namespace clvet::blas_suite
