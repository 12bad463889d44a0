// --shard, the merging of shards, and --resume.
#include <gmock/gmock.h>

#include <algorithm>

#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::SizeIs;

const std::string sharded_cases =
    "image/fill,transfer/dim=1d,2d,3d/order=rgba,rx/type=float color/rgba2gray/depth=8u --impl "
    "clvet,opencv-cpu ";

Strings sorted(Strings lines) {
  std::sort(lines.begin(), lines.end());
  return lines;
}

// Without the header.
Strings records_in(const std::string& files) {
  return sorted(lines_of(shell("tail -q -n +2 " + files).out));
}

Outcome check(const std::string& options) {
  return clvet("check " + sharded_cases + options, plant("fill_swaps_channels"));
}

TEST(Shard, EveryCaseIsInJustOne) {
  for (const std::string list : {"list ", "list --bench "}) {
    std::string all;
    for (int index = 1; index <= 3; ++index) {
      const std::string part = clvet(fmt::format("{} --shard {}/3", list, index)).out;
      EXPECT_GT(part.size(), 1000);
      all += part;
    }
    EXPECT_TRUE(sorted(lines_of(all)) == sorted(lines_of(clvet(list).out))) << list;
  }
}

TEST(Shard, TheyAddUpToTheWholeRun) {
  const Outcome whole = check("--results whole.jsonl");
  for (int index = 1; index <= 3; ++index) {
    check(fmt::format("--shard {0}/3 --results part{0}.jsonl", index));
  }
  EXPECT_THAT(records_in("part?.jsonl"),
              AllOf(records_in("whole.jsonl"), SizeIs(::testing::Gt(20))));
  const Outcome merged = clvet("report part3.jsonl part1.jsonl part2.jsonl --results merged.jsonl");
  EXPECT_EQ(merged.status, 1);
  EXPECT_EQ(merged.out, whole.out);
  EXPECT_EQ(records_in("merged.jsonl"), records_in("whole.jsonl"));
  EXPECT_EQ(clvet("compare whole.jsonl merged.jsonl").status, 0);
}

TEST(Shard, OneThatIsMissingRepeatedOrForeignIsNamed) {
  const std::string run = "check image/fill/dim=3d/order=rgba/type=float ";
  EXPECT_EQ(clvet(run + "--shard 1/2 --results one.jsonl").status, 0);
  EXPECT_EQ(clvet(run + "--shard 2/2 --results empty.jsonl").status, 0);
  EXPECT_EQ(clvet("report one.jsonl empty.jsonl").status, 0);
  clvet(run + "--shard 2/2 --seed 2 --results seed.jsonl");
  clvet(run + "image/fill/dim=1d/order=r/type=float --shard 2/2 --results wider.jsonl");
  shell(R"(sed 's/"name":"/&Other /' empty.jsonl >device.jsonl)");
  for (const auto& [files, message] : std::vector<std::pair<std::string, std::string>>{
           {"one.jsonl", "Shard 2/2 is missing"},
           {"one.jsonl empty.jsonl one.jsonl", "Shard 1/2 is repeated"},
           {"one.jsonl seed.jsonl",
            "'seed.jsonl' is shard 2/2 of a run with another seed (2, not 1)"},
           {"one.jsonl wider.jsonl", "another selection of cases"},
           {"one.jsonl device.jsonl", "another device (Other "}}) {
    const Outcome report = clvet("report --html page.html " + files);
    EXPECT_EQ(report.status, 2) << files;
    EXPECT_THAT(report.out, AllOf(HasSubstr(message), HasSubstr("Incomplete")));
    EXPECT_THAT(read_file(scratch() / "page.html"), HasSubstr("clvet: Incomplete"));
  }
  EXPECT_EQ(clvet("report one.jsonl --write-baseline known.txt").status, 2);
}

TEST(Resume, AKilledRunEndsAsAnUnbrokenOneDoes) {
  const std::string run =
      "check "
      "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=linear/coord=normalized ";
  const Outcome unbroken = clvet(run + "--results unbroken.jsonl");
  for (const char* signal : {"INT", "KILL"}) {
    shell(fmt::format("rm -f stuck kept.jsonl; {} {} --results kept.jsonl --resume & run=$!\n"
                      "for i in $(seq 1200); do [ -s stuck ] && break; sleep 0.1; done\n"
                      "kill -{} $run; wait $run",
                      shell_quote(built("clvet")), run, signal),
          plant("hang") + Variables{{"CLVET_PLANT_MARKER", scratch() / "stuck"}});
    ASSERT_THAT(records_in("kept.jsonl"), SizeIs(3));
    const Outcome unfinished = clvet("report kept.jsonl");
    EXPECT_EQ(unfinished.status, 3);
    EXPECT_THAT(unfinished.out, HasSubstr("is unfinished, with 3 of 5 records"));

    EXPECT_EQ(clvet(run + "--results kept.jsonl --resume").out, unbroken.out);
    EXPECT_EQ(records_in("kept.jsonl"), records_in("unbroken.jsonl"));
  }
}

TEST(Resume, GoesOnFromAnyByteAndRerunsNothing) {
  const Outcome unbroken = check("--results unbroken.jsonl");
  const std::string whole = read_file(scratch() / "unbroken.jsonl");
  const std::size_t last_line = whole.rfind('\n', whole.size() - 2) + 1;
  for (const std::string& kept :
       {whole.substr(0, 5), whole.substr(0, whole.size() / 2), whole.substr(0, last_line - 1),
        whole.substr(0, last_line - 1) + std::string(4096, '\0'),
        whole.substr(0, whole.find('\n')) + std::string(3 << 20, '\0'),
        whole.substr(0, last_line + 9) + std::string(3 << 20, '\0')}) {
    write_file("kept.jsonl", kept);
    const Outcome resumed = check("--results kept.jsonl --resume");
    EXPECT_EQ(resumed.status, 1) << resumed.err;
    EXPECT_EQ(resumed.out, unbroken.out);
    EXPECT_EQ(records_in("kept.jsonl"), records_in("unbroken.jsonl"));
  }
  // A case that ran again would now pass.
  write_file("kept.jsonl", whole.substr(0, whole.size() - 1));
  EXPECT_EQ(clvet("check " + sharded_cases + "--results kept.jsonl --resume").out, unbroken.out);
  EXPECT_EQ(read_file(scratch() / "kept.jsonl"), whole);
}

TEST(Resume, ASecondWriterIsRefusedWhileTheFirstRuns) {
  const std::string program = shell_quote(built("clvet"));
  const std::string run =
      program +
      " check "
      "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=linear/coord=normalized ";
  clvet("check image/fill/dim=3d/order=rgba/type=float --results other.jsonl");
  // The first run replaces an old file, and must carry its lock over to the new one.
  const Outcome outcome = shell(
      fmt::format(
          "rm -f stuck; cp other.jsonl busy.jsonl; {0} --results busy.jsonl >/dev/null & first=$!\n"
          "for i in $(seq 1200); do [ -s stuck ] && break; sleep 0.1; done\n"
          "{0} --results busy.jsonl --resume; echo $?; {0} --results ./busy.jsonl; echo $?\n"
          "{1} report other.jsonl --results busy.jsonl; echo $?\n"
          "kill -KILL $first; wait $first",
          run, program),
      plant("hang") + Variables{{"CLVET_PLANT_MARKER", scratch() / "stuck"}});
  EXPECT_EQ(outcome.out, "2\n2\n2\n");
  EXPECT_THAT(outcome.err, HasSubstr("another run of clvet is writing 'busy.jsonl'"));
  EXPECT_THAT(clvet("report busy.jsonl").out, HasSubstr("is unfinished, with 3 of 5 records"));
  EXPECT_EQ(clvet("report other.jsonl --results busy.jsonl").status, 0);
}

TEST(Resume, TimesOnlyWhatIsLeftOfABenchmark) {
  const std::string run =
      "bench color/rgba2gray/depth=8u/size=8,16 --impl clvet,opencv-cpu --results ";
  clvet(run + "first.jsonl");
  const std::string kept = shell("head -n 4 first.jsonl | tee kept.jsonl").out;
  EXPECT_EQ(clvet(run + "kept.jsonl --resume").status, 0);
  EXPECT_THAT(read_file(scratch() / "kept.jsonl"), ::testing::StartsWith(kept));
  EXPECT_THAT(records_in("kept.jsonl"), SizeIs(4));
}

TEST(Resume, RefusesAnotherRunsFileAndLeavesItAlone) {
  const std::string run = "check image/fill/dim=3d/order=rgba/type=float --results kept.jsonl ";
  clvet(run);
  const std::string results = read_file(scratch() / "kept.jsonl") + "{\"id\":";
  for (const auto& [text, options, message] : std::vector<std::array<std::string, 3>>{
           {results, "--seed 2", "kept.jsonl:1: cannot resume a run with another seed (1, not 2)"},
           {results, "--shard 1/2", "another shard"},
           {results, "image/info", "another selection"},
           {results + "\n{}\n", "", "kept.jsonl:3: "},
           {std::string("\0\1", 2), "", "kept.jsonl:1: it is not UTF-8 text"},
           {R"({"format":"png"})", "", "kept.jsonl:1: it has format"},
           {"my notes", "", "kept.jsonl:1: it is not a JSON object"}}) {
    write_file("kept.jsonl", text);
    const Outcome resumed = clvet(fmt::format("{}--resume {}", run, options));
    EXPECT_EQ(resumed.status, 2);
    EXPECT_THAT(resumed.err, HasSubstr(message));
    EXPECT_EQ(read_file(scratch() / "kept.jsonl"), text);
  }
}

}  // namespace
}  // namespace clvet::testing
