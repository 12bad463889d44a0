// `clvet tune`, and the files that it leaves for the library.
#include "runtime/tuning.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "runner/search.hpp"
#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

// One round, which tries the four neighbours of the shipped choice: LOAD=8 VECS=4.
const std::string tune_dot = "tune blas/dot/type=f32/size=1000 --budget 0.1 --jobs 4";
const std::string check_dot = "check blas/dot/type=f32/inputs=exact";

Variables in_scratch() {
  return {{"CLVET_TUNING_DIR", (scratch() / "tuning").string()}};
}

// Every other choice is then faster than the shipped one, by far more than any noise.
Variables plant_in_dot(const std::string& code) {
  const std::string place = "  Vec sums[VECS];\n";
  return in_scratch() +
         plant_edit(place,
                    "const bool shipped = VECS == 4 && LOAD == 8;\n"
                    "for (volatile int i = 0; shipped && n == 1000 && i < 9000000; ++i) {}\n" +
                        code + "\n" + place);
}

// The tuning file of the tests' device.
tuning::File our_file() {
  const Line header = clvet(check_dot).header;
  setenv("CLVET_TUNING_DIR", in_scratch().begin()->second.c_str(), 1);
  return {header["device/name"], header["device/driver_version"]};
}

// Whether a dot product of that size is built with LOAD=4, which then gives a wrong result.
bool uses_load_4(const std::string& size) {
  const Outcome run =
      clvet("bench blas/dot/type=f32/size=" + size + " --impl clvet --seconds 0.01",
            in_scratch() + plant_edit("  Vec sums[VECS];\n",
                                      "  Vec sums[VECS];\nn -= LOAD == 4 ? n / 2 : 0;\n"));
  const Line record = run.record("blas/");
  EXPECT_EQ(record["tuning"] != "built-in", run.status == 1) << run.text();
  return run.status == 1;
}

Strings stored_files() {
  return lines_of(shell("ls -d $PWD/tuning/*").out);
}

class Tuning : public ::testing::Test {
 protected:
  Tuning() { std::filesystem::remove_all(scratch() / "tuning"); }
};

TEST(Search, MovesOutFromTheFastestSoFar) {
  Search search({"A=1 B=1", "A=2 B=1", "A=4 B=1", "A=8 B=1", "A=1 B=2", "A=4 B=2"}, "A=1 B=1", 1);
  EXPECT_THAT(search.next(2), UnorderedElementsAre("A=2 B=1", "A=1 B=2"));
  search.record("A=2 B=1", 1);
  search.record("A=1 B=2", 2);
  EXPECT_THAT(search.next(9), ElementsAre("A=4 B=1", "A=8 B=1", "A=4 B=2"));
  EXPECT_TRUE(search.is_exhausted());
}

TEST_F(Tuning, AFastCandidateThatIsWrongOnlyAtOtherSizesIsNotStored) {
  const Outcome run = clvet(tune_dot, plant_in_dot("n -= shipped ? 0 : n % 2;"));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.err, AllOf(HasSubstr("best so far"), ContainsRegex("rejected: fail in blas/")));
  EXPECT_THAT(run.out, ContainsRegex("kept .*LOAD=8 VECS=4"));
  EXPECT_THAT(stored_files(), ElementsAre());
}

using ReleaseTuning = Tuning;

TEST_F(ReleaseTuning, SurvivesCrashesHangsAndWrongAnswersAndStoresTheRest) {
  const Variables planted = plant_in_dot(
      "if (VECS == 8) { *(volatile global int*)(n - 992) = 1; }\n"
      "for (volatile int i = VECS; i == 2;) {}\n"
      "n -= LOAD == 16;");
  const Outcome run = clvet(tune_dot + " --timeout 20", planted);
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("VECS=8  rejected: crash"), HasSubstr("VECS=2  rejected: timeout"),
                    HasSubstr("LOAD=16 VECS=4  rejected: fail")));
  EXPECT_THAT(run.out, ContainsRegex("3 rejected; stored .*LOAD=4 VECS=4"));
  EXPECT_THAT(stored_files(), ::testing::SizeIs(1));
  EXPECT_TRUE(uses_load_4("1000"));
}

TEST_F(ReleaseTuning, AChoiceServesOnlyTheSizesAtWhichItWasSeenToWin) {
  // Only LOAD=4 VECS=4 is fast at 500 and 1000, and it alone is slow at 250 and 2000.
  const std::string place = "  Vec sums[VECS];\n";
  const Variables planted =
      plant_edit(place,
                 "const bool slow = (VECS == 4 && LOAD == 4) ? n == 250 || n == 2000\n"
                 "                                           : n == 500 || n == 1000;\n"
                 "for (volatile int i = 0; slow && i < 9000000; ++i) {}\n" +
                     place);
  const Outcome run = clvet(tune_dot, in_scratch() + planted);
  EXPECT_THAT(run.out, ContainsRegex("stored .*LOAD=4 VECS=4.* for size 500 to 1000")) << run.err;
  EXPECT_TRUE(uses_load_4("700"));
  EXPECT_FALSE(uses_load_4("499"));
  EXPECT_FALSE(uses_load_4("1001"));
}

TEST_F(ReleaseTuning, AnEntryForAnotherVersionOfItsKernelIsKeptAndUnusedUntilItIsVettedAgain) {
  const tuning::File file = our_file();
  const tuning::Stored elsewhere = {"blas/reduce/f32/cpu", {{"LOAD", 2}}, 0, {{5000, 6000}}};
  // It is no neighbour of the shipped choice, so the search's one round would not come to it.
  file.write({{"blas/reduce/f32/cpu", {{"LOAD", 4}, {"VECS", 1}}, 0}, elsewhere});
  EXPECT_FALSE(uses_load_4("1000"));
  EXPECT_THAT(clvet(check_dot, in_scratch()).out,
              HasSubstr("vetted with another version of the kernel"));
  const Outcome run = clvet(tune_dot, plant_in_dot("for (volatile int i = 0; (VECS != 1 || LOAD != "
                                                   "4) && n == 1000 && i < 9000000; ++i) {}"));
  EXPECT_THAT(run.out, ContainsRegex("stored .*LOAD=4 VECS=1")) << run.err;
  EXPECT_TRUE(uses_load_4("1000"));
  ASSERT_THAT(file.read(), ::testing::SizeIs(2));
  EXPECT_EQ(file.read().back().choice, elsewhere.choice);
}

TEST_F(Tuning, AStoredKnobIsReadUnderItsFormerName) {
  const tuning::Space space = {{{"TILE_K", {8, 16}, {"DEPTH"}}}, {{"TILE_K", 16}, {"NEW", 1}}};
  EXPECT_EQ(tuning::text_of(space.completed({{"DEPTH", 8}})), "NEW=1 TILE_K=8");
}

TEST_F(Tuning, ColourKernelsAreTunedTheSameWay) {
  const std::string place = "  finish_stores();\n";
  const Outcome run = clvet(
      "tune color/rgba2gray/depth=8u/size=61x3 --budget 0.1 --jobs 2",
      in_scratch() + plant_edit(place, place + "for (volatile int i = 0; TILE_WIDTH == 8192 && "
                                               "TILE_HEIGHT == 16 && i < 9000000; ++i) {}\n"));
  EXPECT_THAT(run.out, ContainsRegex("color/11/8u: 3 of 20 choices .* stored TILE_HEIGHT"))
      << run.err;
}

TEST_F(Tuning, AFileIsUsedOnlyIfItIsWholeAndForThisDevice) {
  const tuning::File ours = our_file();
  const tuning::File theirs("another device", "1.0");
  const tuning::File::Choices choices = {{"blas/reduce/f32/cpu", {{"LOAD", 4}}}};
  theirs.write(choices);
  ours.write({{"blas/reduce/f32/cpu", {{"LOAD", 3}}}});
  const std::string unfit = read_file(ours.path());
  ours.write(choices);
  const std::string whole = read_file(ours.path());
  const auto edited = [&](const std::string& find, const std::string& put) {
    return std::string(whole).replace(whole.find(find), find.size(), put);
  };
  const auto check_with = [&](const std::string& text) {
    write_file(ours.path(), text);
    return clvet(check_dot, plant_in_dot("n -= LOAD == 4;"));
  };
  EXPECT_EQ(check_with(whole).record("blas/")["tuning"], ours.path());
  EXPECT_EQ(check_with(whole).status, 1);
  EXPECT_EQ(check_with("\xEF\xBB\xBF" + join(lines_of(whole), "\r\n")).status, 1);
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {unfit, "does not fit"},
           {"", "first line"},
           {edited("tuning 2", "tuning 3"), "newer clvet"},
           {edited("LOAD=4", "LOAD=4 RUNS=2"), "checksum"},
           {whole.substr(0, whole.size() - 5), "cut short"},
           {read_file(theirs.path()), "another device"}}) {
    const Outcome run = check_with(text);
    EXPECT_EQ(run.status, 0) << cause;
    EXPECT_THAT(run.out, AllOf(HasSubstr("ignoring"), HasSubstr(cause)));
    EXPECT_THAT(run.record("blas/")["warnings/0"], HasSubstr(cause));
    EXPECT_EQ(run.record("blas/")["tuning"], "built-in");
  }
  const Outcome refused = clvet(tune_dot, in_scratch());
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("Move it away"));
  EXPECT_EQ(read_file(ours.path()), read_file(theirs.path()));
}

// Written by the first release that had a tuner. Every later one must read it.
TEST_F(Tuning, AFileOfFormatOneIsRead) {
  setenv("CLVET_TUNING_DIR", in_scratch().begin()->second.c_str(), 1);
  const tuning::File file("GPU", "1.0");
  EXPECT_THAT(file.path(), ::testing::EndsWith("/GPU-2e4c52b4.tuning"));
  write_file(file.path(),
             "clvet tuning 1\ndevice GPU\ndriver 1.0\nblas/reduce/f32/gpu LOAD=4 RUNS=2\n"
             "checksum c19eb6b8\n");
  // It stays as it is when the file is written again, in today's format.
  for (int pass = 0; pass < 2; ++pass) {
    const tuning::Stored stored = file.read().at(0);
    EXPECT_EQ(stored.kernel + " " + tuning::text_of(stored.choice),
              "blas/reduce/f32/gpu LOAD=4 RUNS=2");
    EXPECT_EQ(stored.version, 1);
    EXPECT_FALSE(stored.sizes);
    file.write(file.read());
  }
}

TEST_F(Tuning, RefusesWhatItCannotTuneOrStore) {
  EXPECT_EQ(clvet("tune blas/dot --impl clblast").status, 2);
  EXPECT_EQ(clvet("tune image").status, 2);
  EXPECT_EQ(clvet("tune blas/dot --budget 0").status, 2);
  const Outcome unwritable = clvet(tune_dot, {{"CLVET_TUNING_DIR", write_file("a_file", "")}});
  EXPECT_EQ(unwritable.status, 2);
  EXPECT_THAT(unwritable.err, AllOf(HasSubstr("cannot write"), Not(HasSubstr("Tuning blas"))));
}

}  // namespace
}  // namespace clvet::testing
