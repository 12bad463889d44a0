#include "worker/serve.hpp"

#include <mutex>

#include "platform/gpu_lock.hpp"
#include "text/usage_error.hpp"
#include "worker/build_watch.hpp"
#include "worker/executor.hpp"

namespace clvet {

void serve(const std::function<Suites()>& load_suites) {
  Channel channel = become_worker();
  Suites suites;
  std::string bad_input;
  try {
    suites = load_suites();
  } catch (const UsageError& error) {
    bad_input = error.what();
  }
  // A library may build in a thread of its own.
  std::mutex sending;
  const auto send = [&](MessageTag tag, Bytes message) {
    const std::scoped_lock lock(sending);
    message.push_back(static_cast<std::byte>(tag));
    Deadline without_limit;
    channel.send(message, without_limit);
  };
  watch_builds(
      [&](bool began) { send(began ? MessageTag::build_began : MessageTag::build_ended, {}); });
  Session session = {.suites = suites, .report_progress = [&](double share) {
                       send(MessageTag::progress, bytes_of(share));
                     }};
  session.report_stage = [&](const Stage& stage) {
    const std::string text = stage.name + (stage.is_subjects ? '1' : '0');
    const auto bytes = std::as_bytes(std::span(text));
    send(MessageTag::stage, {bytes.begin(), bytes.end()});
  };
  if (const char* path = std::getenv(gpu_lock_variable)) {
    session.with_gpu_lock = std::bind_front(&GpuLock::take, std::make_shared<const GpuLock>(path));
  }
  Deadline never;
  while (const auto message = channel.receive(never)) {
    const Request request = decode_request(*message);
    send(MessageTag::reply, encode(bad_input.empty() ? execute(session, request)
                                                     : Reply{.record = request.blank_record(),
                                                             .bad_input = bad_input}));
  }
  watch_builds({});
}

}  // namespace clvet
