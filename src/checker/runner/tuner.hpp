// Searches, times and vets choices: the parameters of a library's kernel, or a test's variants.
#pragma once

#include <set>

#include "runner/case_runner.hpp"

namespace clvet {

struct TuningOptions {
  double budget;     // seconds
  std::size_t jobs;  // 0 for as many as suit the machine
  bool has_own_timeout;
  std::function<void(const std::string&)> on_progress;  // one line each
  std::function<void(const std::string&)> on_result;
};

// "fail in ID: REASON".
std::string complaint(const Record& record);
double seconds_since(Clock::time_point start);

// A choice's time is the least of its samples, since other work on the machine only adds to it.
class Tuner {
 public:
  // The benchmark that times a choice.
  using CaseOf = std::function<RunCase(const std::string& choice)>;
  using Say = std::function<void(const std::string& line)>;

  struct Gain {
    double factor = 0;
    std::string sizes;  // at which the candidate's kernel was launched

    // A smaller gain may be noise.
    bool is_real() const { return factor >= 1.02; }
  };

  // Up to `jobs` choices are built and judged at once, and then timed one at a time.
  Tuner(const Plan& plan, const Lane& lane, std::size_t jobs, Say on_progress, Say on_rejection);

  // Times each of `first`, and then those of `choices` that are most like the fastest so far, until
  // 70 % of `seconds` are spent. Returns those that passed, by their times.
  std::multimap<double, std::string> search(const Strings& first, const Strings& choices,
                                            const CaseOf& case_of, std::uint64_t seed,
                                            double seconds);
  // Times both afresh and interleaved, since the fastest of many may only have been lucky. If the
  // benchmark is `optional`, only a wrong result or a crash there rejects the choice.
  Gain gain(const std::string& usual, const std::string& choice, const CaseOf& case_of,
            bool optional = false);
  // Rejects the choice unless it passes all of `cases`, or with `skips_pass` skips them.
  bool vet(const std::string& choice, const std::vector<RunCase>& cases, bool skips_pass);

  bool is_rejected(const std::string& choice) const { return rejected_.contains(choice); }
  // Those that were rejected for a finding, and not just for a skip.
  const Strings& wrong() const { return wrong_; }
  std::size_t tried() const { return tried_; }
  std::size_t rejected() const { return rejected_.size(); }

 private:
  struct Slot {
    CaseRunner runner;
    std::optional<CaseId> ready = {};  // the benchmark that its worker holds

    Answer<RunCase> run(const RunCase& command);
  };

  struct Timed {
    std::optional<double> time;
    std::string sizes = {};
    std::optional<Record> failure = {};
  };

  void for_each_slot(std::size_t count, const std::function<void(std::size_t)>& task);
  std::vector<Timed> measure(const Strings& choices, const CaseOf& case_of, std::size_t samples);
  void reject(const std::string& choice, const Record& record);

  std::size_t jobs_;
  Say on_progress_;
  Say on_rejection_;
  std::deque<Slot> slots_;
  std::size_t tried_ = 0;
  std::set<std::string> rejected_;
  Strings wrong_;
};

}  // namespace clvet
