#include "suites/user/promises.hpp"

#include "record/patterns.hpp"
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
constexpr Bound agreement_bound = {Basis::policy, "docs/test-files.md, \"Results that vary\""};

template <Kind kind>
bool has_kind(const TestFile& file, bool /*is_first*/) {
  return std::ranges::count(file.arguments, kind, &Argument::kind) > 0;
}

bool is_result_without_reference(const Argument& argument) {
  return is_result(argument.kind) && !argument.has_own_reference;
}

bool lacks_a_reference(const TestFile& file) {
  return std::ranges::any_of(file.arguments, is_result_without_reference);
}

Found damage_of(Form form, const std::optional<Damage>& damage, const Run& run) {
  return damage ? Found({form, damage->failure, run, damage->slot}) : std::nullopt;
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
  std::vector<bool> both(first.untouched.size());
  std::transform(first.untouched.begin(), first.untouched.end(), second.untouched.begin(),
                 both.begin(), std::logical_and());
  return both;
}

Found find_unwritten(LaunchSet& launches) {
  for (const auto& [slot, output] : launches.outcome().outputs) {
    const std::string& name = launches.problem.slots[slot].name();
    const Array& values = output.values;
    const std::vector<bool> unwritten =
        untouched_in_both(output, launches.outcome(Prefill::negative).outputs.at(slot));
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

double largest_finite(const Array& array) {
  double largest = 0;
  for (std::size_t i = 0; i < array.count(); ++i) {
    largest =
        std::isfinite(array.number(i)) ? std::max(largest, std::abs(array.number(i))) : largest;
  }
  return largest;
}

// Returns how far apart two results may be. Each may be off by the file's tolerance. Without one,
// the same code must give the same bits, and other code must agree in half of the digits.
Tolerance agreement_tolerance(const Slot& slot, const Array& first, bool is_same_code) {
  if (const auto& stated = slot.tolerance) {
    return {2 * stated->ulps, 2 * stated->absolute, 2 * stated->relative};
  }
  if (is_same_code || !(slot.type.is_real() || slot.type.is_normalized())) {
    return {};
  }
  if (slot.type.is_normalized()) {
    return {.ulps = 1};
  }
  return {.absolute = std::sqrt(slot.type.format().unit_roundoff()) * largest_finite(first)};
}

struct AgreementRule {
  const char* pattern;
  Bound bound;
  std::string how;  // says how the other run differs
  bool is_same_code;
  bool skips_referenced = false;  // leaves out what has a reference of its own
};

// Compares the case's first launch with `other`.
Found find_difference(LaunchSet& launches, const Run& other, const Outcome& outcome,
                      const AgreementRule& rule) {
  for (const auto& [index, first] : launches.outcome().outputs) {
    const Slot& slot = launches.problem.slots[index];
    if (rule.skips_referenced && slot.written->has_own_reference) {
      continue;
    }
    const Output& second = outcome.outputs.at(index);
    const Tolerance tolerance = agreement_tolerance(slot, first.values, rule.is_same_code);
    const std::vector<bool> unwritten = untouched_in_both(first, second);
    auto mismatch = Comparison{slot.name(), second.values, first.values, tolerance,
                               rule.bound,  unwritten,     true,         true}
                        .run();
    if (mismatch) {
      mismatch->failure.pattern = rule.pattern;
      mismatch->failure.input += "; " + rule.how;
      const bool varies = rule.pattern == patterns::varies_by_run;
      const double size =
          varies ? largest_finite(first.values) : first.values.number(mismatch->index);
      return {{.form = varies ? Form::variation : Form::difference,
               .failure = mismatch->failure,
               .run = launches.run(),
               .slot = index,
               .index = mismatch->index,
               .slack = slack(slot.type, size, tolerance),
               .other = other}};
    }
  }
  return std::nullopt;
}

Found find_variation(LaunchSet& launches) {
  const int runs = launches.context.full ? 40 : 5;
  for (int number = 2; number <= runs; ++number) {
    const AgreementRule rule = {patterns::varies_by_run, agreement_bound,
                                fmt::format("run {} against the first", number), true};
    if (Found found =
            find_difference(launches, launches.run(), launches.launch(launches.run()), rule)) {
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
      return or_variation(launches, found);
    }
  }
  return std::nullopt;
}

Found find_other_groups(LaunchSet& launches) {
  const KernelLaunch& call = launches.problem.subject;
  Device& device = launches.context.device;
  const cl::Kernel kernel = build_kernel(device, launches.problem, call);
  if (!required_group(device, kernel.get(), call.global.size()).empty()) {
    return std::nullopt;
  }
  for (const Extents& group : some_groups(device, kernel.get(), call.global)) {
    Run run = launches.run();
    run.local = group;
    const AgreementRule rule = {
        patterns::varies_by_group, agreement_bound,
        fmt::format("in groups of {} against the driver's choice", describe(group)), false};
    if (Found found = find_difference(launches, run, launches.launch(run), rule)) {
      return found;
    }
  }
  return std::nullopt;
}

Found find_other_variant(LaunchSet& launches) {
  const FileProblem& first = *launches.first_variant;
  Strings differences;
  for (const auto& [name, word] : first.scope.words) {
    if (word != launches.problem.scope.words.at(name)) {
      differences.push_back(fmt::format("{} = {}", name, word));
    }
  }
  for (std::size_t i = 0; i < first.slots.size(); ++i) {
    const auto& [theirs, ours] = std::tie(first.slots[i], launches.problem.slots[i]);
    if ((launches.contents[i] || is_result(ours.kind())) &&
        (theirs.extents != ours.extents || theirs.type.full_name() != ours.type.full_name())) {
      throw Skip(
          fmt::format("{} has another size or type in the first variant, so only a "
                      "reference can judge it",
                      ours.name()));
    }
  }
  require_room(launches.context.device, first);
  const Run run = {&first, &first.subject};
  const AgreementRule rule = {patterns::varies_by_group, agreement_bound,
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
  if (!found && launches.problem.subject.local.empty() && !launches.context.is_benchmark()) {
    found = find_other_groups(launches);
  }
  return found ? or_variation(launches, found) : found;
}

Found judge_output(const LaunchSet& launches, std::size_t index, const Output& output,
                   const Array& expected) {
  const Slot& slot = launches.problem.slots[index];
  const Tolerance tolerance = slot.tolerance.value_or(Tolerance());
  const std::string rule = slot.tolerance ? slot.written->tolerance->rule
                                          : launches.problem.file->path + " gives no tolerance";
  const auto mismatch = Comparison{slot.name(), output.values,       expected,
                                   tolerance,   {Basis::spec, rule}, output.untouched}
                            .run();
  if (!mismatch) {
    return std::nullopt;
  }
  return {{Form::wrong_value, mismatch->failure, launches.run(), index, mismatch->index,
           mismatch->allowed}};
}

constexpr auto always = [](const TestFile&, bool) { return true; };

constexpr std::array<Promise, 7> every_promise = {{
    {"bounds", always, find_damage<Form::overrun, &Outcome::overrun>},
    {"inputs", has_kind<Kind::input>, find_damage<Form::changed_input, &Outcome::changed_input>},
    {"written", has_kind<Kind::output>, find_unwritten},
    {"reads", always, find_stray_read},
    {"repeats", always, find_variation},
    {"groups",
     [](const TestFile& file, bool is_first) {
       return file.subject.local.empty() || (!is_first && lacks_a_reference(file));
     },
     find_group_dependence},
    {values_promise, always, nullptr},
}};

}  // namespace

std::span<const Promise> promises() {
  return every_promise;
}

bool judges_values(const TestFile& file) {
  return file.reference_device || std::ranges::any_of(file.arguments, [](const Argument& argument) {
           return is_result(argument.kind) && argument.has_own_reference;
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
  std::size_t offset = 0;
  for (const auto& [index, output] : outcome.outputs) {
    const Slot& slot = problem.slots[index];
    const std::size_t size = output.values.bytes.size();
    std::optional<Array> expected;
    if (slot.written->expected.from != Values::From::nothing) {
      expected = make_expected(problem, launches.contents, slot);
    } else if (reference && reference->outputs.contains(index)) {
      expected = reference->outputs.at(index).values;
    } else if (other_device != nullptr && offset + size <= other_device->size()) {
      std::copy_n(&(*other_device)[offset], size, expected.emplace(slot.type, slot.extents).at(0));
    }
    offset += size;
    if (Found found = expected ? judge_output(launches, index, output, *expected) : std::nullopt) {
      return found;
    }
  }
  return std::nullopt;
}

Found judge_launch(const LaunchSet& launches, const Outcome& outcome, const Bytes* other_device) {
  if (outcome.overrun || outcome.changed_input) {
    return outcome.overrun ? damage_of(Form::overrun, outcome.overrun, launches.run())
                           : damage_of(Form::changed_input, outcome.changed_input, launches.run());
  }
  return judge_values(launches, outcome, other_device);
}

Bytes pack_outputs(const Outcome& outcome) {
  Bytes all;
  for (const auto& [index, output] : outcome.outputs) {
    all.insert(all.end(), output.values.bytes.begin(), output.values.bytes.end());
  }
  return all;
}

}  // namespace clvet::user_suite
