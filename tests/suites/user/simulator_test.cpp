// What only Oclgrind can see in a test file's kernel.
#include "suites/user/files.hpp"
#include "support/drivers.hpp"
#include "support/oclgrind.hpp"

namespace clvet::testing {
namespace {

// A kernel that gives the right values on any real device. `statements` are its line 3.
void write_doubler(const std::string& statements) {
  write_file("k.cl",
             "kernel void twice(global const float* in, global float* out, int n) {\n"
             "  local float shared[16]; const int i = get_global_id(0); volatile float unused;\n" +
                 statements + "\n  if (i < n) out[i] = 2 * in[i];\n}\n");
  write_file("t.toml", "source = 'k.cl'\nkernel = 'twice'\n" +
                           doubling(expect_double, "global = 16\nlocal = 16"));
}

struct Mistake {
  const char* name;
  const char* statements;
  const char* report;
};

class UndefinedBehaviour : public ::testing::TestWithParam<Mistake> {};

TEST_P(UndefinedBehaviour, IsAFindingWithItsLine) {
  write_doubler(GetParam().statements);
  const Outcome run = check_under_oclgrind("t.toml/check=values");
  expect_report(run, std::string(GetParam().report) + ".* k.cl:3");
  EXPECT_EQ(broken(run), "values");
}

INSTANTIATE_TEST_SUITE_P(
    , UndefinedBehaviour,
    ::testing::Values(
        Mistake{"Race", "shared[i] = i; unused = shared[15 - i];", "data race"},
        Mistake{"Divergence", "if (i < 8) barrier(CLK_LOCAL_MEM_FENCE);", "divergence"},
        Mistake{"ReadPastTheEnd", "if (i == n) unused = in[i];", "Invalid read"},
        Mistake{"ReadBeforeTheStart", "if (i < n) unused = in[i - 1];", "Invalid read"},
        Mistake{"WritePastTheEnd", "if (i == n) out[i] = 1;", "Invalid write"},
        Mistake{"LocalOverrun", "((volatile local float*)shared)[i + 1] = i;", "Invalid"}),
    [](const auto& row) { return row.param.name; });

TEST(Simulator, ASoundKernelPasses) {
  write_doubler("shared[i] = i; barrier(CLK_LOCAL_MEM_FENCE); unused = shared[15 - i];");
  expect_clean_under_oclgrind("t.toml", 6);
}

TEST(Simulator, AReportCountsInOneProcessToo) {
  write_doubler("if (i == n) unused = in[i];");
  expect_report(check_under_oclgrind("t.toml/check=values --in-process"), "Invalid read");
}

TEST(Simulator, AReportNamesTheIncludedFile) {
  write_file("peek.h", "\nfloat peek(global const float* p) { return p[100]; }\n");
  write_doubler("unused = peek(in);");
  write_file("k.cl", "#include \"peek.h\"\n" + read_file(scratch() / "k.cl"));
  expect_report(check_under_oclgrind("t.toml/check=values"), "Invalid read.*peek.h:2");
}

TEST(Simulator, AReproducerFailsOnAReportAlone) {
  write_doubler("if (i == n) unused = in[i];");
  const Variables& oclgrind = driver("oclgrind").variables;
  const Outcome written = clvet("repro t.toml/check=values -o shown.c", oclgrind);
  ASSERT_EQ(written.status, 0) << written.text();
  const std::string build_and_run = "cc -Wall -Werror shown.c -lOpenCL && ./a.out";
  const Outcome shown = shell(build_and_run, oclgrind);
  EXPECT_EQ(shown.status, 1) << shown.text();
  EXPECT_THAT(shown.out, ::testing::HasSubstr("Invalid read"));
  EXPECT_EQ(shell("sed -i 's/i == n/i == 0/' shown.c && " + build_and_run, oclgrind).status, 0);
}

}  // namespace
}  // namespace clvet::testing
