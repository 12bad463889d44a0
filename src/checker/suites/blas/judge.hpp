// Compares one batch of a result with the oracle, or with a reference's result.
#pragma once

#include "harness/diagnosis.hpp"
#include "harness/trial.hpp"
#include "suites/blas/blas_array.hpp"

namespace clvet::blas_suite {

// The bound that a sum must meet in this class of inputs.
Bound bound_of(Inputs inputs);

// The first wrong value, in a form that a stand-alone program can test: a weighted sum of elements
// of one output.
struct WrongSum {
  struct Weight {
    std::size_t i;
    std::size_t j;
    Number weight;
  };

  std::size_t operand;
  std::size_t batch;
  std::vector<Weight> weights;
  std::vector<std::vector<Allowed>> alternatives;
};

class Judge {
 public:
  explicit Judge(const BlasProblem& problem) : problem_(problem) {}

  // `reference` is empty, or has the reference's result for each array, from its offset on.
  void examine(const View& view, std::size_t batch, std::span<const BlasArray> arrays,
               const std::vector<Bytes>& reference);
  Verdict verdict() const { return tally_.verdict(sampled_ ? "sampled element" : "element"); }
  // It is empty for a right result, and for rotg and rotmg.
  const std::optional<WrongSum>& wrong_sum() const { return wrong_sum_; }

 private:
  // One operand that the call wrote.
  struct Output {
    std::size_t operand;
    const OperandSpec& spec;
    Outline stored;
    Matrix before;
    Matrix got;
    std::optional<Matrix> reference;
    std::size_t batch;
  };

  void examine_sums(const Formula& formula, const Output& output, const Arithmetic& arithmetic);
  void examine_solution(const System& system, const Output& output, const Arithmetic& arithmetic);
  void examine_scalars(const ScalarChecks& checks, const View& view);
  // Which elements of `formula` to evaluate. `residual` is zero if `output` is right.
  blas_oracle::Wanted choose_sample(const Formula& formula, const Formula& residual,
                                    const Output& output, const Arithmetic& arithmetic);
  // The patterns that fit a wrong element. `before` is what it held until the call.
  Strings explain(Number got, Number before, const Alternatives& alternatives) const;
  // Only the first map that has a wrong element is kept.
  void illustrate(const WrongMap& map);
  Bound bound() const;
  std::string describe_place(const Output& output, std::size_t i, std::size_t j) const;

  const BlasProblem& problem_;
  Tally tally_;
  bool sampled_ = false;
  bool illustrated_ = false;
  std::optional<WrongSum> wrong_sum_;
};

}  // namespace clvet::blas_suite
