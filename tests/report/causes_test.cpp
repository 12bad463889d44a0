// How the failures of kernels are grouped into causes.
#include <gmock/gmock.h>

#include "report/report.hpp"
#include "report/results.hpp"

namespace clvet::testing {
namespace {

std::string random_id(int number, const std::string& opt = "on") {
  return fmt::format("compiler/random/opt={}/kernel={}", opt, number);
}

Record with_kernel(Record record) {
  record.kernel = {"kernel " + std::string(record.id.at("kernel")), true};
  return record;
}

Record reduced_to(int number, const Strings& constructs, Status other_status = Status::pass) {
  Record record = with_kernel(failing(random_id(number)));
  record.reduced = {{"short " + join(constructs, " "), true, constructs},
                    "out[0] is 0, and must be 1",
                    "without optimisation",
                    other_status,
                    true};
  return record;
}

Record crash_saying(int number, const std::string& log) {
  Record record = with_kernel(crashing(random_id(number)));
  record.log = log;
  return record;
}

Strings causes_among(const std::vector<Record>& records) {
  ResultStore results(made_up_header());
  for (const Record& record : records) {
    results.add(record);
  }
  const Report report(std::move(results));
  Strings all(report.findings.size());
  std::ranges::transform(report.findings, all.begin(), &Finding::sentence);
  return all;
}

TEST(Causes, OfCrashesAreTheirMessagesWithoutTheNumbers) {
  EXPECT_THAT(causes_among({crash_saying(1, "a.cc:12: Assertion `n < 4' failed."),
                            crash_saying(2, "b.cc:99: Assertion `n < 16' failed."),
                            crash_saying(3, "LLVM ERROR: Cannot select: 0x55ab12: i8")}),
              ::testing::ElementsAre("2 cases: `compiler/random` crashes (Aborted), saying "
                                     "\"Assertion `n < #' failed.\"",
                                     "1 case: `compiler/random` crashes (Aborted), saying "
                                     "\"LLVM ERROR: Cannot select: #: i#\""));
}

TEST(Causes, DoNotDependOnTheNameOfTheSourcesFile) {
  EXPECT_THAT(causes_among({crash_saying(1, "error: /tmp/tempfile_WxYz.cl:1:2: no such type"),
                            crash_saying(2, "error: /tmp/tempfile_Qrst.cl:8:4: no such type")}),
              ::testing::ElementsAre(::testing::EndsWith("saying \"error: no such type\"")));
}

TEST(Causes, OfAbortsAreTheirLastLinesUnlessThoseSayNothingOfTheCompiler) {
  EXPECT_THAT(causes_among({crash_saying(1, "free(): invalid pointer"),
                            crash_saying(2, "1 warning generated."),
                            crash_saying(3, "1 warning generated.\nNo dominator.")}),
              ::testing::ElementsAre(::testing::EndsWith("in kernels that were not reduced"),
                                     ::testing::EndsWith("saying \"No dominator.\"")));
}

TEST(Causes, OfWrongValuesAreWhatTheReducedKernelsShare) {
  const Strings in_loop = {"a barrier", "a barrier in a loop", "a loop"};
  Strings with_more = in_loop;
  with_more.emplace_back("division");
  const std::string wrong = "`compiler/random` gives wrong values, ";
  EXPECT_THAT(
      causes_among({reduced_to(1, with_more), reduced_to(2, in_loop),
                    reduced_to(3, in_loop, Status::fail), with_kernel(failing(random_id(3, "off"))),
                    reduced_to(4, {"add_sat", "float"}), with_kernel(failing(random_id(5)))}),
      ::testing::UnorderedElementsAre(
          "2 cases: " + wrong +
              "for a kernel with a barrier in a loop; it is right without optimisation",
          "2 cases: " + wrong +
              "for a kernel with a barrier in a loop; it also fails without optimisation",
          "1 case: " + wrong +
              "for a kernel with add_sat and float; it is right without optimisation",
          "1 case: " + wrong + "in kernels that were not reduced"));
}

TEST(Causes, AreNotToldApartByKernelsWhoseReductionRanOutOfTime) {
  std::vector<Record> records = {reduced_to(1, {"a loop", "float"}), reduced_to(2, {"atomics"}),
                                 reduced_to(3, {"atomics"}), with_kernel(failing(random_id(4)))};
  records[0].reduced->is_finished = records[1].reduced->is_finished = false;
  const std::string wrong = "`compiler/random` gives wrong values, ";
  EXPECT_THAT(
      causes_among(records),
      ::testing::UnorderedElementsAre(
          "3 cases: " + wrong + "in kernels that were reduced only in part, or not at all",
          "1 case: " + wrong + "for a kernel with atomics; it is right without optimisation"));
}

TEST(Causes, OfRefusalsAreTheAssemblersMessages) {
  std::vector<Record> records;
  for (const std::string message : {"No cvta.const", "Too much shared data", "No cvta.const"}) {
    Record& record =
        records.emplace_back(with_kernel(failing(random_id(static_cast<int>(records.size())))));
    record.failure->kind = FailureKind::refused_call;
    record.log = "ptxas error   : " + message + "\nptxas fatal   : Ptx assembly aborted";
  }
  EXPECT_THAT(causes_among(records),
              ::testing::UnorderedElementsAre(::testing::EndsWith("No cvta.const\""),
                                              ::testing::EndsWith("Too much shared data\"")));
}

TEST(Causes, ShowTheReducedKernelAsTextInEveryReport) {
  write_run("run.jsonl", {reduced_to(1, {"<b>x</b>"})});
  const Outcome run = clvet("report run.jsonl --html page.html --junit junit.xml");
  EXPECT_THAT(run.out, ::testing::HasSubstr("short <b>x</b>"));
  for (const char* file : {"page.html", "junit.xml"}) {
    EXPECT_THAT(read_file(scratch() / file),
                ::testing::AllOf(::testing::HasSubstr("short &lt;b&gt;x&lt;/b&gt;"),
                                 ::testing::Not(::testing::HasSubstr("<b>x"))));
  }
}

}  // namespace
}  // namespace clvet::testing
