#include <gmock/gmock.h>

#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// The lines that a filter makes of the help for `command`, which is empty for the program's own.
Strings filtered_help(const std::string& command, const std::string& filter) {
  return lines_of(
      shell(fmt::format("{} {} --help | {}", shell_quote(built("clvet")), command, filter)).out);
}

TEST(ManPage, HasEveryCommandAndOptionOfTheHelp) {
  std::string page = read_file(built("clvet.1"));
  std::erase(page, '\\');
  Strings commands = filtered_help("", R"(sed -n '/^Subcommands/I,$s/^  \([a-z]\+\) .*/\1/p')");
  ASSERT_GT(commands.size(), 7);
  for (const std::string& command : commands) {
    EXPECT_THAT(page, HasSubstr("\nfBclvet " + command + "fP"));
    EXPECT_THAT(page, HasSubstr("\n.B " + command + "\n"));
  }
  commands.emplace_back();
  for (const std::string& command : commands) {
    const Strings options = filtered_help(command, "grep -o -e '--[a-z-]*'");
    EXPECT_FALSE(options.empty()) << command;
    for (const std::string& option : options) {
      // Only the tag of the option's own paragraph has it in bold.
      EXPECT_THAT(page, HasSubstr(option + "fP")) << command;
    }
  }
}

TEST(ManPage, IsReadByGroffWithoutAWarning) {
  if (shell("command -v groff").status != 0) {
    GTEST_SKIP() << "groff is not installed";
  }
  const Outcome run =
      shell("groff -man -ww -Tascii -P-cbou -rLL=200n " + shell_quote(built("clvet.1")));
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
  for (const char* text :
       {"clvet compare OLD NEW [OPTION...]", "-o, --output FILE", "--reference NAME[:PATH]",
        "'Xgemm: MWG=64 ...'", "(list, check, bench, report, compare)", "(image, color, blas",
        "EXIT STATUS", "CLVET_DEVICE", "EXAMPLES", "SEE ALSO"}) {
    EXPECT_THAT(run.out, HasSubstr(text));
  }
  EXPECT_THAT(run.out, Not(HasSubstr("{")));
}

}  // namespace
}  // namespace clvet::testing
