#include "suites/user/session.hpp"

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

Session::Session(Case& its_context, const TestFile& file)
    : context(its_context),
      problem(problem_of(context, file)),
      first_variant(first_variant_of(context, file)),
      contents(make_contents(problem, context.random.bits())) {}

Outcome Session::launch(const Run& run) const {
  Launch launch(context.device, run, contents);
  launch.upload();
  launch.launch();
  launch.download();
  return launch.outcome();
}

const Outcome& Session::outcome(Prefill prefill) {
  const auto found = outcomes_.find(prefill);
  return found != outcomes_.end() ? found->second
                                  : outcomes_.emplace(prefill, launch(run(prefill))).first->second;
}

std::string Session::describe() const {
  const KernelLaunch& call = problem.subject;
  return fmt::format("{} on {} work-item{}{}", call.kernel, clvet::describe(call.global),
                     product(call.global) == 1 ? "" : "s",
                     call.local.empty() ? "" : " in groups of " + clvet::describe(call.local));
}

}  // namespace clvet::user_suite
