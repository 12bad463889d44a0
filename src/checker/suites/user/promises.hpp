// What a user's kernel is held to. Each promise is a case of its own.
#pragma once

#include <span>

#include "suites/user/session.hpp"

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
  };

  Form form;
  Failure failure;
  Run run;
  std::size_t slot;
  std::size_t index = 0;
  Allowed allowed = {};
  std::optional<std::uint64_t> exact = {};  // a 64-bit integer, within `slack` of which it must be
  double slack = 0;
  std::optional<Run> other = {};
};

struct Promise {
  std::string_view name;
  // `is_first` says that no variant comes before the case's.
  bool (*applies)(const TestFile& file, bool is_first);
  // `reference` holds the outputs of the other device, if there is one.
  std::optional<Violation> (*find_violation)(Session& session, const Bytes* reference);
};

std::span<const Promise> promises();

// The promise that the other device is needed for.
constexpr std::string_view values_promise = "values";

// Whether any result has a reference; and those that have none.
bool judges_values(const TestFile& file);
Strings unjudged_results(const TestFile& file);
// False for a case of `check` that stands for those.
bool is_judged(const TestFile& file, const CaseId& id);

// All that one launch can show: for the one that is timed.
std::optional<Violation> judge_launch(Session& session, const Outcome& outcome,
                                      const Bytes* reference);

// What the other device hands over.
Bytes pack_outputs(Session& session);

}  // namespace clvet::user_suite
