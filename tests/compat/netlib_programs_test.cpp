// Netlib's CBLAS test programs, from Debian's libblas-test, with libclvet_cblas preloaded.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "compat/libraries.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

// Their input for levels 2 and 3 lists the sizes to try.
constexpr const char* all_sizes = "cat";
constexpr const char* two_sizes = "sed -e '8s/^6/2/' -e '9s/^0 1 2 3 5 9/0 3/'";

std::string command(char type, int level, const std::string& edit) {
  const std::string program = system_file(fmt::format("blas/x{}cblat{}", type, level));
  const std::string input = system_file(fmt::format("blas/{}in{}", type, level));
  return level == 1 ? program : fmt::format("{} {} | {}", edit, input, program);
}

// They exit with 0 even when they fail. So they must print what they print on Netlib's own BLAS,
// which includes the numbers of calls.
void expect_pass(char type, int level, const std::string& edit) {
  const std::string line = command(type, level, edit);
  const Outcome ours =
      run_bound_to(our_cblas(), "cblas_[sdczi]", line, {{"LD_PRELOAD", our_cblas()}});
  EXPECT_EQ(ours.status, 0) << line;
  EXPECT_EQ(ours.out, shell(line, {{"LD_LIBRARY_PATH", system_file("blas")}}).out) << line;

  const bool is_real = type == 's' || type == 'd';
  // At levels 2 and 3, each routine has a verdict for each layout and one for its errors.
  const int gemmtr =
      read_file(system_file("blas/sin3")).find("gemmtr") != std::string::npos ? 1 : 0;
  const std::array verdicts = {10, 3 * (is_real ? 16 : 17), 3 * ((is_real ? 6 : 9) + gemmtr)};
  const auto passed = [&](const std::string& row) {
    return row.find(level == 1 ? " PASS " : " PASSED ") != std::string::npos;
  };
  EXPECT_EQ(std::ranges::count_if(lines_of(ours.out), passed), verdicts.at(level - 1)) << line;
}

TEST(NetlibPrograms, PassInSinglePrecisionAtTwoSizes) {
  for (const int level : {1, 2, 3}) {
    expect_pass('s', level, two_sizes);
  }
}

TEST(NetlibPrograms, NoticeABrokenKernel) {
  const Outcome run =
      shell(command('s', 1, all_sizes), plant_edit("h11 * a + h12 * b", "h11 * a - h12 * b") +
                                            Variables{{"LD_PRELOAD", our_cblas()}});
  EXPECT_THAT(run.out, ::testing::ContainsRegex("CBLAS_SROT +\n +FAIL")) << run.text();
  EXPECT_THAT(run.out, HasSubstr("PASS"));
}

class ReleaseNetlibPrograms : public ::testing::TestWithParam<char> {};

TEST_P(ReleaseNetlibPrograms, Pass) {
  for (const int level : {1, 2, 3}) {
    expect_pass(GetParam(), level, all_sizes);
  }
}

INSTANTIATE_TEST_SUITE_P(, ReleaseNetlibPrograms, ::testing::Values('s', 'd', 'c', 'z'),
                         [](const auto& test) { return std::string(1, test.param); });

}  // namespace
}  // namespace clvet::testing
