// The suite from end to end. Oclgrind without optimisation stands for a sound compiler.
#include <gmock/gmock.h>

#include "support/oclgrind.hpp"
#include "support/posing.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

const std::string sample = "check compiler/random/opt=off --kernels 30 --jobs 1 ";

Outcome simulate(const std::string& arguments, const Variables& defect = {}) {
  return clvet(arguments, driver("oclgrind").variables + defect);
}

Variables wrong_case() {
  return plant_preamble("#define switch(selector) switch ((selector) ^ 1)");
}

Variables abort_at(const std::string& word) {
  return plant_preamble(
      fmt::format("#define {0} _Pragma(\"clang __debug llvm_fatal_error\") {0}", word));
}

std::vector<Line> reduced_in(const Outcome& run) {
  std::vector<Line> reduced = run.records;
  std::erase_if(reduced, [](const Line& record) { return !record.has("reduced/source"); });
  return reduced;
}

TEST(Compiler, PassesASoundCompiler) {
  const Outcome run = simulate(sample + "compiler/pattern/opt=off");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(::testing::Gt(50)));
}

struct Miscompile {
  std::string name;
  std::string preamble;
  int kernels = 30;
};

using PlantedMiscompile = ::testing::TestWithParam<Miscompile>;

TEST_P(PlantedMiscompile, IsCaughtByAGeneratedKernel) {
  const Outcome run =
      simulate(fmt::format("check compiler/random/opt=off --jobs 1 --reduce 0 --kernels {}",
                           GetParam().kernels),
               plant_preamble(GetParam().preamble));
  EXPECT_EQ(run.status, 1) << run.text();
  ASSERT_THAT(run.ids("fail"), Not(IsEmpty()));
  EXPECT_THAT(run.ids("pass"), Not(IsEmpty()));
  for (const Line& record : run.records) {
    EXPECT_EQ(record.has("kernel/source"), record["status"] == "fail");
    EXPECT_FALSE(record.has("reduced/source"));
    EXPECT_NE(record["kind"], "refused_call") << record["log"];
  }
}

INSTANTIATE_TEST_SUITE_P(
    Compiler, PlantedMiscompile,
    ::testing::ValuesIn(std::vector<Miscompile>{
        {"barrier_dropped", "#define barrier(flags)"},
        {"last_round_lost", "#define while(condition) while ((condition) && 0)"},
        {"atomic_dropped", "#define atomic_add(place, value)"},
        {"third_id_lost", "#define get_local_id(d) ((d) == 2 ? 0 : get_local_id(d))"}}),
    [](const auto& named) { return named.param.name; });

// Few kernels show these, but the default run must.
INSTANTIATE_TEST_SUITE_P(
    Release, PlantedMiscompile,
    ::testing::ValuesIn(std::vector<Miscompile>{
        {"continue_breaks", "#define continue break", 500},
        {"long_truncated", "#undef as_long\n#define as_long(x) (long)(int)(x)", 500},
        {"rounding_lost", "#define rhadd hadd", 500},
        {"offset_lost", "#define get_global_id(d) (get_global_id(d) - get_global_offset(d) % 2)",
         500}}),
    [](const auto& named) { return named.param.name; });

TEST(Compiler, ReducesKernelsToTheirCause) {
  const Outcome run = simulate("check compiler/random/opt=off/kernel=1,2,22", wrong_case());
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("2 cases: `compiler/random` gives wrong values, for a kernel "
                              "with a switch; it also fails with optimisation"),
                    HasSubstr("  switch (")));
  EXPECT_THAT(run.err, HasSubstr("; reducing 2 kernels"));
  ASSERT_THAT(reduced_in(run), SizeIs(2));
  for (const Line& record : reduced_in(run)) {
    EXPECT_LT(lines_of(record["reduced/source"]).size(), 12) << record["reduced/source"];
    EXPECT_EQ(record["reduced/finished"], "true");
  }
  shell("mv results.jsonl run.jsonl");
  EXPECT_EQ(clvet("report run.jsonl").out, run.out);
}

// The records are written in the order of their reduction.
TEST(Compiler, ReducesOneKernelOfEachSymptomFirst) {
  const std::vector<Line> reduced = reduced_in(simulate(
      "check compiler/random/opt=off/kernel=1,22,29 --jobs 1",
      plant_preamble("#define switch(selector) switch ((selector) ^ 1)\n#define atomic_add none")));
  ASSERT_THAT(reduced, SizeIs(3));
  EXPECT_EQ(reduced[1]["kind"], "refused_call");
}

TEST(Compiler, StopsReducingWhenItsTimeIsUp) {
  const Outcome run =
      simulate("check compiler/random/opt=off/kernel=1,22 --jobs 1 --reduce 0.001", wrong_case());
  EXPECT_THAT(run.ids("fail"), SizeIs(2));
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("in kernels that were"), Not(HasSubstr("for a kernel with"))));
}

TEST(Compiler, GroupsCrashesByTheirMessage) {
  const Outcome run =
      simulate("check compiler/random/opt=off --kernels 10 --reduce 0", abort_at("switch"));
  EXPECT_THAT(run.ids("crash"), SizeIs(::testing::Gt(1)));
  EXPECT_THAT(run.out, AllOf(HasSubstr("saying \"LLVM ERROR: "), HasSubstr("1 finding from")));
}

TEST(Compiler, WritesAProgramWithTheReducedKernel) {
  const Outcome run = simulate("repro -o repro.c compiler/random/opt=off/kernel=22", wrong_case());
  ASSERT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.out, HasSubstr("reduced"));
  EXPECT_THAT(read_file(scratch() / "repro.c"), Not(HasSubstr("int count")));
  ASSERT_EQ(shell("cc -std=c99 -Wall -Werror repro.c -o repro -lOpenCL").text(), "");
  EXPECT_EQ(shell("./repro", driver("oclgrind").variables + wrong_case()).status, 1);
  EXPECT_EQ(shell("./repro", driver("oclgrind").variables).status, 0);
}

TEST(Compiler, SeesAWritePastTheOutput) {
  const Outcome run = clvet("check compiler/pattern/name=constant_add_sat/opt=on",
                            plant_edit("INT_MAX);", "INT_MAX); out[4] = 1;"));
  EXPECT_THAT(run.out, HasSubstr("a write outside the region"));
}

TEST(Compiler, GivesADisputedKernelTheBasisPolicy) {
  for (const Variables& defect : {plant_edit("+= round", "-= round"), abort_at("for")}) {
    const Outcome run = simulate(
        "check compiler/pattern/name=barrier_in_divergent_loop/opt=off --fail-on spec", defect);
    EXPECT_EQ(run.status, 0) << run.text();
    EXPECT_EQ(run.record("compiler/")["basis"], "policy");
  }
}

TEST(Compiler, SkipsWhatIsBeyondTheDevice) {
  for (const auto& [limits, name, reason] : std::vector<std::array<std::string, 3>>{
           {"group=8", "tree_reduction", "the work-group is larger"},
           {"launch_group=8 kernel_group=8", "tree_reduction", "the work-group is larger"},
           {"local=32", "tree_reduction", "too little local memory"},
           {"arguments=16", "pointer_with_offset_from_arguments", "the arguments are larger"}}) {
    const Outcome run = clvet("check compiler/pattern/opt=on/name=" + name, pose("", limits));
    EXPECT_THAT(run.record(name)["reason"], HasSubstr(reason)) << limits << run.text();
    EXPECT_THAT(run.ids("skip"), SizeIs(1)) << limits;
  }
}

TEST(CompilerCampaign, HasAsManyKernelsAsAskedForAndAnyThatIsNamed) {
  EXPECT_THAT(lines_of(clvet("list compiler/random").out), SizeIs(1000));
  EXPECT_THAT(lines_of(clvet("list compiler/random/opt=on --kernels 5000").out), SizeIs(5000));
  EXPECT_EQ(clvet("list compiler/kernel=18446744073709551615,7/opt=off --kernels 2").out,
            "compiler/random/opt=off/kernel=18446744073709551615\n"
            "compiler/random/opt=off/kernel=7\n");
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"check compiler --kernels 0", "from 1 to 1000000"},
           {"check compiler --kernels 5k", "'5k' is not a whole number"},
           {"list compiler --kernels 1000001", "from 1 to 1000000"},
           {"check compiler/random/kernel=07", "no leading zeros"},
           {"check compiler/random/kernel=-1", "whole numbers"},
           {"check compiler --reduce -1", "--reduce"},
           {"check compiler --reduce soon", "--reduce"}}) {
    const Outcome run = clvet(arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.err, HasSubstr(message)) << arguments;
  }
}

TEST(CompilerCampaign, GivesAKernelToTheSeedAndTheNumberAlone) {
  const auto source = [](const std::string& arguments) {
    return simulate("check --reduce 0 compiler/random/" + arguments, plant_preamble("#error"))
        .record("compiler/")["kernel/source"];
  };
  const std::string first = source("kernel=2/opt=on");
  EXPECT_THAT(first, HasSubstr("kernel "));
  EXPECT_EQ(source("kernel=2/opt=off --kernels 1"), first);
  EXPECT_NE(source("kernel=2/opt=on --seed 2"), first);
}

TEST(CompilerCampaign, IsSplitAndResumed) {
  const std::string command = sample + "--reduce 0 ";
  const Outcome whole = simulate(command, wrong_case());
  simulate(command + "--shard 1/2 --results 1.jsonl", wrong_case());
  simulate(command + "--shard 2/2 --results 2.jsonl", wrong_case());
  shell("sed -i '5,$d' 1.jsonl");
  const std::string resume = " --shard 1/2 --results 1.jsonl --resume";
  EXPECT_EQ(simulate("check compiler/random/opt=off --kernels 40" + resume).status, 2);
  EXPECT_THAT(simulate(command + resume, wrong_case()).err, HasSubstr("Resuming after 3 "));
  const Outcome merged = clvet("report 2.jsonl 1.jsonl");
  EXPECT_EQ(merged.status, 1);
  EXPECT_EQ(lines_of(merged.out).back(), lines_of(whole.out).back());
}

TEST(CompilerCampaign, KeepsABaselineOfAnyNumbersAndReducesNoKnownFailure) {
  const std::string check = "check compiler/random/opt=on/kernel=";
  for (const char* number : {"2", "9000"}) {
    simulate(fmt::format("{}{} --reduce 0 --results run.jsonl", check, number),
             plant_preamble("#error"));
    clvet("report run.jsonl --write-baseline known.txt");
  }
  const Outcome run = simulate(check + "2,9000 --baseline known.txt", plant_preamble("#error"));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("fail"), SizeIs(2));
  EXPECT_THAT(reduced_in(run), IsEmpty());
}

// After the third crash another worker builds each kernel first, and must change no verdict.
TEST(ReleaseCompiler, JudgesEachKernelAmongLaunchesThatCrash) {
  const Outcome run = clvet(
      "check --jobs 1 compiler/pattern/opt=off/name=two_returns,tree_reduction,read_then_clear,"
      "leader_after_barrier_loop,private_array_across_barrier,constant_add_sat,"
      "rotate_small_constant",
      plant_preamble("#define barrier(flags) (*(volatile global int*)8 = 0)\n"
                     "#undef add_sat\n#define add_sat(a, b) 0"));
  EXPECT_THAT(run.ids("crash"), SizeIs(4)) << run.text();
  EXPECT_THAT(run.ids("fail"), ::testing::ElementsAre(HasSubstr("constant_add_sat")));
  EXPECT_THAT(run.ids("pass"), SizeIs(2));
}

TEST(ReleaseCompiler, EndsALaunchThatSpinsByItsProcessorTime) {
  const Outcome run =
      clvet("check compiler/pattern/name=constant_add_sat,rotate_small_constant/opt=off",
            plant_edit("(1u, gid);", "(1u, gid); for (volatile int i = 1; i;) {}"));
  EXPECT_THAT(run.ids("pass"), SizeIs(1));
  EXPECT_EQ(run.record("rotate")["cause"], "hang");
  EXPECT_THAT(run.record("rotate")["reason"], HasSubstr("more than 5 s of processor time"));
}

}  // namespace
}  // namespace clvet::testing
