#include "report/symptom.hpp"

#include "record/patterns.hpp"

namespace clvet {
namespace {

constexpr const char* vague_effect = "gives wrong values";

struct Wording {
  std::string_view name;
  Severity severity;
  const char* effect;
};

// Any other pattern follows "gives".
constexpr std::array<Wording, 13> wordings = {{
    {patterns::not_written, Severity::wrong_data, "leaves output not written"},
    {patterns::stray_write, Severity::wrong_data, "makes a write outside the region"},
    {patterns::changed_input, Severity::wrong_data, "changes its input"},
    {patterns::nan_kept, Severity::wrong_data, "keeps a NaN that it should overwrite"},
    {patterns::no_build, Severity::refusal, "does not build"},
    {patterns::accepted, Severity::error_code, "is accepted, where an error is due"},
    {patterns::wrong_code, Severity::error_code, "gives the wrong error code"},
    {patterns::data_race, Severity::undefined, "has a data race"},
    {patterns::divergent_barrier, Severity::undefined, "has a divergent barrier"},
    {patterns::invalid_read, Severity::undefined, "makes an invalid read"},
    {patterns::invalid_write, Severity::undefined, "makes an invalid write"},
    {patterns::uninitialized, Severity::undefined, "uses an uninitialized value"},
    {patterns::simulator_error, Severity::undefined, "causes an error in the simulator"},
}};

std::string effect_of_crash(const Record& record) {
  return record.cause == Cause::lost_device
             ? "loses the device"
             : "crashes (" + (record.cause == Cause::signal ? record.signal : record.reason) + ")";
}

Symptom symptom_of(const Failure& failure) {
  if (const Wording* wording = find_named(wordings, failure.pattern)) {
    // The place in the source is part of the effect, so two places are two symptoms.
    const std::string place =
        wording->severity == Severity::undefined ? " (" + failure.what + ")" : "";
    return {wording->severity, wording->effect + place, failure.pattern};
  }
  if (!failure.pattern.empty()) {
    return {Severity::wrong_data, "gives " + failure.pattern, failure.pattern};
  }
  switch (failure.kind) {
    case FailureKind::refused_call:
      return {Severity::refusal, "is refused with " + split(failure.got, '\n').front()};
    case FailureKind::wrong_status:
      return {Severity::error_code, row_named(wordings, patterns::wrong_code).effect};
    case FailureKind::wrong_values:
      return {Severity::wrong_data, vague_effect};
    default:
      return {Severity::wrong_data, "fails (" + failure.what + ")"};
  }
}

}  // namespace

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 11> names = {
      "crash", "hang",   "undefined behaviour", "wrong data", "refusal",  "slow build",
      "flaky", "policy", "error code",          "mended",     "our error"};
  return names.at(static_cast<std::size_t>(severity));
}

bool Symptom::is_vague() const {
  return effect == vague_effect;
}

bool Symptom::describes_values() const {
  constexpr std::array<std::string_view, 5> facts = {patterns::stray_write, patterns::changed_input,
                                                     patterns::stray_read, patterns::varies_by_run,
                                                     patterns::varies_by_group};
  return is_vague() ||
         (severity == Severity::wrong_data && !pattern.empty() && !contains(facts, pattern));
}

Symptom symptom_of(const Record& record) {
  switch (record.status) {
    case Status::fail:
      return record.failure ? symptom_of(*record.failure)
                            : Symptom{Severity::wrong_data, vague_effect};
    case Status::crash:
      return {Severity::crash, effect_of_crash(record)};
    case Status::timeout:
      if (record.cause == Cause::slow_build) {
        return {Severity::slow_build, "takes too long to build (" + record.reason + ")"};
      }
      return {Severity::hang, "hangs (" + record.reason + ")"};
    case Status::flaky:
      return {Severity::flaky, "failed once, and then passed in a new worker"};
    case Status::error:
      return {Severity::our_error, "met a fault of clvet's (" + record.reason + ")"};
    default:
      return {Severity::mended, "passes, though the baseline lists it"};
  }
}

}  // namespace clvet
