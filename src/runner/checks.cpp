#include "runner/checks.hpp"

#include <sched.h>

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "runner/examiner.hpp"

namespace clvet {
namespace {

// Cases that share compiled programs, and so a worker.
struct Group {
  const Lane* lane;
  bool spoils_worker;
  std::vector<const CaseId*> cases;
};

void add_groups(const Plan& plan, const Lane& lane, std::vector<Group>& groups) {
  std::map<std::string, std::size_t> positions;
  for (const Selected& part : plan.selection) {
    if (part.suite->name != lane.subject.suite) {
      continue;
    }
    for (const CaseId& id : part.cases) {
      const auto [position, is_new] = positions.emplace(part.test->group(id), groups.size());
      if (is_new) {
        groups.push_back({&lane, part.test->spoils_worker});
      }
      groups[position->second].cases.push_back(&id);
    }
  }
}

// Gives the newest of `unsettled` its second try, and returns the status that it ends with.
Status settle_last(Examiner& examiner, std::vector<Record>& unsettled, const RecordSink& sink) {
  const Record second = examiner.attempt(Action::check, unsettled.back().id);
  const Record settled = settle(std::move(unsettled.back()), second);
  unsettled.pop_back();
  sink(settled);
  return settled.status;
}

// Every finding gets a second try in a new worker, to tell its own fault from inherited damage.
// A crash or a hang gets it at once. Wrong values can come in thousands, too many for a worker
// each, so they share one and run in reverse: none then follows a case that it followed before.
void run_group(const Plan& plan, Examiner& examiner, const Group& group, const RecordSink& sink) {
  std::vector<Record> unsettled;
  try {
    // In a run of crashes, each but the first was alone in a new worker already.
    bool after_crash = false;
    for (const CaseId* id : group.cases) {
      Record record = examiner.attempt(Action::check, *id);
      Status status = record.status;
      if (!is_finding(status) || (status == Status::crash && after_crash)) {
        sink(record);
      } else if (unsettled.emplace_back(std::move(record)).status != Status::fail) {
        status = settle_last(examiner, unsettled, sink);
      }
      after_crash = status == Status::crash || (status == Status::skip && after_crash);
    }
    // The first worker stays, with its compiler warm, unless it may be damaged.
    Examiner second(plan, *group.lane);
    while (!unsettled.empty()) {
      if (settle_last(second, unsettled, sink) == Status::flaky || group.spoils_worker) {
        examiner.renew();
      }
    }
  } catch (const Interrupted&) {
    for (const Record& record : unsettled) {
      sink(record);
    }
    throw;
  }
}

std::size_t usual_jobs(const Plan& plan, const Lane& lane) {
  // Each worker holds a context, which on a GPU takes hundreds of megabytes.
  std::size_t most = 16;
  if (plan.header.device.type != "cpu") {
    most = row_named(plan.workshop.suites, lane.subject.suite).most_jobs_on_a_gpu.value_or(most);
  }
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? std::min<std::size_t>(CPU_COUNT(&cores), most)
             : most;
}

void run_groups(const Plan& plan, const std::vector<Group>& groups, std::size_t jobs,
                const RecordSink& sink) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr first_error;
  const RecordSink locked_sink = [&](const Record& record) {
    const std::scoped_lock lock(mutex);
    sink(record);
  };
  const auto work = [&] {
    try {
      std::optional<Examiner> examiner;
      for (std::size_t i = next++; i < groups.size(); i = next++) {
        if (!examiner || &examiner->lane() != groups[i].lane) {
          examiner.emplace(plan, *groups[i].lane);
        }
        run_group(plan, *examiner, groups[i], locked_sink);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      first_error = first_error ? first_error : std::current_exception();
      plan.workshop.stop.request();
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min(jobs, groups.size())) {
      helpers.emplace_back(work);
    }
    work();
  }
  if (first_error) {
    std::rethrow_exception(first_error);
  }
}

}  // namespace

void run_checks(const Plan& plan, std::size_t jobs, const RecordSink& sink) {
  std::map<std::size_t, std::vector<Group>> groups_by_jobs;
  for (const Lane& lane : plan.lanes) {
    add_groups(plan, lane, groups_by_jobs[jobs > 0 ? jobs : usual_jobs(plan, lane)]);
  }
  for (const auto& [count, groups] : groups_by_jobs) {
    run_groups(plan, groups, count, sink);
  }
}

}  // namespace clvet
