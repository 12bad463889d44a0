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

// The tests' other runs turn it off, to save time.
Outcome with_simulator(const std::string& arguments) {
  driver("oclgrind");
  return clvet(arguments, {{"CLVET_OCLGRIND", ""}});
}

void write_planted() {
  write_file("planted.cl", read_file(source_file("tests/suites/user/planted.cl")));
  write_file("t.toml", R"~(source = "planted.cl"
kernel = "sum"
options = "-DBUG={bug}"
global = "round_up(n, 64)"
local = 64
[axes]
bug = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
n = [100]
[arguments]
x = { input = "int", size = "n", random = [1, 100] }
parts = { output = "int", size = "div_up(n, 64)", compare = "sum", expect = "sum(k in 0:n, x[k])" }
total = { in_out = "int", size = 1, value = 0, expect = "sum(k in 0:n, x[k])" }
y = { output = "float", size = "n", expect = "x[min(i + 1, n - 1)] / 4" }
n = { scalar = "int" })~");
}

TEST(ReleaseSimulatorPromise, TwelveUsualBugsAreCaughtByOneCheck) {
  write_planted();
  const Outcome run = with_simulator("check t.toml");
  const Strings promises = {"",        "simulator", "simulator", "simulator", "simulator",
                            "written", "simulator", "bounds",    "reads",     "values",
                            "reads",   "values",    "inputs"};
  for (std::size_t bug = 1; bug < promises.size(); ++bug) {
    EXPECT_EQ(run.record(fmt::format("bug={}/n=100/check={}", bug, promises[bug]))["status"],
              "fail")
        << bug;
  }
  EXPECT_THAT(run.ids("pass"), ::testing::Contains(::testing::HasSubstr("bug=0/")).Times(7));
}

TEST(SimulatorPromise, CatchesWhatARealDeviceHides) {
  write_planted();
  const Outcome run = with_simulator("check t.toml/bug=0,1,2,3,4,6/check=simulator");
  EXPECT_EQ(run.ids("pass"), Strings{"user/t/bug=0/n=100/check=simulator"}) << run.text();
  for (const auto& [bug, said] : {std::pair(1, "Invalid read.*planted.cl:10"),
                                  {2, "Invalid write.*local memory.*planted.cl:11"},
                                  {3, "data race at local memory"},
                                  {4, "data race at local memory"},
                                  {6, "data race at global memory.*planted.cl:23"}}) {
    EXPECT_THAT(run.record(fmt::format("bug={}/", bug))["what"], ::testing::ContainsRegex(said));
  }
  // The reproducer finds the simulator by itself.
  ASSERT_EQ(with_simulator("repro t.toml/bug=1/check=simulator -o shown.c").status, 0);
  EXPECT_THAT(shell("cc shown.c -lOpenCL && ./a.out").out, ::testing::HasSubstr("Invalid read"));
}

TEST(SimulatorPromise, HasTheSmallSizesOrElseTheSmallest) {
  for (const auto& [sizes, chosen] :
       {std::pair("[100000, 64, 1]", "n=1 n=64"), {"[200000, 100000]", "n=100000"}}) {
    std::string text = doubling("", "global = 'n'");
    write_test("t", "twice", text.replace(text.find("[13]"), 4, sizes));
    Strings found;
    for (const std::string& id : lines_of(clvet("list t.toml/check=simulator").out)) {
      found.push_back(split(id, '/').at(2));
    }
    EXPECT_EQ(join(found, " "), chosen);
  }
}

TEST(ReleaseSimulatorPromise, IsASkipThatSaysWhy) {
  const auto reason = [](const Outcome& run) {
    EXPECT_EQ(run.status, 3) << run.text();
    return run.record("check=simulator")["reason"];
  };
  const std::string check = "check t.toml/check=simulator";
  write_test("t", "twice", doubling("", "global = 1000000"));
  EXPECT_THAT(reason(clvet(check)), ::testing::HasSubstr("turns Oclgrind off"));
  EXPECT_THAT(reason(with_simulator(check)), ::testing::HasSubstr("would take too long"));
  EXPECT_EQ(clvet(check, {{"CLVET_OCLGRIND", "/absent.so"}}).status, 2);
  write_doubler("\n#if __OPENCL_VERSION__ < 200\n#error too old\n#endif");
  EXPECT_THAT(reason(with_simulator(check)), ::testing::ContainsRegex("cannot build it.*too old"));
  write_doubler("while (n > 0) unused = i;");
  EXPECT_THAT(reason(with_simulator(check + " --timeout 1")),
              ::testing::HasSubstr("would take more than 1 s"));
}

TEST(ReleaseSimulatorPromise, TakesAKernelThatIsBuiltForALaterVersion) {
  write_file("k.cl", "kernel void k(global float* y) { y[0] = vload4(0, y).x; }");
  write_file("t.toml",
             "source = 'k.cl'\nkernel = 'k'\nglobal = 1\noptions = '-cl-std=CL3.0'\n"
             "axes.n = [3, 4]\narguments.y = { in_out = 'float', size = 'n' }");
  const Outcome run = with_simulator("check t.toml/check=simulator");
  EXPECT_EQ(run.ids("fail"), Strings{"user/t/n=3/check=simulator"}) << run.text();
  EXPECT_EQ(run.ids("pass"), Strings{"user/t/n=4/check=simulator"});
}

TEST(SimulatorPromise, DoesNotStandInForADeviceThatSkipsEverything) {
  write_test("t", "twice", doubling("", "global = 8192\nlocal = 8192"));
  const Outcome run = with_simulator("check t.toml");
  EXPECT_EQ(run.ids("pass"), Strings{"user/t/n=13/check=simulator"}) << run.text();
  EXPECT_EQ(run.status, 3);
}

TEST(ReleaseSimulatorPromise, KeepsTuneFromOfferingARace) {
  write_doubler("if (RACE) shared[0] = i; else for (volatile int k = 0; k < 300; ++k) {}");
  write_file("t.toml", "options = '-DRACE={race}'\n" + read_file(scratch() / "t.toml") +
                           "[variants]\nrace = [1, 0]");
  EXPECT_THAT(with_simulator("tune t.toml --budget 5").out,
              ::testing::ContainsRegex("race=1  rejected: fail in .*check=simulator"));
}

}  // namespace
}  // namespace clvet::testing
