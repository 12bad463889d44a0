#include <gmock/gmock.h>

#include <functional>

#include "numeric/random.hpp"
#include "record/patterns.hpp"
#include "report/report.hpp"
#include "report/results.hpp"
#include "suites/blas/fakes.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

// With `tagged`, each begins with its harm.
Strings sentences_of(const std::vector<Record>& records, bool tagged = true) {
  RunHeader header = made_up_header();
  header.test_files = {{"k"}, {"root"}, {"twice"}};
  ResultStore results(header);
  for (const Record& record : records) {
    results.add(record);
  }
  const Report report(std::move(results));
  Strings all;
  std::size_t cases = 0;
  for (const Finding& finding : report.findings) {
    all.push_back((tagged ? fmt::format("[{}] ", name_of(finding.severity)) : "") +
                  finding.sentence());
    cases += finding.cases.size();
  }
  EXPECT_EQ(cases, report.results.count(BaselineStatus::new_finding));
  return all;
}

// The findings of two tests over the same 192 cases, each judged by `judge`.
Strings sentences(const std::function<Record(const CaseId&)>& judge) {
  std::vector<Record> records;
  for (const char* test : {"read", "write"}) {
    for (const CaseId& id :
         combinations({"image", test}, {{"dim", {"1d", "2d", "3d", "array"}},
                                        {"order", {"r", "rg", "rgba"}},
                                        {"type", {"f16", "f32", "i8", "u8"}},
                                        {"address", {"a", "b", "c", "clamp"}}})) {
      records.push_back(judge(id));
    }
  }
  return sentences_of(records, false);
}

TEST(Findings, SayWhatTheFailuresShareAndWhatPasses) {
  EXPECT_THAT(sentences([](const CaseId& id) {
                const bool fails = id.at("order") == "r" && id.at("type").ends_with('8');
                return fails ? failing(id.str(), "alpha 0 for 1") : passing(id.str());
              }),
              ElementsAre("64 cases: `image/read,write` with `order=r` and `type=i8,u8` gives "
                          "alpha 0 for 1; `order=rgba` passes"));
}

TEST(Findings, TellOverlappingDefectsApartAndPutTheWorstFirst) {
  const Strings found = sentences([](const CaseId& id) {
    const bool alpha = id.at("order") == "r" && id.at("address") == "clamp";
    const bool layer = id.at("dim") == "array";
    if (id.test() == "write") {
      if (id.at("dim") == "1d" && id.at("type") == "f16") {
        return crashing(id.str());
      }
      return id.at("type") == "u8" ? failing(id.str(), "", Basis::policy) : passing(id.str());
    }
    // With both, neither pattern fits.
    const char* pattern = alpha == layer ? "" : (alpha ? "alpha 0 for 1" : "the wrong layer");
    return alpha || layer ? failing(id.str(), pattern) : passing(id.str());
  });
  EXPECT_THAT(
      found, ElementsAre(HasSubstr("`dim=1d` and `type=f16` crashes (Aborted)"),
                         HasSubstr("48 cases: `image/read` with `dim=array` gives the wrong layer"),
                         HasSubstr("with `order=r` and `address=clamp` gives alpha 0 for 1"),
                         HasSubstr("`image/write` with `type=u8` gives wrong values")));
}

TEST(Findings, StayFewWhereLuckDecides) {
  const Strings found = sentences([](const CaseId& id) {
    const bool fails =
        id.test() == "read" && id.at("type") == "f16" && derive_seed(1, id.str()) % 2 == 0;
    return fails ? failing(id.str()) : passing(id.str());
  });
  EXPECT_THAT(found,
              ElementsAre(AllOf(HasSubstr(" of 48 cases"), HasSubstr("with `type=f16` gives"))));
}

Record refused(const std::string& id) {
  Record record = failing(id);
  record.failure->kind = FailureKind::refused_call;
  record.failure->got = "CL_INVALID_VALUE";
  return record;
}

TEST(Findings, NeverJoinTwoTestFiles) {
  for (const auto& fail : std::vector<std::function<Record(const std::string&)>>{
           [](const std::string& id) { return failing(id); },
           [](const std::string& id) { return failing(id, "zero for a number"); }, crashing,
           refused}) {
    EXPECT_THAT(
        sentences_of({fail("user/root/n=1/check=values"), passing("user/root/n=2/check=values"),
                      fail("user/twice/n=1/check=values"), passing("user/twice/n=2/check=values")}),
        ElementsAre(HasSubstr("1 case: `user/root/"), HasSubstr("1 case: `user/twice/")));
  }
}

TEST(Findings, NeverJoinTwoTestsThatShareOnlyThatTheyAreWrong) {
  EXPECT_THAT(sentences_of({failing("blas/dot/type=f32"), failing("blas/gemm/type=f64")}),
              SizeIs(2));
}

TEST(Findings, KeepEachPromiseOfATestFileApart) {
  EXPECT_THAT(
      sentences_of({failing("user/k/n=1/check=values"), failing("user/k/n=2/check=values"),
                    failing("user/k/n=1/check=bounds", patterns::stray_write),
                    failing("user/k/n=1/check=written", patterns::not_written)}),
      ElementsAre(HasSubstr("2 cases: `user/k` with `check=values` gives wrong values"),
                  HasSubstr("leaves output not written"), HasSubstr("makes a write outside")));
}

TEST(Findings, ShowOneStrayWriteAmongManyWrongValues) {
  const std::string stray = "image/read/dim=2d/order=r/type=u8/address=a";
  EXPECT_THAT(sentences([&](const CaseId& id) {
                return id.test() == "write"
                           ? passing(id.str())
                           : failing(id.str(), id.str() == stray ? patterns::stray_write : "");
              }),
              ElementsAre(HasSubstr("191 of 192 cases: `image/read` gives wrong values"),
                          HasSubstr(stray + "` makes a write outside")));
}

TEST(Findings, NameWhatTellsTwoSymptomsApart) {
  EXPECT_THAT(
      sentences([](const CaseId& id) {
        if (id.at("dim") != "1d") {
          return passing(id.str());
        }
        return id.test() == "write" || id.at("order") == "r" ? crashing(id.str())
                                                             : refused(id.str());
      }),
      ElementsAre(
          HasSubstr("48 cases: `image/write` with `dim=1d` crashes"),
          HasSubstr("16 cases: `image/read` with `dim=1d` and `order=r` crashes"),
          HasSubstr("32 cases: `image/read` with `dim=1d` and `order=rg,rgba` is refused")));
}

TEST(Findings, KeepTwoPatternsApartThatAKeyTellsApart) {
  EXPECT_THAT(
      sentences([](const CaseId& id) {
        const bool fails = id.at("order") == "r" && id.at("type") == "u8";
        return fails ? failing(id.str(),
                               id.at("dim") == "array" ? "the wrong layer" : "the wrong sign")
                     : passing(id.str());
      }),
      ElementsAre(AllOf(HasSubstr("24 cases"), HasSubstr("`dim=1d,2d,3d`"), HasSubstr("sign")),
                  AllOf(HasSubstr("8 cases"), HasSubstr("`dim=array`"), HasSubstr("layer"))));
}

TEST(Findings, CountTheCasesThatShowThePattern) {
  EXPECT_THAT(
      sentences_of({failing("image/read/a=1", "the wrong sign"),
                    failing("image/read/a=2", "the wrong sign"), failing("image/read/a=3")}),
      ElementsAre("[wrong data] 3 cases: `image/read` gives the wrong sign in 2 of them, and gives "
                  "other wrong values in the rest"));
}

TEST(Findings, AreOneForEachPlaceThatASimulatorReports) {
  std::vector<Record> records;
  for (int i = 0; i < 40; ++i) {
    records.push_back(failing(fmt::format("user/k/n={}", i), patterns::data_race));
    records.back().failure->what = fmt::format("k.cl:{}", i / 2);
  }
  EXPECT_THAT(
      sentences_of(records),
      AllOf(
          SizeIs(20),
          ::testing::Contains(
              "[undefined behaviour] 2 cases: `user/k` with `n=14,15` has a data race (k.cl:7)")));
}

TEST(Findings, DoNotCallASlowBuildAHang) {
  EXPECT_THAT(sentences_of({{CaseId("user/k/n=1"), "driver", Status::timeout,
                             "time ran out while compiling", Cause::slow_build}}),
              ElementsAre(HasSubstr("[slow build] 1 case: `user/k/n=1` takes too long to build")));
}

TEST(Findings, GiveTheSmallestCaseAndCommandsThatRun) {
  Record small = failing("image/fill/dim=3d/order=r/type=float/color=exact");
  Record large = failing("image/fill/dim=1d/order=r/type=float/color=exact");
  small.failure->judged = 2;
  large.failure->judged = 90;
  write_run("run.jsonl",
            {large, small, passing("image/fill/dim=2d/order=r/type=float/color=exact")});
  const Outcome run = clvet("report run.jsonl");
  EXPECT_THAT(
      run.out,
      AllOf(HasSubstr("cases    image/fill/dim=1d,3d\n"), HasSubstr("smallest " + small.id.str()),
            HasSubstr("basis    spec: a rule"), HasSubstr("repro    clvet repro " + small.id.str()),
            HasSubstr("1 finding from 2 failures")));
}

struct Planted {
  std::string name;
  std::string arguments;
  Variables (*defect)();
  std::string pattern;
};

class Pattern : public ::testing::TestWithParam<Planted> {};

TEST_P(Pattern, IsNamed) {
  const Outcome run = clvet("check " + GetParam().arguments, GetParam().defect());
  ASSERT_THAT(run.ids("fail"), SizeIs(1)) << run.text();
  EXPECT_EQ(run.record(run.ids("fail").front())["pattern"], GetParam().pattern);
}

const std::string nearest_read =
    "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=nearest/address=clamp_to_edge/"
    "coord=int";

INSTANTIATE_TEST_SUITE_P(
    Planted, Pattern,
    ::testing::Values(
        Planted{"swap", "image/fill/dim=3d/order=rgba/type=float",
                [] { return plant("fill_swaps_channels"); }, "channels 0 and 2 swapped"},
        Planted{
            "offset", nearest_read,
            [] { return plant_edit("sampler, at[i].AXES", "sampler, at[i].AXES + (int2)(1, 0)"); },
            "an offset of one texel in x"},
        Planted{"stray", "image/transfer/dim=3d/order=r/type=float/direction=read/pitch=padded",
                [] { return plant("one_byte_of_padding"); }, "a write outside the region"},
        Planted{"unwritten", "color/rgba2gray/depth=8u/bound=formula",
                [] { return plant_edit("(right - x) % LANES", "(right - x) % LANES - 1"); },
                "output not written"},
        Planted{"color_swap", "color/bgr2rgb/depth=8u/bound=formula",
                [] { return plant_edit("{p.z, p.y, p.x, p.w}", "p"); }, "channels 0 and 2 swapped"},
        Planted{"nan_kept", "blas/had/type=f32/inputs=beta_zero --impl clblast",
                [] { return Variables{}; }, "NaN kept"},
        Planted{"none", "color/rgba2gray/depth=8u/bound=formula",
                [] { return plant_edit("9798 *", "0 *"); }, ""}),
    [](const auto& named) { return named.param.name; });

TEST(ErrorMap, MapsTheWrongCellsOfAMatrix) {
  const Line record =
      clvet("check blas/gemm/type=f32/inputs=exact/layout=row/trans=tn --impl " + fake("clblas"),
            {{"FAKE_CLBLAS_DEFECT", "dropped_term"}})
          .record("gemm");
  const std::string cells = record["sketch/cells"];
  EXPECT_THAT(record["what"],
              ::testing::StartsWith(fmt::format(
                  "{} of {} ", std::count(cells.begin(), cells.end(), 'x'), cells.size())));
  EXPECT_FALSE(record.has("sketch/got"));
}

TEST(ErrorMap, DiffersJustWhereThePixelsAreWrong) {
  const Line record =
      clvet("check color/bgr2rgb/depth=8u/bound=formula", plant_edit("{p.z, p.y, p.x, p.w}", "p"))
          .record("color");
  const std::string cells = record["sketch/cells"];
  ASSERT_THAT(cells, AllOf(HasSubstr("x"), HasSubstr(".")));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string got = record["sketch/got"].substr(8 * i, 8);
    const std::string expected = record["sketch/expected"].substr(8 * i, 8);
    EXPECT_EQ(got == expected, cells[i] == '.') << i;
    EXPECT_EQ(got.substr(0, 2), expected.substr(4, 2)) << i;
  }
}

}  // namespace
}  // namespace clvet::testing
