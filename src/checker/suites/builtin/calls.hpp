// Calls of one overload, with what each must give.
#pragma once

#include <memory>

#include "suites/builtin/inputs.hpp"

namespace clvet::builtin_suite {

class Calls {
 public:
  Calls(Overload overload, std::shared_ptr<Oracle> oracle)
      : overload_(std::move(overload)), oracle_(std::move(oracle)) {}

  const Overload& overload() const { return overload_; }
  std::size_t count() const { return operands_.size() / overload_.operand_lanes; }
  // Every lane of every operand.
  std::span<const Bits> operands(std::size_t call) const;
  // For each lane of the result.
  std::span<const Expected* const> expected(std::size_t call) const;
  bool tests(std::size_t call, Promise promise) const;
  // The basis on which a lane tests the promise, or any promise if none is given. Empty if it does
  // not. The lanes of all the calls are counted together.
  std::optional<Basis> basis_of(std::size_t lane, std::optional<Promise> promise) const {
    const Summary& summary = summaries_[lane];
    const bool is_tested = promise ? summary.tests(*promise) : summary.is_defined;
    return is_tested ? std::optional(static_cast<Basis>(summary.basis)) : std::nullopt;
  }

  // One lane's operands, with the oracle's answer.
  struct Input {
    Values values;
    const Expected* expected;
  };

  // A call whose result is undefined is left out, since a compiler may then do anything.
  void add(std::span<const Bits> operands);
  // Adds calls that have these inputs in their lanes, in order. A scalar operand of a vector's
  // function takes the first lane's value.
  void add_lanes(std::span<const Input> inputs);

  Calls subset(std::span<const std::size_t> calls) const;
  Calls testing(Promise promise) const;

  // One operand of all the calls.
  Array operand_array(std::size_t operand) const;
  // "sin(x), lane 1, with x = (0.5, 2)".
  std::string describe(std::size_t call, std::size_t lane) const;
  // "x = 2": only the operands that this lane's result comes from.
  std::string describe_inputs(std::size_t call, std::size_t lane) const;

 private:
  // What each pass over the lanes asks of an Expected. Those are large and lie far apart, and
  // reading them all would take a good part of a run.
  struct Summary {
    explicit Summary(const Expected& expected);
    bool tests(Promise promise) const { return (promises >> static_cast<int>(promise) & 1) != 0; }

    bool is_defined;
    std::uint8_t promises = 0;  // a bit for each
    std::uint8_t basis;
  };

  std::string describe_operands(std::size_t call, std::optional<std::size_t> lane) const;

  Overload overload_;
  std::shared_ptr<Oracle> oracle_;  // it owns what `expected_` points to
  std::vector<Bits> operands_;
  std::vector<const Expected*> expected_;
  std::vector<Summary> summaries_;
};

// Makes the calls of one function and type. Its widths share their inputs and the oracle's answers.
class CallSource {
 public:
  CallSource(const Function& function, const ScalarType& type, const Profile& profile,
             Effort effort, std::uint64_t seed);

  bool is_for(const Overload& overload) const {
    return overload.function == function_ && overload.type == type_;
  }
  // Each input comes once among like ones, which lets a vector take its fast path, and once among
  // unrelated ones.
  Calls calls(std::size_t width) const;
  // A few calls that between them test each promise.
  Calls few_calls(std::size_t width) const;

 private:
  Calls shuffled_calls(const Overload& overload, bool also_in_order) const;

  const Function* function_;
  ScalarType type_;
  Effort effort_;
  std::uint64_t seed_;
  std::shared_ptr<Oracle> oracle_;
  std::vector<Values> inputs_;  // for a function that works lane by lane
  // Those of them that have a defined result, for a scalar and for any vector.
  mutable std::array<std::vector<Calls::Input>, 2> defined_;
};

}  // namespace clvet::builtin_suite
