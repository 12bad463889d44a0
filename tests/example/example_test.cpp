// A suite that is added as docs/extending.md says gets all that the built-in ones have.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Outcome with_example(const std::string& arguments, const Variables& variables = {}) {
  return clvet(arguments, variables, "tests/clvet_with_example");
}

// The reproducer fails with the defect and passes without it. Returns its text.
std::string expect_reproducer(const std::string& id, const Variables& planted) {
  const Outcome written = with_example("repro " + id + " -o shown.c", planted);
  EXPECT_EQ(written.status, 0) << written.text();
  const Outcome compiled = shell("cc -std=c99 -Wall -Wextra -Werror shown.c -lOpenCL");
  EXPECT_EQ(compiled.status, 0) << compiled.text();
  EXPECT_EQ(shell("./a.out", planted).status, 1);
  EXPECT_EQ(shell("./a.out").status, 0);
  return read_file(scratch() / "shown.c");
}

TEST(ExampleSuite, IsShortAndPasses) {
  EXPECT_LT(lines_of(read_file(source_file("examples/suite/popcount.cpp"))).size(), 60);
  const Outcome run = with_example("check example --html page.html");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(run.ids("pass").size(), 3);
  EXPECT_THAT(read_file(scratch() / "page.html"), HasSubstr("popcount"));
}

TEST(ExampleSuite, FindsAWrongValueAndShrinksItToOneNumber) {
  const Variables planted =
      plant_edit("= popcount(", "= (x[get_global_id(0)] % 97 == 5) + popcount(");
  const Line record = with_example("check example/type=uint", planted).record("uint");
  EXPECT_EQ(record["kind"], "wrong_values");
  EXPECT_THAT(record["input"], HasSubstr("popcount("));
  EXPECT_THAT(expect_reproducer("example/type=uint", planted), HasSubstr("// 1 number."));
}

TEST(ExampleSuite, FindsAnOverrunAndAChangedInput) {
  for (const auto& [write, what] : {std::pair("y[get_global_size(0)] = 1;", "past the end of y"),
                                    {"((global T*)x)[0] = 7;", "the input x was changed"}}) {
    const Variables planted =
        plant_edit("  y[get_global_id(0)] =", write + std::string("\n  y[get_global_id(0)] ="));
    EXPECT_THAT(with_example("check example/type=uint", planted).record("uint")["what"],
                HasSubstr(what));
    expect_reproducer("example/type=uint", planted);
  }
}

TEST(Script, OrdersTwoQueuesByAnEventAndJudgesEveryBitOfAWideInteger) {
  EXPECT_EQ(with_example("check sample/kind=quick/size=1").status, 0);
  const Variables planted = plant_edit("+ 1;", "+ 2;");
  const Line record = with_example("check sample/kind=quick", planted).record("quick");
  EXPECT_EQ(record["got"], "17375808098319191525");
  EXPECT_EQ(record["allowed"], "17375808098319191523");
  EXPECT_THAT(expect_reproducer("sample/kind=quick", planted),
              AllOf(HasSubstr("(other_queue,"), HasSubstr("&event")));
}

TEST(LongCase, ThatReportsProgressIsNoHangAndKeepsItsLargestMeasurement) {
  const Outcome run = with_example("check sample/kind=reporting,silent --timeout 2");
  EXPECT_EQ(run.record("silent")["cause"], "hang");
  const Line record = run.record("reporting");
  EXPECT_EQ(record["status"], "pass") << run.text();
  EXPECT_EQ(record.number("measurements/0/value"), 1.5);
  EXPECT_EQ(record["measurements/0/input"], "at 1.500000");
}

}  // namespace
}  // namespace clvet::testing
