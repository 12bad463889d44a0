#include "suites/builtin/sweep.hpp"

#include <bit>

#include "harness/measure.hpp"
#include "suites/builtin/call_trial.hpp"
#include "suites/builtin/sweeper.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr Bound screen_bound = {Basis::derived, "docs/builtin-bounds.md, \"Sweeps\""};

// The longest that all the slices of one function may take, unless a selector names it.
constexpr double sweep_budget_seconds = 60;

constexpr double all_floats = 0x1p32;
constexpr std::uint32_t slice_length = (std::uint64_t{1} << 32) / sweep_slices;
// A slice then has enough runs to fill a GPU, and a run is short for any driver's limit on loops.
constexpr std::uint32_t run_length = 4096;

// The screen clears nearly all of a slice, and MPFR has the last word on the rest.
class SliceSweep {
 public:
  SliceSweep(Case& context, const Features& features, const Overload& overload)
      : context_(context),
        overload_(overload),
        profile_(features.profile),
        sweeper_(context.device, features, overload) {}

  SweepOutcome run(std::uint32_t first, std::uint32_t runs_at_once) {
    constexpr std::uint32_t runs = slice_length / run_length;
    for (std::uint32_t done = 0; done < runs && !outcome_.broken_screen; done += runs_at_once) {
      const Runs part = {first + done * run_length, runs_at_once, run_length, run_length};
      const Screened screened = sweeper_.screen_runs(part, context_.random.bits());
      for (const ScreenSample& sample : screened.samples) {
        check_sample(sample);
      }
      share_ = static_cast<double>(done + runs_at_once) / runs;
      for (std::uint32_t i = 0; i < part.count && !outcome_.broken_screen; ++i) {
        take(screened.runs[i], part.first + i * run_length);
      }
      context_.report_progress(share_);
    }
    return std::move(outcome_);
  }

 private:
  Expected expected_at(Bits input) const { return expected_of({overload_, profile_, {input}}); }

  void fail_screen(std::uint32_t input, const std::string& got, const std::string& allowed) {
    outcome_.broken_screen = Failure(
        screen_bound, "the screen is broken, so the sweep cannot be trusted",
        "x = " + describe_number(std::bit_cast<float>(input)), got, allowed, "a broken screen");
  }

  void check_sample(const ScreenSample& sample) {
    const Expected expected = expected_at(sample.input);
    if (!sweeper_.screen().agrees(sample.value, expected)) {
      fail_screen(static_cast<std::uint32_t>(sample.input), describe_number(sample.value),
                  describe_number(static_cast<double>(expected.reference)));
    }
  }

  void take(const RunSummary& summary, std::uint32_t first) {
    if (summary.tried != run_length || summary.input - first >= run_length) {
      fail_screen(first, counted(summary.tried, "input") + " tried from here",
                  counted(run_length, "input"));
      return;
    }
    const ScalarType& type = overload_.result();
    const SweepOutcome::Result result = {summary.input,
                                         number_of(type, stepped(type, summary.result, 0))};
    outcome_.errors.push_back({std::bit_cast<float>(summary.input), summary.error});
    if (summary.error >= outcome_.worst_error) {
      outcome_.worst = result;
      outcome_.worst_error = summary.error;
    }
    outcome_.ordinary.suspects += summary.suspects;
    outcome_.special.suspects += summary.special_suspects;
    if (summary.suspects > 0) {
      judge(result, outcome_.ordinary);
    }
    if ((summary.suspects > 1 && !outcome_.ordinary.first_wrong) ||
        (summary.special_suspects > 0 && !outcome_.special.first_wrong)) {
      judge_other_suspects(first);
    }
  }

  void judge(const SweepOutcome::Result& result, SweepOutcome::Part& part) const {
    if (part.first_wrong) {
      return;
    }
    const Expected expected = expected_at(result.input);
    if (expected.is_defined && !expected.allowed.contains(result.got)) {
      part.first_wrong = result;
    }
  }

  // A summary names only the worst of its run. If that is right after all, others may still be
  // wrong.
  void judge_other_suspects(std::uint32_t first) {
    const Screen& screen = sweeper_.screen();
    const Array results = sweeper_.raw_results({first, 1, run_length, run_length});
    for (std::uint32_t i = 0; i < run_length; ++i) {
      const auto [error, is_special] = screen.estimate(first + i, results.number(i));
      if (screen.is_suspect(error)) {
        judge({first + i, results.exact(i)}, is_special ? outcome_.special : outcome_.ordinary);
      }
    }
    context_.report_progress(share_);
  }

  Case& context_;
  const Overload& overload_;
  Profile profile_;
  Sweeper sweeper_;
  SweepOutcome outcome_;
  double share_ = 0;
};

class SweepTrial : public Trial {
 public:
  SweepTrial(Case& context, Features features, const CallCase& call, double seconds,
             SharedOutcome outcome)
      : context_(context),
        features_(std::move(features)),
        overload_(call.overload()),
        is_special_(call.is_special),
        first_(static_cast<std::uint32_t>(*call.slice * slice_length)),
        outcome_(std::move(outcome)) {
    // A display's watchdog ends a launch that takes seconds.
    constexpr double seconds_for_a_launch = 1;
    const double runs = seconds_for_a_launch / seconds * all_floats / run_length;
    constexpr std::uint32_t all_runs = slice_length / run_length;
    runs_at_once_ =
        std::bit_floor(static_cast<std::uint32_t>(std::clamp<double>(runs, 256, all_runs)));
  }

  std::string describe() const override {
    return fmt::format("the floats with bits from {:#010x} to {:#010x}", first_,
                       first_ + (slice_length - 1));
  }
  void upload() override {}
  void launch() override { sweep(); }
  void download() override {}

  Verdict judge(const Bytes* /*reference*/) const override {
    const SweepOutcome& outcome = sweep();
    const auto& [first_wrong, suspects] = own_part();
    if (outcome.broken_screen && !first_wrong) {
      return outcome.broken_screen;
    }
    const std::optional<Measurement> worst = is_special_ ? std::nullopt : measure(*outcome.worst);
    if (!first_wrong) {
      return std::nullopt;
    }
    const Calls call = call_of(first_wrong->input);
    Mismatches mismatches;
    mismatches.note(false, [&] {
      Mismatch mismatch =
          mismatch_of(call, 0, 0, call.expected(0)[0]->allowed, own_part().first_wrong->got);
      mismatch.expressions = {"result"};
      // One wrong value shows no pattern.
      mismatch.patterns.clear();
      return mismatch;
    });
    Verdict verdict = mismatches.tally().verdict("result");
    verdict->what =
        fmt::format("a result is wrong, and {} of {} are suspect", suspects, slice_length);
    verdict->judged = slice_length;
    if (worst && worst->value > worst->limit && overload_.function->limits.f32 > 0) {
      verdict->error_plot = plot_of(outcome.errors, *worst);
    }
    return verdict;
  }

  // Only the sweep can say which input is wrong, so making the smaller trial may run it.
  Trials smaller() const override {
    return {[whole = *this]() -> std::unique_ptr<Trial> {
      const auto& first_wrong = whole.own_part().first_wrong;
      if (!first_wrong) {
        throw Skip("no one input is wrong");
      }
      return std::make_unique<CallTrial>(whole.context_,
                                         CallProblem{whole.call_of(first_wrong->input)});
    }};
  }

  std::string reproducer(bool /*has_result*/) const override {
    throw Skip("the failure shows in the sweep's kernel, and not in one call with one input");
  }

 private:
  const SweepOutcome& sweep() const {
    if (!*outcome_) {
      *outcome_ = SliceSweep(context_, features_, overload_).run(first_, runs_at_once_);
    }
    return **outcome_;
  }

  const SweepOutcome::Part& own_part() const {
    return is_special_ ? sweep().special : sweep().ordinary;
  }

  Calls call_of(Bits input) const {
    Calls calls(overload_, std::make_shared<Oracle>(features_.profile));
    calls.add(std::array{input});
    return calls;
  }

  std::optional<Measurement> measure(const SweepOutcome::Result& result) const {
    const Calls call = call_of(result.input);
    if (call.count() == 0 || call.expected(0)[0]->unit == 0) {
      return std::nullopt;
    }
    const Measurement worst =
        measurement_of(call, 0, 0, call.expected(0)[0]->error_of(overload_.result(), result.got));
    context_.measure(worst);
    return worst;
  }

  Case& context_;
  Features features_;
  Overload overload_;
  bool is_special_;
  std::uint32_t first_;
  SharedOutcome outcome_;
  std::uint32_t runs_at_once_;
};

// How long all 2^32 floats would take. It may be far too high if it is within the budget.
double estimate_seconds(Device& device, const Features& features, const Overload& overload) {
  Sweeper sweeper(device, features, overload);
  // The runs are spread over all the floats, since large arguments can cost far more than small.
  constexpr std::uint32_t count = 1 << 14;
  Runs runs = {0, count, 1, (std::uint64_t{1} << 32) / count};
  const auto time_runs = [&] { return time_once([&] { sweeper.screen_runs(runs, 0); }); };
  time_runs();
  // A short probe mostly measures the cost of a launch, so it grows until its answer is clear.
  constexpr double long_enough = 0.25;
  for (;; runs.length *= 4) {
    const double seconds = time_runs();
    const double estimate = seconds * all_floats / (static_cast<double>(count) * runs.length);
    if (estimate <= sweep_budget_seconds / 4 || seconds > long_enough ||
        runs.length == run_length) {
      return estimate;
    }
  }
}

}  // namespace

Trials Sweeps::prepare(Case& context, const Features& features, const CallCase& call) {
  auto estimate = seconds_.find(call.function);
  if (estimate == seconds_.end()) {
    estimate =
        seconds_.emplace(call.function, estimate_seconds(context.device, features, call.overload()))
            .first;
  }
  const double seconds = estimate->second;
  if (seconds > sweep_budget_seconds && !context.is_named) {
    // With one digit, functions that take about as long share a reason.
    const double rounded = std::strtod(fmt::format("{:.0e}", seconds).c_str(), nullptr);
    throw Skip(
        fmt::format("the function's sweep would take about {:.0f} s, which is over the "
                    "budget of {} s; name the function in a selector to run it",
                    rounded, sweep_budget_seconds));
  }
  if (const std::pair slice(call.function, *call.slice);
      std::exchange(last_slice_, slice) != slice) {
    last_outcome_ = std::make_shared<std::optional<SweepOutcome>>();
  }
  return {[&context, features, call, seconds, outcome = last_outcome_] {
    return std::make_unique<SweepTrial>(context, features, call, seconds, outcome);
  }};
}

}  // namespace clvet::builtin_suite
