// Builds everything for 64-bit Arm Linux, where char is unsigned and long double has 128 bits, and
// runs under qemu what needs no device.
#include <gmock/gmock.h>

#include "cross/cross_build.hpp"

namespace clvet::testing {
namespace {

// A command that runs the program for Arm. The build is not optimized, which makes it quicker.
std::string on_arm(const std::string& program) {
  require_programs({"aarch64-linux-gnu-g++", "qemu-aarch64"});
  const std::string folder = cross_build("arm", "-DCMAKE_BUILD_TYPE=None -DCLVET_TESTS=ON");
  return shell_quote(folder + "/tests/cross/emulated/" + program);
}

TEST(ReleaseArm, PassesTheTestsThatNeedNoDevice) {
  // The program starts itself as a worker, which qemu alone cannot do, and there is no driver.
  const std::string with_workers =
      "Planted/*:ErrorMap.*:Schema.*:Page.HasEveryPartAndFetchesNothing:"
      "Junit.HasAnErrorForEveryKindOfIncompleteness";
  const Outcome run = shell(on_arm("emulated_tests") + " --gtest_brief=1 --gtest_filter=" +
                            shell_quote("-Release*:" + with_workers));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.out, ::testing::ContainsRegex("PASSED  . [1-9][0-9]+ tests"));
}

TEST(ReleaseArm, ListsAndReportsAsThisHostDoes) {
  const std::string arm = on_arm("clvet");
  const Variables paths = {{"released", source_file("tests/released/0.1.0")},
                           {"examples", source_file("examples")}};
  for (const char* arguments :
       {" list", " list --bench", " list --shard 2/7", R"( list "$examples"/*.toml)",
        R"( report "$released"/{check,bench}.jsonl --html page.html; cat page.html)"}) {
    const Outcome expected = shell(shell_quote(built("clvet")) + arguments, paths);
    ASSERT_EQ(expected.status, 0) << expected.err;
    ASSERT_NE(expected.out, "") << arguments;
    std::filesystem::remove(scratch() / "page.html");
    const Outcome run = shell(arm + arguments, paths);
    EXPECT_EQ(run.status, 0) << run.err;
    // GoogleTest would take too long over the difference of texts so large.
    write_file("host.txt", expected.out);
    write_file("arm.txt", run.out);
    EXPECT_EQ(shell("diff host.txt arm.txt | head").out, "") << arguments;
  }
}

}  // namespace
}  // namespace clvet::testing
