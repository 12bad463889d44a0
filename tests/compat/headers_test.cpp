// The headers that come with our libclblast.so.1, beside CLBlast's own.
#include <gmock/gmock.h>

#include "compat/libraries.hpp"

namespace clvet::testing {
namespace {

Strings declarations_in(const std::string& folder) {
  const Outcome run = shell(shell_quote(source_file("tests/compat/describe_headers.sh")) + " " +
                            shell_quote(folder));
  EXPECT_EQ(run.status, 0) << run.err;
  return lines_of(run.out);
}

TEST(ClblastHeaders, DeclareWhatClblastsDo) {
  if (!std::filesystem::exists("/usr/include/clblast.h")) {
    GTEST_SKIP() << "CLBlast's headers are not installed";
  }
  const Strings theirs = declarations_in("/usr/include");
  EXPECT_THAT(theirs, ::testing::Contains(::testing::ContainsRegex("^CLBlast\\w+ F")).Times(235));
  EXPECT_THAT(declarations_in(built("compat/include")), ::testing::ContainerEq(theirs));
}

TEST(ReleaseClblastHeaders, AMistakeInThemIsNoticed) {
  const Strings right = declarations_in(built("compat/include"));
  shell("cp -r " + shell_quote(built("compat/include")) +
        " wrong; sed -i 's/kLower = 122/kLower = 123/; /Her2k/,/;/s/Real beta/T beta/' "
        "wrong/clblast.h\n"
        "sed -i 's/cl_half beta/float beta/' wrong/clblast_c.h\n"
        "sed -i s/RTZ/RTE/ wrong/clblast_half.h");
  const Strings wrong = declarations_in(scratch() / "wrong");
  Strings changed;
  std::ranges::copy_if(right, std::back_inserter(changed), [&](const std::string& line) {
    return std::ranges::count(wrong, line) == 0;
  });
  for (const char* name : {"Triangle::kLower", "Her2k", "CLBlastHgemm", "halves"}) {
    EXPECT_THAT(changed, ::testing::Contains(::testing::StartsWith(name)));
  }
}

}  // namespace
}  // namespace clvet::testing
