#include "suites/user/promises.hpp"

#include "record/patterns.hpp"
#include "suites/user/agreement.hpp"
#include "suites/user/arrangement.hpp"
#include "suites/user/rounding.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

using Form = Violation::Form;
using Found = std::optional<Violation>;

constexpr std::array prefills = {Prefill::positive, Prefill::negative, Prefill::not_a_number};

constexpr Bound written_bound = {
    Basis::spec, "a kernel writes all of an output; one that it writes in part is an in_out"};
constexpr Bound reads_bound = {
    Basis::spec, "a kernel reads only its inputs; an output that it also reads is an in_out"};

template <Kind kind>
bool has_kind(const TestFile& file, bool /*is_first*/) {
  return std::ranges::count(file.arguments, kind, &Argument::kind) > 0;
}

bool is_result_without_reference(const Argument& argument) {
  return argument.is_judged() && !argument.has_own_reference;
}

bool lacks_a_reference(const TestFile& file) {
  return std::ranges::any_of(file.arguments, is_result_without_reference);
}

bool leaves_a_group(const TestFile& file) {
  return std::ranges::any_of(file.subject.invocations,
                             [](const Invocation& one) { return one.local.empty(); });
}

Found damage_of(Form form, const std::optional<Damage>& damage, const Run& run) {
  return damage ? Found({form, damage->failure, run, damage->slot, damage->index}) : std::nullopt;
}

template <Form form, std::optional<Damage> Outcome::*damage>
Found find_damage(LaunchSet& launches) {
  for (const Prefill prefill : prefills) {
    if (Found found = damage_of(form, launches.outcome(prefill).*damage, launches.run(prefill))) {
      return found;
    }
  }
  return std::nullopt;
}

std::vector<bool> untouched_in_both(const Output& first, const Output& second) {
  if (first.untouched.size() != second.untouched.size()) {
    return {};
  }
  std::vector<bool> both(first.untouched.size());
  std::transform(first.untouched.begin(), first.untouched.end(), second.untouched.begin(),
                 both.begin(), std::logical_and());
  return both;
}

Found find_unwritten(LaunchSet& launches) {
  for (const auto& [slot, output] : launches.outcome().outputs) {
    if (launches.problem.slots[slot].kind() != Kind::output) {
      continue;
    }
    const std::string& name = launches.problem.slots[slot].name();
    const Array& values = output.values;
    std::vector<bool> unwritten =
        untouched_in_both(output, launches.outcome(Prefill::negative).outputs.at(slot));
    unwritten.resize(output.length * values.type.lanes);
    Tally tally;
    for (std::size_t i = 0; i < unwritten.size(); ++i) {
      tally.note(!unwritten[i], [&]() -> Tally::Evidence {
        return {written_bound,
                values.describe_place(name, i),
                "what it held before",
                "any value that the kernel writes",
                {patterns::not_written}};
      });
    }
    if (tally.has_wrong()) {
      tally.illustrate(map_of(name, values, unwritten));
      return {
          {Form::unwritten, *tally.verdict("value"), launches.run(), slot, tally.first_wrong()}};
    }
  }
  return std::nullopt;
}

struct AgreementRule {
  const char* pattern;
  Bound bound;
  std::string how;  // says how the other run differs
  bool is_same_code;
  bool skips_referenced = false;   // leaves out what has a reference of its own
  bool is_other_expected = false;  // the case's own launch is the one that a failure calls wrong
};

// What a failure calls the numbers that are compared.
std::string compared_name(const Slot& slot) {
  switch (slot.written->compare) {
    case Compare::sum:
      return fmt::format("sum({})", slot.name());
    case Compare::any_order:
      return fmt::format("sorted({})", slot.name());
    default:
      return slot.name();
  }
}

// A tolerance in ulps is in those of the result's own type, also where its sum has a wider one.
Tolerance for_compared(const Slot& slot, const Array& compared, Tolerance tolerance) {
  if (slot.type.is_real()) {
    tolerance.ulps *= slot.type.format().unit_roundoff() / compared.type.format().unit_roundoff();
  }
  return tolerance;
}

// Compares the case's first launch with `other`.
Found find_difference(LaunchSet& launches, const Run& other, const Outcome& outcome,
                      const AgreementRule& rule) {
  Results ours;
  Results theirs;
  for (const auto& [index, first] : launches.outcome().outputs) {
    if (!rule.skips_referenced || !launches.problem.slots[index].written->has_own_reference) {
      ours[index] = {&first.values, first.length};
      theirs[index] = {&outcome.outputs.at(index).values, outcome.outputs.at(index).length};
    }
  }
  const Arrangement one(launches.problem, ours);
  const Arrangement another(*other.problem, theirs);
  for (const auto& [index, result] : ours) {
    const Slot& slot = launches.problem.slots[index];
    const Output& first = launches.outcome().outputs.at(index);
    const Array& values = one.at(index);
    // The result that gives the length differs too, and is reported.
    if (values.count() != another.at(index).count()) {
      continue;
    }
    Agreement agreement(launches, index, first, rule.is_same_code);
    const Tolerance tolerance = for_compared(slot, values, agreement.tolerance);
    const std::optional<Array> excused = agreement.excuse(values, another.at(index));
    const Array& others = excused ? *excused : another.at(index);
    const std::vector<bool> unwritten = is_reordered(slot)
                                            ? std::vector<bool>()
                                            : untouched_in_both(first, outcome.outputs.at(index));
    auto mismatch = Comparison{compared_name(slot),
                               rule.is_other_expected ? values : others,
                               rule.is_other_expected ? others : values,
                               tolerance,
                               rule.bound,
                               unwritten,
                               true,
                               true,
                               slot.written->compare == Compare::bits}
                        .run();
    if (mismatch) {
      mismatch->failure.pattern = rule.pattern;
      mismatch->failure.input += "; " + rule.how;
      const bool varies = rule.pattern == patterns::varies_by_run;
      const double size = varies ? magnitude_of(slot, first) : values.number(mismatch->index);
      return {{.form = varies ? Form::variation : Form::difference,
               .failure = mismatch->failure,
               .run = launches.run(),
               .slot = index,
               .index = mismatch->index,
               .slack = slack(values.type, size, tolerance),
               .other = other,
               .sorted_with = one.sorted_with(index),
               .lengths = {result.length, theirs.at(index).length}}};
    }
  }
  return std::nullopt;
}

// A real program may well not care in which order its work-items append to a list.
void skip_if_order_may_count(const LaunchSet& launches, std::string_view effect) {
  if (launches.problem.file->capture && launches.traits().may_depend_on_order) {
    throw Skip(fmt::format("{}: {}, which the order of atomic operations may explain",
                           launches.problem.subject.launches.front().kernel, effect));
  }
}

// For a captured launch whose results are not those of another `source`: a build or a device.
void skip_if_permitted(LaunchSet& launches, const std::map<std::size_t, Array>& other,
                       std::string_view source) {
  const std::string effect = fmt::format("its results differ from another {}'s", source);
  skip_if_order_may_count(launches, effect);
  if (rounding_explains(launches, other)) {
    throw Skip(fmt::format("{}: {}, but it amplifies rounding enough to explain that",
                           launches.problem.subject.launches.front().kernel, effect));
  }
}

int repeat_count(const LaunchSet& launches) {
  return launches.context.full ? 40 : 5;
}

Found find_variation(LaunchSet& launches) {
  for (int number = 2; number <= repeat_count(launches); ++number) {
    const AgreementRule rule = {patterns::varies_by_run, agreement_bound(*launches.problem.file),
                                fmt::format("run {} against the first", number), true};
    if (Found found =
            find_difference(launches, launches.run(), launches.launch(launches.run()), rule)) {
      skip_if_order_may_count(launches, "its results vary from launch to launch");
      return found;
    }
  }
  return std::nullopt;
}

// A kernel whose results vary from run to run differs from anything, so that is reported instead.
Found or_variation(LaunchSet& launches, const Found& difference) {
  Found variation = find_variation(launches);
  return variation ? variation : difference;
}

Found find_stray_read(LaunchSet& launches) {
  const AgreementRule rule = {
      patterns::stray_read, reads_bound,
      "with other values around the buffers and in the outputs before the launch", true};
  for (const Prefill prefill : std::span(prefills).subspan(1)) {
    if (Found found =
            find_difference(launches, launches.run(prefill), launches.outcome(prefill), rule)) {
      if (launches.problem.file->capture &&
          !find_difference(launches, launches.run(prefill), launches.launch(launches.run(prefill)),
                           rule)) {
        skip_if_order_may_count(launches, "its results vary from launch to launch");
        found->failure.pattern = patterns::varies_by_run;
      }
      return or_variation(launches, found);
    }
  }
  return std::nullopt;
}

// A work-group size for each launch that leaves it to the driver, and the others' own. Returns
// nothing if none leaves it.
std::vector<Extents> groups_near(LaunchSet& launches, std::size_t wanted, Strings& described) {
  Device& device = launches.context.device;
  std::vector<Extents> groups;
  for (const KernelLaunch& call : launches.problem.subject.launches) {
    const cl::Kernel kernel = build_kernel(device, launches.problem, call);
    const bool is_free =
        call.local.empty() && required_group(device, kernel.get(), call.global.size()).empty();
    groups.push_back(is_free ? group_near(device, kernel.get(), call.global, wanted) : call.local);
    if (is_free) {
      add_unique(described, describe(groups.back()));
    }
  }
  return described.empty() ? std::vector<Extents>() : groups;
}

Found find_other_groups(LaunchSet& launches) {
  std::vector<std::vector<Extents>> tried = {{}};
  for (const std::size_t wanted : {1, 8, 256}) {
    Strings described;
    Run run = launches.run();
    run.groups = groups_near(launches, wanted, described);
    if (contains(tried, run.groups)) {
      continue;
    }
    tried.push_back(run.groups);
    const AgreementRule rule = {
        patterns::varies_by_group, agreement_bound(*launches.problem.file),
        fmt::format("in groups of {} against the driver's choice", join(described, ", ")), false};
    if (Found found = find_difference(launches, run, launches.launch(run), rule)) {
      return found;
    }
  }
  return std::nullopt;
}

Found find_other_variant(LaunchSet& launches) {
  Strings differences;
  for (const auto& [name, word] : launches.first_variant->words) {
    if (word != launches.problem.scope.words.at(name)) {
      differences.push_back(fmt::format("{} = {}", name, word));
    }
  }
  const Run run = launches.first_variant_run();
  const AgreementRule rule = {patterns::varies_by_group, agreement_bound(*launches.problem.file),
                              "with " + join(differences, ", ") + " against this variant", false,
                              true};
  return find_difference(launches, run, launches.launch(run), rule);
}

Found find_group_dependence(LaunchSet& launches) {
  Found found;
  if (launches.first_variant && lacks_a_reference(*launches.problem.file)) {
    found = find_other_variant(launches);
  }
  // A benchmark times the driver's choice alone, and its size would make a poor one slow.
  if (!found && leaves_a_group(*launches.problem.file) && !launches.context.is_benchmark()) {
    found = find_other_groups(launches);
  }
  return found ? or_variation(launches, found) : found;
}

const Stage unoptimized_stage = {"the launch without optimisation", false};

Outcome launch_unoptimized(const LaunchSet& launches, const Run& run) {
  try {
    return launch_once(launches.context, run, unoptimized_stage);
  } catch (const OpenclError& error) {
    throw Skip(fmt::format("without optimisation, {}", split(error.what(), '\n').front()));
  } catch (const Skip& skip) {
    throw Skip(fmt::format("without optimisation, {}", skip.what()));
  }
}

bool is_same(const LaunchSet& launches, const Outcome& one, const Outcome& other) {
  return std::ranges::all_of(one.outputs, [&](const auto& entry) {
    const auto& [index, output] = entry;
    const Array& values = other.outputs.at(index).values;
    return Agreement(launches, index, output, true)
               .excuse(output.values, values)
               .value_or(values)
               .bytes == output.values.bytes;
  });
}

Found find_optimizer_dependence(LaunchSet& launches) {
  launches.context.report_stage(unoptimized_stage);
  const Run run = launches.unoptimized_run();
  const Outcome outcome = launch_unoptimized(launches, run);
  const AgreementRule rule = {.pattern = patterns::varies_by_optimization,
                              .bound = agreement_bound(*launches.problem.file),
                              .how = "against a build with -cl-opt-disable",
                              .is_same_code = false,
                              .is_other_expected = true};
  Found difference = find_difference(launches, run, outcome, rule);
  Found variation = find_variation(launches);
  if (!variation) {
    if (difference) {
      skip_if_permitted(launches, results_of(outcome), "build");
    }
    return difference;
  }
  // A miscompiled kernel may read a stale register, and then only the optimised build varies.
  for (int number = 2; number <= repeat_count(launches); ++number) {
    if (!is_same(launches, outcome, launch_unoptimized(launches, run))) {
      return variation;
    }
  }
  variation->failure.pattern = patterns::varies_by_optimization;
  variation->failure.input += "; a build with -cl-opt-disable does not vary";
  return difference ? difference : variation;
}

Found finish_simulation(LaunchSet& launches) {
  if (launches.problem.is_sampled) {
    throw Skip(
        "a launch is too large for Oclgrind, which ran only its first and last work-groups; give "
        "the program a smaller input");
  }
  return std::nullopt;
}

// Another device is no more right than this one, so --against asks only that the two agree.
std::pair<Tolerance, std::string> tolerance_of(const FileProblem& problem, const Slot& slot,
                                               const Agreement& agreement) {
  if (problem.file->is_against) {
    return {agreement.tolerance, std::string(agreement_bound(*problem.file).rule)};
  }
  if (slot.written->compare == Compare::bits) {
    return {{}, slot.written->compare_where + ", the exact bits"};
  }
  return {slot.tolerance.value_or(Tolerance()), slot.tolerance
                                                    ? slot.written->tolerance->rule
                                                    : problem.file->path + " gives no tolerance"};
}

Found judge_output(const LaunchSet& launches, std::size_t index, const Output& output,
                   const Arrangement& results, const Array& expected) {
  const Slot& slot = launches.problem.slots[index];
  const Array& got = results.at(index);
  Agreement agreement(launches, index, output, false);
  const auto [tolerance, rule] = tolerance_of(launches.problem, slot, agreement);
  const Bound bound = {launches.problem.file->is_against ? Basis::policy : Basis::spec, rule};
  if (got.count() != expected.count()) {
    const Failure failure(bound, slot.name() + " has the wrong length", slot.written->length.text,
                          counted(product(got.extents), "element"),
                          counted(product(expected.extents), "element"));
    return {{Form::wrong_length, failure, launches.run(), index}};
  }
  const bool wants_bits = slot.written->compare == Compare::bits;
  const std::vector<bool> none;
  const std::optional<Array> excused =
      launches.problem.file->is_against ? agreement.excuse(got, expected) : std::nullopt;
  const auto mismatch = Comparison{compared_name(slot),
                                   got,
                                   excused ? *excused : expected,
                                   for_compared(slot, got, tolerance),
                                   bound,
                                   is_reordered(slot) ? none : output.untouched,
                                   false,
                                   false,
                                   wants_bits}
                            .run();
  if (!mismatch) {
    return std::nullopt;
  }
  Violation violation = {.form = Form::wrong_value,
                         .failure = mismatch->failure,
                         .run = launches.run(),
                         .slot = index,
                         .index = mismatch->index,
                         .allowed = mismatch->allowed,
                         .sorted_with = results.sorted_with(index),
                         .lengths = {output.length}};
  if (wants_bits && got.type.lane() == expected.type.lane()) {
    violation.bits.assign(expected.at(mismatch->index),
                          expected.at(mismatch->index) + got.type.size);
  }
  return violation;
}

// What each result that has a reference must be.
std::map<std::size_t, Array> expected_results(const LaunchSet& launches, const Outcome& outcome,
                                              const Bytes* other_device) {
  const FileProblem& problem = launches.problem;
  const std::optional<Outcome>& reference = launches.reference;
  std::map<std::size_t, Array> expected;
  std::size_t offset = 0;
  for (const auto& [index, output] : outcome.outputs) {
    const Slot& slot = problem.slots[index];
    const std::size_t size = output.values.bytes.size();
    if (slot.written->expected.from != Values::From::nothing && !problem.file->is_against) {
      launches.context.report_stage({"the expected values of " + slot.name(), false});
      expected.emplace(index, make_expected(problem, launches.contents, slot, output.length));
      launches.context.report_stage({});
    } else if (reference && reference->outputs.contains(index)) {
      expected.emplace(index, reference->outputs.at(index).values);
    } else if (other_device != nullptr && offset + size <= other_device->size()) {
      Array& values = expected.try_emplace(index, slot.type, slot.extents).first->second;
      std::copy_n(&(*other_device)[offset], size, values.at(0));
    }
    offset += size;
  }
  return expected;
}

constexpr auto always = [](const TestFile&, bool) { return true; };

constexpr std::array<Promise, 9> every_promise = {{
    {"bounds", always, find_damage<Form::overrun, &Outcome::overrun>},
    {"inputs", has_kind<Kind::input>, find_damage<Form::changed_input, &Outcome::changed_input>},
    {"written", has_kind<Kind::output>, find_unwritten},
    {reads_promise, always, find_stray_read},
    {"repeats", always, find_variation},
    {"groups",
     [](const TestFile& file, bool is_first) {
       return leaves_a_group(file) || (!is_first && lacks_a_reference(file));
     },
     find_group_dependence},
    {optimizer_promise, [](const TestFile& file, bool) { return file.capture.has_value(); },
     find_optimizer_dependence},
    {values_promise, always, nullptr},
    // The simulator itself reports what breaks it.
    {simulator_promise, always, finish_simulation},
}};

}  // namespace

std::vector<const Promise*> promises_of(const TestFile& file, bool is_first) {
  std::vector<const Promise*> kept;
  for (const Promise& promise : every_promise) {
    if (promise.applies(file, is_first) && !file.skips(promise.name)) {
      kept.push_back(&promise);
    }
  }
  return kept;
}

const Promise& promise_of(const CaseId& id) {
  return row_named(every_promise, id.at(promise_key));
}

void require_known_checks(const TestFile& file) {
  for (const Text& name : file.skipped_checks) {
    if (find_named(every_promise, name.text) == nullptr) {
      name.refuse(unknown_name("check", name.text, names_of(every_promise)));
    }
  }
}

bool judges_values(const TestFile& file) {
  return file.reference_device || std::ranges::any_of(file.arguments, [](const Argument& argument) {
           return argument.is_judged() && argument.has_own_reference;
         });
}

Strings unjudged_results(const TestFile& file) {
  Strings names;
  for (const Argument& argument : file.arguments) {
    if (!file.reference_device && is_result_without_reference(argument)) {
      names.push_back(argument.name.text);
    }
  }
  return names;
}

bool is_judged(const TestFile& file, const CaseId& id) {
  return id.at(promise_key) != values_promise ||
         (judges_values(file) && id.pairs().back().first != unjudged_key);
}

Found judge_values(const LaunchSet& launches, const Outcome& outcome, const Bytes* other_device) {
  const FileProblem& problem = launches.problem;
  const std::optional<Outcome>& reference = launches.reference;
  if (reference && reference->overrun) {
    Found found = damage_of(Form::overrun, reference->overrun, launches.reference_run());
    found->failure.what = "in the reference kernel, " + found->failure.what;
    return found;
  }
  const std::map<std::size_t, Array> expected = expected_results(launches, outcome, other_device);
  Results got;
  Results wanted;
  for (const auto& [index, values] : expected) {
    const Output& output = outcome.outputs.at(index);
    got[index] = {&output.values, output.length};
    // A reference that is shorter than the array has its own length.
    const bool is_whole = values.count() == output.values.count();
    wanted[index] = {&values, is_whole ? output.length : product(values.extents)};
  }
  const Arrangement results(problem, got);
  const Arrangement references(problem, wanted);
  for (const auto& [index, values] : expected) {
    if (Found found = judge_output(launches, index, outcome.outputs.at(index), results,
                                   references.at(index))) {
      return found;
    }
  }
  return std::nullopt;
}

Found judge_launch(const LaunchSet& launches, const Outcome& outcome, const Bytes* other_device) {
  const auto keeps = [&](std::string_view name) { return !launches.problem.file->skips(name); };
  if (outcome.overrun && keeps("bounds")) {
    return damage_of(Form::overrun, outcome.overrun, launches.run());
  }
  if (outcome.changed_input && keeps("inputs")) {
    return damage_of(Form::changed_input, outcome.changed_input, launches.run());
  }
  return keeps(values_promise) ? judge_values(launches, outcome, other_device) : std::nullopt;
}

Found judge_own_values(LaunchSet& launches, const Bytes* other_device) {
  const Outcome& outcome = launches.outcome();
  Found found = judge_values(launches, outcome, other_device);
  if (!found || !launches.problem.file->capture) {
    return found;
  }
  // A kernel whose results vary differs from anything.
  if (Found variation = find_variation(launches)) {
    return variation;
  }
  if (launches.problem.file->is_against) {
    skip_if_permitted(launches, expected_results(launches, outcome, other_device), "device");
  }
  return found;
}

Bytes pack_outputs(const Outcome& outcome) {
  Bytes all;
  for (const auto& [index, output] : outcome.outputs) {
    all.insert(all.end(), output.values.bytes.begin(), output.values.bytes.end());
  }
  return all;
}

}  // namespace clvet::user_suite
