#include "runner/checks.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "platform/gpu_lock.hpp"
#include "platform/system.hpp"
#include "runner/case_runner.hpp"
#include "runner/prebuilder.hpp"

namespace clvet {
namespace {

// Cases that share compiled programs, and so a worker.
struct Group {
  const Lane* lane;
  const RunPolicy* policy;
  bool may_be_shared;  // with workers that find no group left
  std::vector<const CaseId*> cases = {};
  std::size_t taken = 0;

  const CaseId* take_case() {
    const std::size_t i = std::atomic_ref(taken)++;
    return i < cases.size() ? cases[i] : nullptr;
  }

  std::size_t cases_to_share() {
    return may_be_shared ? cases.size() - std::min(std::atomic_ref(taken).load(), cases.size()) : 0;
  }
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
        const RunPolicy& policy = part.test->policy;
        groups.push_back({&lane, &policy, plan.header.full && policy.has_long_full_cases});
      }
      groups[position->second].cases.push_back(&id);
    }
  }
}

// Gives the newest of `unsettled` its second try, and returns the status that it ends with.
Status settle_last(CaseRunner& runner, std::vector<Record>& unsettled, const RecordSink& sink,
                   bool follows_damage = false) {
  const Record second = runner.attempt(Mode::check, unsettled.back().id);
  const Record settled = settle(std::move(unsettled.back()), second, follows_damage);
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
             : finding.status == Status::crash || group.policy->may_corrupt_heap;
}

// Every finding gets a second try in a new worker, to tell its own fault from inherited damage.
// A crash or a hang gets it at once. Wrong values can come in thousands, too many for a worker
// each, so they share one and run in reverse: none then follows a case that it followed before.
void run_group(const Plan& plan, CaseRunner& runner, Prebuilder& prebuilder, Group& group,
               const RecordSink& sink) {
  std::vector<Record> unsettled;
  try {
    bool may_be_corrupt = false;
    while (const CaseId* id = group.take_case()) {
      prebuilder.build(*id);
      Record record = runner.attempt(Mode::check, *id);
      prebuilder.note(record);
      Status status = record.status;
      if (!is_finding(status)) {
        sink(record);
        continue;
      }
      if (needs_no_second_try(record, group, runner)) {
        sink(record);
      } else if (unsettled.emplace_back(std::move(record)).status != Status::fail) {
        status = settle_last(runner, unsettled, sink, may_be_corrupt);
      }
      // Any other finding has ended the worker, and its damage with it.
      may_be_corrupt = status == Status::fail && group.policy->may_corrupt_heap;
    }
    if (may_be_corrupt) {
      runner.renew();
    }
    // The first worker stays, with its compiler warm, unless it may be damaged.
    CaseRunner second(plan, *group.lane, runner.environment());
    second.isolate(runner.isolated_group());
    while (!unsettled.empty()) {
      if (settle_last(second, unsettled, sink) == Status::flaky || group.policy->may_corrupt_heap) {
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
  std::size_t jobs = 0;
  Environment environment = {};
  std::vector<Group> groups = {};
  std::atomic<std::size_t> next = 0;

  // Once every group has a worker, the one with the most cases left to share. Null at the end.
  Group* take_group() {
    if (const std::size_t i = next++; i < groups.size()) {
      return &groups[i];
    }
    const auto longest = std::ranges::max_element(groups, {}, &Group::cases_to_share);
    return longest->cases_to_share() > 0 ? &*longest : nullptr;
  }

  std::size_t useful_workers() const {
    std::size_t count = 0;
    for (const Group& group : groups) {
      count += group.may_be_shared ? group.cases.size() : 1;
    }
    return std::min(jobs, count);
  }
};

// Each worker holds a context, which on a GPU takes hundreds of megabytes.
constexpr std::size_t most_jobs = 16;

// All the pools work at once.
void run_pools(const Plan& plan, std::deque<WorkerPool>& pools, const RecordSink& sink) {
  std::mutex mutex;
  std::exception_ptr first_error;
  const RecordSink locked_sink = [&](const Record& record) {
    const std::scoped_lock lock(mutex);
    sink(record);
  };
  const auto work = [&](WorkerPool* pool) {
    try {
      std::optional<CaseRunner> runner;
      std::optional<Prebuilder> prebuilder;
      while (Group* group = pool->take_group()) {
        if (!runner || &runner->lane() != group->lane) {
          runner.emplace(plan, *group->lane, pool->environment);
          prebuilder.emplace(plan, *group->lane);
        }
        run_group(plan, *runner, *prebuilder, *group, locked_sink);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      first_error = first_error ? first_error : std::current_exception();
      plan.worker_config.stop.request();
    }
  };
  std::vector<WorkerPool*> slots;
  for (WorkerPool& pool : pools) {
    slots.insert(slots.end(), pool.useful_workers(), &pool);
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

// Runs the groups that ask for a pool of GPU workers, and removes them from `groups`.
void run_gpu_pools(const Plan& plan, std::vector<Group>& groups, std::size_t jobs,
                   const RecordSink& sink) {
  const GpuLock gpu_lock;
  std::vector<GpuWorkers> kinds;
  std::deque<WorkerPool> pools;
  const auto asks = [](const Group& group) { return group.policy->gpu_workers.has_value(); };
  for (const Group& group : groups) {
    if (!asks(group)) {
      continue;
    }
    const GpuWorkers& wanted = *group.policy->gpu_workers;
    const std::size_t place = jobs > 0 ? 0 : std::ranges::find(kinds, wanted) - kinds.begin();
    if (place == kinds.size()) {
      kinds.push_back(wanted);
      WorkerPool& pool = pools.emplace_back();
      pool.jobs = jobs > 0 ? jobs : cores_up_to(wanted.most);
      pool.environment = wanted.environment;
      if (wanted.share_a_lock) {
        pool.environment.emplace_back(gpu_lock_variable, gpu_lock.path());
      }
    }
    pools[place].groups.push_back(group);
  }
  // Tests that have findings tend to come last, and their second tries would end the run alone.
  for (WorkerPool& pool : pools) {
    std::ranges::reverse(pool.groups);
  }
  run_pools(plan, pools, sink);
  std::erase_if(groups, asks);
}

}  // namespace

void run_checks(const Plan& plan, std::size_t jobs, const RecordSink& sink) {
  std::deque<WorkerPool> pools(1);
  WorkerPool& usual = pools.front();
  usual.jobs = jobs > 0 ? jobs : cores_up_to(most_jobs);
  for (const Lane& lane : plan.lanes) {
    add_groups(plan, lane, usual.groups);
    if (jobs != 1 && plan.header.device.type != "cpu") {
      run_gpu_pools(plan, usual.groups, jobs, sink);
    }
  }
  run_pools(plan, pools, sink);
}

}  // namespace clvet
