#include "suites/user/files.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

// In the scratch folder, so that their paths, and so the driver's cache, are the same every time.
Outcome on_examples(const std::string& arguments, const Variables& variables = {}) {
  std::filesystem::copy(
      source_file("examples"), scratch() / "examples",
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::skip_existing);
  return clvet(arguments, variables);
}

TEST(Examples, Pass) {
  const Outcome run = on_examples("check examples");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("skip"), ::testing::Each(::testing::EndsWith("check=simulator")));
  EXPECT_TRUE(run.header.has("test_files/5/name"));
}

TEST(Examples, HaveBrokenTwinsThatFail) {
  for (const auto& [name, id] : {std::pair("overrun", "width=37/height=48/tile=16/check=bounds"),
                                 {"missing_barrier", "n=1000/group=256/per_item=1/check=values"},
                                 {"precision_loss", "columns=100/rows=3/group=64/check=values"}}) {
    const Outcome run = on_examples(fmt::format("check examples/broken/{}.toml", name));
    EXPECT_EQ(run.status, 1) << run.text();
    EXPECT_EQ(run.record(id)["status"], "fail");
  }
}

TEST(ReleaseExamples, AreTimedAndPassOnEveryDriver) {
  const Outcome timed = on_examples("bench examples/*.toml");
  EXPECT_EQ(timed.ids("pass").size(), timed.records.size()) << timed.text();
  for (const TestDriver& one : drivers()) {
    if (!one.library.empty()) {
      // The distribution's Python is the one that has numpy.
      const Variables more = {{"CLVET_OCLGRIND", ""}, {"PATH", "/usr/bin:/bin"}};
      const Outcome run = on_examples("check examples examples/numpy", one.variables + more);
      EXPECT_EQ(run.status, 0) << one.name << "\n" << run.text();
      EXPECT_EQ(on_examples("check examples/broken/*.toml", one.variables).status, 1) << one.name;
    }
  }
}

struct Step {
  std::string command;
  Strings printed;
};

// Of its console blocks. "$ " begins a command and "> " goes on with one; the rest is output.
std::vector<Step> steps_of(const std::string& page) {
  std::vector<Step> steps;
  bool is_console = false;
  for (const std::string& line : lines_of(read_file(source_file(page)))) {
    if (line.starts_with("```")) {
      is_console = line == "```console";
    } else if (is_console && line.starts_with("$ ")) {
      steps.push_back({line.substr(2)});
    } else if (is_console && line.starts_with('>')) {
      steps.back().command += "\n" + line.substr(std::min<std::size_t>(line.size(), 2));
    } else if (is_console) {
      steps.back().printed.push_back(line);
    }
  }
  return steps;
}

// What differs between machines and runs is cut short by "...".
TEST(Tutorial, PrintsWhatItSays) {
  driver("oclgrind");
  on_examples("--version");
  const std::vector<Step> steps = steps_of("docs/tutorial.md");
  ASSERT_GT(steps.size(), 5);
  int status = 0;
  for (const auto& [command, printed] : steps) {
    const Outcome run =
        shell(fmt::format("PATH={}:$PATH; (exit {})\n{}", shell_quote(built("")), status, command),
              {{"CLVET_OCLGRIND", ""}});
    status = run.status;
    ASSERT_LE(status, 1) << command << "\n" << run.text();
    for (const std::string& line : printed) {
      EXPECT_THAT(run.out, HasSubstr(line.substr(0, line.find("...")))) << command;
    }
  }
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace clvet::testing
