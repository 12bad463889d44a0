#include "runner/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <functional>

#include "harness/executor.hpp"
#include "runner/turns.hpp"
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
Words test_files_of(const Suites& suites) {
  Words words;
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

class ChildWorker : public Worker {
 public:
  ChildWorker(const Workshop& workshop, const Environment& environment)
      : workshop_(workshop), child_(environment, test_files_of(workshop.suites)) {}

  // Lets an idle worker tear its library down.
  ~ChildWorker() override {
    constexpr double seconds_to_tear_down = 5;
    if (idle_) {
      child_.channel().hang_up();
      child_.channel().receive({seconds_from_now(seconds_to_tear_down)});
    }
  }

  Reply ask(const Request& request) override {
    const Channel::Patience patience = {seconds_from_now(workshop_.timeout), &workshop_.stop};
    idle_ = false;
    Reply reply;
    std::optional<Bytes> answer;
    if (child_.channel().send(encode(request), patience)) {
      answer = child_.channel().receive(patience);
    }
    if (answer) {
      reply = decode(request, *answer);
      idle_ = reply.record.status != Status::crash;
    } else if (Clock::now() >= patience.deadline) {
      reply = mishap(request, Status::timeout,
                     fmt::format("no answer within {:g} s", workshop_.timeout));
    } else {
      reply = mishap(request, Status::crash, "the worker " + child_.end());
    }
    const std::string output = child_.take_output();
    if (reply.record.status != Status::pass && reply.record.status != Status::skip) {
      reply.record.log = std::string(trim(reply.record.log + "\n" + output));
    }
    return unless_refused(std::move(reply));
  }

 private:
  static Reply mishap(const Request& request, Status status, std::string reason) {
    return {.record = {request.id, request.assignment.impl.label, status, std::move(reason)}};
  }

  static Reply decode(const Request& request, const Bytes& answer) {
    try {
      Reply reply = decode_reply(answer);
      if (reply.record.id == request.id) {
        return reply;
      }
    } catch (const std::exception& error) {
      return mishap(request, Status::crash,
                    fmt::format("the worker's answer is corrupt: {}", error.what()));
    }
    return mishap(request, Status::crash, "the worker's answer is corrupt: it names another case");
  }

  Workshop workshop_;
  Child child_;
  bool idle_ = true;
};

class InProcessWorker : public Worker {
 public:
  InProcessWorker(const Workshop& workshop, const std::string& library)
      : executor_(workshop.suites) {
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

std::unique_ptr<Worker> start_worker(const Workshop& workshop, const std::string& library,
                                     const Environment& environment) {
  if (workshop.in_process) {
    return std::make_unique<InProcessWorker>(workshop, library);
  }
  return std::make_unique<ChildWorker>(workshop, only_driver(library, environment));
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
  Executor::InTurn in_turn;
  if (const char* path = std::getenv(turns_variable)) {
    in_turn = std::bind_front(&Turns::take, std::make_shared<const Turns>(path));
  }
  Suites suites;
  std::string bad_input;
  try {
    suites = load_suites();
  } catch (const UsageError& error) {
    bad_input = error.what();
  }
  Executor executor(suites, in_turn);
  while (const auto message = channel.receive({})) {
    const Request request = decode_request(*message);
    channel.send(encode(bad_input.empty() ? executor.execute(request)
                                          : Reply{.record = {request.id}, .bad_input = bad_input}),
                 {});
  }
}

}  // namespace clvet
