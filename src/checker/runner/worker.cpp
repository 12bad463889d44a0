#include "runner/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <functional>
#include <mutex>

#include "harness/executor.hpp"
#include "platform/gpu_lock.hpp"
#include "runner/build_watch.hpp"
#include "runner/hangs.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// ocl-icd takes a library in the first variable, and the Khronos loader in the second.
Environment only_driver(const std::string& library, Environment others = {}) {
  others.insert(others.end(), {{"OCL_ICD_VENDORS", library}, {"OCL_ICD_FILENAMES", library}});
  return others;
}

// Each path with its hash, so that a worker can tell that it reads what the supervisor did.
Strings test_files_of(const Suites& suites) {
  Strings words;
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      if (test.origin) {
        words.insert(words.end(), {test.origin->file.path, test.origin->file.hash});
      }
    }
  }
  return words;
}

Reply unless_refused(Reply reply) {
  if (!reply.bad_input.empty()) {
    throw UsageError(reply.bad_input);
  }
  return reply;
}

// Before its reply, a worker sends a message of one byte whenever it starts or stops building.
bool is_build_notice(const Bytes& message) {
  return message.size() == 1;
}

class ChildWorker : public Worker {
 public:
  ChildWorker(const WorkerConfig& worker_config, Environment environment)
      : config_(worker_config), environment_(std::move(environment)) {
    start();
  }

  // Lets an idle worker tear its library down.
  ~ChildWorker() override {
    constexpr double seconds_to_tear_down = 5;
    if (idle_) {
      Deadline deadline = {seconds_to_tear_down};
      child_->channel().hang_up();
      child_->channel().receive(deadline);
    }
  }

  Reply ask(const Request& request) override {
    // A scheduler signals the processes of a job one after another, and may do so twice. The pause
    // lets its signal reach the supervisor, so that the case is left for --resume.
    constexpr int most_tries = 3;
    constexpr double seconds_to_pause = 0.5;
    Reply reply = ask_once(request);
    for (int tries = 1; killed_from_outside_ && tries < most_tries; ++tries) {
      Deadline{seconds_to_pause, &config_.stop}.wait();
      start();
      const bool needs_benchmark =
          request.action == Action::sample || request.action == Action::recheck;
      if (needs_benchmark && (reply = ask_once(benchmark_)).record.status != Status::pass) {
        continue;
      }
      reply = ask_once(request);
    }
    if (request.action == Action::verify || request.action == Action::survey) {
      benchmark_ = {request.action, request.assignment, request.id};
      benchmark_.candidate = request.candidate;
    }
    return unless_refused(std::move(reply));
  }

 private:
  void start() { child_.emplace(environment_, test_files_of(config_.suites)); }

  Reply ask_once(const Request& request) {
    idle_ = killed_from_outside_ = false;
    Reply reply = exchange(request);
    const std::string output = child_->take_output();
    if (reply.record.status != Status::pass && reply.record.status != Status::skip) {
      reply.record.log = std::string(trim(reply.record.log + "\n" + output));
    }
    return reply;
  }

  // The builds of a request have one time limit, and all else in it another.
  Reply exchange(const Request& request) {
    Deadline running = {config_.timeout, &config_.stop, [&] { return child_->is_stopped(); }};
    Deadline building = running;
    Deadline* current = &running;
    for (bool is_open = child_->channel().send(encode(request), running); is_open;) {
      const double left_to_build = building.seconds_left;
      const std::optional<Bytes> message = child_->channel().receive(*current);
      // Some drivers leave a part of the compiling to the first launch, where it cannot be seen.
      running.seconds_left += left_to_build - building.seconds_left;
      if (message && !is_build_notice(*message)) {
        Reply reply = decode(request, *message);
        idle_ = reply.record.status != Status::crash;
        return reply;
      }
      is_open = message.has_value();
      if (is_open) {
        current = message->front() != std::byte{0} ? &building : &running;
      }
    }
    if (building.has_passed()) {
      return lost_reply(request, Status::timeout,
                        fmt::format("{}, after {:g} s; a longer --timeout may let it finish",
                                    slow_build_reason, config_.timeout));
    }
    if (running.has_passed()) {
      return lost_reply(request, Status::timeout,
                        fmt::format("no answer within {:g} s", config_.timeout));
    }
    const Child::Ending ending = child_->end();
    killed_from_outside_ = ending.is_from_outside;
    return lost_reply(request, Status::crash, "the worker " + ending.text);
  }

  static Reply lost_reply(const Request& request, Status status, std::string reason) {
    return {.record = {request.id, request.assignment.impl.label, status, std::move(reason)}};
  }

  static Reply decode(const Request& request, const Bytes& answer) {
    try {
      Reply reply = decode_reply(answer);
      if (reply.record.id == request.id) {
        return reply;
      }
    } catch (const std::exception& error) {
      return lost_reply(request, Status::crash,
                        fmt::format("the worker's answer is corrupt: {}", error.what()));
    }
    return lost_reply(request, Status::crash,
                      "the worker's answer is corrupt: it names another case");
  }

  WorkerConfig config_;
  Environment environment_;
  std::optional<Child> child_;
  Request benchmark_;  // that made the worker ready for `sample`
  bool idle_ = true;
  bool killed_from_outside_ = false;
};

class InProcessWorker : public Worker {
 public:
  InProcessWorker(const WorkerConfig& worker_config, const std::string& library)
      : executor_(worker_config.suites) {
    for (const auto& [name, value] : only_driver(library)) {
      setenv(name.c_str(), value.c_str(), 1);
    }
  }

  Reply ask(const Request& request) override {
    // Each time, since a driver's compiler may have put in handlers of its own.
    Stop::exit_on_signal();
    return unless_refused(executor_.execute(request));
  }

 private:
  Executor executor_;
};

}  // namespace

std::unique_ptr<Worker> start_worker(const WorkerConfig& worker_config, const std::string& library,
                                     const Environment& environment) {
  if (worker_config.in_process) {
    return std::make_unique<InProcessWorker>(worker_config, library);
  }
  return std::make_unique<ChildWorker>(worker_config, only_driver(library, environment));
}

void serve(const std::function<Suites()>& load_suites) {
  prctl(PR_SET_NAME, "clvet");
  // Even a supervisor that is killed outright leaves no worker behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A bad driver crashes hundreds of times in a run. --in-process is the way to a core file.
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // A program that the driver starts must not keep the socket open after our death.
  check_system(fcntl(worker_socket, F_SETFD, FD_CLOEXEC), "this option is for clvet's own use");

  Channel channel{Descriptor(worker_socket)};
  Executor::WithGpuLock with_gpu_lock;
  if (const char* path = std::getenv(gpu_lock_variable)) {
    with_gpu_lock = std::bind_front(&GpuLock::take, std::make_shared<const GpuLock>(path));
  }
  Suites suites;
  std::string bad_input;
  try {
    suites = load_suites();
  } catch (const UsageError& error) {
    bad_input = error.what();
  }
  // A library may build in a thread of its own.
  std::mutex sending;
  Deadline never;
  const auto send = [&](const Bytes& message) {
    const std::scoped_lock lock(sending);
    Deadline without_limit;
    channel.send(message, without_limit);
  };
  watch_builds([&](bool is_building) { send({static_cast<std::byte>(is_building)}); });
  Executor executor(suites, with_gpu_lock);
  while (const auto message = channel.receive(never)) {
    const Request request = decode_request(*message);
    send(encode(bad_input.empty() ? executor.execute(request)
                                  : Reply{.record = {request.id}, .bad_input = bad_input}));
  }
  watch_builds({});
}

}  // namespace clvet
