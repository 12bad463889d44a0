#include <gmock/gmock.h>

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
  EXPECT_THAT(
      read_file(scratch() / "all.txt"),
      AllOf(HasSubstr(" mine color/"), HasSubstr(" clblas blas/"), Not(HasSubstr("opencv"))));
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
           {"clvet-baseline 2\n", "known.txt:1: this clvet reads only 'clvet-baseline 1'"},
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
  write_file(
      "known.txt",
      "clvet-baseline 1\n# gone\ncrash driver image/usage\nfail driver image/fill # ticket 7\n");
  ASSERT_EQ(clvet("report first.jsonl --write-baseline known.txt").status, 0);
  const std::string text = read_file(scratch() / "known.txt");
  EXPECT_THAT(text,
              AllOf(::testing::StartsWith("# gone\nclvet-baseline 1\n# Device: "),
                    ::testing::EndsWith(
                        "# ticket 7\nfail    driver "
                        "image/fill/dim=1d,3d/order=r,rgba/type=float,signed_int8/color=exact\n")));
  EXPECT_EQ(against(text, plant("fill_swaps_channels")).status, 0);
  EXPECT_EQ(clvet("report first.jsonl --baseline known.txt").status, 0);
  clvet("report first.jsonl --write-baseline known.txt");
  EXPECT_EQ(read_file(scratch() / "known.txt"), text);

  clvet("check image/fill/dim=3d/order=r/type=float --results second.jsonl");
  clvet("report first.jsonl second.jsonl --write-baseline known.txt");
  EXPECT_THAT(read_file(scratch() / "known.txt"),
              HasSubstr("flaky   driver image/fill/dim=3d/order=r/type=float/color=exact\n"));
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
