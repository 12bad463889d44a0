#include "report/symptom.hpp"

#include "record/patterns.hpp"

namespace clvet {
namespace {

Symptom generic_wrong_values() {
  return {.severity = Severity::wrong_data, .effect = "gives wrong values", .is_generic = true};
}

struct Wording {
  std::string_view name;
  Severity severity;
  const char* effect;
};

// The effect of a pattern that is not listed here is "gives" and then its name.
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
      return generic_wrong_values();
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

bool Symptom::describes_values() const {
  constexpr std::array<std::string_view, 6> distinct = {
      patterns::stray_write,   patterns::changed_input,   patterns::stray_read,
      patterns::varies_by_run, patterns::varies_by_group, patterns::varies_by_optimization};
  return is_generic ||
         (severity == Severity::wrong_data && !pattern.empty() && !contains(distinct, pattern));
}

Symptom symptom_of(const Record& record) {
  switch (record.status) {
    case Status::fail:
      return record.failure ? symptom_of(*record.failure) : generic_wrong_values();
    case Status::crash:
      if (record.cause == Cause::lost_device) {
        return {Severity::crash, "loses the device"};
      }
      return {Severity::crash,
              "crashes (" + (record.cause == Cause::signal ? record.signal : record.reason) + ")"};
    case Status::timeout:
      if (record.cause == Cause::slow_build) {
        return {Severity::slow_build, "takes too long to build (" + record.reason + ")"};
      }
      return {Severity::hang, "hangs (" + record.reason + ")"};
    case Status::flaky:
      return {Severity::flaky, "failed once, and not again in a new worker"};
    case Status::error:
      return {Severity::our_error, "met a fault of clvet's (" + record.reason + ")"};
    default:
      return {Severity::fixed, "passes, though the baseline lists it"};
  }
}

}  // namespace clvet
