// Programs that were built against the real CLBlast: its own tests, from Debian's clblast-tests,
// and pyclblast's.
#include <gmock/gmock.h>

#include <filesystem>
#include <ostream>

#include "compat/libraries.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

struct Counts {
  int passed = 0;
  int skipped = 0;
  int failed = 0;

  bool operator==(const Counts&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Counts& counts) {
    return out << counts.passed << " passed, " << counts.skipped << " skipped, " << counts.failed
               << " failed";
  }
};

// They also import helpers that are no part of CLBlast's interface, so the real library is loaded
// behind ours. Every routine is a template that returns a StatusCode.
Counts run_tester(const std::string& routine, const Variables& variables = {}) {
  const Variables preload = {{"LD_PRELOAD", our_clblast() + " " + system_file("libclblast.so.1")}};
  const Outcome run = run_bound_to(our_clblast(), R"(_ZN7clblast\w+ENS_10StatusCodeE)",
                                   "clblast_test_x" + routine, preload + variables);
  const auto sum = [&](const std::string& verdict) {
    int total = 0;
    for (const std::string& line : lines_of(run.out)) {
      const std::size_t end = line.find(" test(s) " + verdict);
      total += end != std::string::npos ? std::stoi(line.substr(line.rfind(' ', end - 1))) : 0;
    }
    return total;
  };
  const Counts counts = {sum("passed"), sum("skipped"), sum("failed")};
  EXPECT_EQ(run.status, counts.failed == 0 ? 0 : 1) << run.err;
  return counts;
}

struct Tester {
  std::string name;
  Counts counts;
};

// A call that the library refuses counts as skipped, so the counts are held to those of the real
// library. Its testers try leading dimensions that are too small.
const std::vector<Tester> testers = {
    {"amax", {48, 0}},
    {"asum", {48, 0}},
    {"axpy", {144, 0}},
    {"axpybatched", {288, 0}},
    {"col2im", {16384, 0}},
    {"convgemm", {32768, 0}},
    {"copy", {144, 0}},
    {"dot", {72, 0}},
    {"dotc", {72, 0}},
    {"dotu", {72, 0}},
    {"gbmv", {5760, 0}},
    {"gemm", {3000, 3656}},
    {"gemmbatched", {3000, 3656}},
    {"gemmstridedbatched", {3000, 3656}},
    {"gemv", {1080, 360}},
    {"ger", {216, 72}},
    {"gerc", {216, 72}},
    {"geru", {216, 72}},
    {"had", {72, 0}},
    {"hbmv", {576, 0}},
    {"hemm", {228, 284}},
    {"hemv", {216, 72}},
    {"her", {72, 24}},
    {"her2", {216, 72}},
    {"her2k", {264, 248}},
    {"herk", {152, 104}},
    {"hpmv", {144, 0}},
    {"hpr", {48, 0}},
    {"hpr2", {144, 0}},
    {"im2col", {16384, 0}},
    {"nrm2", {48, 0}},
    {"omatcopy", {132, 188}},
    {"sbmv", {576, 0}},
    {"scal", {48, 0}},
    {"spmv", {144, 0}},
    {"spr", {48, 0}},
    {"spr2", {144, 0}},
    {"swap", {144, 0}},
    {"symm", {456, 568}},
    {"symv", {216, 72}},
    {"syr", {72, 24}},
    {"syr2", {216, 72}},
    {"syr2k", {528, 496}},
    {"syrk", {304, 208}},
    {"tbmv", {1920, 0}},
    {"tpmv", {480, 0}},
    {"trmm", {1520, 1040}},
    {"trmv", {720, 240}},
    {"trsm", {1520, 1040}},
    {"trsv", {720, 240}},
};

TEST(ClblastPrograms, OneTesterPasses) {
  EXPECT_EQ(run_tester("axpy"), row_named(testers, "axpy").counts);
}

TEST(ReleaseClblastPrograms, ATesterNoticesABrokenKernel) {
  EXPECT_GT(run_tester("axpy", plant_edit("result + scaled_vec", "result - scaled_vec")).failed, 0);
}

TEST(ReleaseClblastPrograms, EveryTesterPasses) {
  EXPECT_THAT(lines_of(shell("ls /usr/bin/clblast_test_x*").out),
              ::testing::SizeIs(testers.size()));
  for (const Tester& tester : testers) {
    EXPECT_EQ(run_tester(tester.name), tester.counts) << tester.name;
  }
}

TEST(ReleaseClblastPrograms, PyclblastsTestsAndSamplesPass) {
  const std::string folder = built("pyclblast");
  if (!std::filesystem::exists(folder + "/source")) {
    GTEST_SKIP() << "pyclblast is not installed";
  }
  const auto python = [&](const std::string& arguments) {
    const Outcome run =
        run_bound_to(our_clblast(), "CLBlast",
                     fmt::format("{} -B {}", shell_quote(folder + "/bin/python"), arguments),
                     {{"LD_LIBRARY_PATH", built("compat")}, {"PYOPENCL_CTX", "0"}});
    EXPECT_EQ(run.status, 0) << run.text();
    return run.text();
  };
  EXPECT_THAT(python("-m unittest discover -s " + shell_quote(folder + "/source/test")),
              HasSubstr("Ran 3 tests"));
  for (const char* sample :
       {"haxpy", "override_parameters", "saxpy", "saxpybatched", "sgemm", "sgemv"}) {
    python(shell_quote(fmt::format("{}/source/samples/{}.py", folder, sample)));
  }
}

}  // namespace
}  // namespace clvet::testing
