// What the page and `compare` make of measurements.
#include <gmock/gmock.h>

#include <cfloat>

#include "report/results.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Record with_error(Record record, double ulps, const std::string& input = "x = 2") {
  record.measurements = {{"error in ulps", ulps, input, 4}};
  return record;
}

Record with_plot(Record record, std::vector<double> errors) {
  record.failure->error_plot = {"x", "error in ulps", 4, {-1, 0.5, 1e30}, std::move(errors)};
  return record;
}

TEST(Accuracy, ThePageHasEachFunctionsWorstErrorOnEachDevice) {
  const std::string sin = "builtin/sin/type=float/width=";
  write_run("a.jsonl", {with_error(passing(sin + "1"), 1.25), with_error(passing(sin + "2"), 3)});
  write_run("b.jsonl",
            {with_plot(with_error(failing(sin + "1"), 700, hostile_text), {0, 700, DBL_MAX})},
            made_up_header("Other"));
  ASSERT_EQ(clvet("report a.jsonl b.jsonl --html page.html").status, 1);
  const std::string page = read_file(scratch() / "page.html");
  const std::size_t start = page.find("<th scope=\"row\">sin float</th><td>4</td>");
  ASSERT_NE(start, std::string::npos);
  EXPECT_THAT(page.substr(start, page.find("</tr>", start) - start),
              AllOf(HasSubstr(">3<meter"), HasSubstr("value=\"75\""), HasSubstr("✕ 700"),
                    Not(HasSubstr("1.25"))));
  EXPECT_THAT(page, AllOf(HasSubstr("beyond the limit in 2 of 3 ranges"),
                          HasSubstr("∞ at x = 1e+30"), Not(HasSubstr("<img src=x"))));
}

TEST(Accuracy, APlotWithAnErrorMissingIsRefused) {
  write_run("run.jsonl", {with_plot(failing("builtin/sin/type=float"), {1, 5})});
  const Outcome run = clvet("report run.jsonl --html page.html");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("its plot needs"));
}

TEST(Accuracy, CompareShowsWhatGotWorseWithinItsLimit) {
  const auto write = [](const std::string& name, double sin, double cos, double tan) {
    write_run(name, {with_error(passing("builtin/sin/type=float"), sin),
                     with_error(passing("builtin/cos/type=float"), cos),
                     with_error(passing("builtin/tan/type=float"), tan)});
  };
  write("old.jsonl", 1, 1, 3);
  write("new.jsonl", 3.5, 1.05, 1);
  const Outcome run = clvet("compare old.jsonl new.jsonl");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, AllOf(ContainsRegex("builtin/sin/type=float +error in ulps +1 +3.5 +4 "),
                             HasSubstr("1 case got worse within the limit"),
                             Not(HasSubstr("builtin/cos")), Not(HasSubstr("builtin/tan"))));
}

}  // namespace
}  // namespace clvet::testing
