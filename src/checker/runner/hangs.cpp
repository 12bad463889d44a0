#include "runner/hangs.hpp"

#include <utility>

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::size_t hangs_in_a_row = 3;
constexpr std::size_t tests_in_a_row = 3;

// The suite, the test and each "key=value".
Strings parts_of(const CaseId& id) {
  return split(id.str(), '/');
}

Strings shared_parts(Strings parts, const Strings& others) {
  std::erase_if(parts, [&](const std::string& part) { return !contains(others, part); });
  return parts;
}

bool has_all(const Strings& parts, const Strings& wanted) {
  return std::ranges::all_of(wanted,
                             [&](const std::string& part) { return contains(parts, part); });
}

}  // namespace

bool Hangs::widen(TestState& test, const Strings& hung) {
  for (Strings& skipped : test.skipped) {
    Strings wider = shared_parts(skipped, hung);
    if (std::ranges::none_of(test.finished,
                             [&](const Strings& id) { return has_all(id, wider); })) {
      skipped = std::move(wider);
      return true;
    }
  }
  test.timeouts.push_back(hung);
  if (test.timeouts.size() < hangs_in_a_row) {
    return false;
  }
  Strings& skipped = test.skipped.emplace_back(hung);
  for (const Strings& earlier : std::exchange(test.timeouts, {})) {
    skipped = shared_parts(skipped, earlier);
  }
  return true;
}

void Hangs::add(const std::string& runner, const Record& record) {
  const std::scoped_lock lock(mutex_);
  RunnerState& state = runners_[runner];
  if (record.status == Status::timeout) {
    TestState& test = state.tests[std::string(record.id.test())];
    test.were_builds = record.cause == Cause::slow_build;
    if (state.timeouts.insert(record.id.str()).second && widen(test, parts_of(record.id))) {
      state.skipping_tests.emplace(record.id.test());
    }
    // Once one runner is given up, the device is suspect, so one test is enough for the others.
    if (state.skipping_tests.size() >= (has_given_up_ ? 1 : tests_in_a_row)) {
      has_given_up_ = state.is_given_up = true;
    }
  } else if (record.status != Status::skip) {
    state.timeouts.clear();
    state.skipping_tests.clear();
    for (auto& [name, test] : state.tests) {
      test.timeouts.clear();
      if (name == record.id.test() && !test.skipped.empty()) {
        test.finished.push_back(parts_of(record.id));
      }
    }
  }
}

std::optional<std::string> Hangs::reason_to_skip(const std::string& runner,
                                                 const CaseId& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = runners_.find(runner);
  if (found == runners_.end()) {
    return std::nullopt;
  }
  const RunnerState& state = found->second;
  if (const auto test = state.tests.find(id.test()); test != state.tests.end()) {
    const Strings parts = parts_of(id);
    for (const Strings& skipped : test->second.skipped) {
      if (has_all(parts, skipped)) {
        return fmt::format("cases like it {}, one after another: {}",
                           test->second.were_builds ? "ran out of time while compiling" : "hung",
                           join(skipped, "/"));
      }
    }
  }
  if (state.is_given_up) {
    return "the device was no longer tried, after time-outs in one test after another";
  }
  return std::nullopt;
}

std::size_t Hangs::in_a_row(const std::string& runner) const {
  const std::scoped_lock lock(mutex_);
  const auto found = runners_.find(runner);
  return found != runners_.end() ? found->second.timeouts.size() : 0;
}

}  // namespace clvet
