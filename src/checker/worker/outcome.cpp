#include "worker/outcome.hpp"

#include "harness/measure.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// The first line; a compiler's log may follow it.
std::string headline(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

bool is_out_of_memory(const OpenclError& error) {
  return error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_HOST_MEMORY;
}

Failure refused_call(const Session& session, const Bound& bound, const std::string& call,
                     const std::string& got, const char* success) {
  Failure failure(bound, "a legal call failed: " + call,
                  session.trial ? session.trial->describe() : "setting up the case", got, success);
  failure.kind = FailureKind::refused_call;
  return failure;
}

void record_opencl_error(const Session& session, const OpenclError& error, Record& record) {
  const std::string text = error.what();
  const std::string call = headline(text);
  if (!session.device || error.code() == CL_DEVICE_NOT_AVAILABLE) {
    record = {record.id, record.impl, Status::crash, "the device is not available: " + call,
              Cause::other_crash};
  } else if (is_out_of_memory(error)) {
    record = {record.id, record.impl, Status::skip, "out of memory: " + call};
  } else {
    // The specification lets nearly any call run out of resources, but ours ask for very few.
    const Bound bound = error.code() == CL_OUT_OF_RESOURCES
                            ? Bound{Basis::policy, "docs/bounds.md, \"Refused calls\""}
                            : Bound{Basis::spec, "OpenCL API: the errors listed for that call"};
    record.fail(refused_call(session, bound, call, cl::error_name(error.code()), "CL_SUCCESS"));
    record.log = trim(std::string_view(text).substr(call.size()));
  }
}

}  // namespace

double run(Trial& trial) {
  trial.upload();
  const double seconds = time_once([&] { trial.launch(); });
  trial.download();
  return seconds;
}

Verdict judge(const Trial& trial, const Bytes* reference) {
  Verdict verdict = trial.judge(reference);
  if (verdict) {
    verdict->input = trial.describe() + (verdict->input.empty() ? "" : "; ") + verdict->input;
  }
  return verdict;
}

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

void record_current_exception(const Session& session, Reply& reply) {
  Record& record = reply.record;
  try {
    throw;
  } catch (const Skip& skip) {
    record = {record.id, record.impl, Status::skip, skip.what()};
    reply.skip_keys.assign(skip.keys().begin(), skip.keys().end());
  } catch (const Refusal& refusal) {
    record.fail(refused_call(session, {Basis::spec, "the library's documented interface"},
                             refusal.what(), refusal.answer(), "success"));
  } catch (const OpenclError& error) {
    record_opencl_error(session, error, record);
  } catch (const std::exception& error) {
    record = {record.id, record.impl, Status::error, headline(error.what())};
    reply.bad_input = dynamic_cast<const UsageError*>(&error) != nullptr ? error.what() : "";
  }
}

}  // namespace clvet
