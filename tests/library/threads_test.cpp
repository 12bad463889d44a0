// Runs the program in threads/, as it is built and under ThreadSanitizer.
#include <gmock/gmock.h>

#include "support/posing.hpp"

namespace clvet::testing {
namespace {

void expect_thread_tests_to_pass(const std::string& command, const Variables& variables) {
  const Outcome run = shell(command, variables);
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.out, ::testing::ContainsRegex("PASSED  . [1-9]"));
}

TEST(Threads, ShareKernelsAndWaitOnlyForTheirOwn) {
  expect_thread_tests_to_pass(
      shell_quote(built("tests/thread_tests")) + " --gtest_filter='Threads.*'", pose(""));
}

TEST(ReleaseThreads, HaveNoDataRace) {
  const std::string folder = shell_quote(built("tests/thread-sanitizer"));
  const Outcome build =
      shell("cmake -S " + shell_quote(source_file("tests/library/threads")) + " -B " + folder +
            " -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0" +
            " -DCMAKE_CXX_FLAGS='-fsanitize=thread -g1' && cmake --build " + folder);
  ASSERT_EQ(build.status, 0) << build.text();
  // The sanitizer cannot see the atomics by which a driver orders its own threads. And that of
  // GCC 12 cannot start where addresses are as random as recent Linux kernels make them.
  expect_thread_tests_to_pass(
      "setarch -R " + folder + "/thread_tests",
      pose("") + Variables{{"TSAN_OPTIONS", "ignore_noninstrumented_modules=1"}});
}

}  // namespace
}  // namespace clvet::testing
