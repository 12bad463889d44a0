#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/c_text.hpp"
#include "harness/operand.hpp"
#include "record/record.hpp"

namespace clvet {

// Empty if the result is right.
using Verdict = std::optional<Failure>;

// Thrown where a library turns a legal call down.
class Refusal : public std::runtime_error {
 public:
  Refusal(const std::string& what, std::string answer)
      : std::runtime_error(what), answer_(std::move(answer)) {}

  const std::string& answer() const { return answer_; }

 private:
  std::string answer_;
};

class Trial;

// A case's trials. Each is made only when its turn comes, so that one at a time holds memory.
using Trials = std::vector<std::function<std::unique_ptr<Trial>()>>;

// One prepared problem. Checking and timing both run it; it never prints, times or counts.
// Any step may throw Skip, Refusal, or the OpenclError of a legal call that the driver refused.
class Trial {
 public:
  virtual ~Trial() = default;

  // The problem in a few words: "37x5 pixels, step 160".
  virtual std::string describe() const = 0;

  // Puts inputs and prefill in place, undoing any earlier launch.
  virtual void upload() = 0;
  // Returns when the work is complete.
  virtual void launch() = 0;
  virtual void download() = 0;
  // Judges by the oracle, or by what `outputs` gave for the reference if that is not null.
  virtual Verdict judge(const Bytes* reference) const = 0;
  virtual Bytes outputs() const { return {}; }

  // For benchmarks: what a user with data in ordinary host memory would do. `judge` may follow.
  virtual void round_trip();
  virtual Work work() const { return {}; }
  // For benchmarks: a function that makes so many calls, and waits only after the last. Empty if
  // the trial's call cannot be enqueued without a wait.
  virtual std::function<void(std::size_t)> burst() { return {}; }

  // For `repro`: smaller problems of the same kind, the most promising first. They must not depend
  // on a result, since a crash leaves none, and must outlive this trial.
  virtual Trials smaller() const { return {}; }
  // For `repro`: a program that makes the same calls, prints what it got and what was expected,
  // and exits with 1 where the defect is and 0 where it is not. With `has_result` the trial has
  // just been judged wrong; without, it crashes or hangs and has not been run. Empty for none.
  // It may throw Skip to say why there is none.
  virtual std::string reproducer(bool /*has_result*/) const { return {}; }
};

// Adds a trial that is made later from copies of `arguments`; std::ref passes a reference.
template <class Kind, class... Arguments>
void add_trial(Trials& trials, Arguments... arguments) {
  trials.emplace_back([=] { return std::make_unique<Kind>(arguments...); });
}

// A trial whose arguments are Operands. Their guard zones and inputs are judged first.
class OperandTrial : public Trial {
 public:
  void upload() override;
  void download() override;
  Verdict judge(const Bytes* reference) const final;
  // The packed results of the operands that are not inputs, one after another.
  Bytes outputs() const override;
  void round_trip() override;

 protected:
  // The reference stays valid for the trial's life.
  Operand& add(Operand operand) { return operands_.emplace_back(std::move(operand)); }
  virtual Verdict judge_values(const Bytes* reference) const = 0;

  // A program that defines the operands, makes `call`, reads them back and gives its verdict. Each
  // is an array of its type in `types`, or of bytes.
  std::string c_program_of(const Device& device, const CaseId& id, Reproducer call,
                           const std::vector<ScalarType>& types = {}) const;
  // On the first changed guard zone or input. Empty if there is none.
  std::string c_verdict_on_damage() const;

 private:
  std::deque<Operand> operands_;
};

// Counts the wrong values of a result, keeps the evidence of the first, and looks for a pattern.
class Tally {
 public:
  struct Evidence {
    Bound bound;
    std::string input;
    std::string got;
    std::string allowed;
    Strings patterns = {};  // those that fit this value, the most telling first
  };

  // `evidence` is called for the first wrong value, and then for a sample of the others for as long
  // as some pattern fits them all.
  template <class MakeEvidence>
  void note(bool right, MakeEvidence evidence) {
    if (!right) {
      if (wants_evidence()) {
        take(evidence());
      }
      ++wrong_;
    }
    ++judged_;
  }

  // Within `evidence`, false for the first wrong value alone.
  bool has_wrong() const { return wrong_ > 0; }
  std::size_t judged() const { return judged_; }
  // How many values were noted before the first wrong one.
  std::size_t first_wrong() const { return first_index_; }
  void illustrate(ErrorMap error_map) { error_map_ = std::move(error_map); }

  // "3 of 185 pixels are wrong", for the noun "pixel".
  Verdict verdict(std::string_view noun) const;

 private:
  bool wants_evidence() const;
  void take(Evidence evidence);

  std::size_t judged_ = 0;
  std::size_t wrong_ = 0;
  std::size_t first_index_ = 0;
  Evidence first_{};
  std::optional<ErrorMap> error_map_;
};

}  // namespace clvet
