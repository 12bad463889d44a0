// The JUnit file, the schema, `compare`, and the page as text.
#include <gmock/gmock.h>

#include <filesystem>

#include "report/results.hpp"
#include "report/xml_text.hpp"
#include "suites/blas/fakes.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string xpath(const std::string& expression) {
  const Outcome run = shell("xmllint --xpath " + shell_quote(expression) + " junit.xml");
  EXPECT_EQ(run.status, 0) << run.text();
  return std::string(trim(run.out));
}

TEST(Junit, HasATestCaseForEachRecordAndFailsAsTheStatusDoes) {
  Record known = failing("image/fill/n=known");
  Record mended = passing("image/fill/n=mended");
  known.known = mended.known = {Status::fail};
  write_run("run.jsonl", {passing("image/fill/n=pass"),
                          failing("image/fill/n=fail"),
                          known,
                          mended,
                          failing("image/fill/n=policy", "", Basis::policy),
                          crashing("blas/gemm/n=crash"),
                          {CaseId("blas/gemm/n=skip"), "driver", Status::skip, "no double"},
                          {CaseId("blas/gemm/n=error"), "driver", Status::error, "oops"}});
  clvet("report run.jsonl --junit junit.xml --fail-on spec");
  for (const auto& [name, element] : std::map<std::string, std::string>{{"pass", ""},
                                                                        {"fail", "failure"},
                                                                        {"known", "skipped"},
                                                                        {"mended", "failure"},
                                                                        {"policy", "skipped"},
                                                                        {"crash", "failure"},
                                                                        {"skip", "skipped"},
                                                                        {"error", "error"}}) {
    EXPECT_EQ(xpath("name(//testcase[substring-after(@name, '=')='" + name + "']/*)"), element)
        << name;
  }
  EXPECT_EQ(xpath("concat(count(/testsuites/testsuite/testcase), sum(//testsuite/@tests), "
                  "/*/@tests, /*/@failures, /*/@errors, /*/@skipped)"),
            "888313");
  EXPECT_THAT(xpath("string(//testcase[@name='image/fill/n=fail']/failure)"),
              AllOf(HasSubstr("an input"), HasSubstr("clvet check image/fill/n=fail")));
}

TEST(Junit, HasAnErrorForEveryKindOfIncompleteness) {
  RunHeader half = made_up_header();
  half.shard = {1, 2};
  RunHeader of_two = made_up_header();
  of_two.records = 2;
  write_run("half.jsonl", {passing("image/a")}, half);
  write_run("short.jsonl", {passing("image/a")}, of_two);
  write_run("bare.jsonl", {}, of_two);
  write_run("twice.jsonl", {passing("image/a"), passing("image/a")}, of_two);
  write_run("skips.jsonl", {skipping("image/a")});
  write_file("cut.jsonl", read_file(scratch() / "short.jsonl") + "{\"id\":");
  for (const auto& [arguments, status, cause] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"report half.jsonl", 2, "Shard 2/2 is missing"},
           {"report half.jsonl half.jsonl", 2, "Shard 1/2 is repeated"},
           {"report short.jsonl", 3, "with 1 of 2 records"},
           {"report bare.jsonl", 3, "with 0 of 2 records"},
           {"report twice.jsonl", 3, "only 1 of its 2 records"},
           {"report skips.jsonl", 3, "Nothing was checked"},
           {"report cut.jsonl", 2, "cut short"},
           {"check blas --impl clblas:libnonesuch.so", 3, "cannot be loaded"}}) {
    EXPECT_EQ(clvet(arguments + " --junit junit.xml").status, status) << arguments;
    EXPECT_EQ(xpath("concat(/*/@errors, sum(//testsuite/@errors), count(//testcase/error))"), "111")
        << arguments;
    EXPECT_THAT(xpath("string(//error/@message)"), HasSubstr(cause));
  }
}

TEST(Report, NamesThePathAndTheTuningThatRanAndEachWarningOnce) {
  const auto served = [](const std::string& id, const Configuration& configuration) {
    return Record{.id = CaseId(id), .impl = "mine", .configuration = configuration};
  };
  const Configuration usual = {"gpu", "built-in", {"a damaged <file>"}};
  write_run("run.jsonl", {served("blas/a", usual), served("blas/b", {"gpu", "built-in"}),
                          served("blas/c", {"ampere", "x.tuning"}), served("color/a", usual)});
  const Outcome run = clvet("report run.jsonl --html page.html --results merged.jsonl");
  const auto names_all =
      AllOf(HasSubstr("mine in blas: path gpu, tuning built-in (2 cases)"),
            HasSubstr("mine in blas: path ampere, tuning x.tuning (1 case)"),
            HasSubstr("mine in color: path gpu, tuning built-in"), HasSubstr("mine: a damaged "),
            Not(ContainsRegex("a damaged.*a damaged")));
  EXPECT_THAT(run.out, names_all);
  EXPECT_THAT(read_file(scratch() / "page.html"), AllOf(names_all, Not(HasSubstr("<file>"))));
  EXPECT_EQ(clvet("report merged.jsonl").out, run.out);
}

TEST(Markup, TextStaysText) {
  Record record = failing("image/<i>/key=<u>&", hostile_text);
  record.log = record.failure->input = record.impl = hostile_text;
  RunHeader header = made_up_header(hostile_text);
  header.libraries = {{"image", {hostile_text, "clvet"}}};
  write_run("run.jsonl", {record}, header);
  const Outcome run = clvet("report run.jsonl --junit junit.xml --html page.html");
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(xpath("string(//property[@name='device']/@value)"),
            hostile_text.substr(0, hostile_text.size() - 2) + "\uFFFD\uFFFD (Platform 1)");
  EXPECT_THAT(read_file(scratch() / "page.html"),
              AllOf(HasSubstr("&lt;img src=x"), Not(ContainsRegex("<img src=x|<i>|<u>"))));
  // A driver's words need not be UTF-8.
  EXPECT_EQ(valid_xml_text("é\xff\xed\xa0\x80\xc3"), "é\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD");
}

TEST(Page, HasEveryPartAndFetchesNothing) {
  clvet("check color/bgr2rgb/depth=8u --results check.jsonl",
        plant_edit("{p.z, p.y, p.x, p.w}", "p"));
  write_run("bench.jsonl", {timed("color/a/size=8", 1), timed("color/a/size=16", 2)},
            made_up_header("Second", "bench"));
  EXPECT_EQ(clvet("report check.jsonl bench.jsonl --html page.html").status, 1);
  const std::string page = read_file(scratch() / "page.html");
  EXPECT_THAT(
      page,
      ContainsRegex("<h1.*1 finding in 2 runs.*Second.*id=\"findings\".*channels 0 and 2 swapped.*"
                    "Expected.*Actual.*Difference.*id=\"matrix\".*id=\"speed\".*bandwidth limit"));
  EXPECT_THAT(page, Not(ContainsRegex("(src|href)=\"[^d#]|url\\(|@import")));
}

TEST(Page, LaysOutEachSuiteAsItAsks) {
  write_run("run.jsonl", {passing("image/fill/order=r/type=float"),
                          passing("user/mine/check=bounds"), passing("later/first/n=1")});
  clvet("report run.jsonl --html page.html");
  // The user's suite has its layout though no test file is loaded, and an unknown one the default.
  EXPECT_THAT(read_file(scratch() / "page.html"),
              ContainsRegex(">test file<.*>bounds<.*>mine<.*>test<.*>\\(any\\)<.*>first<.*"
                            ">format<.*>fill<.*>r float<"));
}

// Against the schema, made to refuse any key that it does not describe.
Outcome validate(const std::string& files) {
  return shell(fmt::format(
      "sed 's/\"type\": \"object\",/& \"additionalProperties\": false,/' {} >strict.json\n"
      "rm -f line.*; cat {} | split -l 1 - line.\n"
      "/usr/bin/python3 -m jsonschema $(printf ' -i %s' line.*) strict.json",
      shell_quote(source_file("docs/results.schema.json")), files));
}

TEST(Schema, DescribesAllThatIsWritten) {
  const std::string reads =
      "check "
      "image/read/dim=2d/order=rgba/type=float/sampler=argument/filter=linear/coord=normalized ";
  write_file("known.txt", "clvet-baseline 1\nfail driver image/fill\n");
  clvet(
      "check image/fill/dim=3d/order=rgba,rx/type=float --baseline known.txt --shard 1/2 --timeout "
      "99 --results 1.out",
      plant("fill_swaps_channels"));
  clvet(reads + "--results 2.out", plant("inherited_crash"));
  clvet(reads + "--results 3.out", plant("compiler_abort"));
  clvet("check blas/gemm/type=f32/inputs=exact/layout=row/trans=tn --results 4.out --impl " +
            fake("clblas"),
        {{"FAKE_CLBLAS_DEFECT", "dropped_term"}});
  clvet("bench color/rgba2gray/size=16 --impl clvet --results 5.out --input " +
        source_file("tests/suites/color/small.png"));
  clvet("check compiler/random/opt=on/kernel=2 --reduce 0.1 --results 6.out",
        plant_preamble("#error"));
  const std::string all = shell("cat ?.out").out;
  for (const char* key : {"shard", "known", "sketch", "pattern", "first_try", "log", "samples",
                          "settings", "kernel", "reduced"}) {
    EXPECT_THAT(all, HasSubstr(fmt::format("\"{}\":", key)));
  }
  const Outcome run = validate("?.out");
  EXPECT_EQ(run.status, 0) << run.text();
  for (const char* bad : {R"({"id":"a/b","impl":"c","status":"skip"})",
                          R"({"id":"a/b","impl":"c","status":"pass","novel":1})"}) {
    write_file("bad.txt", bad);
    EXPECT_EQ(validate("bad.txt").status, 1) << bad;
  }
}

TEST(Report, RefusesABadLineByNumberAndCause) {
  const std::string header = json_line(made_up_header()) + "\n";
  const std::string start = header + R"({"id":"a/b","impl":"c",)";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"clvet-baseline 1\n", ":1: it is not a JSON object"},
           {start, ":2: the line is cut short"},
           {start + "oops}\n", ":2: it is not valid JSON"},
           {start + "\"x\":1}\n", ":2: the key \"status\" is missing"},
           {start + "\"status\":\"pased\"}\n", ":2: \"status\": unknown name 'pased'"},
           {start + "\"status\":7}\n", ":2: \"status\": type must be string"},
           {header + "{\"status\":\"fail\"}\n", ":2: the key \"id\" is missing"},
           {"{\"format\":" + std::string(200'000, '[') + std::string(200'000, ']') + "}",
            ":1: it has more than 10000 brackets"},
           {header + header, ":2: it is a second header"}}) {
    write_file("bad.jsonl", text);
    const Outcome run = clvet("report bad.jsonl --html never.html");
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("bad.jsonl" + message));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch() / "never.html"));
}

TEST(Report, NeverWritesOverResultsAndSaysWhenTheDiskIsFull) {
  write_run("a.jsonl", {passing("image/fill")});
  write_run("b.jsonl", {passing("image/fill")});
  for (const char* arguments :
       {"report --html a.jsonl b.jsonl", "report a.jsonl --results ./a.jsonl",
        "report a.jsonl --html same --junit ./same", "check --results new --html new"}) {
    EXPECT_THAT(clvet(arguments).err, HasSubstr("would overwrite")) << arguments;
  }
  for (const std::string option : {"--html", "--junit", "--write-baseline", "--results"}) {
    const Outcome run = clvet("report a.jsonl " + option + " /dev/full");
    EXPECT_EQ(run.status, 3) << option;
    EXPECT_THAT(run.err, HasSubstr("No space left")) << option;
  }
  clvet("report b.jsonl --html old.html");
  const std::string old_page = read_file(scratch() / "old.html");
  EXPECT_EQ(shell("trap '' XFSZ; ulimit -f 2; " + shell_quote(built("clvet")) +
                  " report a.jsonl --html old.html")
                .status,
            3);
  EXPECT_EQ(read_file(scratch() / "old.html"), old_page);
}

TEST(Compare, SaysWhatBrokeWasMendedAppearedAndVanished) {
  write_run("old.jsonl", {passing("image/a"), failing("image/b"), passing("image/gone"),
                          failing("image/still"), failing("image/worse")});
  write_run("new.jsonl", {failing("image/a"), passing("image/b"), passing("image/fresh"),
                          failing("image/still"), crashing("image/worse")});
  const Outcome run = clvet("compare old.jsonl new.jsonl");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out,
              AllOf(ContainsRegex("Broke:.*image/worse.*image/a.*Mended.*image/b.*Appeared.*image/"
                                  "fresh.*Vanished.*image/gone"),
                    HasSubstr("Regression: 2 broke, 0 changed, 1 mended, 1 appeared, 1 vanished"),
                    Not(HasSubstr("image/still"))));
  EXPECT_EQ(clvet("compare new.jsonl new.jsonl").status, 0);

  write_run("mended.jsonl", {passing("image/a"), passing("image/b")});
  EXPECT_EQ(clvet("compare old.jsonl mended.jsonl").status, 0);
  write_run("policy.jsonl", {failing("image/a", "", Basis::policy)});
  EXPECT_EQ(clvet("compare old.jsonl policy.jsonl").status, 1);
  EXPECT_EQ(clvet("compare old.jsonl policy.jsonl --fail-on spec").status, 0);
  write_run("other.jsonl", {passing("blas/a")});
  EXPECT_THAT(clvet("compare old.jsonl other.jsonl").err, HasSubstr("no case in common"));
}

TEST(Compare, NamesLostCoverageAndCountsItOnRequest) {
  write_run("old.jsonl",
            {passing("image/a"), passing("image/b"), failing("image/c"), passing("image/d")});
  write_run("new.jsonl", {passing("image/a"), skipping("image/b"), skipping("image/c")});
  const Outcome run = clvet("compare old.jsonl new.jsonl");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("image/b (driver) passed before; now skipped: no such format"));
  EXPECT_THAT(lines_of(run.out).back(),
              HasSubstr("lost coverage: 1 case that passed is now skipped, 1 case that failed is "
                        "now skipped, 1 case that ran is now absent"));
  EXPECT_EQ(clvet("compare old.jsonl new.jsonl --fail-on-lost").status, 1);
  EXPECT_EQ(clvet("compare new.jsonl new.jsonl --fail-on-lost").status, 0);
}

TEST(Compare, CallsATimeSlowerOnlyBeyondTheNoise) {
  const std::string id = "color/a/size=8";
  const auto against = [&](const Record& record, const std::string& options = "") {
    write_run("old.jsonl", {timed(id, 1)}, made_up_header("Device", "bench"));
    write_run("new.jsonl", {record}, made_up_header("Device", "bench"));
    const Outcome run = clvet("compare old.jsonl new.jsonl " + options);
    return fmt::format("{}{}", run.status, run.out.substr(run.out.rfind("times,") + 6));
  };
  EXPECT_EQ(against(timed(id, 1.3)), "1 1 slower, 0 faster, 0 the same, 0 unclear\n");
  EXPECT_EQ(against(timed(id, 0.7)), "0 0 slower, 1 faster, 0 the same, 0 unclear\n");
  EXPECT_EQ(against(timed(id, 1.02)), "0 0 slower, 0 faster, 1 the same, 0 unclear\n");
  EXPECT_EQ(against(timed(id, 1.3), "--tolerance 50"),
            "0 0 slower, 0 faster, 1 the same, 0 unclear\n");
  EXPECT_EQ(against(timed(id, 1.3, 0.4)), "0 0 slower, 0 faster, 0 the same, 1 unclear\n");
  // The plain copy slowed down as much, so the machine did.
  EXPECT_EQ(against(timed(id, 1.3, 0.01, 1.3)), "0 0 slower, 0 faster, 0 the same, 1 unclear\n");
}

TEST(ReleaseReport, AMillionRecordsFitInAGibibyte) {
  write_run("head.jsonl", {});
  write_file("make.awk",
             "BEGIN { for (i = 0; i < 1000000; ++i) {\n"
             "  format = i % 7 == 0 ? fail : pass\n"
             "  printf format \"\\n\", i % 7, i / 7 % 11, i / 77 % 130, i / 10010 } }");
  const std::string id =
      "image/read/dim=%d/order=%d/type=%d/sampler=argument/filter=nearest/address=%d";
#ifdef __SANITIZE_ADDRESS__
  const char* limit = "unlimited";  // its shadow memory takes terabytes of addresses
#else
  const char* limit = "1048576";
#endif
  const Outcome run =
      shell(fmt::format("awk -v pass={} -v fail={} -f make.awk | cat head.jsonl - >big.jsonl\n"
                        "ulimit -v {}; {} report big.jsonl --html big.html --junit big.xml",
                        shell_quote(json_line(passing(id))), shell_quote(json_line(failing(id))),
                        limit, shell_quote(built("clvet"))));
  EXPECT_EQ(run.status, 1) << run.err;
  EXPECT_THAT(run.out, HasSubstr("1 finding from 142858 failures: 857142 passed"));
}

}  // namespace
}  // namespace clvet::testing
