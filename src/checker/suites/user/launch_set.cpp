#include "suites/user/launch_set.hpp"

#include "suites/user/captured.hpp"
#include "suites/user/layout.hpp"
#include "suites/user/npy_folder.hpp"
#include "suites/user/simulation.hpp"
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
  FileProblem problem = problem_on_device(context, file, scope);
  if (file.capture && context.id.find(promise_key) == reads_promise) {
    add_unwritten_by_earlier_launches(context, problem);
  }
  return problem;
}

}  // namespace

FileProblem problem_on_device(const Case& context, const TestFile& file, const Scope& scope) {
  FileProblem problem = resolve(file, scope);
  require_source_if_needed(context, problem);
  if (file.capture) {
    drop_vendor_options(context.device, problem);
  }
  if (is_simulator_case(context.id)) {
    prepare_simulation(context.device, problem, context.full);
  }
  // Once before, since a type that the device lacks would look like a program that does not build.
  require_room(context.device, problem);
  if (std::ranges::any_of(file.arguments, &Argument::is_structure)) {
    apply_layouts(context.device, problem);
    require_room(context.device, problem);
  }
  return problem;
}

LaunchSet::LaunchSet(Case& its_context, const TestFile& file)
    : context(its_context),
      problem(problem_of(context, file)),
      first_variant(user_suite::first_variant(file, scope_of(file, context.id, context.size))),
      seed(context.random.bits()),
      contents(make_contents(problem, seed)) {}

Outcome launch_once(const Case& context, const Run& run, const Stage& stage) {
  if (!stage.name.empty()) {
    context.report_stage(stage);
  }
  Script script(context.device);
  Launch launch(script, run);
  launch.upload();
  for (std::size_t number = 0; number < run.list->launches.size(); ++number) {
    if (const std::string& step = run.list->launches[number].step;
        !step.empty() && stage.is_subjects) {
      script.step("", [&] { context.report_stage({step}); });
    }
    launch.enqueue(number);
  }
  launch.download();
  script.run();
  context.report_stage({});
  return launch.outcome();
}

const Outcome& LaunchSet::outcome(Prefill prefill) {
  const auto found = outcomes_.find(prefill);
  return found != outcomes_.end() ? found->second
                                  : outcomes_.emplace(prefill, launch(run(prefill))).first->second;
}

const KernelTraits& LaunchSet::traits() const {
  return traits_ ? *traits_ : traits_.emplace(traits_of(problem));
}

const std::vector<bool>& LaunchSet::padding(std::size_t slot) const {
  if (!paddings_.contains(slot)) {
    context.report_stage({"the query of a structure's padding", false});
    paddings_[slot] = find_padding(context.device, problem, slot);
    context.report_stage({});
  }
  return paddings_.at(slot);
}

Run LaunchSet::unoptimized_run() {
  FileProblem& other = unoptimized_problem_.emplace(problem);
  for (KernelLaunch& call : other.subject.launches) {
    call.options = trim(call.options + " -cl-opt-disable");
    // C99 gives an `inline` function no definition that can be called, and now none is inlined.
    try {
      program_of(context.device, *problem.file, call);
    } catch (const Skip&) {
      call.options += " -Dinline= -D__inline= -D__inline__=";
    }
  }
  return {&other, &other.subject, &contents};
}

Run LaunchSet::first_variant_run() {
  const FileProblem& first =
      first_problem_.emplace(problem_on_device(context, *problem.file, *first_variant));
  first_contents_ = contents;
  std::optional<Contents> own;
  for (std::size_t i = 0; i < first.slots.size(); ++i) {
    const auto& [theirs, ours] = std::tie(first.slots[i], problem.slots[i]);
    const bool has_same_type = theirs.type.full_name() == ours.type.full_name();
    if ((theirs.extents == ours.extents && has_same_type) ||
        !(contents[i] || ours.written->is_judged())) {
      continue;
    }
    // Partial sums, and the room for them, may be more or fewer.
    if (!has_same_type || (ours.kind() != Kind::scratch && !ours.written->length &&
                           ours.written->compare != Compare::sum)) {
      throw Skip(fmt::format(
          "{} has another size or type in the first variant, so only a reference can judge it",
          ours.name()));
    }
    if (!own) {
      own = make_contents(first, seed);
    }
    first_contents_[i] = (*own)[i];
  }
  return {&first, &first.subject, &first_contents_};
}

// With another prefill than the subject's, what neither writes does not pass. It must pass if the
// file says that there is memory which nothing need write.
Prefill LaunchSet::reference_prefill() const {
  const TestFile& file = *problem.file;
  const bool may_stay_unwritten =
      std::ranges::any_of(file.arguments, [](const auto& one) { return !one.undefined.empty(); }) ||
      file.skips("written");
  return may_stay_unwritten ? Prefill::positive : Prefill::negative;
}

Run LaunchSet::reference_run() const {
  return {&problem, &*problem.reference, &contents, reference_prefill()};
}

void LaunchSet::launch_reference() {
  if (reference) {
    return;
  }
  if (problem.reference) {
    reference = launch(reference_run());
  } else if (!problem.file->reference_program.empty()) {
    context.report_stage({"the reference program", false});
    reference = run_reference_program(problem, contents);
    context.report_stage({});
  }
}

std::string LaunchSet::describe() const {
  const std::vector<KernelLaunch>& launches = problem.subject.launches;
  const KernelLaunch& call = launches.front();
  const char* place = is_simulator_case(context.id) ? ", on Oclgrind" : "";
  if (launches.size() > 1) {
    Strings kernels;
    for (const KernelLaunch& one : launches) {
      add_unique(kernels, one.kernel);
    }
    return fmt::format("{} launches of {}{}", launches.size(), join(kernels, ", "), place);
  }
  return fmt::format("{} on {} work-item{}{}{}", call.kernel, clvet::describe(call.global),
                     product(call.global) == 1 ? "" : "s",
                     call.local.empty() ? "" : " in groups of " + clvet::describe(call.local),
                     place);
}

}  // namespace clvet::user_suite
