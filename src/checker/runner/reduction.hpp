// Gives the findings of tests that have a KernelSource their kernels, and reduces those.
#pragma once

#include <map>

#include "platform/deadline.hpp"
#include "record/signature.hpp"
#include "runner/lanes.hpp"

namespace clvet {

// Null if the case's test has none.
const KernelSource* kernel_source_of(const Plan& plan, const CaseId& id);

// Sets `record.kernel` if the record is a finding that can have one. A crash or a hang of a kernel
// that is legal only by a policy gets that basis.
void add_kernel(const Plan& plan, Record& record);

// Sets `record.reduced`, after add_kernel. The reduced kernel has failed alike in a new worker. If
// not even the whole kernel does so again, the record is left as it is.
void reduce_kernel(const Plan& plan, Record& record, Clock::time_point deadline);

// Stands between a check and its sink. It holds a bounded number of findings back, so that the time
// for reducing can go first to those that are most likely to have causes of their own.
class ReductionQueue {
 public:
  ReductionQueue(const Plan& plan, double seconds, RecordSink sink)
      : plan_(plan), seconds_(seconds), sink_(std::move(sink)) {}

  // A finding that the baseline lists is not reduced.
  void add(Record record);
  // How many it holds.
  std::size_t size() const { return held_; }
  // Reduces until the time is used up, and then flushes. Throws Interrupted.
  void finish(std::size_t jobs);
  // Passes on what it holds, as it is.
  void flush();

 private:
  struct Kind {
    std::vector<Record> waiting;
    std::size_t started = 0;
    std::vector<Strings> reduced;  // the constructs of each
  };

  std::optional<Record> take_next();

  const Plan& plan_;
  double seconds_;
  RecordSink sink_;
  std::map<Signature, Kind> kinds_;
  std::size_t held_ = 0;
};

}  // namespace clvet
