#include <gmock/gmock.h>

#include <csignal>
#include <cstring>

#include "numeric/ranges.hpp"
#include "support/drivers.hpp"
#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;
using ::testing::StartsWith;

const Variables simulated = {{"CLVET_OCLGRIND", ""}};

// Returns the command that runs a scenario of program.c.
std::string scenario(const std::string& words) {
  if (!exists(scratch() / "program")) {
    const Outcome compiled =
        shell(fmt::format("cc {} -o program -lOpenCL -lpthread",
                          shell_quote(source_file("tests/capture/program.c"))));
    EXPECT_EQ(compiled.status, 0) << compiled.text();
  }
  return "./program " + words;
}

std::string scenario_with_file(const std::string& name, const std::string& file,
                               const std::string& options) {
  return scenario(
      fmt::format("{} {} '{}'", name, shell_quote(source_file("tests/capture/" + file)), options));
}

std::string pipeline_with(const std::string& options) {
  return scenario_with_file("pipeline", "pipeline.cl", options);
}

// The helper `clvet` would put its own options after the program's.
Outcome run_clvet(const std::string& arguments, const Variables& variables = {}) {
  return shell(shell_quote(built("clvet")) + " " + arguments,
               variables + Variables{{"TMPDIR", scratch()}});
}

Outcome capture_afresh(const std::string& options, const std::string& command) {
  remove_all(scratch() / "launches");
  return run_clvet(fmt::format("capture -o launches {} -- {}", options, command));
}

Strings captured_files() {
  return lines_of(shell("cd launches && ls | grep toml").out);
}

std::string captured_text(const std::string& name) {
  return read_file(scratch() / "launches" / name);
}

Strings blame_in(const Outcome& run) {
  Strings lines = lines_of(run.out);
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with("  Launch "); });
  return lines;
}

// The last ints of an array that a replay has saved.
std::vector<int> saved_ints(const std::string& path, std::size_t count) {
  const std::string saved = read_file(scratch() / path);
  std::vector<int> values(count);
  std::memcpy(values.data(), &saved.at(saved.size() - count * sizeof(int)), count * sizeof(int));
  return values;
}

TEST(Ranges, KeepWhatIsLeftAndFindWholeElements) {
  Ranges bytes(0, 40);
  bytes.remove(6, 10);
  bytes.remove(30, 99);
  bytes.remove(8, 13);
  bytes.remove(20, 20);
  using List = std::vector<std::pair<std::size_t, std::size_t>>;
  EXPECT_THAT(List(bytes.begin(), bytes.end()), ElementsAre(Pair(0, 6), Pair(13, 30)));
  const Ranges words = bytes.elements(-4, 7, 4);
  EXPECT_THAT(List(words.begin(), words.end()), ElementsAre(Pair(1, 2), Pair(5, 7)));
}

TEST(Capture, ACleanProgramHasNoFindingAndLeavesNothingBehind) {
  const Outcome run = run_clvet("check -- " + pipeline_with(""));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.out, StartsWith("45\n"));
  EXPECT_THAT(run.out, HasSubstr("append: its results differ from another build's"));
  EXPECT_THAT(run.err, HasSubstr("kept 7 of 7 launches"));
  EXPECT_EQ(shell("ls | grep clvet-").out, "");
}

TEST(Capture, EachPlantedFaultIsChargedToItsKernelAlone) {
  driver("oclgrind");
  const Outcome run = run_clvet(
      "check -- " + pipeline_with("-DUNWRITTEN -DSTRAY_READ -DRACE -DMISCOMPILE -DOVERRUN"),
      simulated);
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(
      blame_in(run),
      ElementsAre(ContainsRegex("2, twice .*kernel is at fault.*memory that is not an input"),
                  ContainsRegex("3, smooth .*kernel is at fault.*invalid read"),
                  ContainsRegex("4, mirror .*kernel is at fault.*data race"),
                  ContainsRegex("5, negate .*driver is likely at fault.*without optimisation"),
                  ContainsRegex("6, combine .*kernel is at fault.*invalid write")));
  EXPECT_THAT(run.err, HasSubstr("holds the program's kernels and data"));
  const Outcome again = run_clvet("repro clvet-*/negate-1.toml -o shown.c");
  EXPECT_EQ(shell("cc shown.c -lOpenCL && ./a.out").status, 1) << again.text();
}

TEST(ReleaseCapture, FindsAWrongFloatBehindAPointerToBytes) {
  const Outcome run = run_clvet("check --kernel 'comb*' -- " + pipeline_with("-DMISCOMPILE"));
  EXPECT_THAT(blame_in(run),
              ElementsAre(ContainsRegex("combine .*first launch that differs.*may")));
  EXPECT_THAT(run.out, ContainsRegex("bytes\\[8[0-3]\\]"));
}

TEST(Capture, SimulatesTheEndsOfALargeLaunch) {
  driver("oclgrind");
  ASSERT_EQ(capture_afresh("", scenario("large")).status, 0);
  const Outcome run = clvet("check launches/check=simulator", simulated);
  EXPECT_THAT(run.record("peek-1")["reason"], HasSubstr("only its first and last work-groups"));
  EXPECT_THAT(run.ids("fail"), ElementsAre("user/peek-2/check=simulator")) << run.text();
}

TEST(Capture, AReplayGivesWhatTheProgramGot) {
  shell(
      "mkdir include && echo '#include \"../three.h\"' >include/factor.h && "
      "echo '#define FACTOR 3' >three.h");
  const Outcome plain = shell(scenario("arguments"));
  const Outcome run = capture_afresh("", scenario("arguments"));
  ASSERT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(run.out, plain.out);
  const std::string text = captured_text("all_kinds-1.toml");
  EXPECT_THAT(text, HasSubstr("alias = \"whole\", offset = 1024"));
  EXPECT_THAT(text, HasSubstr("undefined = [[0, 5]]"));

  shell("rm -r include three.h && mv launches 'moved away'");
  const Outcome replay = clvet("check 'moved away/check=bounds' --save saved");
  ASSERT_EQ(replay.status, 0) << replay.text();
  const std::vector<int> out = saved_ints("saved/all_kinds-1/check=bounds/outputs/out.npy", 6);
  EXPECT_EQ(fmt::format("{} {} {} {}\n", out[0], out[1], out[2], out[3]), plain.out);
  EXPECT_EQ(out[5], 9);
}

TEST(Capture, KeepsTheOutputAndStatusWithThreadsUserEventsAndChildren) {
  const std::string command = scenario("threads");
  const Outcome run = capture_afresh("", fmt::format("sh -c '{0}; {0}; exit 7'", command));
  EXPECT_EQ(run.status, 7) << run.text();
  EXPECT_EQ(run.out, "14 24\n14 24\n");
  EXPECT_THAT(run.err, HasSubstr("before it ended, add --launches 1-4 --keep 20"));
  EXPECT_THAT(captured_files(), ElementsAre("add-1.toml", "add-2.toml"));
  EXPECT_THAT(captured_text("add-1.toml"), Not(HasSubstr("undefined")));
  EXPECT_EQ(shell("cat launches/data/* | od -An -i | xargs").out, "1 2 3 4\n");
}

TEST(Capture, ACrashLeavesTheLaunchThatCausedIt) {
  const Outcome run = capture_afresh("", scenario("crash") + "; exit $?");
  EXPECT_EQ(run.status, 128 + SIGSEGV) << run.text();
  EXPECT_THAT(clvet("check launches/check=bounds").ids("crash"),
              ElementsAre("user/fault-1/check=bounds"));
}

TEST(Capture, ABinaryIsReplayedOnItsOwnDriverAlone) {
  ASSERT_EQ(capture_afresh("", scenario("binary")).status, 0);
  const Outcome run = clvet("check launches/check=bounds,optimizer");
  EXPECT_THAT(run.ids("fail"), ElementsAre("user/add-1/check=bounds")) << run.text();
  EXPECT_THAT(run.record("optimizer")["reason"], HasSubstr("kernel cache"));
  run_clvet("repro launches/add-1.toml/check=bounds -o shown.c");
  EXPECT_EQ(shell("cc shown.c -lOpenCL && ./a.out").status, 1);
  shell("sed -i 's/^driver = .*/driver = \"another\"/' launches/add-1.toml");
  EXPECT_EQ(clvet("check launches").status, 3);
}

TEST(ReleaseCapture, KeepsTheSourcesOfALinkedProgram) {
  ASSERT_EQ(capture_afresh("", scenario("linked")).status, 0);
  const Outcome replay = clvet("check launches/check=optimizer");
  EXPECT_THAT(replay.ids("pass"), ElementsAre("user/add-1/check=optimizer")) << replay.text();
}

TEST(Capture, SharedVirtualMemoryKeepsItsPointers) {
  EXPECT_EQ(capture_afresh("", scenario("svm 1")).out, "70\n");
  const Outcome replay =
      clvet("check launches/check=bounds,reads,simulator --save saved", simulated);
  EXPECT_EQ(replay.status, 0) << replay.text();
  EXPECT_EQ(replay.ids("pass").size(), 4) << replay.text();
  EXPECT_THAT(saved_ints("saved/follow-1/check=reads/outputs/out.npy", 4),
              ElementsAre(70, 2, 3, 4));
  EXPECT_THAT(saved_ints("saved/back-1/check=reads/outputs/x_allocation.npy", 2),
              ElementsAre(10, 10));

  shell("sed -i '/^index/s/value = 1/value = 2/' launches/follow-1.toml");
  EXPECT_THAT(clvet("check launches/follow-1.toml/check=bounds").out,
              HasSubstr("svm_allocation_3[32]"));
  run_clvet("repro launches/follow-1.toml/check=bounds -o shown.c");
  const Outcome shown = shell("cc -Wall -Wextra -Werror shown.c -lOpenCL && ./a.out");
  EXPECT_THAT(shown.out, HasSubstr("a write outside svm_allocation_3")) << shown.text();
}

TEST(Capture, NamesTheLaunchesOfACommandBuffer) {
  const Outcome run = capture_afresh("", scenario("recorded"));
  if (run.err.find("status 92") != std::string::npos) {
    GTEST_SKIP() << "the driver has no command buffers";
  }
  EXPECT_EQ(run.out, "6 6 6 6\n");
  EXPECT_THAT(captured_text("not-captured.txt"), StartsWith("clvet-not-captured 1\n"));
  const Outcome replay = clvet("check launches/check=reads");
  EXPECT_EQ(replay.status, 0) << replay.text();
  for (const std::string& text : {run.err, replay.out}) {
    EXPECT_THAT(text, HasSubstr("Not captured: set: its launches in a command buffer"));
  }
  write_file("launches/not-captured.txt", "clvet-not-captured 2\n");
  EXPECT_THAT(clvet("check launches/check=reads").out, HasSubstr("whose first line is not"));
}

TEST(Capture, KeepsWithinItsLimits) {
  const std::string plain = shell(scenario("shapes")).out;
  const auto kept_with = [&](const std::string& options, const std::string& note) {
    const Outcome run = capture_afresh(options, scenario("shapes"));
    EXPECT_EQ(run.out, plain);
    EXPECT_THAT(run.err, HasSubstr(note));
    return shell("sed -n 's/^launch = //p' launches/*.toml | sort | xargs").out;
  };
  EXPECT_EQ(kept_with("", "refused a launch with CL_INVALID_WORK_GROUP_SIZE"), "1 2 3 4 5 6 7 8\n");
  EXPECT_EQ(kept_with("--keep 1 --shapes 3", "shapes after the first 3"), "1 3 5\n");
  EXPECT_EQ(kept_with("--launches 4-5", "kept 2 of 9"), "4 5\n");
  EXPECT_EQ(kept_with("--kernel other", "kept 0 of 9"), "\n");
  EXPECT_THAT(kept_with("--limit 1K", "reached its --limit"), StartsWith("1 2"));
  EXPECT_LE(std::stoi(shell("cat launches/*.toml launches/*/* | wc -c").out), 1024);
}

TEST(Capture, SaysWhenThereIsNothingToCheckOrTheCommandIsWrong) {
  write_file("precious", "text");
  for (const auto& [arguments, status, message] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"check -- true", 3, "loaded no driver"},
           {"capture -o empty -- " + scenario("idle"), 3, "launched no kernel\n"},
           {"check -- ./absent", 2, "cannot start './absent'"},
           {"capture -- true", 2, "needs a folder"},
           {"capture -o . -- true", 2, "not an empty folder"},
           {"capture -o precious -- true", 2, "not an empty folder"},
           {"check image -- true", 2, "cannot stand beside"},
           {"check image --keep 2", 2, "applies only to -- PROGRAM"},
           {"check --limit 1.5 -- true", 2, "not a number of bytes"},
           {"check --launches 9-2 -- true", 2, "not a range"},
           {"check -- image", 2, "cannot start 'image'"}}) {
    const Outcome run = run_clvet(arguments);
    EXPECT_EQ(run.status, status) << arguments;
    EXPECT_THAT(run.err, HasSubstr(message)) << arguments;
  }
}

TEST(ReleaseCapture, RoundingAndPaddingExplainADifferenceButHideNoOther) {
  ASSERT_EQ(capture_afresh("", scenario_with_file("each", "differences.cl", "")).status, 0);
  const Outcome right = clvet("check launches/check=optimizer");
  EXPECT_EQ(right.status, 0) << right.text();
  EXPECT_THAT(right.record("cancels")["reason"], HasSubstr("amplifies rounding"));
  EXPECT_THAT(right.record("threshold")["reason"], HasSubstr("amplifies rounding"));
  EXPECT_EQ(right.record("pads")["status"], "pass");
  ASSERT_EQ(capture_afresh("", scenario_with_file("each", "differences.cl", "-DWRONG")).status, 0);
  const Outcome wrong = clvet("check launches/check=optimizer");
  EXPECT_EQ(wrong.ids("fail").size(), 7) << wrong.text();
}

TEST(ReleaseCapture, NamesAProgramWithGlobalVariables) {
  write_file(
      "counts.cl",
      "global int count; kernel void counts(global int* x, global int* y) { *y = ++count; }");
  write_file("looks.cl",
             "constant int table[] = {1, 2}; kernel void looks(global int* x, global int* y) { *y "
             "= table[*x & 1]; }");
  const Outcome run = run_clvet(
      fmt::format(
          "capture -o launches -- sh -c '{0} counts.cl -cl-std=CL2.0; {0} looks.cl -cl-std=CL2.0'",
          scenario("each")),
      driver("intel").variables);
  EXPECT_THAT(run.err, HasSubstr("Not captured: counts: its program has global variables"));
  EXPECT_THAT(captured_files(), ElementsAre("looks-1.toml"));
}

TEST(ReleaseCapture, BlamesIntelsRuntimeForItsMiscompile) {
  require_known_version("intel");
  const Variables intel = driver("intel").variables;
  EXPECT_THAT(blame_in(run_clvet("check -- " + pipeline_with(""), intel)),
              ElementsAre(ContainsRegex("negate .*the driver may be at fault.*a race")));
  const Outcome run = run_clvet("check -- " + pipeline_with(""), intel + simulated);
  EXPECT_THAT(
      blame_in(run),
      ElementsAre(ContainsRegex("negate .*first launch that differs: the driver is likely")));
}

TEST(ReleaseCapture, FindsOpenCvsReadPastTheEnd) {
  if (shell("grep -q 'VERSION_MINOR *6$' /usr/include/opencv4/opencv2/core/version.hpp").status !=
      0) {
    GTEST_SKIP() << "OpenCV 4.6 is not installed";
  }
  ASSERT_EQ(shell(fmt::format("c++ -I/usr/include/opencv4 {} -lopencv_imgproc -lopencv_core",
                              shell_quote(source_file("tests/capture/opencv_program.cpp"))))
                .status,
            0);
  const Outcome run =
      run_clvet("check -- ./a.out", simulated + Variables{{"OPENCV_OPENCL_DEVICE", ":CPU:"}});
  EXPECT_THAT(blame_in(run),
              ElementsAre(ContainsRegex("RGB2HSV .*kernel is at fault.*invalid read")));
}

TEST(ReleaseCapture, FindsNothingInFfmpegsUnsharpFilter) {
  if (shell("ffmpeg -filters | grep unsharp_opencl").status != 0) {
    GTEST_SKIP() << "FFmpeg is not installed";
  }
  const Outcome run = run_clvet(
      "check -- ffmpeg -v error -init_hw_device opencl=g -filter_hw_device g -f lavfi "
      "-i testsrc=size=64x48 -frames 1 "
      "-vf format=yuv420p,hwupload,unsharp_opencl,hwdownload,format=yuv420p -f null -",
      simulated);
  EXPECT_EQ(run.status, 0) << run.text();
}

}  // namespace
}  // namespace clvet::testing
