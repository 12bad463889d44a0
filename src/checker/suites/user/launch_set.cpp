#include "suites/user/launch_set.hpp"

#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

FileProblem problem_of(const Case& context, const TestFile& file) {
  const Scope scope = scope_of(file, context.id, context.size);
  if (!is_admitted(file, scope)) {
    throw Skip("the file's `where` leaves it out");
  }
  if (size_axes(file).empty() && product(context.size) != 1) {
    throw Skip("the file has no axis for size= to set; name one in [bench]");
  }
  FileProblem problem = resolve(file, scope);
  require_room(context.device, problem);
  return problem;
}

std::optional<FileProblem> first_variant_of(const Case& context, const TestFile& file) {
  const auto scope = first_variant(file, scope_of(file, context.id, context.size));
  return scope ? std::optional(resolve(file, *scope)) : std::nullopt;
}

}  // namespace

LaunchSet::LaunchSet(Case& its_context, const TestFile& file)
    : context(its_context),
      problem(problem_of(context, file)),
      first_variant(first_variant_of(context, file)),
      contents(make_contents(problem, context.random.bits())) {}

Outcome LaunchSet::launch(const Run& run) const {
  Script script(context.device);
  Launch launch(script, run, contents);
  launch.run();
  script.run();
  return launch.outcome();
}

const Outcome& LaunchSet::outcome(Prefill prefill) {
  const auto found = outcomes_.find(prefill);
  return found != outcomes_.end() ? found->second
                                  : outcomes_.emplace(prefill, launch(run(prefill))).first->second;
}

// With another prefill than the subject's, so that what neither kernel writes does not pass.
Run LaunchSet::reference_run() const {
  return {&problem, &*problem.reference, Prefill::negative};
}

void LaunchSet::launch_reference() {
  if (problem.reference && !reference) {
    reference = launch(reference_run());
  }
}

std::string LaunchSet::describe() const {
  const KernelLaunch& call = problem.subject;
  return fmt::format("{} on {} work-item{}{}", call.kernel, clvet::describe(call.global),
                     product(call.global) == 1 ? "" : "s",
                     call.local.empty() ? "" : " in groups of " + clvet::describe(call.local));
}

}  // namespace clvet::user_suite
