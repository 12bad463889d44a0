// What is no hang and no crash, and what many hangs may cost.
#include <gmock/gmock.h>

#include "runner/hangs.hpp"
#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Optional;
using ::testing::SizeIs;

const std::string repeat_case =
    "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=nearest/coord=normalized/"
    "address=repeat";

Variables plant_once(const std::string& defect) {
  std::filesystem::remove(scratch() / "struck");
  return plant(defect) + Variables{{"CLVET_PLANT_MARKER", scratch() / "struck"}};
}

// Runs `commands` once the defect has struck. They have the ids of $run and $worker.
Outcome meddle(const std::string& defect, const std::string& options, const std::string& commands) {
  EXPECT_EQ(clvet("check " + repeat_case).status, 0);  // so that nothing is left to compile
  Outcome run =
      shell(fmt::format("{} check {} {} --results kept.jsonl & run=$!\n"
                        "for i in $(seq 6000); do [ -s struck ] && break; sleep 0.02; done\n"
                        "worker=$(cat struck); {}; wait $run",
                        shell_quote(built("clvet")), repeat_case, options, commands),
            plant_once(defect));
  read_results(scratch() / "kept.jsonl", run);
  return run;
}

TEST(OutsideSignal, ACaseThatWasAloneInItsWorkerIsTriedAgainAndPasses) {
  const Outcome run = clvet("check " + repeat_case, plant_once("terminated_once"));
  EXPECT_TRUE(std::filesystem::exists(scratch() / "struck"));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(1));
}

TEST(OutsideSignal, ACaseThatIsKilledEveryTimeHasCrashed) {
  const Outcome run = clvet("check " + repeat_case, plant("killed"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.record("image/")["reason"], HasSubstr("signal 9"));
}

TEST(OutsideSignal, ABenchmarkIsVerifiedAgainAndTimed) {
  const Outcome run = clvet("bench color/rgba2gray/depth=8u/size=64 --impl clvet --seconds 0.2",
                            plant_once("killed_while_timing"));
  EXPECT_TRUE(std::filesystem::exists(scratch() / "struck"));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_GT(run.record("color/").number("seconds/kernel"), 0);
}

TEST(OutsideSignal, AJobThatIsEndedWorkerFirstStoresNothingOfTheCase) {
  const Outcome run = meddle("hang", "", "kill $worker; sleep 0.05; kill $run");
  EXPECT_EQ(run.status, 130) << run.text();
  EXPECT_THAT(run.records, SizeIs(0));
  EXPECT_EQ(clvet("check " + repeat_case + " --results kept.jsonl --resume").status, 0);
}

TEST(Pause, OfAWorkerDoesNotCount) {
  const Outcome run = meddle("stopped_once", "--timeout 4", "sleep 5; kill -CONT $worker");
  EXPECT_EQ(run.status, 0) << run.text();
}

TEST(Pause, OfTheSupervisorDoesNotCount) {
  const Outcome run =
      meddle("lingers_once", "--timeout 4", "kill -STOP $run; sleep 5; kill -CONT $run");
  EXPECT_EQ(run.status, 0) << run.text();
}

TEST(SlowBuild, IsNotCalledAHangInOurCodeOrInALibrarys) {
  for (const std::string& cases :
       {repeat_case, std::string("blas/axpy/type=f32/inputs=exact --impl clblast")}) {
    const Outcome run = clvet("check " + cases + " --timeout 2", plant("endless_build"));
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.out, AllOf(HasSubstr("[slow build]"), HasSubstr("time ran out while compiling"),
                               Not(HasSubstr("hang"))));
  }
}

TEST(ManyHangs, CostAFewTimeOutsAndLeaveARecordForEachCase) {
  const std::string cases =
      "image/read/dim=2d/builtin=float/sampler=argument/order=rgba/coord=normalized";
  ASSERT_EQ(clvet("check " + repeat_case).status, 0);
  const Outcome run = clvet("check " + cases + " --timeout 2", plant("hang_always"));
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.records.size(), lines_of(clvet("list " + cases).out).size());
  EXPECT_THAT(run.ids("timeout"), SizeIs(AllOf(::testing::Ge(3), ::testing::Le(8))));
  EXPECT_THAT(run.out, HasSubstr("cases like it hung"));
}

void add_all(Hangs& hangs, Status status, const Strings& ids, const std::string& runner = "a") {
  for (const std::string& id : ids) {
    hangs.add(runner, {CaseId("s/" + id), "impl", status});
  }
}

Strings still_tried(const Hangs& hangs, Strings ids, const std::string& runner = "a") {
  std::erase_if(ids, [&](const std::string& id) {
    return hangs.reason_to_skip(runner, CaseId("s/" + id)).has_value();
  });
  return ids;
}

TEST(ManyHangs, OnlyThreeInARowLeadToSkips) {
  Hangs hangs;
  add_all(hangs, Status::timeout, {"t/x=1/y=1", "t/x=1/y=1", "t/x=1/y=2"});
  add_all(hangs, Status::fail, {"t/x=1/y=3"});
  add_all(hangs, Status::timeout, {"t/x=1/y=4", "t/x=1/y=5"});
  add_all(hangs, Status::skip, {"t/x=1/y=6"});
  EXPECT_THAT(still_tried(hangs, {"t/x=1/y=9"}), SizeIs(1));
  add_all(hangs, Status::timeout, {"t/x=1/y=7"});
  EXPECT_THAT(hangs.reason_to_skip("a", CaseId("s/t/x=1/y=9")), Optional(HasSubstr("s/t/x=1")));
  EXPECT_THAT(still_tried(hangs, {"t/x=2/y=1", "u/x=1/y=1"}), SizeIs(2));
  EXPECT_THAT(still_tried(hangs, {"t/x=1/y=9"}, "b"), SizeIs(1));
}

TEST(ManyHangs, ALaterOneWidensTheSkipButNotOverACaseThatWasAnswered) {
  Hangs hangs;
  add_all(hangs, Status::timeout, {"t/x=1/f=bad/y=1", "t/x=1/f=bad/y=2", "t/x=1/f=bad/y=3"});
  add_all(hangs, Status::pass, {"t/x=1/f=good/y=1"});
  add_all(hangs, Status::timeout, {"t/x=2/f=bad/y=1", "t/x=2/f=odd/y=1"});
  EXPECT_THAT(still_tried(hangs, {"t/x=3/f=bad/y=1", "t/x=3/f=good/y=1", "t/x=3/f=odd/y=1"}),
              AllOf(SizeIs(2), Each(Not(HasSubstr("bad")))));
}

TEST(ManyHangs, ThreeTestsInARowEndTheTrying) {
  Hangs hangs;
  for (const std::string test : {"t", "u", "v"}) {
    EXPECT_THAT(still_tried(hangs, {"w/x=1"}), SizeIs(1));
    add_all(hangs, Status::timeout, {test + "/x=1", test + "/x=2", test + "/x=3"});
  }
  EXPECT_THAT(hangs.reason_to_skip("a", CaseId("s/w/x=1")), Optional(HasSubstr("no longer tried")));
  add_all(hangs, Status::timeout, {"t/x=1", "t/x=2", "t/x=3"}, "b");
  EXPECT_THAT(still_tried(hangs, {"w/x=1"}, "b"), SizeIs(0));
}

}  // namespace
}  // namespace clvet::testing
