// How the outcomes of a case's trials come to one record.
#include "worker/executor.hpp"

#include <gmock/gmock.h>

#include "support/drivers.hpp"

namespace clvet {
namespace {

// Passes, fails on a weak basis, is skipped at its launch, or finds no memory there.
class ScriptedTrial : public Trial {
 public:
  explicit ScriptedTrial(char outcome) : outcome_(outcome) {
    if (outcome == 'S') {
      throw Skip("it cannot be made");
    }
  }

  std::string describe() const override { return {outcome_}; }
  void upload() override {}
  void download() override {}

  void launch() override {
    if (outcome_ == 's') {
      throw Skip("it cannot be launched");
    }
    if (outcome_ == 'm') {
      throw OpenclError(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clEnqueueNDRangeKernel");
    }
    launched_ = true;
  }

  Verdict judge(const Bytes* /*reference*/) const override {
    EXPECT_TRUE(launched_);
    return outcome_ == 'f' ? Verdict({{Basis::policy, "rule"}, "wrong", "", "1", "2"}) : Verdict();
  }

 private:
  char outcome_;
  bool launched_ = false;
};

Trials scripted_trials(Case& context) {
  Trials trials;
  for (const char outcome : context.id.at("trials")) {
    add_trial<ScriptedTrial>(trials, outcome);
  }
  return trials;
}

TEST(Executor, AFailureOutranksASkipWhicheverComesFirst) {
  testing::open_device();
  const Suites suites = {{"s", {{.name = "t", .prepare = scripted_trials}}}};
  for (const bool has_lock : {false, true}) {
    Session session = {suites};
    if (has_lock) {
      session.with_gpu_lock = [](const std::function<void()>& work) { work(); };
    }
    const auto status_of = [&](const std::string& trials) {
      return execute(session, {{.suite = "s"}, RunCase{CaseId("s/t/trials=" + trials)}})
          .record.status;
    };
    for (const char* trials : {"fs", "fS", "fm", "sf", "Sf", "mf", "pspSpmpf"}) {
      EXPECT_EQ(status_of(trials), Status::fail) << trials;
    }
    for (const char* trials : {"ps", "sp", "pSp", "mp"}) {
      EXPECT_EQ(status_of(trials), Status::skip) << trials;
    }
    EXPECT_EQ(status_of("ppppp"), Status::pass);
  }
}

TEST(Executor, TellsATrialThatIsSkippedFromOneThatDoesNotExist) {
  testing::open_device();
  const Suites suites = {{"s", {{.name = "t", .prepare = scripted_trials}}}};
  Session session = {suites};
  const auto try_trial = [&](std::size_t index) {
    return execute(session, {{.suite = "s"}, RunTrial{CaseId("s/t/trials=Sf"), {index}}});
  };
  EXPECT_TRUE(std::get<RunTrial::Result>(try_trial(0).result).exists);
  EXPECT_EQ(try_trial(1).record.status, Status::fail);
  EXPECT_FALSE(std::get<RunTrial::Result>(try_trial(2).result).exists);
}

}  // namespace
}  // namespace clvet
