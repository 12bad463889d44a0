#include "harness/executor.hpp"

#include "harness/measure.hpp"
#include "harness/tunable.hpp"
#include "platform/shared_library.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// The first line; a compiler's log may follow it.
std::string headline(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

void set_failure(Record& record, Failure failure) {
  record.status = Status::fail;
  record.reason = failure.what;
  record.failure = std::move(failure);
}

std::string describe_input(const Trial* trial) {
  return trial != nullptr ? trial->describe() : "setting up the case";
}

bool is_out_of_memory(const OpenclError& error) {
  return error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_HOST_MEMORY;
}

// Runs `step`, and returns what it threw if that makes a skip. Anything else is thrown on.
std::exception_ptr catch_skip(const std::function<void()>& step) {
  try {
    step();
    return nullptr;
  } catch (const Skip&) {
    return std::current_exception();
  } catch (const OpenclError& error) {
    if (!is_out_of_memory(error)) {
      throw;
    }
    return std::current_exception();
  }
}

void set_refusal(Record& record, const OpenclError& error, const Trial* trial) {
  const std::string text = error.what();
  const std::string call = headline(text);
  if (is_out_of_memory(error)) {
    record.status = Status::skip;
    record.reason = "out of memory: " + call;
    return;
  }
  // The specification lets nearly any call run out of resources, but ours ask for very few.
  const Bound bound = error.code() == CL_OUT_OF_RESOURCES
                          ? Bound{Basis::policy, "docs/bounds.md, \"Refused calls\""}
                          : Bound{Basis::spec, "OpenCL API: the errors listed for that call"};
  set_failure(record, {bound, "a legal call failed: " + call, describe_input(trial),
                       cl::error_name(error.code()), "CL_SUCCESS"});
  record.log = trim(std::string_view(text).substr(call.size()));
}

Verdict judge(const Trial& trial, const Bytes* reference) {
  Verdict verdict = trial.judge(reference);
  if (verdict) {
    verdict->input = trial.describe() + (verdict->input.empty() ? "" : "; ") + verdict->input;
  }
  return verdict;
}

// Returns the seconds that the launch took.
double run(Trial& trial) {
  trial.upload();
  const double seconds = time_once([&] { trial.launch(); });
  trial.download();
  return seconds;
}

}  // namespace

Reply Executor::execute(const Request& request) {
  Reply reply{.record = {.id = request.id, .impl = request.assignment.impl.label}};
  Record& record = reply.record;
  try {
    dispatch(request, reply);
  } catch (const Skip& skip) {
    record.status = Status::skip;
    record.reason = skip.what();
    reply.skip_keys.assign(skip.keys().begin(), skip.keys().end());
  } catch (const Refusal& refusal) {
    set_failure(record, {{Basis::spec, "the library's documented interface"},
                         std::string("a legal call failed: ") + refusal.what(),
                         describe_input(trial_.get()),
                         refusal.answer(),
                         "success"});
  } catch (const OpenclError& error) {
    set_refusal(record, error, trial_.get());
    if (!device_ || error.code() == CL_DEVICE_NOT_AVAILABLE) {
      record = {record.id, record.impl, Status::crash,
                "the device is not available: " + headline(error.what())};
    }
  } catch (const UsageError& error) {
    record.status = Status::error;
    record.reason = headline(error.what());
    reply.bad_input = error.what();
  } catch (const std::exception& error) {
    record.status = Status::error;
    record.reason = headline(error.what());
  }
  add_reports(request, reply);
  if (record.status != Status::pass) {
    record.timing.reset();
    reply.outputs.clear();
  }
  if (record.status == Status::fail) {
    look_for_lost_device(record);
  }
  return reply;
}

// What the simulator and the library have to say of the request.
void Executor::add_reports(const Request& request, Reply& reply) {
  Record& record = reply.record;
  if (simulator_log_) {
    simulator_log_->move_to(record);
    if (request.action == Action::reproduce && is_simulator_report(record)) {
      reply.source = with_simulator_watch(trial_ ? trial_->reproducer(false) : "");
    }
  }
  if (auto* tunable = dynamic_cast<Tunable*>(implementation_.get())) {
    const Configuration configuration = tunable->take_configuration();
    record.configuration = record.status == Status::skip ? Configuration() : configuration;
  }
}

void Executor::dispatch(const Request& request, Reply& reply) {
  switch (request.action) {
    case Action::probe:
      reply.platforms = list_platforms();
      [[fallthrough]];
    case Action::try_load:
      reply.library.path = SharedLibrary(request.assignment.device.library, {}).path();
      break;
    case Action::describe:
      reply.library = load(request.assignment)->info();
      break;
    case Action::vet:
      enter_case(request).origin.value().vet(*case_);
      break;
    case Action::check:
    case Action::verify:
      request.candidate ? tune(request, reply) : run_case(request, reply);
      break;
    case Action::survey:
    case Action::recheck:
    case Action::store:
      tune(request, reply);
      break;
    case Action::try_trial:
    case Action::reproduce:
    case Action::transcribe:
      run_one_trial(request, reply);
      break;
    case Action::sample:
      reply.record.timing = sample(request.candidate.has_value());
      break;
  }
}

void Executor::tune(const Request& request, Reply& reply) {
  set_up(request.assignment);
  auto& tunable = dynamic_cast<Tunable&>(*implementation_);
  const Candidate candidate = request.candidate.value_or(Candidate());
  if (request.action == Action::store) {
    reply.library.path = tunable.store(candidate);
    return;
  }
  tunable.try_out(candidate);
  if (request.action == Action::recheck) {
    run(*trial_);
    if (Verdict verdict = judge(*trial_, nullptr)) {
      set_failure(reply.record, std::move(*verdict));
    }
  } else {
    Request plain = request;
    plain.action = request.action == Action::check ? Action::check : Action::verify;
    run_case(plain, reply);
  }
  if (reply.record.status == Status::pass) {
    reply.kernels = tunable.kernels_used(request.id, request.action == Action::survey);
  }
}

std::unique_ptr<Implementation> Executor::load(const Assignment& assignment) const {
  const Suite& suite = row_named(suites_, assignment.suite);
  return row_named(suite.adapters, assignment.impl.name).load(assignment.impl.path);
}

const Test& Executor::test_of(const CaseId& id) const {
  return row_named(row_named(suites_, id.suite()).tests, id.test());
}

void Executor::set_up(const Assignment& assignment) {
  // The driver loads before any library, which could bring a C++ runtime too old for it.
  if (!device_) {
    simulator_log_ = is_simulator(assignment.device) ? SimulatorLog::open() : nullptr;
    device_.emplace(assignment.device);
  }
  if (!implementation_ && !row_named(suites_, assignment.suite).adapters.empty()) {
    auto loaded = load(assignment);
    on_host_ = loaded->info().on_host;
    loaded->set_up(*device_);
    implementation_ = std::move(loaded);
  }
}

const Test& Executor::enter_case(const Request& request) {
  copy_.reset();
  trial_.reset();
  const Assignment& assignment = request.assignment;
  set_up(assignment);
  case_.emplace(Case{request.id, Random(derive_seed(assignment.seed, request.id.str())),
                     assignment.full, *device_, implementation_.get(), on_host_,
                     assignment.settings});
  case_->is_reference = request.keep_outputs;
  const Test& test = test_of(request.id);
  if (const auto size = request.id.find("size")) {
    case_->size = test.benchmark.value().parse_size(*size);
  }
  return test;
}

Trials Executor::begin_case(const Request& request) {
  const Test& test = enter_case(request);
  return request.action == Action::verify ? test.benchmark->prepare(*case_) : test.prepare(*case_);
}

void Executor::run_case(const Request& request, Reply& reply) {
  const Trials trials = begin_case(request);
  if (trials.empty()) {
    throw std::logic_error("the case has no trials");
  }
  Timing timing;
  Verdict worst;
  const Bytes* reference = nullptr;
  const Test& test = test_of(request.id);
  // No trial may run on past a failure that could have damaged the process.
  const bool uses_gpu_lock = with_gpu_lock_ && !test.may_corrupt_heap;
  std::deque<Ran> ahead;
  std::exception_ptr first_skip;
  // A failure on a weak basis must not hide one on a stronger, which --fail-on may be waiting for.
  for (std::size_t i = 0; i < trials.size() && !(worst && worst->basis == Basis::spec); ++i) {
    // A skipped trial may have drawn fewer random numbers than the reference's did, so the oracle
    // judges the trials after it.
    reference = request.reference && !first_skip ? &request.reference->at(i) : nullptr;
    Verdict verdict;
    const std::exception_ptr skip = catch_skip([&] {
      run_next(ahead, std::span(trials).subspan(i), uses_gpu_lock, timing);
      verdict = judge(*trial_, reference);
      if (request.keep_outputs) {
        reply.outputs.push_back(trial_->outputs());
      }
    });
    first_skip = first_skip ? first_skip : skip;
    if (verdict && (!worst || verdict->basis < worst->basis)) {
      worst = std::move(verdict);
    }
    if (with_gpu_lock_ && !worst && !skip) {
      kept_.try_emplace(&test, std::move(trial_));
    }
  }
  // A failure outranks a skip, and a case of which a part was skipped has not passed.
  if (first_skip && !worst) {
    std::rethrow_exception(first_skip);
  }
  if (!worst && request.action == Action::verify && !request.keep_outputs) {
    worst = get_ready_to_time(request, reference, timing);
    reply.record.timing = timing;
  } else {
    trial_.reset();
  }
  if (worst) {
    set_failure(reply.record, std::move(*worst));
  }
}

// Makes the first of `rest` the current trial and runs it, or throws what stopped it.
void Executor::run_next(std::deque<Ran>& ahead, std::span<const Trials::value_type> rest,
                        bool uses_gpu_lock, Timing& timing) {
  trial_.reset();
  if (uses_gpu_lock) {
    take_next(ahead, rest);
    return;
  }
  trial_ = rest.front()();
  const double seconds = run(*trial_);
  timing.first_call = timing.first_call == 0 ? seconds : timing.first_call;
}

void Executor::take_next(std::deque<Ran>& ahead, std::span<const Trials::value_type> rest) {
  if (ahead.empty()) {
    ahead = run_under_lock(rest);
  }
  Ran next = std::move(ahead.front());
  ahead.pop_front();
  trial_ = std::move(next.trial);
  if (next.error) {
    std::rethrow_exception(next.error);
  }
}

// Runs the first few of `trials`, and none after one that throws anything but a skip.
std::deque<Executor::Ran> Executor::run_under_lock(
    std::span<const Trials::value_type> trials) const {
  constexpr std::size_t most = 4;
  std::deque<Ran> batch;
  for (std::size_t i = 0; i < std::min(trials.size(), most) && (i == 0 || !batch.back().error);
       ++i) {
    Ran& next = batch.emplace_back();
    try {
      next.trial = trials[i]();
      next.trial->upload();
    } catch (...) {
      next.error = std::current_exception();
    }
  }
  with_gpu_lock_([&] {
    for (auto next = batch.begin(); next != batch.end() && !next->error; ++next) {
      try {
        next->error = catch_skip([&] {
          next->trial->launch();
          next->trial->download();
        });
      } catch (...) {
        next->error = std::current_exception();
        return;
      }
    }
  });
  return batch;
}

void Executor::run_one_trial(const Request& request, Reply& reply) {
  Trials trials = begin_case(request);
  // The earlier trials draw their share of the case's random data.
  for (std::size_t i = 0; i < std::min(request.path.at(0), trials.size()); ++i) {
    catch_skip(trials[i]);
  }
  for (const std::size_t index : request.path) {
    trials = trial_ ? trial_->smaller() : std::move(trials);
    reply.has_trial = index < trials.size();
    if (!reply.has_trial) {
      throw Skip("there is no such trial");
    }
    trial_ = trials[index]();
  }
  // This form stands if the run below ends in a refused call.
  if (request.action != Action::try_trial) {
    reply.source = trial_->reproducer(false);
    reply.recipe = implementation_ ? implementation_->recipe() : Recipe();
  }
  if (request.action == Action::transcribe) {
    return;
  }
  run(*trial_);
  // The reference has run the case's own trials, and none of their smaller forms.
  const bool has_reference = request.reference && request.path.size() == 1;
  const Bytes* reference = has_reference ? &request.reference->at(request.path[0]) : nullptr;
  if (Verdict verdict = judge(*trial_, reference)) {
    set_failure(reply.record, std::move(*verdict));
    reply.source = request.action == Action::reproduce ? trial_->reproducer(true) : "";
  }
}

// Verifies the other things that `sample` times: the round trip and the copy kernel.
Verdict Executor::get_ready_to_time(const Request& request, const Bytes* reference,
                                    Timing& timing) {
  timing.work = trial_->work();
  if (on_host_ || request.candidate) {
    return std::nullopt;
  }
  trial_->upload();
  trial_->round_trip();
  Verdict verdict = judge(*trial_, reference);
  if (verdict || !test_of(request.id).benchmark->bound_by_memory) {
    return verdict;
  }
  copy_ = copy_trial(*device_, timing.work.bytes);
  run(*copy_);
  return judge(*copy_, nullptr);
}

Timing Executor::sample(bool kernel_only) {
  Timing timing;
  timing.kernel = {take_sample([&] { trial_->launch(); })};
  if (copy_) {
    timing.copy = {take_sample([&] { copy_->launch(); })};
  }
  timing.full = on_host_ || kernel_only ? timing.kernel
                                        : std::vector{take_sample([&] { trial_->round_trip(); })};
  return timing;
}

// OpenCL has no one code for a lost device, so we ask the device itself.
void Executor::look_for_lost_device(Record& record) const {
  try {
    device_->require_alive();
  } catch (const OpenclError& error) {
    record = {record.id, record.impl, Status::crash,
              "the device was lost: " + record.reason + "; after that, " + error.what()};
  }
}

}  // namespace clvet
