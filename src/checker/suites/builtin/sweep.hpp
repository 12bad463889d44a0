// Tries a function of one float on every input.
#pragma once

#include <map>

#include "suites/builtin/call_case.hpp"
#include "suites/builtin/errors.hpp"

namespace clvet::builtin_suite {

// What became of a slice.
struct SweepOutcome {
  struct Result {
    std::uint32_t input;
    Exact got;
  };
  // What one of the slice's two cases judges.
  struct Part {
    std::optional<Result> first_wrong;
    std::size_t suspects = 0;
  };

  Part ordinary;
  Part special;
  std::optional<Result> worst;
  float worst_error = -1;
  std::vector<ErrorPoint> errors;  // the largest of each run
  Verdict broken_screen;
};

// Empty until one of the slice's cases has run.
using SharedOutcome = std::shared_ptr<std::optional<SweepOutcome>>;

// Prepares the sweeps of one worker. The two cases of a slice are neighbours, and share one pass.
class Sweeps {
 public:
  // Throws Skip if the function would take too long.
  Trials prepare(Case& context, const Features& features, const CallCase& call);

 private:
  std::map<const Function*, double> seconds_;  // an estimate for all the slices
  std::pair<const Function*, std::size_t> last_slice_ = {};
  SharedOutcome last_outcome_;
};

}  // namespace clvet::builtin_suite
