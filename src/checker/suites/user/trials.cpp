#include "suites/user/trials.hpp"

#include "suites/user/npy_folder.hpp"
#include "suites/user/reproducer.hpp"
#include "suites/user/step_trace.hpp"
#include "suites/user/suite.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// Each case has inputs of its own, and so a folder that is named for it.
void save_if_asked(LaunchSet& launches) {
  const Case& context = launches.context;
  if (const Setting* folder = find_named(context.settings, save_setting);
      folder != nullptr && !context.is_reference && !is_simulator_case(context.id)) {
    save_arrays(folder->value + context.id.str().substr(user_suite_name.size()), launches.problem,
                launches.contents, launches.outcome());
  }
}

// The kernel is built at its first launch, where a failure to build is a finding.
class FileTrial : public Trial {
 public:
  explicit FileTrial(std::shared_ptr<LaunchSet> its_launches) : launches(std::move(its_launches)) {}

  std::string describe() const override { return launches->describe(); }

  Verdict judge(const Bytes* reference) const final {
    judged_ = unbuilt_ || launches->context.is_reference ? std::nullopt : violation(reference);
    if (judged_) {
      name_step(*launches, *judged_);
    }
    return judged_ ? judged_->failure : unbuilt_;
  }

  Bytes outputs() const final {
    if (unbuilt_) {
      throw Skip("the kernel does not build there");
    }
    return outputs_;
  }

  std::string reproducer(bool /*has_result*/) const final {
    return write_reproducer(*launches, judged_);
  }

 protected:
  virtual std::optional<Violation> violation(const Bytes* reference) const = 0;

  void unless_unbuilt(const std::function<void()>& step) {
    try {
      if (!unbuilt_) {
        step();
      }
    } catch (const BuildError& error) {
      if (is_simulator_case(launches->context.id)) {
        throw Skip("Oclgrind cannot build it: " + first_error(error.failure.got));
      }
      unbuilt_ = error.failure;
    }
  }

  // Runs the reference kernel. On a reference device, keeps the outputs for the other instead.
  void prepare_to_judge_values() {
    if (launches->context.is_reference) {
      outputs_ = pack_outputs(launches->outcome(launches->reference_prefill()));
    } else {
      launches->launch_reference();
    }
  }

  std::shared_ptr<LaunchSet> launches;

 private:
  Verdict unbuilt_;
  Bytes outputs_;
  mutable std::optional<Violation> judged_;  // kept for the reproducer
};

// Each of its launches is a script with buffers of its own.
class PromiseTrial : public FileTrial {
 public:
  PromiseTrial(std::shared_ptr<LaunchSet> its_launches, const Promise* promise)
      : FileTrial(std::move(its_launches)), promise_(*promise) {}

  void upload() override {}
  void download() override {}

  void launch() override {
    unless_unbuilt([&] {
      launches->outcome();
      save_if_asked(*launches);
      if (promise_.name == values_promise) {
        prepare_to_judge_values();
      } else if (!launches->context.is_reference) {
        found_ = promise_.find_violation(*launches);
      }
    });
  }

 private:
  std::optional<Violation> violation(const Bytes* reference) const override {
    return promise_.name == values_promise ? judge_own_values(*launches, reference) : found_;
  }

  const Promise& promise_;
  std::optional<Violation> found_;
};

// One script, whose launch can be repeated alone.
class TimedTrial : public FileTrial {
 public:
  explicit TimedTrial(std::shared_ptr<LaunchSet> its_launches)
      : FileTrial(std::move(its_launches)),
        script_(launches->context.device),
        launch_(script_, launches->run()) {}

  void upload() override {
    if (is_set_up_) {
      unless_unbuilt(upload_);
    }
  }

  // The first call builds the kernel, so that its time includes the compiler's.
  void launch() override {
    unless_unbuilt([&] {
      if (!std::exchange(is_set_up_, true)) {
        script_.run();
        upload_();
      }
      enqueue_();
    });
  }

  void download() override {
    unless_unbuilt([&] {
      download_();
      prepare_to_judge_values();
    });
  }

  void round_trip() override { round_trip_(); }

  Work work() const override {
    const FileProblem& problem = launches->problem;
    const BenchTexts& bench = problem.file->bench;
    double bytes = 0;
    for (const Slot& slot : problem.slots) {
      const int passes = slot.kind() == Kind::in_out ? 2 : (slot.kind() < Kind::in_out ? 1 : 0);
      bytes += slot.is_object() ? passes * static_cast<double>(slot.size()) : 0;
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
  std::optional<Violation> violation(const Bytes* reference) const override {
    return judge_launch(*launches, launch_.outcome(), reference);
  }

  Script script_;
  Launch launch_;
  bool is_set_up_ = false;
  std::function<void()> upload_ = script_.routine([&] { launch_.upload(); });
  std::function<void()> enqueue_ = script_.routine([&] { launch_.enqueue(); });
  std::function<void()> download_ = script_.routine([&] { launch_.download(); });
  std::function<void()> round_trip_ = script_.routine([&] { launch_.round_trip(); });
};

}  // namespace

Trials prepare_check(Case& context, const TestFile& file) {
  if (!is_judged(file, context.id)) {
    if (find_named(context.settings, save_setting) != nullptr && !judges_values(file)) {
      try {
        LaunchSet launches(context, file);
        save_if_asked(launches);
      } catch (const BuildError&) {
        // The other cases report it.
      }
    }
    if (file.capture) {
      throw Skip("no other device judged the values of captured launches; add --against DEVICE");
    }
    throw Skip(
        fmt::format("the values of {} were not judged: {} has no reference for them; add "
                    "expect, expect_file or [reference]",
                    join(unjudged_results(file), ", "), file.path));
  }
  Trials trials;
  add_trial<PromiseTrial>(trials, std::make_shared<LaunchSet>(context, file),
                          &promise_of(context.id));
  return trials;
}

Trials prepare_benchmark(Case& context, const TestFile& file) {
  const auto launches = std::make_shared<LaunchSet>(context, file);
  Trials trials;
  add_trial<TimedTrial>(trials, launches);
  for (const Promise* promise : promises_of(file, !launches->first_variant)) {
    if (!contains(std::array{values_promise, simulator_promise, optimizer_promise},
                  promise->name)) {
      add_trial<PromiseTrial>(trials, launches, promise);
    }
  }
  add_trial<TimedTrial>(trials, launches);
  return trials;
}

}  // namespace clvet::user_suite
