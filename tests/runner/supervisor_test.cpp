#include <gmock/gmock.h>

#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;

// Five cases in one worker. The planted defects strike at the fourth, which has REPEAT.
const std::string five_cases =
    "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=nearest/coord=normalized";

const Variables as_gpu = {{"CLVET_PLANT_GPU", "1"}};

// So that no time-out has to allow for a compiler.
void warm_the_cache() {
  ASSERT_EQ(clvet("check " + five_cases).status, 0);
}

struct Mishap {
  std::string defect;
  std::string status;
  std::string reason;
};

class Supervisor : public ::testing::TestWithParam<Mishap> {};

TEST_P(Supervisor, LosesOneCaseAndNoOther) {
  warm_the_cache();
  const Outcome run =
      clvet("check " + five_cases + (GetParam().defect == "hang" ? " --timeout 6" : ""),
            plant(GetParam().defect));
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.records, SizeIs(5));
  EXPECT_THAT(run.ids("pass"), SizeIs(4));
  EXPECT_EQ(run.record("address=repeat")["status"], GetParam().status);
  EXPECT_THAT(run.record("address=repeat")["reason"], HasSubstr(GetParam().reason));
}

// The defect strikes while its worker has the turn, which the other group's worker needs.
TEST_P(Supervisor, LosesNoOtherCaseWhenWorkersTakeTurnsOnAGpu) {
  const std::string cases =
      five_cases + " image/samplerless/dim=3d/order=rgba/builtin=float --jobs 2";
  const std::size_t passes = clvet("check " + cases).ids("pass").size();
  const Outcome run = clvet("check " + cases + (GetParam().defect == "hang" ? " --timeout 6" : ""),
                            plant(GetParam().defect) + as_gpu);
  EXPECT_THAT(run.ids("pass"), SizeIs(passes - 1)) << run.text();
  EXPECT_EQ(run.record("address=repeat")["status"], GetParam().status);
  EXPECT_THAT(run.record("address=repeat")["reason"], HasSubstr(GetParam().reason));
}

INSTANTIATE_TEST_SUITE_P(Planted, Supervisor,
                         ::testing::Values(Mishap{"segfault", "crash", "signal 11"},
                                           Mishap{"exit", "crash", "exited with status 0"},
                                           Mishap{"hang", "timeout", "within 6 s"},
                                           Mishap{"lost_device", "crash", "the device was lost"},
                                           Mishap{"refused_launch", "fail", "CL_OUT_OF_RESOURCES"}),
                         [](const auto& named) { return named.param.defect; });

TEST(Run, AnAbortInTheCompilerKeepsItsLastWordsAsText) {
  const Outcome run =
      clvet("check " + five_cases + " image/info/query=sampler_context", plant("compiler_abort"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.ids("crash"), SizeIs(5));
  EXPECT_THAT(run.ids("pass"), SizeIs(1));
  EXPECT_THAT(run.record("address=none")["log"], HasSubstr("LLVM ERROR: planted"));
  EXPECT_THAT(run.out, AllOf(HasSubstr("LLVM ERROR"), Not(HasSubstr("\033"))));
}

TEST(Run, AKernelThatDoesNotBuildGivesTheCompilersLog) {
  const Outcome run =
      clvet("check image/usage/pattern=kernel_reused", plant_preamble("#error planted words"));
  EXPECT_EQ(run.record("usage")["got"], "CL_BUILD_PROGRAM_FAILURE");
  EXPECT_THAT(run.record("usage")["log"], HasSubstr("planted words"));
}

TEST(Run, InheritedDamageIsFlakyAndNamesWhatRanBefore) {
  const Outcome crashed = clvet("check " + five_cases, plant("inherited_crash"));
  EXPECT_EQ(crashed.status, 1);
  const Line victim = crashed.record("address=mirrored_repeat");
  EXPECT_EQ(victim["status"], "flaky");
  EXPECT_EQ(victim["first_try"], "crash");
  EXPECT_THAT(victim["ran_before/3"], HasSubstr("address=repeat"));

  const Outcome failed = clvet("check " + five_cases, plant("inherited_failure"));
  EXPECT_EQ(failed.record("address=repeat")["status"], "fail");
  EXPECT_EQ(failed.record("address=mirrored_repeat")["status"], "flaky");
}

TEST(Run, ACaseThatTheDeviceLacksIsNeverChargedWithAnInheritedCrash) {
  const std::string command =
      "check image/fill/dim=2d/order=rgba/type=float,unorm_int10x6_ext/color=exact";
  const Outcome explained = clvet(command, plant("lost_fill_corrupts_heap"));
  EXPECT_EQ(explained.record("type=float")["status"], "fail");
  EXPECT_EQ(explained.record("type=unorm_int10x6_ext")["status"], "skip");

  const Outcome unexplained = clvet(command, plant("fill_corrupts_heap"));
  EXPECT_EQ(unexplained.status, 1);
  const Line victim = unexplained.record("type=unorm_int10x6_ext");
  EXPECT_EQ(victim["status"], "flaky");
  EXPECT_THAT(victim["ran_before/0"], HasSubstr("type=float"));
}

TEST(Run, ACrashThatWasAloneInItsWorkerGetsNoSecondTry) {
  const auto status_in = [](const std::string& cases, const char* marker) {
    return clvet("check " + cases,
                 plant("segfault_once") + Variables{{"CLVET_PLANT_MARKER", scratch() / marker}})
        .record("address=repeat")["status"];
  };
  EXPECT_EQ(status_in(five_cases, "among_others"), "flaky");
  EXPECT_EQ(status_in(five_cases + "/address=repeat", "alone"), "crash");
}

TEST(Run, IdleWorkersShareAGroupOfLongCases) {
  const std::string group = "blas/axpy/type=f32";
  // The dynamic loader writes a file for each process.
  const auto processes = [&](const std::string& folder, const std::string& options) {
    const auto logs = scratch() / folder;
    std::filesystem::create_directory(logs);
    const Outcome run = clvet(fmt::format("check {} --impl cblas --jobs 3 {}", group, options),
                              {{"LD_DEBUG", "files"}, {"LD_DEBUG_OUTPUT", logs / "log"}});
    Strings ids;
    std::ranges::transform(run.records, std::back_inserter(ids),
                           [](const Line& record) { return record["id"]; });
    EXPECT_THAT(ids, ::testing::UnorderedElementsAreArray(lines_of(clvet("list " + group).out)));
    return std::ranges::distance(std::filesystem::directory_iterator(logs));
  };
  EXPECT_GT(processes("full", "--full"), processes("default", ""));
}

TEST(Run, AGpusPoolsFindWhatOneWorkerFinds) {
  const std::string command =
      "check image/read,write,fill/dim=2d/order=rgba,r/type=float,unorm_int8 "
      "image/errors/call=copy_to";
  const Outcome pools = clvet(command, plant("nearest_for_linear") + as_gpu);
  const Outcome single = clvet(command + " --jobs 1", plant("nearest_for_linear"));
  EXPECT_THAT(single.ids("fail"), Contains(HasSubstr("filter=linear")));
  ASSERT_EQ(pools.records.size(), single.records.size());
  for (const Line& record : single.records) {
    for (const char* key : {"status", "reason", "input"}) {
      EXPECT_EQ(pools.record(record["id"])[key], record[key]) << record["id"];
    }
  }
}

TEST(Run, EverySelectedCaseGetsOneRecordWhateverTheJobs) {
  const std::string selectors =
      "image/copy/order=r,rg/type=float/to=2d,3d image/copy/dim=2d/type=float/order=r "
      "image/fill/dim=1d_buffer/order=r/type=float";
  Strings listed = lines_of(clvet("list " + selectors).out);
  std::sort(listed.begin(), listed.end());
  std::vector<std::map<std::string, Line>> runs;
  for (const char* jobs : {"1", "5"}) {
    Strings ids;
    auto& by_id = runs.emplace_back();
    for (const Line& record : clvet("check " + selectors + " --jobs " + jobs).records) {
      by_id[ids.emplace_back(record["id"])] = record;
    }
    std::sort(ids.begin(), ids.end());
    EXPECT_EQ(ids, listed);
  }
  for (const auto& [id, record] : runs.front()) {
    EXPECT_EQ(runs.back()[id].fields, record.fields);
  }
}

// Signals the supervisor once a worker is stuck, and says whether that worker outlived it.
Outcome signal_a_stuck_run(const std::string& signal, const std::string& options = "") {
  Outcome run =
      shell(fmt::format("{} check {} {} --results kept.jsonl & run=$!\n"
                        "for i in $(seq 1200); do [ -s stuck ] && break; sleep 0.1; done\n"
                        "kill -{} $run; wait $run; status=$?\n"
                        "alive() {{ grep -qs '^State:.[^Z]' /proc/$(cat stuck)/status; }}\n"
                        "for i in $(seq 100); do alive || break; sleep 0.1; done\n"
                        "alive && echo 'a worker is left'; rm stuck; exit $status",
                        shell_quote(built("clvet")), five_cases, options, signal),
            plant("hang") + Variables{{"CLVET_PLANT_MARKER", scratch() / "stuck"}});
  read_results(scratch() / "kept.jsonl", run);
  return run;
}

TEST(Run, AnInterruptKeepsTheResultsAndLeavesNoWorker) {
  for (const auto& [signal, options, status] :
       {std::tuple{"INT", "", 130}, {"INT", "--in-process", 130}, {"KILL", "", 137}}) {
    const Outcome run = signal_a_stuck_run(signal, options);
    EXPECT_EQ(run.status, status) << run.text();
    EXPECT_THAT(run.ids("pass"), SizeIs(3));
    EXPECT_THAT(run.out, Not(HasSubstr("a worker is left")));
  }
}

TEST(Run, InProcessHasNoWorkerToShieldIt) {
  EXPECT_THAT(clvet("check " + five_cases + " --in-process").ids("pass"), SizeIs(5));
  EXPECT_GT(clvet("check " + five_cases + " --in-process", plant("segfault")).status, 128);
}

TEST(Run, TheRerunCommandFailsInTheSameWay) {
  const Variables defect = plant("nearest_for_linear");
  const std::string selector =
      "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=linear/address=repeat";
  const Outcome run = clvet("check " + selector + " --seed 77", defect);
  const std::size_t start = run.out.find("  rerun ");
  ASSERT_NE(start, std::string::npos) << run.text();
  const Outcome again = shell(lines_of(run.out.substr(start + 8)).front(), defect);
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.out, HasSubstr(run.record("image/")["got"]));
  EXPECT_NE(clvet("check " + selector + " --seed 78", defect).record("image/")["got"],
            run.record("image/")["got"]);
}

TEST(Run, FailOnCountsOnlyTheNamedBasesAndEveryCrash) {
  const Variables policy = plant("repeat_for_mirrored");
  EXPECT_EQ(clvet("check " + five_cases + " --fail-on policy", policy).status, 1);
  const Outcome lenient = clvet("check " + five_cases + " --fail-on spec,derived", policy);
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(lenient.ids("fail"), SizeIs(1));
  EXPECT_EQ(clvet("check " + five_cases + " --fail-on derived", plant("segfault")).status, 1);
}

TEST(Run, OnlySkipsIsStatusThree) {
  const Outcome run = clvet("check image/fill/order=rx/type=float");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("Nothing was checked: 0 passed, 0 failed, 6 skipped"));
}

TEST(Run, AFullDiskIsStatusThree) {
  const Outcome run = clvet("check " + five_cases + " --results /dev/full");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("No space left"));
}

TEST(Run, TheHeaderSaysWhatRanWhere) {
  const Outcome run = clvet(
      "check color/rgba2gray/depth=8u/bound=exact --impl mine=clvet --seed 5 --reference "
      "opencv-cpu");
  EXPECT_EQ(run.header["format"], "1");
  EXPECT_EQ(run.header["seed"], "5");
  EXPECT_EQ(run.header["reference"], "opencv-cpu");
  EXPECT_EQ(run.header["command/1"], "check");
  EXPECT_THAT(run.header["driver"], HasSubstr("Portable Computing Language"));
  EXPECT_THAT(run.header["libraries/1/path"], HasSubstr("libopencv_imgproc"));
  EXPECT_THAT(run.header["libraries/1/version"], ::testing::StartsWith("4."));
  EXPECT_EQ(run.record("color/")["impl"], "mine");
}

TEST(Run, ABarAndColorAreForTerminalsAlone) {
  const std::string on_terminal =
      "script -qec " + shell_quote(shell_quote(built("clvet")) + " check " + five_cases) +
      " /dev/null </dev/null";
  const std::string green = "\033[32m";
  EXPECT_THAT(shell(on_terminal, {{"TERM", "xterm"}}).out,
              AllOf(HasSubstr("] 0 of 5 done"), HasSubstr(green)));
  EXPECT_THAT(shell(on_terminal, {{"TERM", "xterm"}, {"NO_COLOR", "1"}}).out,
              AllOf(HasSubstr("] 0 of 5 done"), Not(HasSubstr(green))));
  const Outcome piped = clvet("check " + five_cases);
  EXPECT_THAT(lines_of(piped.text()),
              AllOf(Contains(HasSubstr("of 5 done")), Each(Not(HasSubstr("\033")))));
}

TEST(Bench, TimesEachImplementationBesideTheOthers) {
  const Outcome run = clvet("bench color/rgba2gray/depth=8u/size=321x123");
  EXPECT_EQ(run.status, 0) << run.text();
  ASSERT_THAT(run.ids("pass"), AllOf(SizeIs(3), Each("color/rgba2gray/depth=8u/size=321x123")));
  const Line ours = run.record(" clvet");
  EXPECT_GT(ours.number("seconds/kernel"), 0);
  EXPECT_GT(ours.number("seconds/full"), 0);
  EXPECT_TRUE(ours.has("samples/copy/4"));
  EXPECT_EQ(ours.number("bytes"), 321 * 123 * 5);
  EXPECT_EQ(run.record("opencv-cpu")["seconds/kernel"], run.record("opencv-cpu")["seconds/full"]);
  EXPECT_THAT(run.out, AllOf(HasSubstr("GB/s"), HasSubstr("of copy"), HasSubstr("speed-up")));
}

TEST(Bench, AWrongResultGetsNoTime) {
  const Outcome run = clvet("bench color/rgba2gray/depth=8u/size=64 --impl clvet,opencv-cpu",
                            plant_edit("target[i] = source[i]", "target[i] = ~source[i]"));
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_EQ(run.record(" clvet")["status"], "fail");
  EXPECT_FALSE(run.record(" clvet").has("seconds/kernel"));
  EXPECT_TRUE(run.record("opencv-cpu").has("seconds/kernel"));
}

TEST(Bench, ASizeBeyondMemoryIsSkippedAtOnce) {
  const Outcome run = clvet("bench color/rgba2gray/depth=8u/size=2000000000");
  EXPECT_EQ(run.status, 3) << run.text();
  EXPECT_THAT(run.ids("skip"), SizeIs(3));
}

}  // namespace
}  // namespace clvet::testing
