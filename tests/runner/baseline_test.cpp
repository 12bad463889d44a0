#include <gmock/gmock.h>

#include "report/results.hpp"
#include "suites/blas/fakes.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string fills = "check image/fill/dim=1d,3d/order=r,rgba,rx/type=float,signed_int8 ";
// What swapping red and blue breaks.
const std::string known =
    "clvet-baseline 1\nfail driver image/fill/dim=1d,3d/order=r,rgba/type=float,signed_int8\n";

Outcome against(const std::string& baseline, const Variables& defect) {
  return clvet(fills + "--baseline " + shell_quote(write_file("known.txt", baseline)), defect);
}

TEST(Baseline, AcceptsJustWhatItLists) {
  const Outcome same = against(known, plant("fill_swaps_channels"));
  EXPECT_EQ(same.status, 0) << same.text();
  EXPECT_THAT(same.out,
              HasSubstr("No new findings: 0 passed, 8 failed, 4 skipped; 8 as the baseline says"));
  EXPECT_EQ(same.record("dim=1d/order=r/type=float")["known/0"], "fail");

  const Outcome fresh =
      against("clvet-baseline 1\nfail driver image/fill/dim=1d\n", plant("fill_swaps_channels"));
  EXPECT_EQ(fresh.status, 1);
  EXPECT_THAT(fresh.out,
              AllOf(ContainsRegex("Known from the baseline:.*image/fill.*New:.*new finding"),
                    HasSubstr("from 4 failures"), Not(HasSubstr("image/fill/dim=1d"))));

  const Outcome mended = against(known, {});
  EXPECT_EQ(mended.status, 1);
  EXPECT_THAT(mended.out, HasSubstr("mended"));

  EXPECT_EQ(against(known, plant("fill_crashes")).status, 1);
  EXPECT_EQ(
      against("clvet-baseline 1\nfail other image/fill\n", plant("fill_swaps_channels")).status, 1);
}

TEST(Baseline, CoversEverySuiteAndTellsImplementationsApart) {
  const std::string run =
      "check color/rgba2gray/depth=8u blas/axpy,gemm/type=f32/inputs=exact --impl "
      "mine=clvet,opencv-cpu," +
      fake("clblas");
  const Variables old =
      plant_edit("9798 *", "9797 *") + Variables{{"FAKE_CLBLAS_DEFECT", "overrun"}};
  ASSERT_EQ(clvet(run + " --results first.jsonl", old).status, 1);
  ASSERT_EQ(clvet("report first.jsonl --write-baseline all.txt").status, 0);
  EXPECT_THAT(read_file(scratch() / "all.txt"),
              AllOf(HasSubstr("fail    mine color/"), HasSubstr("fail    clblas blas/"),
                    Not(HasSubstr("fail    opencv"))));
  EXPECT_EQ(clvet(run + " --baseline all.txt", old).status, 0);

  const Outcome worse = clvet(run + " --baseline all.txt", old + plant_edit("9798 *", "0 *"));
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.out, ContainsRegex("New:.*bound=formula.*1 new finding from 1 failure"));
}

TEST(Baseline, AFlakyCaseMayDoAnything) {
  const std::string flaky = "clvet-baseline 1\nflaky driver image/fill\n";
  EXPECT_EQ(against(flaky, {}).status, 0);
  EXPECT_EQ(against(flaky, plant("fill_swaps_channels")).status, 0);
}

TEST(Baseline, IsTheSameHoweverItWasSaved) {
  const Outcome run = against(
      "\xEF\xBB\xBF# ours\r\n\r\nCLVET-BASELINE  1\r\n  FAIL\tDriver  Image/FILL/dim=1d, 3d/  # a "
      "ticket\r\n\r\n"
      "fail,crash driver image/fill/order=R",
      plant("fill_swaps_channels"));
  EXPECT_EQ(run.status, 0) << run.text();
}

TEST(Baseline, ABadLineIsRefusedByNumber) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"fail driver image\n", "known.txt:1: a baseline begins with"},
           {"", "known.txt: a baseline begins with"},
           {"clvet-baseline 1\r# ours\rfail driver image\r", "known.txt:1: lines end in a bare CR"},
           {"clvet-baseline 3\n", "known.txt:1: this clvet reads only 'clvet-baseline 1' and"},
           {"clvet-baseline 2\n", "known.txt: a baseline of format 2 names its suites"},
           {"clvet-baseline 2\ncovers imgae\n", "known.txt:2: unknown suite 'imgae'"},
           {known + "ran driver image\n", "known.txt:3: a line 'ran ...' needs"},
           {known + "\nfial driver image\n",
            "known.txt:4: unknown status 'fial'; nearest valid names: fail"},
           {known + "fail image/fill\n", "known.txt:3: the line is not STATUS IMPL SELECTOR"},
           {known + "fail driver image/fill/dim=4d\n",
            "known.txt:3: selector 'image/fill/dim=4d': unknown dim"},
           {std::string("\xFF\xFE"
                        "c\0l\0",
                        6),
            "known.txt:1: it is not UTF-8 text"},
           {known + std::string(2 << 20, 'x'), "known.txt:3: the line is longer than 1 MiB"}}) {
    const Outcome run = against(text, {});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(message));
  }
  EXPECT_THAT(clvet(fills + "--baseline absent.txt").err, HasSubstr("cannot read 'absent.txt'"));
  EXPECT_THAT(clvet(fills + "--baseline .").err, HasSubstr("cannot read '.'"));
}

TEST(Report, WritesABaselineThatKeepsComments) {
  clvet(fills + "--results first.jsonl", plant("fill_swaps_channels"));
  write_file("known.txt",
             "clvet-baseline 1\n# gone\ncrash driver image/fill/dim=3d/order=rx/type=float\n"
             "fail driver image/fill/dim=1d/order=r/type=float # ticket 7\n");
  ASSERT_EQ(clvet("report first.jsonl --write-baseline known.txt").status, 0);
  const std::string text = read_file(scratch() / "known.txt");
  const std::string cases =
      "image/fill/dim=1d,3d/order=r,rgba/type=float,signed_int8/color=exact\n";
  EXPECT_THAT(text, AllOf(::testing::StartsWith("# gone\nclvet-baseline 2\n# Device: "),
                          HasSubstr("# ticket 7\nfail    driver " + cases),
                          ::testing::EndsWith("\nran     driver " + cases)));
  EXPECT_EQ(against(text, plant("fill_swaps_channels")).status, 0);
  EXPECT_EQ(clvet("report first.jsonl --baseline known.txt").status, 0);
  clvet("report first.jsonl --write-baseline known.txt");
  EXPECT_EQ(read_file(scratch() / "known.txt"), text);

  clvet("check image/fill/dim=3d/order=r/type=float --results second.jsonl");
  clvet("report first.jsonl second.jsonl --write-baseline known.txt");
  EXPECT_THAT(read_file(scratch() / "known.txt"),
              HasSubstr("flaky   driver image/fill/dim=3d/order=r/type=float/color=exact\n"));
}

std::string fill(const std::string& dim) {
  return "image/fill/dim=" + dim + "/order=r/type=float/color=exact";
}

Outcome adopt(const std::vector<Record>& records, const RunHeader& header = made_up_header()) {
  write_run("adopted.jsonl", records, header);
  Outcome outcome = clvet("report adopted.jsonl --write-baseline kept.txt");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome;
}

Outcome judge(const std::vector<Record>& records, const RunHeader& header = made_up_header()) {
  write_run("judged.jsonl", records, header);
  return clvet("report judged.jsonl --baseline kept.txt --html judged.html --junit judged.xml");
}

TEST(Baseline, ACaseThatRanAndIsNowSkippedIsAChange) {
  write_file("kept.txt", "");
  adopt(
      {passing(fill("1d")), failing(fill("2d")), passing(fill("3d")), skipping(fill("1d_array"))});
  EXPECT_EQ(judge({passing(fill("3d")), skipping(fill("1d_array"))}).status, 0);

  const std::vector<Record> fewer = {skipping(fill("1d")), skipping(fill("2d")),
                                     passing(fill("3d"))};
  const Outcome lost = judge(fewer);
  EXPECT_EQ(lost.status, 1);
  const auto says_both = AllOf(HasSubstr("passed before; now skipped: no such format"),
                               HasSubstr("failed before; now skipped: no such format"));
  EXPECT_THAT(lost.out, AllOf(says_both, HasSubstr("2 cases no longer checked: 1 passed")));
  EXPECT_THAT(read_file(scratch() / "judged.html"),
              AllOf(says_both, HasSubstr("clvet: 2 cases no longer checked")));
  EXPECT_THAT(read_file(scratch() / "judged.xml"), AllOf(says_both, HasSubstr("failures=\"2\"")));
  clvet("report judged.jsonl --baseline kept.txt --results marked.jsonl");
  EXPECT_EQ(clvet("report marked.jsonl").out, lost.out);

  EXPECT_THAT(adopt(fewer).err, HasSubstr("no longer expects 2 cases to run"));
  EXPECT_EQ(judge(fewer).status, 0);
  write_file("kept.txt", "clvet-baseline 1\nfail driver " + fill("2d") + "\n");
  EXPECT_EQ(judge(fewer).status, 0);
}

TEST(Baseline, ADriverThatLacksAFormatWhichRanIsCaught) {
  const Outcome run = against(
      "clvet-baseline 2\ncovers image\nran driver image/fill/dim=3d/order=r,rx/type=float\n", {});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.record("dim=3d/order=rx/type=float")["known/0"], "pass");
  EXPECT_FALSE(run.record("dim=3d/order=r/type=float").has("known/0"));
}

TEST(Baseline, ACaseThatVanishesFromItsTestFileIsAChange) {
  write_file("k.cl", "kernel void k(global int* y) { y[get_global_id(0)] = 1; }");
  const auto write_test = [](const std::string& sizes) {
    write_file("k.toml", "source = 'k.cl'\nkernel = 'k'\nglobal = 'n'\naxes.n = [" + sizes +
                             "]\narguments.y = { output = 'int', size = 'n' }\n");
  };
  write_test("1, 2");
  ASSERT_EQ(clvet("check k.toml --results both.jsonl").status, 0);
  clvet("report both.jsonl --write-baseline sizes.txt");
  EXPECT_EQ(clvet("check k.toml/n=1 --baseline sizes.txt").status, 0);

  write_test("1");
  const Outcome fewer = clvet("check k.toml --baseline sizes.txt --results one.jsonl");
  EXPECT_EQ(fewer.status, 1);
  EXPECT_THAT(fewer.out, ContainsRegex("user/k/n=2.*its test file no longer has the case"));
  EXPECT_EQ(clvet("report one.jsonl --baseline sizes.txt").out, fewer.out);
  clvet("report one.jsonl --write-baseline sizes.txt");
  EXPECT_EQ(clvet("report one.jsonl --baseline sizes.txt").status, 0);
}

TEST(Baseline, ASuiteThatItDoesNotCoverCountsOnlyWhenItIsNamed) {
  RunHeader no_selector = made_up_header();
  no_selector.all_suites = true;
  const std::vector<Record> records = {passing(fill("1d")), failing("later/test/n=1")};
  write_file("kept.txt", "clvet-baseline 1\n");
  const Outcome shown = judge(records, no_selector);
  EXPECT_EQ(shown.status, 0);
  EXPECT_THAT(shown.out, ContainsRegex("later/test/n=1.*does not cover later.*--write-baseline"));
  EXPECT_THAT(read_file(scratch() / "judged.html"), HasSubstr("does not cover later"));
  EXPECT_THAT(read_file(scratch() / "judged.xml"), HasSubstr("failures=\"0\""));
  EXPECT_EQ(judge(records).status, 1);
  EXPECT_EQ(judge({failing(fill("1d"))}, no_selector).status, 1);

  write_file("kept.txt", "clvet-baseline 2\r\nCovers blas, color\r\n");
  EXPECT_EQ(judge({failing(fill("1d"))}, no_selector).status, 0);
  adopt({passing(fill("2d"))});
  EXPECT_EQ(judge({failing(fill("1d"))}, no_selector).status, 1);
  EXPECT_EQ(clvet("check --shard 100000/100000").header["all_suites"], "true");
}

TEST(Report, KeepsWhatABaselineSaysOfCasesThatTheResultsLack) {
  const std::string untouched = "# bug 12\nCRASH driver image/usage   # as typed\n";
  write_file("kept.txt", "clvet-baseline 1\n" + untouched +
                             "fail driver image/fill/order=r/type=float\n"
                             "fail other image/fill\nfail driver user/t/n=1,2/check=bounds\n"
                             "fail driver user/wide\n");
  const Outcome written = adopt({passing(fill("1d")),
                                 {CaseId(fill("2d")), "driver", Status::error, "oops"},
                                 passing("user/t/n=1/check=bounds"),
                                 passing("user/wide/n=1")});
  EXPECT_THAT(written.err, HasSubstr("Dropped the line 'fail driver user/wide'"));
  EXPECT_THAT(read_file(scratch() / "kept.txt"),
              AllOf(HasSubstr(untouched), HasSubstr("fail other image/fill\n"),
                    HasSubstr("covers  blas,color,image,user\n")));
  EXPECT_EQ(judge({passing(fill("1d")), failing(fill("2d")), failing(fill("3d")),
                   skipping(fill("1d_array")), passing("user/t/n=1/check=bounds"),
                   failing("user/t/n=2/check=bounds")})
                .status,
            0);
  EXPECT_EQ(judge({failing(fill("1d"))}).status, 1);

  adopt({passing(fill("3d"))});
  EXPECT_EQ(judge({skipping(fill("1d")), passing(fill("3d"))}).status, 1);
}

TEST(Report, PrintsWhatTheRunPrinted) {
  const Outcome run = clvet(fills + "--results run.jsonl", plant("fill_swaps_channels"));
  const Outcome report = clvet("report run.jsonl");
  EXPECT_EQ(report.status, 1);
  EXPECT_EQ(report.out, run.out);
}

TEST(Report, RefusesADamagedFileAndDestroysNothing) {
  clvet(fills + "--results run.jsonl");
  const std::string results = read_file(scratch() / "run.jsonl");
  write_file("cut.jsonl", results.substr(0, results.size() - 9));
  EXPECT_THAT(clvet("report cut.jsonl").err, HasSubstr("cut.jsonl:13: "));
  write_file("newer.jsonl", "{\"format\": 2}\n");
  EXPECT_THAT(clvet("report newer.jsonl").err, HasSubstr("newer.jsonl:1: it has format 2"));
  EXPECT_EQ(clvet("report run.jsonl --write-baseline run.jsonl").status, 2);
  EXPECT_EQ(read_file(scratch() / "run.jsonl"), results);
}

}  // namespace
}  // namespace clvet::testing
