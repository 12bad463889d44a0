#include <gmock/gmock.h>

#include "runner/baseline.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Writes the reproducer and builds it, as C and as C++, into ./repro.
void build_reproducer(const std::string& id, const Variables& variables) {
  const Outcome written = clvet("repro " + id + " -o repro.c", variables);
  ASSERT_EQ(written.status, 0) << id << "\n" << written.text();
  const Outcome compiled = shell(
      "c++ -Wall -Werror -fsyntax-only -x c++ repro.c && cc -std=c99 -Wall -Werror repro.c -o "
      "repro -lOpenCL");
  ASSERT_EQ(compiled.status, 0) << id << "\n" << compiled.text();
}

class PlantedReproducer : public ::testing::TestWithParam<std::pair<std::string, std::string>> {};

TEST_P(PlantedReproducer, ExitsWithOneWhereTheDefectIsAndZeroElsewhere) {
  const auto& [defect, selector] = GetParam();
  ASSERT_NO_FATAL_FAILURE(build_reproducer(selector, plant(defect)));
  const Outcome with_defect = shell("./repro", plant(defect));
  EXPECT_EQ(with_defect.status, 1) << with_defect.text();
  EXPECT_THAT(with_defect.out, AllOf(HasSubstr("got"), HasSubstr("expected")));
  const Outcome without = shell("./repro");
  EXPECT_EQ(without.status, 0) << without.text();
}

INSTANTIATE_TEST_SUITE_P(
    Image, PlantedReproducer,
    ::testing::ValuesIn(std::vector<std::pair<std::string, std::string>>{
        {"nearest_for_linear",
         "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=linear/address=repeat"},
        {"one_byte_of_padding",
         "image/transfer/dim=3d/order=r/type=float/direction=read/pitch=padded"},
        {"map_ignores_column", "image/map/dim=2d_array/order=r/type=signed_int16/access=read"},
        {"fill_swaps_channels", "image/fill/dim=3d/order=rgba/type=half_float"},
        {"fill_crashes", "image/fill/dim=3d/order=rgba/type=float"},
        {"wrong_context", "image/info/dim=3d/query=mem_context"},
        {"list_without_bgra", "image/formats/dim=2d/access=read/list=required"},
        {"last_layer_refused", "image/limits/dim=1d_array/axis=array_size/access=read"},
        {"base_alignment_unstated",
         "image/create/dim=1d_buffer/order=r/type=float/memory=use_host_ptr"},
        {"image_freed_early", "image/usage/pattern=target_released"},
        {"kernel_freed_early", "image/usage/pattern=kernel_released"},
        {"rare_lost_launch", "image/usage/pattern=repeated_launch"},
        {"wrong_error_code", "image/errors/call=create/broken=read_only_and_write_only"}}),
    [](const auto& named) { return named.param.first; });

TEST(Reproducer, ShrinksARealDefectToOnePixelAndPassesOnAnotherDriver) {
  const std::string id = "image/samplerless/dim=2d/order=r/type=unsigned_int8";
  ASSERT_NO_FATAL_FAILURE(build_reproducer(id, {}));
  EXPECT_THAT(read_file(scratch() / "repro.c"), HasSubstr("image_pixels[1]"));
  EXPECT_EQ(shell("./repro").status, 1);
  EXPECT_EQ(shell("./repro", driver("rusticl").variables).status, 0);
  EXPECT_EQ(shell("./repro", {{"OCL_ICD_VENDORS", scratch()}}).status, 2);
}

TEST(Reproducer, BeginsWithABugReportInWhichTextStaysText) {
  // The file's name is in the report, and would end a line of the comment or carry it on.
  shell("mkdir " + shell_quote("a*\\\n#error ?\?"));
  const std::string name = shell_quote("a*\\\n#error ?\?/\n.c");
  const Outcome run = clvet("repro image/samplerless/dim=2d/order=r/type=unsigned_int8 -o " + name);
  ASSERT_EQ(run.status, 0) << run.text();
  ASSERT_EQ(shell("mv " + name + " plain.c").status, 0);
  EXPECT_THAT((Strings{run.out, read_file(scratch() / "plain.c")}),
              ::testing::Each(AllOf(HasSubstr("gives alpha 0 for 1"), HasSubstr("found by clvet "),
                                    HasSubstr("driver   Portable Computing Language "))));
  EXPECT_EQ(shell("cc -std=c99 -Wall -Werror plain.c -lOpenCL").text(), "");
}

TEST(Reproducer, NeverOverwritesOneUnasked) {
  const std::string mine = write_file("repro-image-fill-1d-r-float-exact.c", "edited");
  EXPECT_EQ(clvet("repro image/fill/dim=1d/order=r/type=float", plant("fill_starts_early")).status,
            0);
  EXPECT_EQ(read_file(mine), "edited");
  EXPECT_THAT(read_file(scratch() / "repro-image-fill-1d-r-float-exact-2.c"),
              HasSubstr("clEnqueueFillImage"));
}

TEST(Reproducer, NeedsOneCaseThatFails) {
  const Outcome passing = clvet("repro image/fill/dim=1d/order=r/type=float");
  EXPECT_EQ(passing.status, 3);
  EXPECT_THAT(passing.err, HasSubstr("nothing to reproduce"));
  const Outcome several = clvet("repro image/fill/dim=1d");
  EXPECT_EQ(several.status, 2);
  EXPECT_THAT(several.err, HasSubstr("takes one case"));
}

class OnDriver : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { require_known_version(GetParam()); }

  static std::string baseline() { return source_file("known/" + GetParam() + ".txt"); }
};

const Strings defects_of_pocl = {
    "with `order=r` and `builtin=int,uint` gives alpha 0 for 1",
    "with `order=r` and `address=clamp` gives alpha 0 for 1",
    "`image/create` with `dim=1d_array` and `pitch=padded`",
    "and `broken=past_the_width` is accepted",
    "write` with `order=a,r` and `type=half_float`",
    "with `layer=tie` gives the wrong layer",
    "`image/copy` with `dim=1d_buffer` and `to=buffer` crashes (Segmentation fault)",
    "`image/fill` with `dim=1d_buffer` crashes (Segmentation fault)",
    "with `pattern=released_while_queued,sampler_released` gives wrong values",
    "`image/query` with `dim=1d_buffer` crashes (Aborted)",
    "pattern=sampler_switch` crashes"};

using QuarterOfTheImageSuite = OnDriver;

TEST_P(QuarterOfTheImageSuite, IsAsItsBaselineSays) {
  const Outcome run =
      shell(shell_quote(built("clvet")) + " check image --jobs 1 --shard 1/4 --baseline " +
                shell_quote(baseline()),
            driver(GetParam()).variables);
  EXPECT_EQ(run.status, 0) << run.out.substr(0, 10'000);
  EXPECT_THAT(run.out, HasSubstr("as the baseline says"));
}

using WholeImageSuite = OnDriver;

TEST_P(WholeImageSuite, IsAsItsBaselineSays) {
  const Outcome run = shell(
      shell_quote(built("clvet")) + " check image --jobs 1 --baseline " + shell_quote(baseline()),
      driver(GetParam()).variables);
  EXPECT_EQ(run.status, 0) << run.out.substr(0, 10'000);
  EXPECT_THAT(run.out, HasSubstr("as the baseline says"));

  // Thousands of failures come to a few findings, and each defect that we know of is just one.
  Strings findings = lines_of(run.out);
  std::erase_if(findings, [](const std::string& line) { return !line.starts_with("  ["); });
  EXPECT_THAT(findings.size(), AllOf(::testing::Gt(0), ::testing::Le(40)));
  for (const std::string& defect : GetParam() == "pocl-3" ? defects_of_pocl : Strings{}) {
    EXPECT_THAT(findings, ::testing::Contains(HasSubstr(defect)).Times(1)) << defect;
  }
}

std::string name_of_driver(const ::testing::TestParamInfo<std::string>& named) {
  return join(split(named.param, '-'), "");
}

INSTANTIATE_TEST_SUITE_P(Debian, QuarterOfTheImageSuite, ::testing::Values("pocl-3"),
                         name_of_driver);
INSTANTIATE_TEST_SUITE_P(Release, WholeImageSuite,
                         ::testing::Values("pocl-3", "rusticl", "pocl-7", "intel", "oclgrind"),
                         name_of_driver);

using KnownFailures = OnDriver;

TEST_P(KnownFailures, EachLineIsShownByAProgramOfItsOwn) {
  const Variables& variables = driver(GetParam()).variables;
  for (const std::string& line : lines_of(read_file(baseline()))) {
    const std::size_t start = line.find(" image/");
    if (line.starts_with('#') || line.starts_with("flaky") || start == std::string::npos) {
      continue;
    }
    ASSERT_NO_FATAL_FAILURE(build_reproducer(first_case(line.substr(start + 1)).str(), variables));
    EXPECT_EQ(shell("./repro", variables).status, 1) << line;
  }
}

INSTANTIATE_TEST_SUITE_P(Release, KnownFailures,
                         ::testing::Values("pocl-3", "rusticl", "pocl-7", "intel", "oclgrind"),
                         name_of_driver);

}  // namespace
}  // namespace clvet::testing
