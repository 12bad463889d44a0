#include "suites/user/files.hpp"
#include "suites/user/suite.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* writes_scale = "kernel void k(global int* y) { y[0] = SCALE; }\n";

void write_scale_test(const std::string& path, const std::string& head, int expected) {
  write_file(path, fmt::format("source = 'k.cl'\nkernel = 'k'\nglobal = 1\n{}\n[arguments]\n"
                               "y = {{ output = 'int', size = 1, expect = {} }}\n",
                               head, expected));
}

// Each form of #include adds a bit of its own to SCALE, which comes to 511.
void write_every_form(const std::string& folder, int expected) {
  const auto put = [&](const std::string& name, const std::string& text) {
    write_file(folder + "/" + name, text);
  };
  put("src/once.h", "#pragma once\n#ifdef ONCE\n#error twice\n#endif\n#define ONCE 1\n");
  put("src/term.h", "+ 1\n");
  put("src/impl_int.h", "#define PASTED 4\n");
  put("src/impl_long.h", "#define PASTED 0\n");
  put("src/private.cl", "// No reproducer has a use for this.\n");
  put("src/never.h", "#error never\n");
  put("src/sub/outer.h", "\xEF\xBB\xBF#include \"inner.h\"\r\n#include \"../../up.h\"\r\n");
  put("src/sub/inner.h", "#define NESTED 8");
  put("src/inner.h", "#define NESTED 0\n");
  put("up.h", "#define UP 16\n");
  put("my inc/angle.h", "#define ANGLE 32\n");
  put("other/fast/picked.h", "#define PICKED 64\n");
  put("src/self.h",
      "#ifndef AGAIN\n#define AGAIN\n#include \"self.h\"\n#else\n#define SELF 128\n#endif\n");
  put("src/device.h", "#define DEVICE 256\n");
  put("src/k.cl", R"(#ifdef UNSET
#include "once.h"
#include "never.h"
#include "absent.h"
#else
#include "once.h"
#endif
#include "./once.h"
// #include "never.h"
/*
#include "never.h"
*/
#define QUOTE(name) #name
#define HEADER_(type) QUOTE(impl_##type.h)
#define HEADER(type) HEADER_(type)
#include HEADER(T)
#inc\
lude /* a comment
that goes on */ "sub/outer.h"
#include <angle.h>
#include "picked.h"
#include "self.h"
#if __OPENCL_C_VERSION__ >= 100
#include "device.h"
#endif
kernel void k(global int* y) {
  y[0] = ONCE + PASTED + NESTED + UP + ANGLE + PICKED + SELF + DEVICE
#include "term.h"
#include "term.h"
  ;
}
)");
  write_scale_test(
      folder + "/src/t.toml",
      "options = '-DT=int -I \"../my inc\" -I..\\other\\{way}'\n[axes]\nway = ['fast']", expected);
  // PoCL looks in the current folder first.
  write_file("angle.h", "#error the current folder's\n");
  write_file("once.h", "#error the current folder's\n");
}

void expect_every_form_on(const TestDriver& one) {
  SCOPED_TRACE(one.name);
  const std::string file = "\"$(echo */src/t.toml)/check=values\"";
  write_every_form("a \"b\"\n\xE9", 511);
  const Outcome right = clvet("check " + file, one.variables);
  EXPECT_EQ(right.status, 0) << right.text();

  // With the driver's cache as that run left it.
  write_file("a \"b\"\n\xE9/my inc/angle.h", "#define ANGLE 0\n");
  EXPECT_THAT(clvet("check " + file, one.variables).record("values")["got"], HasSubstr("479"));
  ASSERT_EQ(clvet("repro " + file + " -o shown.c", one.variables).status, 0);
  EXPECT_THAT(read_file(scratch() / "shown.c"), Not(HasSubstr("No reproducer has a use")));
  const Outcome alone = shell(
      "rm -r a\\ *; mkdir empty; cc -std=c99 -Wall -Wextra -Werror shown.c -lOpenCL && "
      "TMPDIR=$PWD/empty ./a.out; ls empty; rm -r empty",
      one.variables);
  EXPECT_THAT(alone.out, HasSubstr("got      479\nexpected 511")) << alone.text();
  EXPECT_THAT(alone.out, Not(HasSubstr("clvet-")));
}

TEST(UserIncludes, AreTheCompilersInEveryFormAndGoIntoTheReproducer) {
  expect_every_form_on(driver("pocl-3"));
}

TEST(ReleaseUserIncludes, AreTheCompilersOnEveryDriver) {
  for (const TestDriver& one : drivers()) {
    if (!one.library.empty()) {
      expect_every_form_on(one);
    }
  }
}

TEST(UserIncludes, AllCountForTheHashThatResumeNeeds) {
  const auto hash = [](const std::string& folder) {
    return user_suite::make({scratch() / folder / "src/t.toml"}).tests.front().file->hash;
  };
  write_every_form("here", 511);
  for (const std::string name : {"src/once.h", "src/impl_int.h", "src/sub/inner.h", "up.h",
                                 "my inc/angle.h", "other/fast/picked.h", "src/private.cl"}) {
    write_every_form("there", 511);
    EXPECT_EQ(hash("there"), hash("here"));
    write_file("there/" + name, "// changed\n");
    EXPECT_EQ(hash("there") == hash("here"), name == "src/private.cl") << name;
  }
}

TEST(UserIncludes, AreAmongTheFilesThatARunReads) {
  const Strings expected = {
      write_file("k.cl", "#include NAME\n"), write_file("a.h", ""), write_file("x-3.bin", ""),
      write_file("t.toml",
                 "source = 'k.cl'\nkernel = 'k'\nglobal = 1\noptions = '-DNAME=\"a.h\"'\n[axes]\n"
                 "n = [3]\n[arguments]\ny = { in_out = 'int', size = 1, file = 'x-{n}.bin' }")};
  write_file("x-old.bin", "");
  EXPECT_THAT(user_suite::make({expected.back()}).tests.front().files_read,
              ::testing::UnorderedElementsAreArray(expected));
}

TEST(UserIncludes, ThroughLinksAndAbsoluteNamesAreReproduced) {
  write_file("real/deep/a.h", "#include \"../b.h\"\n");
  write_file("real/b.h", "#define B 2\n");
  const std::string absolute = write_file("far/c.h", "#define SCALE (B + 5)\n");
  write_file("t/k.cl",
             fmt::format("#include \"link/a.h\"\n#include <{}>\n{}", absolute, writes_scale));
  std::filesystem::create_directory_symlink("../real/deep", scratch() / "t/link");
  write_scale_test("t/t.toml", "", 8);
  ASSERT_EQ(clvet("repro t/t.toml/check=values -o shown.c").status, 0);
  EXPECT_THAT(shell("rm -r real far t; cc shown.c -lOpenCL && ./a.out").out,
              HasSubstr("got      7\n"));
}

TEST(UserIncludes, HaveTheirOwnNameAndLineInTheLog) {
  write_file("my inc/a.h", "\r\n\r\nint broken(;\r\n");
  write_file("k.cl", std::string("#include \"a.h\"\n") + writes_scale);
  write_scale_test("t.toml", "options = \"-I'my inc'\"", 1);
  const std::string log = clvet("check t.toml/check=values").record("values")["got"];
  EXPECT_THAT(log, HasSubstr(" my inc/a.h:3:"));
  EXPECT_THAT(log, HasSubstr(" k.cl:2:"));
}

TEST(Init, ReadsWhatIsIncludedInAnyBranch) {
  write_file("types.h", "#pragma once\ntypedef short real;\n");
  write_file("arguments.h", "global real* out\n");
  write_file("k.cl",
             "#if 0\n#include \"types.h\"\n#endif\n#include \"types.h\"\n"
             "kernel void k(\n#include \"arguments.h\"\n) { out[get_global_id(0)] = 1; }");
  EXPECT_EQ(clvet("init k.cl").status, 0);
  EXPECT_THAT(read_file(scratch() / "k.toml"), HasSubstr("out = { output = \"short\""));
}

}  // namespace
}  // namespace clvet::testing
