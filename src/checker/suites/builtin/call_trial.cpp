#include "suites/builtin/call_trial.hpp"

#include <numeric>

#include "harness/launch_stages.hpp"
#include "platform/deadline.hpp"
#include "record/patterns.hpp"
#include "suites/builtin/scripts.hpp"

namespace clvet::builtin_suite {
namespace {

Placement own_kernel(const Device& device, const CallProblem& problem) {
  const Overload& overload = problem.calls.overload();
  const auto program = std::make_shared<Program>(device, Features(device), *overload.function);
  problem.has_constants ? program->add_constants(problem.calls) : program->add(overload);
  program->finish();
  return {program};
}

// Launches the kernel with a `count` of 0, so that the real launch can have a short time limit.
void begin_short_launch(Case& context, cl_kernel kernel, cl_uint count, std::size_t global,
                        std::size_t local) {
  const auto set_count = [&](cl_uint value) {
    cl::check(clSetKernelArg(kernel, 1, sizeof value, &value), "clSetKernelArg");
  };
  const auto launch = [&] {
    context.report_stage({empty_launch_stage});
    cl::check(clEnqueueNDRangeKernel(context.device.queue(), kernel, 1, nullptr, &global, &local, 0,
                                     nullptr, nullptr),
              "clEnqueueNDRangeKernel");
    context.device.finish();
  };
  set_count(0);
  const Clock::time_point soon = seconds_from_now(1e-3);
  launch();
  // It may have been compiled just now, and then its time says nothing of the device.
  if (Clock::now() > soon) {
    launch();
  }
  set_count(count);
  context.report_stage({short_launch_stage});
}

constexpr std::string_view c_short_launch =
    R"(// A launch that makes no call leaves nothing to compile, so the next gets only 2 s.
static cl_uint no_calls[1] = {0};
CHECK(clSetKernelArg(kernel, 1, sizeof no_calls, no_calls));
CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, global, local, 0, NULL, NULL));
CHECK(clFinish(queue));
CHECK(clSetKernelArg(kernel, 1, sizeof count, count));
alarm(2);
)";

}  // namespace

CallTrial::CallTrial(Case& context, CallProblem problem)
    : ScriptTrial(context),
      context_(context),
      problem_(std::move(problem)),
      placement_(problem_.shared.program ? problem_.shared : own_kernel(context.device, problem_)) {
  const Calls& calls = problem_.calls;
  description = counted(calls.count(), "call");
  add_launch();
  std::array<bool, basis_names.size()> has_basis = {};
  for (std::size_t lane = 0, end = calls.count() * calls.overload().result().lanes; lane < end;
       ++lane) {
    if (const std::optional<Basis> basis = calls.basis_of(lane, problem_.promise)) {
      has_basis.at(static_cast<std::size_t>(*basis)) = true;
    }
  }
  // The strongest basis comes first, so that a failure on a weaker one never hides it.
  for (const Basis basis : {Basis::spec, Basis::derived, Basis::policy}) {
    if (basis == Basis::spec || has_basis.at(static_cast<std::size_t>(basis))) {
      expect("result", [this, basis](Mismatches& mismatches) { look(mismatches, basis); });
    }
  }
}

void CallTrial::add_launch() {
  const Calls& calls = problem_.calls;
  const Overload& overload = calls.overload();
  const Program& program = *placement_.program;
  std::map<Slot, const DeviceArray*> by_slot;
  for (std::size_t i = 0; i < overload.operands.size() && !problem_.has_constants; ++i) {
    by_slot[slot_of(overload, i)] = &input({operand_names.at(i)}, calls.operand_array(i));
  }
  if (overload.returned) {
    by_slot[Slot::returned] = &output("returned", *overload.returned, {calls.count()});
  }
  if (overload.stored) {
    by_slot[Slot::stored] = &output("stored", *overload.stored, {calls.count()});
  }
  result_ = by_slot.at(overload.function->judges_stored ? Slot::stored : Slot::returned);

  // One work-item makes all the calls that have constants.
  const std::size_t items = problem_.has_constants ? 1 : calls.count();
  std::vector<KernelArgument> arguments = {uint_argument(*this, "which", placement_.which),
                                           uint_argument(*this, "count", items)};
  for (const Slot slot : program.slots()) {
    // An array that only other cases use may be any.
    arguments.emplace_back(by_slot.contains(slot) ? *by_slot[slot] : *result_);
  }
  const std::size_t group = program.group_size();
  const std::size_t global = cl::divide_up(items, group) * group;
  script.step("", [&context = context_] { context.report_stage({kernel_creation_stage}); });
  const Term kernel = script.kernel(program.source(), program.options(), calls_kernel);
  script.set_arguments(kernel, arguments);
  script.step("", [&context = context_, kernel, items, global, group] {
    if (context.device.is_simulator()) {
      context.report_stage({});
    } else {
      begin_short_launch(context, reinterpret_cast<cl_kernel>(kernel.value()),
                         static_cast<cl_uint>(items), global, group);
    }
  });
  const Terms launch = {kernel, 1, nullptr, script.sizes("global", {global}),
                        script.sizes("local", {group})};
  // Only the reproducer of a crash or a hang is written without a launch.
  script.c_only([this] {
    return std::string(has_launched_ || context_.device.is_simulator() ? "" : c_short_launch);
  });
  script.enqueue(API(clEnqueueNDRangeKernel), launch);
  script.step("", [this, &context = context_] {
    has_launched_ = true;
    if (!context.device.is_simulator()) {
      context.device.finish();
      context.report_stage({});
    }
  });
  for (DeviceArray& array : arrays) {
    array.download();
  }
}

void CallTrial::look(Mismatches& mismatches, Basis basis) const {
  const Calls& calls = problem_.calls;
  const Array got = result_->result();
  const std::size_t lanes = got.type.lanes;
  const bool is_of_signs = problem_.promise == Promise::zero_sign;
  std::vector<bool> untouched;
  for (std::size_t i = 0; i < got.count(); ++i) {
    if (calls.basis_of(i, problem_.promise) != basis) {
      continue;
    }
    const Expected& expected = *calls.expected(i / lanes)[i % lanes];
    const Exact value = got.exact(i);
    // A result that is no zero at all is another case's finding.
    const bool is_right =
        is_of_signs ? value != 0 || std::signbit(value) == std::signbit(expected.reference)
                    : expected.allowed.contains(value);
    mismatches.note(is_right, [&] {
      Mismatch mismatch =
          mismatch_of(calls, i / lanes, i % lanes,
                      is_of_signs ? Allowed::identically(static_cast<double>(expected.reference))
                                  : expected.allowed,
                      value);
      mismatch.expressions = {result_->c_lane(std::to_string(got.padded_index(i)))};
      untouched = untouched.empty() ? result_->untouched() : std::move(untouched);
      if (untouched[i]) {
        mismatch.patterns.insert(mismatch.patterns.begin(), patterns::not_written);
      }
      return mismatch;
    });
  }
}

std::vector<CallTrial::LaneError> CallTrial::errors() const {
  std::vector<LaneError> all;
  const Array got = result_->result();
  const std::size_t lanes = got.type.lanes;
  for (std::size_t i = 0; i < got.count() && problem_.promise != Promise::zero_sign; ++i) {
    const Expected& expected = *problem_.calls.expected(i / lanes)[i % lanes];
    if (problem_.calls.basis_of(i, problem_.promise) && expected.unit > 0) {
      const double error = expected.error_of(got.type, got.exact(i));
      all.push_back({i / lanes, i % lanes, error, error / expected.limit});
    }
  }
  return all;
}

Verdict CallTrial::judge(const Bytes* reference) const {
  Verdict verdict = ScriptTrial::judge(reference);
  const Calls& calls = problem_.calls;
  const std::vector<LaneError> all =
      calls.overload().result().is_real() ? errors() : std::vector<LaneError>();
  if (all.empty()) {
    return verdict;
  }
  const LaneError worst = std::ranges::max(all, {}, &LaneError::share_of_limit);
  const Measurement measurement = measurement_of(calls, worst.call, worst.lane, worst.error);
  context_.measure(measurement);
  const Parameter& x = calls.overload().operands.front();
  if (verdict && worst.share_of_limit > 1 && x.lanes == calls.overload().result().lanes) {
    std::vector<ErrorPoint> points;
    points.reserve(all.size());
    for (const LaneError& one : all) {
      points.push_back({static_cast<double>(number_of(x, calls.operands(one.call)[one.lane])),
                        one.share_of_limit * measurement.limit});
    }
    verdict->error_plot = plot_of(std::move(points), measurement);
  }
  return verdict;
}

Trials CallTrial::smaller() const {
  Trials trials;
  const bool is_shared = problem_.shared.program != nullptr;
  if (is_shared) {
    add_trial<CallTrial>(trials, std::ref(context_),
                         CallProblem{problem_.calls, problem_.has_constants, problem_.promise});
  }
  // The constants in a shared kernel cannot be changed.
  if (problem_.calls.count() < 2 || (is_shared && problem_.has_constants)) {
    return trials;
  }
  std::vector<std::size_t> all(problem_.calls.count());
  std::iota(all.begin(), all.end(), 0);
  // A part that fails costs a new worker, and one that passes costs a build only with constants.
  const std::size_t size = cl::divide_up(all.size(), problem_.has_constants ? 4 : 32);
  for (std::size_t first = 0; first < all.size(); first += size) {
    const std::span part = std::span(all).subspan(first, std::min(size, all.size() - first));
    add_trial<CallTrial>(trials, std::ref(context_),
                         CallProblem{problem_.calls.subset(part), problem_.has_constants,
                                     problem_.promise, problem_.shared});
  }
  return trials;
}

}  // namespace clvet::builtin_suite
