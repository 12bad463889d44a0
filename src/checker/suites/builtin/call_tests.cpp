// The tests of the functions in the oracle's table.
#include "suites/builtin/call_case.hpp"
#include "suites/builtin/search.hpp"
#include "suites/builtin/suite.hpp"
#include "suites/builtin/sweep.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

// The slices of a function are in this many groups. Each group builds the same kernel again, but
// can go to a worker or a shard of its own.
constexpr std::size_t groups_of_a_sweep = 4;

std::string group_of(const CallCase& call) {
  if (call.slice) {
    return fmt::format("sweep/{}{}/{}", call.function->name, call.function->keys,
                       *call.slice % groups_of_a_sweep);
  }
  return fmt::format("batch/{}", batch_of(*call.function, call.type));
}

// One launch makes all of an overload's calls with constants, whichever promise is judged.
std::string launch_of_calls(const CaseId& id) {
  const bool is_shared = id.find("operands") == "constant" && !id.find("math");
  return id.str().substr(0, is_shared ? id.str().find("/inputs=") : std::string::npos);
}

// Prepares the cases of one worker. Cases come in the order of their ids, so it keeps only the
// latest of each thing that neighbouring cases share.
class Preparer {
 public:
  explicit Preparer(const Case& context)
      : device_(context.device.id()),
        seed_(context.run_seed),
        is_full_(context.full),
        features_(context.device) {}

  bool serves(const Case& context) const {
    return context.device.id() == device_ && context.run_seed == seed_ && context.full == is_full_;
  }

  Trials prepare(Case& context, const CallCase& call) {
    const Overload overload = call.overload();
    if (!call.promise && !context.full) {
      static constexpr std::array<std::string_view, 1> keys = {"inputs"};
      throw Skip("only --full tries every input", keys);
    }
    if (const std::string lack = features_.lack(overload); !lack.empty()) {
      static constexpr std::array<std::string_view, 5> keys = {"type", "from", "to", "space",
                                                               "math"};
      throw Skip(lack, keys);
    }
    if (call.slice) {
      return sweeps_.prepare(context, features_, call);
    }
    const CallProblem problem = problem_of(context, call);
    if (problem.calls.count() == 0) {
      throw Skip("on this device, the specification leaves all such results open");
    }
    Trials trials;
    for (const CallProblem& part : parts_of(context.device, problem)) {
      add_trial<CallTrial>(trials, std::ref(context), part);
    }
    if (call.promise == Promise::accuracy && !call.has_constants && is_worth_a_search(overload) &&
        (call.width == 1 || context.full) && !context.device.is_simulator()) {
      trials.emplace_back([&context, problem, profile = features_.profile] {
        return std::make_unique<CallTrial>(context, search_for_worst(context, problem, profile));
      });
    }
    return trials;
  }

 private:
  Batch& batch_for(const Overload& overload) {
    const std::size_t number = batch_of(*overload.function, overload.type);
    if (!batch_ || batch_->number() != number) {
      batch_.emplace(number, features_);
    }
    return *batch_;
  }

  const Calls& variable_calls(const Device& device, const Overload& overload) {
    if (!source_ || !source_->is_for(overload)) {
      const Effort effort = is_full_ ? Effort::full : Effort::usual;
      source_.emplace(*overload.function, overload.type, features_.profile,
                      device.is_simulator() && !is_full_ ? Effort::few : effort, seed_);
      calls_.reset();
    }
    if (!calls_ || calls_->overload().width != overload.width) {
      calls_ = source_->calls(overload.width);
    }
    return *calls_;
  }

  Calls calls_of_every_half(const Overload& overload, bool is_special) const {
    const auto oracle = std::make_shared<Oracle>(features_.profile);
    Calls calls(overload, oracle);
    for (Bits bits = 0; bits <= UINT16_MAX; ++bits) {
      // No device need support a signalling NaN.
      constexpr Bits quiet_bit = 0x200;
      const bool is_signalling =
          std::isnan(number_of(scalar::f16, bits)) && (bits & quiet_bit) == 0;
      if (!is_signalling &&
          oracle->expect(overload, Values{bits}).tests(Promise::special) == is_special) {
        calls.add(std::array{bits});
      }
    }
    return calls;
  }

  CallProblem problem_of(const Case& context, const CallCase& call) {
    const Overload overload = call.overload();
    Batch& batch = batch_for(overload);
    const Placement shared =
        batch.placement(context.device, overload, call.has_constants, context.is_isolated);
    if (!call.promise) {
      return {calls_of_every_half(overload, call.is_special), false, std::nullopt, shared};
    }
    const Calls& all =
        call.has_constants ? batch.constants(overload) : variable_calls(context.device, overload);
    const Calls wanted = all.testing(*call.promise);
    // The kernel makes all of its calls with constants, whichever of them are judged.
    const bool is_whole = call.has_constants && wanted.count() > 0;
    return {is_whole ? all : wanted, call.has_constants, call.promise, shared};
  }

  // How many of the calls one launch may make.
  std::size_t most_calls(const Device& device, const CallProblem& problem) const {
    const Overload& overload = problem.calls.overload();
    // Each call with constants is more code, and Rusticl takes minutes over forty of sincos.
    constexpr std::size_t most_emulated_calls = 5;
    if (problem.has_constants && features_.emulates_arithmetic &&
        is_long_code(*overload.function, overload.type)) {
      return most_emulated_calls;
    }
    // The other half of constant memory is left to the compiler's own constants.
    return overload.function->space == Space::constant_memory
               ? device.info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) / 2 /
                     overload.operands.back().stored_size()
               : SIZE_MAX;
  }

  std::vector<CallProblem> parts_of(const Device& device, const CallProblem& problem) const {
    const std::size_t most = most_calls(device, problem);
    if (problem.calls.count() <= most) {
      return {problem};
    }
    std::vector<CallProblem> parts;
    std::vector<std::size_t> part;
    for (std::size_t call = 0; call < problem.calls.count(); ++call) {
      part.push_back(call);
      if (part.size() >= most || call + 1 == problem.calls.count()) {
        parts.push_back({problem.calls.subset(part), problem.has_constants, problem.promise,
                         problem.has_constants ? Placement() : problem.shared});
        part.clear();
      }
    }
    return parts;
  }

  cl_device_id device_;
  std::uint64_t seed_;
  bool is_full_;
  Features features_;
  std::optional<Batch> batch_;
  std::optional<CallSource> source_;
  std::optional<Calls> calls_;
  Sweeps sweeps_;
};

}  // namespace

std::vector<Test> call_tests() {
  const auto preparer = std::make_shared<std::optional<Preparer>>();
  std::vector<Test> tests;
  for (const auto& [name, its_rows] : rows_by_name(all_functions())) {
    const Rows& rows = its_rows;
    tests.push_back(
        {.name = name,
         .cases = [rows] { return call_cases(rows); },
         .group = [rows](const CaseId& id) { return group_of(CallCase::parse(rows, id)); },
         .prepare =
             [rows, preparer](Case& context) {
               if (!*preparer || !(*preparer)->serves(context)) {
                 preparer->emplace(context);
               }
               return (*preparer)->prepare(context, CallCase::parse(rows, context.id));
             },
         .policy = {.launch_of = launch_of_calls, .shares_kernels = true}});
  }
  return tests;
}

}  // namespace clvet::builtin_suite
