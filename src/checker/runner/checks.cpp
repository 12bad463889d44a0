#include "runner/checks.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "platform/gpu_lock.hpp"
#include "runner/case_runner.hpp"

namespace clvet {
namespace {

// Cases that share compiled programs, and so a worker.
struct Group {
  const Lane* lane;
  bool may_corrupt_heap;
  bool is_solitary;  // its test gives each case a group of its own
  std::vector<const CaseId*> cases;
};

void add_groups(const Plan& plan, const Lane& lane, std::vector<Group>& groups) {
  std::map<std::string, std::size_t> positions;
  for (const Selected& part : plan.selection) {
    if (part.suite->name != lane.subject.suite) {
      continue;
    }
    for (const CaseId& id : part.cases) {
      if (plan.is_finished(lane, id)) {
        continue;
      }
      const auto [position, is_new] = positions.emplace(part.test->group(id), groups.size());
      if (is_new) {
        groups.push_back({&lane, part.test->may_corrupt_heap, position->first == id.str()});
      }
      groups[position->second].cases.push_back(&id);
    }
  }
}

// Gives the newest of `unsettled` its second try, and returns the status that it ends with.
Status settle_last(CaseRunner& runner, std::vector<Record>& unsettled, const RecordSink& sink) {
  const Record second = runner.attempt(Action::check, unsettled.back().id);
  const Record settled = settle(std::move(unsettled.back()), second);
  unsettled.pop_back();
  sink(settled);
  return settled.status;
}

// Where the second try would cost a worker, a case that was the first in its own needs none. A
// time-out may be the host's fault, so it needs one unless it follows another.
bool needs_no_second_try(const Record& finding, const Group& group, const CaseRunner& runner) {
  if (!finding.ran_before.empty()) {
    return false;
  }
  return finding.status == Status::timeout
             ? runner.keeps_hanging()
             : finding.status == Status::crash || group.may_corrupt_heap;
}

// Every finding gets a second try in a new worker, to tell its own fault from inherited damage.
// A crash or a hang gets it at once. Wrong values can come in thousands, too many for a worker
// each, so they share one and run in reverse: none then follows a case that it followed before.
void run_group(const Plan& plan, CaseRunner& runner, const Group& group, const RecordSink& sink) {
  std::vector<Record> unsettled;
  try {
    bool may_be_corrupt = false;
    for (const CaseId* id : group.cases) {
      Record record = runner.attempt(Action::check, *id);
      if (!is_finding(record.status)) {
        sink(record);
      } else if (needs_no_second_try(record, group, runner)) {
        may_be_corrupt = record.status == Status::fail;
        sink(record);
      } else if (unsettled.emplace_back(std::move(record)).status != Status::fail) {
        settle_last(runner, unsettled, sink);
      }
    }
    if (may_be_corrupt) {
      runner.renew();
    }
    // The first worker stays, with its compiler warm, unless it may be damaged.
    CaseRunner second(plan, *group.lane, runner.environment());
    while (!unsettled.empty()) {
      if (settle_last(second, unsettled, sink) == Status::flaky || group.may_corrupt_heap) {
        runner.renew();
      }
    }
  } catch (const Interrupted&) {
    // A wrong value stands without its second try. A crash or a hang may be the interruption's
    // doing, so it is left for --resume.
    for (const Record& record : unsettled) {
      if (record.status == Status::fail) {
        sink(record);
      }
    }
    throw;
  }
}

// Workers with one list of groups.
struct WorkerPool {
  std::size_t jobs;
  Environment environment = {};
  std::vector<Group> groups = {};
  std::atomic<std::size_t> next = 0;
};

// Each worker holds a context, which on a GPU takes hundreds of megabytes.
constexpr std::size_t most_jobs = 16;

// Side by side.
void run_pools(const Plan& plan, const std::vector<WorkerPool*>& pools, const RecordSink& sink) {
  std::mutex mutex;
  std::exception_ptr first_error;
  const RecordSink locked_sink = [&](const Record& record) {
    const std::scoped_lock lock(mutex);
    sink(record);
  };
  const auto work = [&](WorkerPool* pool) {
    try {
      std::optional<CaseRunner> runner;
      for (std::size_t i = pool->next++; i < pool->groups.size(); i = pool->next++) {
        const Group& group = pool->groups[i];
        if (!runner || &runner->lane() != group.lane) {
          runner.emplace(plan, *group.lane, pool->environment);
        }
        run_group(plan, *runner, group, locked_sink);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      first_error = first_error ? first_error : std::current_exception();
      plan.worker_config.stop.request();
    }
  };
  std::vector<WorkerPool*> slots;
  for (WorkerPool* pool : pools) {
    slots.insert(slots.end(), std::min(pool->jobs, pool->groups.size()), pool);
  }
  if (!slots.empty()) {
    std::vector<std::jthread> helpers;
    for (std::size_t i = 1; i < slots.size(); ++i) {
      helpers.emplace_back(work, slots[i]);
    }
    work(slots.front());
  }
  if (first_error) {
    std::rethrow_exception(first_error);
  }
}

// For a suite whose time goes into tiny commands. Its solitary cases spend theirs on the host,
// starting workers, so unless the user has set the jobs they get a crew of their own.
void run_on_gpu(const Plan& plan, const Lane& lane, std::size_t jobs, std::size_t most_busy,
                const RecordSink& sink) {
  const GpuLock gpu_lock;
  WorkerPool busy = {jobs > 0 ? jobs : cores_up_to(most_busy),
                     {{gpu_lock_variable, gpu_lock.path()}}};
  // These cases make one call each. With one hardware queue in place of eight, NVIDIA's driver
  // makes and destroys contexts three times as fast.
  WorkerPool solitary = {cores_up_to(most_jobs - most_busy),
                         {{"CUDA_DEVICE_MAX_CONNECTIONS", "1"}}};
  std::vector<Group> groups;
  add_groups(plan, lane, groups);
  for (Group& group : groups) {
    (group.is_solitary && jobs == 0 ? solitary : busy).groups.push_back(std::move(group));
  }
  // Tests that have findings tend to come last, and their second tries would end the run alone.
  std::reverse(busy.groups.begin(), busy.groups.end());
  run_pools(plan, {&busy, &solitary}, sink);
}

}  // namespace

std::size_t cores_up_to(std::size_t most) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? std::min<std::size_t>(CPU_COUNT(&cores), most)
             : most;
}

void run_checks(const Plan& plan, std::size_t jobs, const RecordSink& sink) {
  WorkerPool others = {jobs > 0 ? jobs : cores_up_to(most_jobs)};
  for (const Lane& lane : plan.lanes) {
    const auto most = row_named(plan.worker_config.suites, lane.subject.suite).most_jobs_on_a_gpu;
    if (most && jobs != 1 && plan.header.device.type != "cpu") {
      run_on_gpu(plan, lane, jobs, *most, sink);
    } else {
      add_groups(plan, lane, others.groups);
    }
  }
  run_pools(plan, {&others}, sink);
}

}  // namespace clvet
