#include "suites/user/step_trace.hpp"

#include "suites/user/arrangement.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// A run whose memory is read back after each launch.
class SteppedRun {
 public:
  SteppedRun(Device& device, const Run& run) : script_(device), launch_(script_, run) {
    launch_.upload();
    script_.run();
  }

  const Launch& launch() const { return launch_; }

  // Makes the next launch and returns its step, or returns null after the last.
  const std::string* advance() {
    const std::vector<KernelLaunch>& launches = launch_.how().list->launches;
    if (next_ == launches.size()) {
      return nullptr;
    }
    script_.routine([&] {
      launch_.enqueue(next_);
      launch_.download();
    })();
    return &launches[next_++].step;
  }

 private:
  Script script_;
  Launch launch_;
  std::size_t next_ = 0;
};

std::string step_of_damage(SteppedRun& run, const Violation& violation) {
  while (const std::string* step = run.advance()) {
    const Outcome outcome = run.launch().outcome();
    const auto& damage =
        violation.form == Violation::Form::overrun ? outcome.overrun : outcome.changed_input;
    if (damage && damage->slot == violation.slot) {
      return "by " + *step;
    }
  }
  return "";
}

std::string step_of_value(SteppedRun& run, const Violation& violation) {
  const bool is_anywhere = is_reordered(violation.run.problem->slots[violation.slot]) &&
                           violation.form != Violation::Form::unwritten;
  Array before = run.launch().values(violation.slot);
  std::string found = "no step changes it";
  while (const std::string* step = run.advance()) {
    Array now = run.launch().values(violation.slot);
    if (is_anywhere ? now.bytes != before.bytes : !now.has_same_bits(before, violation.index)) {
      found = "last changed by " + *step;
    }
    before = std::move(now);
  }
  return found;
}

// What neither has written may differ, as their prefills may.
bool have_diverged(const DeviceArray& one, const DeviceArray& other) {
  const Array ours = one.result();
  const Array theirs = other.result();
  if (ours.bytes.size() != theirs.bytes.size() || ours.bytes == theirs.bytes) {
    return false;
  }
  const std::vector<bool> our_untouched = one.untouched();
  const std::vector<bool> their_untouched = other.untouched();
  for (std::size_t i = 0; i < ours.count(); ++i) {
    if (!ours.has_same_bits(theirs, i) && !(our_untouched[i] && their_untouched[i])) {
      return true;
    }
  }
  return false;
}

std::string step_of_difference(SteppedRun& run, SteppedRun& other) {
  for (const std::string* step = nullptr;
       (step = run.advance()) != nullptr && other.advance() != nullptr;) {
    for (const auto& [storage, array] : run.launch().arrays()) {
      const auto theirs = other.launch().arrays().find(storage);
      if (theirs != other.launch().arrays().end() && have_diverged(array, theirs->second)) {
        return fmt::format("the two first differ in {}, after {}", array.name(), *step);
      }
    }
  }
  return "";
}

std::string find_step(Device& device, const Violation& violation) {
  using enum Violation::Form;
  if (violation.other) {
    // A race need not show each time.
    constexpr int most_tries = 5;
    for (int tries = 0; tries < most_tries; ++tries) {
      SteppedRun run(device, violation.run);
      SteppedRun other(device, *violation.other);
      if (std::string step = step_of_difference(run, other); !step.empty()) {
        return step;
      }
    }
  }
  SteppedRun run(device, violation.run);
  return violation.form == overrun || violation.form == changed_input
             ? step_of_damage(run, violation)
             : step_of_value(run, violation);
}

}  // namespace

void name_step(const LaunchSet& launches, Violation& violation) {
  if (violation.run.list->launches.size() > 1) {
    const std::string step = find_step(launches.context.device, violation);
    violation.failure.input += step.empty() ? "" : "; " + step;
  }
}

}  // namespace clvet::user_suite
