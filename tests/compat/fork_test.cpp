// libclvet_cblas where the device is out of reach: in a child of fork, and beyond its buffers.
#include <gmock/gmock.h>

#include "compat/libraries.hpp"
#include "support/posing.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

Outcome run_forking_program(const std::string& arguments, const Variables& variables = {}) {
  return shell("test -e forking || cc -o forking " +
                   shell_quote(source_file("tests/compat/forking_program.c")) + " " +
                   shell_quote(our_cblas()) + " -lOpenCL -ldl && LD_LIBRARY_PATH=" +
                   shell_quote(built("compat")) + " ./forking " + arguments,
               variables);
}

TEST(CblasFork, AChildForkedBeforeAnyUseOpensItsOwnDevice) {
  const Outcome run = run_forking_program("nothing " + system_file("blas/libblas.so.3"));
  EXPECT_EQ(run.out, "child 32\nstatus 0\nparent 32\n");
  EXPECT_EQ(run.err, "");
}

// As numpy's is, the other BLAS is loaded privately.
TEST(CblasFork, AChildTakesTheProgramsOtherBlas) {
  const Outcome run = run_forking_program("blas " + system_file("blas/libblas.so.3"));
  EXPECT_EQ(run.out, "parent 32\nchild 32\nstatus 0\nparent 32\n");
  EXPECT_THAT(run.err, HasSubstr("calls go to " + system_file("blas/libblas.so.3")));
}

TEST(CblasFork, WithNoOtherBlasAChildEndsWithTheCauseAndTheRemedy) {
  const Outcome run = run_forking_program("blas");
  EXPECT_EQ(run.out, "parent 32\nstatus 255\nparent 32\n");
  EXPECT_THAT(run.err, ::testing::ContainsRegex("cblas_sdot: this process was forked.*'spawn'"));
}

TEST(CblasFork, SoDoesTheChildOfAProgramThatStartedOpenclItself) {
  const Outcome run = run_forking_program("opencl");
  EXPECT_EQ(run.out, "status 255\nparent 32\n");
  EXPECT_THAT(run.err, HasSubstr("cblas_sdot: this process was forked"));
}

TEST(CblasBuffers, AnOperandBeyondTheLargestIsNamed) {
  const Outcome run = run_forking_program("blas", pose("", "buffer=11"));
  EXPECT_EQ(run.status, 255);
  EXPECT_THAT(run.err,
              HasSubstr("an operand takes 12 bytes, but the device's largest buffer is 11"));
}

}  // namespace
}  // namespace clvet::testing
