// What a user's kernel is held to. Each promise is a case of its own.
#pragma once

#include "suites/user/launch_set.hpp"

namespace clvet::user_suite {

// A broken promise, with what a reproducer needs to show it.
struct Violation {
  enum class Form {
    overrun,        // of `slot`
    changed_input,  // likewise
    unwritten,      // value `index` of `slot`
    wrong_value,    // the same, which `allowed` lacks
    difference,     // the same, which is more than `slack` from what `other` gives
    variation,      // any value of `slot`, from one run to another
    wrong_length,   // of `slot`
  };

  Form form;
  Failure failure;
  Run run;
  std::size_t slot;
  std::size_t index = 0;
  Allowed allowed = {};
  double slack = 0;
  std::optional<Run> other = {};
  // If `slot` is rearranged, `index` counts in its Arrangement, which these describe.
  std::vector<std::size_t> sorted_with = {};
  std::array<std::size_t, 2> lengths = {};  // in `run` and in `other`
  Bytes bits = {};                          // of the one right value, if its bits are compared
};

struct Promise {
  std::string_view name;
  bool (*applies)(const TestFile& file, bool is_first);
  // Makes the launches that it needs, and compares them with each other. Null for `values`.
  std::optional<Violation> (*find_violation)(LaunchSet& launches);
};

// Those that the file does not skip. `is_first` says that no variant comes before the case's.
std::vector<const Promise*> promises_of(const TestFile& file, bool is_first);
const Promise& promise_of(const CaseId& id);
// Throws UsageError for a name in `skip_checks` that is no promise's.
void require_known_checks(const TestFile& file);

// The promise that the other device is needed for.
constexpr std::string_view values_promise = "values";

// Whether any result has a reference; and those that have none.
bool judges_values(const TestFile& file);
Strings unjudged_results(const TestFile& file);
// Returns false for the case that only reports results which have no reference.
bool is_judged(const TestFile& file, const CaseId& id);

// These launch nothing. `other_device` holds the outputs of the other device, if there is one.
std::optional<Violation> judge_values(const LaunchSet& launches, const Outcome& outcome,
                                      const Bytes* other_device);
// Checks the bounds, inputs and values of a single launch, such as the one that is timed.
std::optional<Violation> judge_launch(const LaunchSet& launches, const Outcome& outcome,
                                      const Bytes* other_device);

// Judges the case's first launch. If it is a captured one that differs, this launches it again to
// see why, and throws Skip if the reason is a permitted one.
std::optional<Violation> judge_own_values(LaunchSet& launches, const Bytes* other_device);

// Joins the outputs into the bytes that a reference device sends back.
Bytes pack_outputs(const Outcome& outcome);

}  // namespace clvet::user_suite
