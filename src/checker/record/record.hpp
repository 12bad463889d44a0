#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "numeric/bound.hpp"
#include "record/case_id.hpp"

namespace clvet {

enum class Status { pass, fail, skip, crash, timeout, flaky, error };

constexpr std::array<std::string_view, 7> status_names = {"pass",    "fail",  "skip", "crash",
                                                          "timeout", "flaky", "error"};

constexpr std::string_view name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

// Something wrong with the subject, as against with clvet or with nothing.
constexpr bool is_finding(Status status) {
  return status != Status::pass && status != Status::skip && status != Status::error;
}

// What sort of thing a `fail` is. Reports go by this, and never by the words of a message.
enum class FailureKind { other, wrong_values, wrong_status, refused_call };

constexpr std::array<std::string_view, 4> failure_kind_names = {"other", "wrong_values",
                                                                "wrong_status", "refused_call"};

// Why a `crash` or a `timeout` has no result.
enum class Cause { none, signal, lost_device, other_crash, hang, slow_build };

constexpr std::array<std::string_view, 6> cause_names = {"none",        "signal", "lost_device",
                                                         "other_crash", "hang",   "slow_build"};

// A small picture of where a result is wrong.
struct ErrorMap {
  static constexpr char right = '.';
  static constexpr char wrong = 'x';
  static constexpr char unjudged = ' ';

  std::string caption;
  std::size_t width = 0;
  std::string cells;  // one of those three for each, row by row
  // For pixels, eight hexadecimal digits of RGBA for each cell; for a matrix, nothing.
  std::string expected;
  std::string got;
};

// How the error of a function varies with its input: the worst error in each range of inputs.
struct ErrorPlot {
  std::string input_name;  // "x"
  std::string error_name;  // with its unit, as in a Measurement
  double limit = 0;
  // One of each for a point. All are finite: the largest double stands for an infinite error.
  std::vector<double> inputs;
  std::vector<double> errors;
};

// The evidence of a wrong result.
struct Failure {
  std::string what;  // one line: "3 of 185 pixels are wrong"
  std::string input;
  std::string got;
  std::string allowed;
  Basis basis = Basis::spec;
  std::string rule;
  std::string pattern;     // what the wrong values share, where that is plain; see patterns.hpp
  std::size_t judged = 0;  // how many values the failing trial had, if it counted them
  std::optional<ErrorMap> error_map;
  std::optional<ErrorPlot> error_plot;
  FailureKind kind = FailureKind::other;

  Failure() = default;
  Failure(const Bound& bound, std::string what_is_wrong, std::string the_input,
          std::string what_came_back, std::string what_is_allowed, std::string its_pattern = {});
};

// What one launch has to do, at the least.
struct Work {
  double bytes = 0;  // read plus written
  double flops = 0;
};

// Wall-clock seconds to completion, one sample for each round.
struct Timing {
  Work work;
  std::vector<double> kernel;  // the data already on the device
  std::vector<double> full;    // from ordinary host memory and back
  std::vector<double> copy;    // a copy kernel over work.bytes; empty where that is no yardstick
  std::vector<double> burst;   // each call of many that share one wait; empty if there is none
  double first_call = 0;       // any compiling included
  bool steady = false;
};

// What really ran, as told by a library that chooses among its kernels by itself.
struct Configuration {
  std::string path;    // the family of kernels: "hopper", "cpu"
  std::string tuning;  // the tuning file that was read, or "built-in"
  Strings warnings;    // what the library would have printed for a program of its user's

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
  auto operator<=>(const Configuration&) const = default;
};

// How well a case did, whether it passed or not: the largest value of something that it watched.
struct Measurement {
  std::string name;  // with its unit: "error in ulps"
  double value = 0;
  std::string input;  // that gave the value
  double limit = 0;   // the largest value that passes, or 0 if no one number says that
};

// The kernel of a finding, with its launch. Its id alone would not do, since a later release may
// give that id another kernel.
struct KernelListing {
  std::string source;
  bool is_generated = false;
  Strings constructs = {};  // of a generated kernel: "a barrier in a loop"
};

// The smallest kernel that was found to fail as a finding's own does.
struct Reduction {
  KernelListing kernel;
  std::string outcome;                 // "out[3] is 5, and must be 7"
  std::string other_build;             // "without optimisation"
  Status other_status = Status::skip;  // of the reduced kernel when it is built in that way
  bool is_finished = false;            // or else its time ran out
  std::size_t runs = 0;
};

// What became of one case for one implementation.
struct Record {
  CaseId id;
  std::string impl;
  Status status = Status::pass;
  std::string reason;  // one line, for every status but pass
  Cause cause = Cause::none;
  std::string signal;  // that killed the worker: "Segmentation fault"
  std::optional<Failure> failure;
  std::string log;                      // what the compiler or the dying worker said
  std::optional<Status> first_try;      // of a flaky case
  std::vector<std::string> ran_before;  // of a flaky case: the latest ids in that worker
  std::optional<Timing> timing;
  std::vector<Measurement> measurements;
  // What a baseline lists for the case. A skip has any only if the baseline says that it ran.
  std::vector<Status> known;
  Configuration configuration;
  bool uncovered = false;  // a finding that does not count, as the baseline leaves out its suite
  std::optional<KernelListing> kernel = {};
  std::optional<Reduction> reduced = {};

  // Whether there is nothing to act on: a pass, a skip that loses no coverage, or just what a
  // baseline says.
  bool is_as_expected() const;
  void fail(Failure evidence);
};

// Records of 0.1.0 have no kind and no cause, so these read them from the messages of that release.
FailureKind kind_by_old_message(const Failure& failure);
void set_cause_by_old_message(Record& record);

}  // namespace clvet
