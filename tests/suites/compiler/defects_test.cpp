// The real defects of docs/compiler-defects.md, on the drivers that have them.
#include <gmock/gmock.h>

#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

class OnKnownCompiler : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { require_known_version(GetParam()); }
};

TEST_P(OnKnownCompiler, ThePatternsFailAsTheBaselineSaysAndSoDoTheirPrograms) {
  const Variables& variables = driver(GetParam()).variables;
  const std::string baseline = shell_quote(source_file("known/" + GetParam() + ".txt"));
  const Outcome run = clvet("check compiler/pattern --baseline " + baseline, variables);
  EXPECT_EQ(run.status, 0) << run.text();
  int shown = 0;
  for (const Line& record : run.records) {
    if (record["status"] != "fail" && record["status"] != "crash") {
      continue;
    }
    SCOPED_TRACE(record["id"]);
    ASSERT_EQ(clvet("repro -o repro.c " + record["id"], variables).status, 0);
    ASSERT_EQ(shell("cc -std=c99 -Wall -Werror repro.c -o repro -lOpenCL").text(), "");
    EXPECT_EQ(shell("./repro", variables).status, 1);
    ++shown;
  }
  EXPECT_GT(shown, 0);
}

INSTANTIATE_TEST_SUITE_P(Release, OnKnownCompiler,
                         ::testing::Values("pocl-3", "rusticl", "pocl-7", "intel", "oclgrind"),
                         [](const auto& named) { return join(split(named.param, '-'), ""); });

TEST(ReleaseCompiler, OclgrindAgreesWithTheInterpreterOnAThousandKernels) {
  require_known_version("oclgrind");
  const Outcome run =
      clvet("check compiler/random/opt=off --kernels 1100", driver("oclgrind").variables);
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_GE(run.ids("pass").size(), 1000);
}

struct GeneratedDefect {
  std::string name;
  std::string driver;
  int kernel;
  Strings parts;  // of the reduced kernel
};

using FoundByGeneration = ::testing::TestWithParam<GeneratedDefect>;

TEST_P(FoundByGeneration, AndReducedToAFewLines) {
  const GeneratedDefect& defect = GetParam();
  require_known_version(defect.driver);
  const std::string id = "compiler/random/opt=on/kernel=" + std::to_string(defect.kernel);
  const std::string reduced = clvet("check --reduce 900 " + id, driver(defect.driver).variables)
                                  .record(id)["reduced/source"];
  EXPECT_LT(lines_of(reduced).size(), 25) << reduced;
  for (const std::string& part : defect.parts) {
    EXPECT_THAT(reduced, ::testing::HasSubstr(part));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Release, FoundByGeneration,
    ::testing::ValuesIn(std::vector<GeneratedDefect>{
        {"negation_across_barrier", "intel", 91, {"-(float)", "barrier("}},
        {"struct_by_value", "rusticl", 14, {"helper(Struct x)"}},
        {"constant_add_sat", "rusticl", 926, {"add_sat(INT_MAX, 7)"}},
        {"two_returns", "pocl-3", 1205, {"return;\n  }\n  barrier(", ") return;"}},
        {"switch_on_two_bits", "oclgrind", 17, {"switch (", "& 3"}}}),
    [](const auto& named) { return named.param.name; });

}  // namespace
}  // namespace clvet::testing
