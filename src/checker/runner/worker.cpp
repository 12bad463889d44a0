#include "runner/worker.hpp"

#include "harness/launch_stages.hpp"
#include "platform/system.hpp"
#include "text/format.hpp"
#include "worker/executor.hpp"

namespace clvet {
namespace {

constexpr std::string_view no_answer_after = "no answer after more than ";

std::string short_limit_reason(double seconds, bool is_cpu_time) {
  return fmt::format("{}{:g} s{}", no_answer_after, seconds,
                     is_cpu_time ? " of processor time" : "");
}

Reply without_result(const Request& request, Cause cause, std::string reason) {
  Reply reply = {request.blank_record()};
  reply.record.status =
      cause == Cause::hang || cause == Cause::slow_build ? Status::timeout : Status::crash;
  reply.record.reason = std::move(reason);
  reply.record.cause = cause;
  return reply;
}

Reply decode_checked(const Request& request, const Bytes& message) {
  std::string fault = "it names another case";
  try {
    if (Reply reply = decode_reply(message); reply.record.id == request.blank_record().id) {
      return reply;
    }
  } catch (const std::exception& error) {
    fault = error.what();
  }
  return without_result(request, Cause::other_crash, "the worker's answer is corrupt: " + fault);
}

// A limit on the processor time after a build, which a busy host does not stretch as it does the
// time on the clock. It grows with the cost of the build, since some drivers compile on at the
// first launch, and a slow processor is slow at both.
struct CpuLimit {
  const Child& child;
  double seconds;  // 0 for none
  double build_began = 0;
  double end = std::numeric_limits<double>::infinity();

  void begin_build() { build_began = child.cpu_seconds(); }
  void end_build() {
    const double now = child.cpu_seconds();
    end = now + seconds * (1 + now - build_began);
  }
  bool has_passed() const { return seconds > 0 && child.cpu_seconds() > end; }
};

// A limit on a short launch. It grows with the time of the empty launch before it, which has had to
// wait for the same other users of the device.
struct LaunchLimit {
  const Child& child;
  const Deadline& running;
  LaunchClock clock;
  double seconds;
  double stage_began = 0;
  double end = std::numeric_limits<double>::infinity();
  bool has_passed = false;

  // The deadline leaves out the time for which a process was stopped.
  double now() const {
    return clock == LaunchClock::processor ? child.cpu_seconds() : -running.seconds_left;
  }
  void begin(const Stage& stage) {
    constexpr double times_an_empty_launch = 100;
    const double last_began = std::exchange(stage_began, now());
    end = clock != LaunchClock::none && stage.name == short_launch_stage
              ? stage_began + seconds + times_an_empty_launch * (stage_began - last_began)
              : std::numeric_limits<double>::infinity();
  }
  bool check() { return has_passed = now() > end; }
};

class ChildWorker : public Worker {
 public:
  ChildWorker(WorkerConfig config, const Assignment& assignment, Environment environment)
      : Worker(assignment), config_(std::move(config)), environment_(std::move(environment)) {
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

 private:
  void start() {
    Strings arguments;
    for (const Suite& suite : config_.suites) {
      std::ranges::copy(suite.worker_arguments, std::back_inserter(arguments));
    }
    child_.emplace(environment_, arguments);
    has_built_ = has_answered_ = false;
  }

  Reply exchange(const Request& request) override {
    // A scheduler signals the processes of a job one after another, and may do so twice. The pause
    // lets its signal reach the supervisor, so that the case is left for --resume.
    constexpr int most_tries = 3;
    constexpr double seconds_to_pause = 0.5;
    const bool needs_benchmark = std::holds_alternative<TimeBenchmark>(request.command) ||
                                 std::holds_alternative<RecheckBenchmark>(request.command);
    Reply reply = try_once(request);
    for (int tries = 1; killed_from_outside_ && tries < most_tries; ++tries) {
      Deadline{seconds_to_pause, &config_.stop}.wait();
      start();
      if (!needs_benchmark ||
          (reply = try_once({request.assignment, last_case_})).record.status == Status::pass) {
        reply = try_once(request);
      }
    }
    if (const auto* ran = std::get_if<RunCase>(&request.command)) {
      last_case_ = {ran->id, ran->mode, ran->candidate};
    }
    return reply;
  }

  Reply try_once(const Request& request) {
    idle_ = killed_from_outside_ = false;
    stage_ = {};
    Reply reply = send_and_wait(request);
    name_stage(reply.record);
    const std::string output = child_->take_output();
    if (reply.record.status != Status::pass && reply.record.status != Status::skip) {
      reply.record.log = std::string(trim(reply.record.log + "\n" + output));
    }
    return reply;
  }

  void name_stage(Record& record) {
    if (stage_.name.empty() || record.cause == Cause::none) {
      return;
    }
    record.reason += fmt::format(", in {}", stage_.name);
    if (!stage_.is_subjects) {
      const bool is_slow = record.status == Status::timeout;
      record = {record.id, record.impl, Status::skip,
                record.reason + (is_slow ? "; a longer --timeout may let it finish" : "")};
      start();
      idle_ = true;
    }
  }

  // The builds of a request have one time limit, and all else in it another.
  Reply send_and_wait(const Request& request) {
    Deadline running = {config_.timeout, &config_.stop, [&] { return child_->is_stopped(); }};
    Deadline building = running;
    Deadline* current = &running;
    // After its first build a worker is given less, since a new one will try a hang again.
    constexpr double most_after_a_build = 1.5;
    const double cpu_seconds = config_.cpu_seconds_to_hang;
    CpuLimit cpu_limit = {*child_,
                          has_built_ ? std::min(cpu_seconds, most_after_a_build) : cpu_seconds};
    // Likewise for a case after its first answer. These are 0.25 s and 2 s of the usual time-out.
    const bool has_second_try = has_answered_ && std::holds_alternative<RunCase>(request.command);
    LaunchLimit launch_limit = {*child_, running, config_.launch_clock,
                                config_.timeout / (has_second_try ? 480 : 60)};
    running.ends_early = [&] { return cpu_limit.has_passed() || launch_limit.check(); };
    for (const bool is_sent = child_->channel().send(encode(request), running); is_sent;) {
      const double left_to_build = building.seconds_left;
      std::optional<Bytes> message = child_->channel().receive(*current);
      // Some drivers leave a part of the compiling to the first launch, where it cannot be seen.
      running.seconds_left += left_to_build - building.seconds_left;
      if (!message || message->empty()) {
        break;
      }
      const auto tag = static_cast<MessageTag>(message->back());
      message->pop_back();
      if (tag == MessageTag::build_began) {
        current = &building;
        cpu_limit.begin_build();
      } else if (tag == MessageTag::build_ended) {
        current = &running;
        cpu_limit.end_build();
        has_built_ = true;
      } else if (tag == MessageTag::progress && message->size() == sizeof(double)) {
        running.seconds_left = building.seconds_left = config_.timeout;
        report_progress(request, load<double>(message->data()));
      } else if (tag == MessageTag::stage && !message->empty()) {
        stage_ = {{reinterpret_cast<const char*>(message->data()), message->size() - 1},
                  message->back() == std::byte{'1'}};
        launch_limit.begin(stage_);
      } else {
        Reply reply = decode_checked(request, *message);
        idle_ = reply.record.status != Status::crash;
        has_answered_ = true;
        return reply;
      }
    }
    const bool is_compiling =
        stage_.name == kernel_creation_stage || stage_.name == empty_launch_stage;
    if (building.has_passed() || (is_compiling && running.has_passed())) {
      return without_result(
          request, Cause::slow_build,
          fmt::format(
              "time ran out while compiling, after {:g} s; a longer --timeout may let it finish",
              config_.timeout));
    }
    if (launch_limit.has_passed) {
      return without_result(
          request, Cause::hang,
          short_limit_reason(launch_limit.seconds, launch_limit.clock == LaunchClock::processor));
    }
    if (running.has_passed()) {
      return without_result(request, Cause::hang,
                            cpu_limit.has_passed()
                                ? short_limit_reason(cpu_limit.seconds, true)
                                : fmt::format("no answer within {:g} s", config_.timeout));
    }
    const Child::Ending ending = child_->end();
    killed_from_outside_ = ending.is_from_outside;
    Reply reply =
        without_result(request, ending.signal.empty() ? Cause::other_crash : Cause::signal,
                       "the worker " + ending.text);
    reply.record.signal = ending.signal;
    return reply;
  }

  void report_progress(const Request& request, double share) const {
    if (config_.on_progress && share >= 0 && share <= 1) {
      config_.on_progress(request.blank_record().id, share);
    }
  }

  WorkerConfig config_;
  Environment environment_;
  std::optional<Child> child_;
  RunCase last_case_;  // which a new worker must run again before it can time it
  Stage stage_;
  bool idle_ = true;
  bool has_built_ = false;
  bool has_answered_ = false;
  bool killed_from_outside_ = false;
};

class InProcessWorker : public Worker {
 public:
  InProcessWorker(const Suites& suites, const Assignment& assignment)
      : Worker(assignment), session_{suites} {}

 private:
  Reply exchange(const Request& request) override {
    // Each time, since a driver's compiler may have put in handlers of its own.
    Stop::exit_on_signal();
    return execute(session_, request);
  }

  Session session_;
};

}  // namespace

bool missed_a_short_limit(const Record& record) {
  return record.cause == Cause::hang && record.reason.starts_with(no_answer_after);
}

std::unique_ptr<Worker> start_worker(const WorkerConfig& config, const Assignment& assignment,
                                     Environment environment) {
  // ocl-icd takes a library in the first variable, and the Khronos loader in the second.
  for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"}) {
    environment.emplace_back(name, assignment.device.library);
    if (config.in_process) {
      set_variable(name, assignment.device.library);
    }
  }
  if (config.in_process) {
    return std::make_unique<InProcessWorker>(config.suites, assignment);
  }
  return std::make_unique<ChildWorker>(config, assignment, std::move(environment));
}

}  // namespace clvet
