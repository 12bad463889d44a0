#include "suites/builtin/search.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr std::size_t kept = 16;
constexpr std::size_t calls_in_a_round = 256;

// Runs the calls, and returns those with the largest errors.
Calls worst_of(Case& context, const CallProblem& problem) {
  CallTrial trial(context, problem);
  trial.upload();
  trial.launch();
  std::vector<CallTrial::LaneError> errors = trial.errors();
  std::ranges::stable_sort(errors, std::greater(), &CallTrial::LaneError::share_of_limit);
  std::vector<std::size_t> calls;
  for (std::size_t i = 0; i < errors.size() && calls.size() < kept; ++i) {
    if (!contains(calls, errors[i].call)) {
      calls.push_back(errors[i].call);
    }
  }
  return problem.calls.subset(calls);
}

// Moves each lane, or leaves it, by anything from one ulp to a tenth of its size.
std::vector<Bits> nearby(const Overload& overload, std::span<const Bits> call, Random& random) {
  std::vector<Bits> moved(call.begin(), call.end());
  for (const Parameter& type : overload.operands) {
    for (Bits& lane : std::span(moved).subspan(type.first_lane, type.lanes)) {
      const std::int64_t reach =
          std::int64_t{1} << random.between(0, type.is_real() ? type.format().precision - 4 : 1);
      const std::int64_t steps = random.between(-reach, reach);
      lane = stepped(type, lane, moved.size() == 1 || random.bits() % 3 != 0 ? steps : 0);
    }
  }
  return moved;
}

}  // namespace

bool is_worth_a_search(const Overload& overload) {
  const Function& function = *overload.function;
  return function.limits.f32 > 0 && function.space == Space::private_memory &&
         (overload.operands.size() > 1 || overload.type == scalar::f64);
}

CallProblem search_for_worst(Case& context, const CallProblem& start, const Profile& profile) {
  const Overload& overload = start.calls.overload();
  CallProblem problem = start;
  problem.calls = worst_of(context, start);
  const int rounds = context.full ? 64 : 6;
  for (int round = 0; round < rounds && problem.calls.count() > 0; ++round) {
    Calls calls(overload, std::make_shared<Oracle>(profile));
    for (std::size_t i = 0; i < calls_in_a_round; ++i) {
      const std::span parent = problem.calls.operands(i % problem.calls.count());
      calls.add(i < problem.calls.count() ? std::vector(parent.begin(), parent.end())
                                          : nearby(overload, parent, context.random));
    }
    problem.calls = std::move(calls);
    problem.calls = worst_of(context, problem);
  }
  return problem.calls.count() > 0 ? problem : start;
}

}  // namespace clvet::builtin_suite
