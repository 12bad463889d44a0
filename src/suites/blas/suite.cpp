#include "suites/blas/suite.hpp"

#include "suites/blas/libraries.hpp"
#include "suites/blas/trials.hpp"

namespace clvet::blas_suite {
namespace {

std::vector<CaseId> list_cases(const Routine& routine) {
  const CaseId stem = CaseId("blas", routine.name).with("type", "f32");
  std::vector<Axis> axes = variant_axes(routine);
  axes.insert(axes.begin(), {"inputs", {"exact", "random"}});
  std::vector<CaseId> cases = combinations(stem, axes);
  for (const Breakage& breakage : breakages(routine)) {
    cases.push_back(stem.with("inputs", "errors").with("broken", breakage.name));
  }
  return cases;
}

// An error case tries every variant, since each has its own least leading dimension.
Trials prepare_errors(const Routine& routine, Case& context) {
  const std::vector<Breakage> all = breakages(routine);
  const Breakage& breakage = row_named(all, context.id.at("broken"));
  Trials trials;
  for (const CaseId& variant : combinations(context.id, variant_axes(routine))) {
    add_error_trial(trials, context,
                    plain_problem(routine, variant, Inputs::exact, {7, 5, 3}, context.random),
                    breakage);
  }
  return trials;
}

Trials prepare_check(const Routine& routine, Case& context) {
  const std::string_view inputs = context.id.at("inputs");
  if (inputs == "errors") {
    return prepare_errors(routine, context);
  }
  Trials trials;
  for (const Problem& problem :
       sweep(routine, context.id, inputs == "exact" ? Inputs::exact : Inputs::random, context.full,
             context.random)) {
    add_value_trial(trials, context, problem, Coverage::every_element);
  }
  return trials;
}

// Exact inputs first, since at a benchmark's sizes the bound on random ones would hide a lost term.
Trials prepare_benchmark(const Routine& routine, Case& context) {
  constexpr double most_oracle_flops = 0x1p31;
  Trials trials;
  for (const Inputs inputs : {Inputs::exact, Inputs::random}) {
    Problem problem = plain_problem(routine, context.id, inputs, context.size, context.random);
    // With a larger beta, an output that is used again and again would overflow.
    problem.scalars.beta = inputs == Inputs::random ? 0.5 : problem.scalars.beta;
    add_value_trial(trials, context, problem,
                    routine.flops(problem.scalars) <= most_oracle_flops ? Coverage::every_element
                                                                        : Coverage::sampled);
  }
  return trials;
}

Test routine_test(const Routine& routine) {
  const bool on_vectors = routine.dimensions().size() == 1;
  return {
      .name = routine.name,
      .cases = [&] { return list_cases(routine); },
      .group = [&](const CaseId&) { return routine.name; },
      .prepare = [&](Case& context) { return prepare_check(routine, context); },
      .benchmark =
          Benchmark{.axes = {{"type", {"f32"}}},
                    .variants = variant_axes(routine),
                    .dimensions = on_vectors ? Words{"N"} : Words{"M", "N", "K"},
                    .ladder = on_vectors ? Words{"65536", "16777216"} : Words{"256", "1000"},
                    .bound_by_memory = on_vectors,
                    .prepare = [&](Case& context) { return prepare_benchmark(routine, context); }}};
}

}  // namespace

Suite make() {
  Suite suite = {.name = "blas",
                 .adapters = adapters(),
                 .checked_by_default = {"clblast"},
                 .timed_by_default = {"clblast"}};
  for (const Routine& routine : routines()) {
    suite.tests.push_back(routine_test(routine));
  }
  return suite;
}

}  // namespace clvet::blas_suite
