// The real defects of docs/builtin-defects.md, on the drivers that have them.
#include <gmock/gmock.h>

#include <filesystem>

#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

struct KnownDefect {
  std::string on;
  std::string id;
};

class OnKnownBuiltins : public ::testing::TestWithParam<KnownDefect> {
 protected:
  void SetUp() override { require_known_version(GetParam().on); }

  // A driver that generates code for this processor has other defects without AVX-512.
  std::string baseline() {
    const std::string file = GetParam().on + ".txt";
    const std::string for_avx2 = source_file("known/avx2/" + file);
    const bool has_avx512 = shell("grep -q avx512f /proc/cpuinfo").status == 0;
    return !has_avx512 && std::filesystem::exists(for_avx2) ? for_avx2
                                                            : source_file("known/" + file);
  }
};

// The whole suite takes each driver many minutes.
TEST_P(OnKnownBuiltins, AShardIsAsTheBaselineSays) {
  const Outcome run = clvet("check builtin --shard 1/24 --baseline " + shell_quote(baseline()),
                            driver(GetParam().on).variables);
  EXPECT_EQ(run.status, 0) << run.out.substr(0, 10'000);
  EXPECT_THAT(run.ids("pass"), ::testing::Not(::testing::IsEmpty()));
}

TEST_P(OnKnownBuiltins, OneCallShowsADefect) {
  const Variables& variables = driver(GetParam().on).variables;
  const Outcome written = clvet("repro -o repro.c builtin/" + GetParam().id, variables);
  ASSERT_THAT(written.out, ::testing::HasSubstr("1 call;")) << written.text();
  ASSERT_EQ(shell("cc -std=c99 -Wall -Werror repro.c -o repro -lOpenCL").text(), "");
  EXPECT_EQ(shell("./repro", variables).status, 1);
}

const std::string vector_sine = "sin/type=float/width=4/operands=variable/inputs=random";

INSTANTIATE_TEST_SUITE_P(
    Release, OnKnownBuiltins,
    ::testing::Values(
        KnownDefect{"pocl-3", vector_sine}, KnownDefect{"pocl-7", vector_sine},
        KnownDefect{"intel", "mad_sat/type=int/width=4/operands=variable/inputs=random"},
        KnownDefect{"rusticl", "add_sat/type=int/width=1/operands=constant/inputs=random"},
        KnownDefect{"oclgrind",
                    "convert/from=float/to=int/round=rtp/sat=no/width=1/operands=variable/"
                    "inputs=random"}),
    [](const auto& named) { return join(split(named.param.on, '-'), ""); });

}  // namespace
}  // namespace clvet::testing
