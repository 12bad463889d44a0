#include "runner/reduction.hpp"

#include <future>
#include <mutex>
#include <utility>

#include "platform/system.hpp"
#include "runner/case_runner.hpp"
#include "runner/prebuilder.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// These keep a campaign's memory flat, and its results file nearly up to date.
constexpr std::size_t most_held_of_a_kind = 100;
constexpr std::size_t most_held = 1000;
constexpr std::size_t most_reducing_jobs = 16;
// Every step in the reduction of a hang waits this long. The result is tried with the usual limit.
constexpr double cpu_seconds_for_a_step = 1.5;

struct OutOfTime {};

const Lane& lane_of(const Plan& plan, const Record& record) {
  return *std::ranges::find_if(plan.lanes, [&](const Lane& lane) {
    return lane.subject.suite == record.id.suite() && lane.subject.spec.label == record.impl;
  });
}

KernelListing listing_of(const KernelSource& kernels, const std::string& source) {
  return kernels.reduce ? KernelListing{source, true, kernels.constructs_of(source)}
                        : KernelListing{source};
}

// "out[3] is 5, and must be 7".
std::string describe_outcome(const Record& record) {
  const std::optional<Failure>& failure = record.failure;
  if (!failure || failure->kind != FailureKind::wrong_values) {
    return record.reason;
  }
  // The trial's description comes before the place.
  return fmt::format("{} is {}, and must be {}", trim(split(failure->input, ';').back()),
                     failure->got, failure->allowed);
}

class KernelTrials {
 public:
  KernelTrials(const Plan& plan, const Record& finding)
      : runner_(plan, lane_of(plan, finding)),
        prebuilder_(plan, runner_.lane()),
        id_(finding.id),
        wanted_(signature_of(finding)) {}

  Record run(const CaseId& id, const std::string& source) {
    ++runs;
    prebuilder_.build(id, source);
    Record record =
        runner_.ask_subject(RunTrial{.id = id, .path = {0}, .other_kernel = source}).record;
    prebuilder_.note(record);
    // A kernel that has gone wrong in any way but its values may have damaged the process.
    if (record.failure && record.failure->kind == FailureKind::other) {
      runner_.renew();
    }
    return record;
  }

  // Reduces the last of `forms`, and appends each smaller one that fails alike. Returns false if
  // the time ran out. It is slower to confirm each in a new worker.
  bool extend(const KernelSource& kernels, Strings& forms, Clock::time_point deadline,
              bool confirms) {
    try {
      kernels.reduce(std::string(forms.back()), [&](const std::string& source) {
        if (Clock::now() >= deadline) {
          throw OutOfTime();
        }
        runner_.limit_cpu_seconds(cpu_seconds_for_a_step);
        const bool fails = signature_of(run(id_, source)) == wanted_ &&
                           (!confirms || signature_of(run_alone(id_, source)) == wanted_);
        if (fails) {
          forms.push_back(source);
        }
        return fails;
      });
    } catch (const OutOfTime&) {
      return false;
    }
    return true;
  }

  // A step may have owed its failure to chance or to an earlier one. This drops ever more of the
  // last forms until one fails alike in a new worker, and returns that failure.
  std::optional<Record> go_back(Strings& forms) {
    for (std::size_t dropped = 1;; dropped *= 2) {
      if (Record alone = run_alone(id_, forms.back()); signature_of(alone) == wanted_) {
        return alone;
      }
      if (forms.size() == 1) {
        return std::nullopt;
      }
      forms.resize(forms.size() - std::min(dropped, forms.size() - 1));
    }
  }

  // As the stand-alone program will run it.
  Record run_alone(const CaseId& id, const std::string& source) {
    runner_.renew();
    runner_.limit_cpu_seconds(std::nullopt);
    return run(id, source);
  }

  std::size_t runs = 0;

 private:
  CaseRunner runner_;
  Prebuilder prebuilder_;
  CaseId id_;
  Signature wanted_;
};

bool has_all_constructs(const Record& record, const Strings& constructs) {
  return std::ranges::all_of(constructs, [&](const std::string& construct) {
    return contains(record.kernel->constructs, construct);
  });
}

}  // namespace

const KernelSource* kernel_source_of(const Plan& plan, const CaseId& id) {
  const Suite* suite = find_named(plan.worker_config.suites, id.suite());
  const Test* test = suite != nullptr ? find_named(suite->tests, id.test()) : nullptr;
  return test != nullptr && test->kernel_source ? &*test->kernel_source : nullptr;
}

void add_kernel(const Plan& plan, Record& record) {
  const KernelSource* kernels =
      is_finding(record.status) ? kernel_source_of(plan, record.id) : nullptr;
  if (kernels == nullptr) {
    return;
  }
  const std::string source = kernels->source_of(record.id, plan.header.seed);
  record.kernel = listing_of(*kernels, source);
  if (const Bound bound = kernels->bound_of(source); bound.basis == Basis::policy) {
    if (!record.failure) {
      record.failure.emplace(bound, record.reason, "the kernel", "no result", "a result");
    }
    record.failure->basis = bound.basis;
    record.failure->rule = bound.rule;
  }
}

void reduce_kernel(const Plan& plan, Record& record, Clock::time_point deadline) {
  const KernelSource& kernels = *kernel_source_of(plan, record.id);
  KernelTrials trials(plan, record);
  Strings forms = {record.kernel->source};
  bool is_finished = trials.extend(kernels, forms, deadline, false);
  const std::size_t steps = forms.size();
  std::optional<Record> alone = trials.go_back(forms);
  if (!alone) {
    return;
  }
  if (forms.size() < steps) {
    is_finished = trials.extend(kernels, forms, deadline, true);
    if (alone = trials.go_back(forms); !alone) {
      return;
    }
  }
  const auto [other_id, other_build] = kernels.other_build(record.id);
  const Status other_status = trials.run_alone(other_id, forms.back()).status;
  record.reduced = {listing_of(kernels, forms.back()),
                    describe_outcome(*alone),
                    other_build,
                    other_status,
                    is_finished,
                    trials.runs};
}

void ReductionQueue::add(Record record) {
  add_kernel(plan_, record);
  if (record.kernel && record.kernel->is_generated && seconds_ > 0 &&
      record.status != Status::flaky && !record.is_as_expected() && held_ < most_held) {
    std::vector<Record>& waiting = kinds_[signature_of(record)].waiting;
    const auto twin = std::ranges::find_if(waiting, [&](const Record& other) {
      return other.kernel->source == record.kernel->source;
    });
    if (twin == waiting.end() && waiting.size() < most_held_of_a_kind) {
      waiting.push_back(std::move(record));
      ++held_;
      return;
    }
    // Of two builds that fail alike only one is reduced, and the same one in whichever order they
    // come.
    if (twin != waiting.end() && record.id.str().size() < twin->id.str().size()) {
      std::swap(record, *twin);
    }
  }
  sink_(record);
}

// First comes one kernel of each signature; then those that lack a construct of every kernel that
// has been reduced, and so must have another cause; then the rest. A short kernel is quickest.
std::optional<Record> ReductionQueue::take_next() {
  using Rank = std::tuple<bool, bool, std::size_t, std::size_t>;
  std::optional<std::tuple<Rank, Kind*, std::size_t>> best;
  for (auto& [signature, kind] : kinds_) {
    for (std::size_t i = 0; i < kind.waiting.size(); ++i) {
      const Record& record = kind.waiting[i];
      const bool may_be_known =
          (kind.started > 0 && !signature.message.empty()) ||
          std::ranges::any_of(kind.reduced, std::bind_front(has_all_constructs, std::cref(record)));
      const Rank rank = {kind.started > 0, may_be_known,
                         record.status == Status::fail ? 0 : 1 + kind.started,
                         record.kernel->source.size()};
      if (!best || rank < std::get<Rank>(*best)) {
        best.emplace(rank, &kind, i);
      }
    }
  }
  if (!best) {
    return std::nullopt;
  }
  const auto& [rank, kind, place] = *best;
  Record next = std::move(kind->waiting[place]);
  kind->waiting.erase(kind->waiting.begin() + static_cast<std::ptrdiff_t>(place));
  ++kind->started;
  return next;
}

void ReductionQueue::finish(std::size_t jobs) {
  jobs = std::min(jobs > 0 ? jobs : cores_up_to(most_reducing_jobs), held_);
  const Clock::time_point deadline = seconds_from_now(seconds_);
  std::mutex mutex;
  const auto work = [&] {
    for (std::unique_lock lock(mutex); Clock::now() < deadline;) {
      // No kernel may use up the time of the signatures that have had none.
      const auto unserved = static_cast<std::size_t>(
          std::ranges::count_if(kinds_, [](const auto& kind) { return kind.second.started == 0; }));
      const auto turns = static_cast<int>(std::max<std::size_t>(1, (unserved + jobs - 1) / jobs));
      std::optional<Record> record = take_next();
      if (!record) {
        return;
      }
      Kind& kind = kinds_.at(signature_of(*record));
      lock.unlock();
      std::exception_ptr error;
      try {
        reduce_kernel(plan_, *record, Clock::now() + (deadline - Clock::now()) / turns);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      sink_(*record);
      if (error) {
        std::rethrow_exception(error);
      }
      if (record->reduced) {
        kind.reduced.push_back(record->reduced->kernel.constructs);
      }
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < jobs; ++i) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  if (jobs > 0) {
    work();
  }
  for (std::future<void>& helper : helpers) {
    helper.get();
  }
  flush();
}

void ReductionQueue::flush() {
  for (auto& [signature, kind] : std::exchange(kinds_, {})) {
    std::ranges::for_each(kind.waiting, sink_);
  }
  held_ = 0;
}

}  // namespace clvet
