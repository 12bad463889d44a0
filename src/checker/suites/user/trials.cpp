#include "suites/user/trials.hpp"

#include "suites/user/reproducer.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

class SessionTrial : public Trial {
 public:
  explicit SessionTrial(std::shared_ptr<Session> its_session) : session(std::move(its_session)) {}

  std::string describe() const override { return session->describe(); }

  Verdict judge(const Bytes* reference) const final {
    try {
      violation_ =
          unbuilt_ || session->context.is_reference ? std::nullopt : find_violation(reference);
    } catch (const BuildError& error) {
      return error.failure;
    }
    return violation_ ? violation_->failure : unbuilt_;
  }

  void launch() final {
    try {
      run();
    } catch (const BuildError& error) {
      unbuilt_ = error.failure;
    }
  }

  std::string reproducer(bool /*has_result*/) const override {
    return write_reproducer(*session, violation_);
  }

 protected:
  virtual void run() = 0;
  virtual std::optional<Violation> find_violation(const Bytes* reference) const = 0;

  std::shared_ptr<Session> session;

 private:
  Verdict unbuilt_;
  mutable std::optional<Violation> violation_;  // that `judge` found
};

// Its launches have buffers of their own, and all but the first are made as judging needs them.
class PromiseTrial : public SessionTrial {
 public:
  PromiseTrial(std::shared_ptr<Session> its_session, const Promise* promise)
      : SessionTrial(std::move(its_session)), promise_(*promise) {}

  void upload() override {}
  void download() override {}
  Bytes outputs() const override {
    return promise_.name == values_promise ? reference_outputs(*session) : Bytes();
  }

  static Bytes reference_outputs(Session& session) {
    try {
      return pack_outputs(session);
    } catch (const BuildError&) {
      throw Skip("the kernel does not build there");
    }
  }

 private:
  void run() override { session->outcome(); }
  std::optional<Violation> find_violation(const Bytes* reference) const override {
    return promise_.find_violation(*session, reference);
  }

  const Promise& promise_;
};

class TimedTrial : public SessionTrial {
 public:
  explicit TimedTrial(std::shared_ptr<Session> its_session)
      : SessionTrial(std::move(its_session)),
        launch_(session->context.device, session->run(), session->contents) {}

  void upload() override { launch_.upload(); }
  void download() override { launch_.download(); }
  void round_trip() override { launch_.round_trip(); }
  Bytes outputs() const override { return PromiseTrial::reference_outputs(*session); }

  Work work() const override {
    const FileProblem& problem = session->problem;
    const BenchTexts& bench = problem.file->bench;
    double bytes = 0;
    for (const Slot& slot : problem.slots) {
      const int passes = slot.kind() == Kind::in_out ? 2 : (slot.kind() < Kind::in_out ? 1 : 0);
      bytes += passes * static_cast<double>(slot.size());
    }
    const auto amount = [&](const Text& text, double otherwise) {
      const double value = text ? evaluate(text, problem.scope) : otherwise;
      if (!std::isfinite(value) || value < 0) {
        text.refuse("it must be finite and not negative");
      }
      return value;
    };
    return {amount(bench.bytes, bytes), amount(bench.flops, 0)};
  }

 private:
  void run() override { launch_.launch(); }
  std::optional<Violation> find_violation(const Bytes* reference) const override {
    return judge_launch(*session, launch_.outcome(), reference);
  }

  Launch launch_;
};

}  // namespace

Trials prepare_check(Case& context, const TestFile& file) {
  if (!is_judged(file, context.id)) {
    throw Skip(
        fmt::format("the values of {} were not judged: {} has no reference for them; add "
                    "expect, expect_file or [reference]",
                    join(unjudged_results(file), ", "), file.path));
  }
  const auto promise = std::ranges::find(promises(), context.id.at(promise_key), &Promise::name);
  Trials trials;
  add_trial<PromiseTrial>(trials, std::make_shared<Session>(context, file), &*promise);
  return trials;
}

Trials prepare_benchmark(Case& context, const TestFile& file) {
  const auto session = std::make_shared<Session>(context, file);
  Trials trials;
  add_trial<TimedTrial>(trials, session);
  for (const Promise& promise : promises()) {
    if (promise.name != values_promise && promise.applies(file, !session->first_variant)) {
      add_trial<PromiseTrial>(trials, session, &promise);
    }
  }
  add_trial<TimedTrial>(trials, session);
  return trials;
}

}  // namespace clvet::user_suite
