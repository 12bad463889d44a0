#include "worker/executor.hpp"

#include "harness/tunable.hpp"
#include "platform/shared_library.hpp"
#include "worker/outcome.hpp"

namespace clvet {
namespace {

void perform(Session& session, const ProbeDriver& command, Record& /*record*/,
             ProbeDriver::Result& result) {
  result.platforms = command.lists_platforms ? list_platforms() : std::vector<PlatformInfo>();
  result.library = SharedLibrary(session.assignment.device.library, {}).path();
}

void perform(Session& session, const DescribeLibrary& /*command*/, Record& /*record*/,
             LibraryInfo& result) {
  result = session.load_implementation()->info();
}

void perform(Session& session, const ValidateCase& command, Record& /*record*/,
             std::monostate& /*result*/) {
  session.enter_case(command.id, command.mode).policy.validate(*session.context);
}

void perform(Session& session, const AskSuite& command, Record& /*record*/, std::string& answer) {
  session.set_up();
  answer =
      row_named(session.suites, session.assignment.suite).answer(*session.device, command.question);
}

void perform(Session& session, const StoreChoice& command, Record& /*record*/, std::string& path) {
  session.set_up();
  path = dynamic_cast<Tunable&>(*session.implementation).store(command.candidate);
}

// Adds what the simulator and the library have to say of the request.
void add_reports(Session& session, Reply& reply) {
  Record& record = reply.record;
  if (session.simulator_log) {
    session.simulator_log->move_to(record);
    auto* trial = std::get_if<RunTrial::Result>(&reply.result);
    if (trial != nullptr && !trial->source.empty() && is_simulator_report(record)) {
      trial->source = with_simulator_watch(session.trial->reproducer(false)) +
                      c_choose_driver(session.assignment.device.library);
    }
  }
  if (auto* tunable = dynamic_cast<Tunable*>(session.implementation.get())) {
    const Configuration configuration = tunable->take_configuration();
    record.configuration = record.status == Status::skip ? Configuration() : configuration;
  }
}

// OpenCL has no one code for a lost device, so we ask the device itself.
void look_for_lost_device(const Device& device, Record& record) {
  try {
    device.require_alive();
  } catch (const OpenclError& error) {
    record = {record.id, record.impl, Status::crash,
              "the device was lost: " + record.reason + "; after that, " + error.what(),
              Cause::lost_device};
  }
}

}  // namespace

Reply execute(Session& session, const Request& request) {
  session.assignment = request.assignment;
  Reply reply = {request.blank_record()};
  try {
    std::visit(
        [&]<class Command>(const Command& command) {
          perform(session, command, reply.record, reply.result.emplace<typename Command::Result>());
        },
        request.command);
  } catch (const std::exception&) {
    record_current_exception(session, reply);
  }
  add_reports(session, reply);
  if (reply.record.status != Status::pass) {
    reply.record.timing.reset();
  }
  if (reply.record.status == Status::fail) {
    look_for_lost_device(*session.device, reply.record);
  }
  return reply;
}

}  // namespace clvet
