#include "suites/user/files.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

struct Bug {
  std::string kernel;
  std::string promises;
  std::string said;
};

class UserBug : public ::testing::TestWithParam<Bug> {};

TEST_P(UserBug, BreaksJustItsPromiseWithNoReference) {
  const Bug& bug = GetParam();
  write_test("t", bug.kernel, doubling());
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_EQ(broken(run), bug.promises);
  EXPECT_THAT(run.out, HasSubstr(bug.said));
  EXPECT_EQ(reproduce("t.toml"), 1);
  EXPECT_EQ(reproduce("t.toml", fmt::format(R"(s/"{}", &/"twice", \&/)", bug.kernel)), 0);

  const Outcome timed = clvet("bench t.toml");
  EXPECT_EQ(timed.record("size=13").has("seconds/kernel"), bug.promises == "groups");
}

INSTANTIATE_TEST_SUITE_P(
    Planted, UserBug,
    ::testing::Values(Bug{"overruns", "bounds", "out[13], where it has 13 elements"},
                      Bug{"underruns", "bounds", "a write before the start of out"},
                      Bug{"copies_guards", "bounds", "a write past the end of out"},
                      Bug{"spoils_input", "inputs", "the input in was changed"},
                      Bug{"skips_last", "written", "out[12]"},
                      Bug{"reads_beyond", "reads", "memory that is not an input"},
                      Bug{"accumulates", "reads", "is an in_out"},
                      Bug{"minds_group", "groups", "against the driver's choice"}),
    [](const auto& test) { return test.param.kernel; });

TEST(UserKernel, ThatIsRightPassesEveryPromiseAndIsTimed) {
  write_test("t", "twice", doubling(expect_double));
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(run.ids("pass").size(), 7);
  EXPECT_EQ(clvet("repro t.toml").status, 3);
  const Line timed = clvet("bench t.toml/size=16").record("user/t/size=16");
  EXPECT_GT(timed.number("seconds/kernel"), 0);
  EXPECT_EQ(timed.number("bytes"), 128);
}

TEST(UserKernel, WithNoReferenceIsSaidNotToBeJudged) {
  write_test("t", "three_ulps_off", doubling());
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("the values of out were not judged"));
  EXPECT_EQ(run.record("check=values")["status"], "skip");
  const Outcome alone = clvet("check t.toml/check=values");
  EXPECT_EQ(alone.status, 3);
  EXPECT_THAT(alone.out, HasSubstr("t.toml has no reference"));
  EXPECT_THAT(clvet("bench t.toml").out, HasSubstr("none for out, whose values are not judged"));
}

TEST(UserKernel, WithAReferenceForSomeResultsNamesTheRest) {
  write_file("k.cl",
             "kernel void k(global int* y, global int* z) { y[0] = 1; z[0] = 2; }\n"
             "kernel void plain(global int* y) { y[0] = 1; }");
  for (const auto& [expect, reference] :
       {std::pair(", expect = 1", ""), {"", "[reference]\nkernel = 'plain'\narguments = ['y']"}}) {
    write_file("t.toml", fmt::format("source = 'k.cl'\nkernel = 'k'\nglobal = 1\n[arguments]\n"
                                     "y = {{ output = 'int', size = 1{} }}\n"
                                     "z = {{ in_out = 'int', size = 1 }}\n{}",
                                     expect, reference));
    const Outcome run = clvet("check t.toml/check=values");
    EXPECT_EQ(run.ids("pass"), Strings{"user/t/check=values"}) << run.text();
    EXPECT_THAT(run.record("unjudged=rest")["reason"], HasSubstr("the values of z were not"));
  }
}

TEST(UserKernel, OfIntegersFailsInPlainWords) {
  write_file("k.cl", "kernel void k(global const int* x, global int* y) { y[0] = 1; }");
  write_file("t.toml",
             "source = 'k.cl'\nkernel = 'k'\nglobal = 1\n[arguments]\n"
             "x = { input = 'int', size = 1, value = -3 }\n"
             "y = { output = 'int', size = 1, expect = 'x[i] * 0' }");
  const Line record = clvet("check t.toml/check=values").record("values");
  EXPECT_EQ(record["allowed"], "0");
  EXPECT_EQ(record["got"], "1; the largest errors are 1 ulp and 1 absolute");
  EXPECT_EQ(record["input"], "k on 1 work-item; y[0]");
}

TEST(UserKernel, ThatReadsStaleLocalMemoryVaries) {
  write_test("t", "twice", doubling());
  // It writes what the last launch left in local memory, and adds to it.
  write_file("kernels.cl",
             "kernel void twice(global float* in, global float* out, int n) {\n"
             "  volatile local int left[1];\n  out[get_global_id(0) % n] = left[0]++ & 255;\n}\n");
  const Outcome run = clvet("check t.toml/check=repeats --full");
  EXPECT_EQ(run.record("repeats")["pattern"], "results that vary between runs") << run.text();
  EXPECT_EQ(reproduce("t.toml/check=repeats"), 1);
}

TEST(UserTolerance, IsInUlpsAbsoluteOrRelative) {
  // Each result is in [1, 1.5], where an ulp is 2^-23.
  const std::vector<std::pair<std::string, int>> statuses = {{"", 1},
                                                             {", ulps = 2.9", 1},
                                                             {", ulps = 3", 0},
                                                             {", absolute = '2.9 * 2^-23'", 1},
                                                             {", absolute = '3 * 2^-23'", 0},
                                                             {", relative = '1.9 * 2^-23'", 1},
                                                             {", relative = '3 * 2^-23'", 0}};
  for (const auto& [tolerance, status] : statuses) {
    std::string text = doubling(expect_double + tolerance);
    write_test("t", "three_ulps_off", text.insert(text.find(" }"), ", random = [0.51, 0.75]"));
    const Outcome run = clvet("check t.toml/check=values");
    EXPECT_EQ(run.status, status) << tolerance << run.text();
    EXPECT_EQ(run.out.find("the largest errors are 3 ulps") != std::string::npos, status == 1);
  }
}

TEST(UserReference, MayBeASecondKernel) {
  const std::string reference = "[reference]\nkernel = 'twice_again'";
  write_test("right", "twice", doubling() + reference);
  write_test("wrong", "three_ulps_off", doubling() + reference);
  write_test("both", "skips_last", doubling() + "[reference]\nkernel = 'skips_last'");
  write_test("bad_reference", "twice", doubling() + "[reference]\nkernel = 'overruns'");
  const Outcome run = clvet("check *.toml user/check=values");
  EXPECT_EQ(run.ids("pass"), Strings{"user/right/n=13/check=values"}) << run.text();
  EXPECT_THAT(run.record("bad_reference")["what"], HasSubstr("in the reference kernel"));
  EXPECT_EQ(reproduce("wrong.toml"), 1);
  EXPECT_EQ(reproduce("wrong.toml", R"(s/"three_ulps_off", &/"twice", \&/)"), 0);
  EXPECT_FALSE(clvet("bench wrong.toml").record("size").has("seconds/kernel"));
}

TEST(UserReference, MayBeAnotherDevice) {
  write_file("vendors/a.icd", driver("pocl-3").library);
  write_file("vendors/b.icd", driver("oclgrind").library);
  const Variables two = {{"OCL_ICD_VENDORS", scratch() / "vendors"}};
  write_test("t", "twice", doubling() + "[reference]\ndevice = 'oclgrind'");
  const Outcome same = clvet("check t.toml --device 0:0", two);
  EXPECT_EQ(same.ids("pass").size(), 7) << same.text();
  EXPECT_THAT(same.header["test_files/0/reference"], HasSubstr("Oclgrind"));
  EXPECT_TRUE(clvet("bench t.toml --device 0:0", two).record("size").has("seconds/kernel"));
  EXPECT_THAT(clvet("check t.toml --device 1:0", two).record("values")["reason"],
              HasSubstr("it is the device under test"));

  // Of the two, PoCL alone has OpenCL 3.
  write_file("kernels.cl",
             "kernel void twice(global float* in, global float* out, int n) {\n"
             "  out[get_global_id(0) % n] = __OPENCL_VERSION__;\n}\n");
  EXPECT_EQ(broken(clvet("check t.toml --device 0:0", two)), "values");
  EXPECT_EQ(clvet("check t.toml/check=values --device 0:0 --in-process", two).status, 1);
  EXPECT_EQ(clvet("bench t.toml --device 0:0", two).status, 1);
  EXPECT_THAT(clvet("repro t.toml --device 0:0", two).out, HasSubstr("allowed  120"));
}

TEST(UserVariants, MustAgreeWithTheFirst) {
  write_test("t", "small_groups",
             doubling("", "global = 16\nlocal = 'group'") + "[variants]\ngroup = [4, 8, 16]");
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(run.ids("fail"), Strings{"user/t/n=13/group=16/check=groups"}) << run.text();
  EXPECT_EQ(reproduce("t.toml"), 1);
  EXPECT_EQ(clvet("bench t.toml/group=8,16").ids("fail"), Strings{"user/t/group=16/size=13"});
}

// With SPIN at 0 it is by far the fastest, and wrong at odd sizes alone, which are not timed.
constexpr const char* spinning = R"(kernel void twice(global float* in, global float* out, int n) {
  const int i = get_global_id(0);
  for (volatile int spin = 0; spin < SPIN; ++spin) {}
  if (i < (SPIN == 0 ? n & ~1 : n)) out[i] = SPIN == 1 ? 0 : 2 * in[i];
})";

Outcome tune(const std::string& spins, const std::string& reference, const std::string& keys = "") {
  write_test("t", "twice",
             doubling(reference,
                      "global = 16\nlocal = 16\noptions = '-DSPIN={spin}'\nwhere = 'spin != 7'") +
                 "[bench]\nsizes = [16]\n[variants]\nspin = " + spins);
  write_file("kernels.cl", spinning);
  return clvet("tune t.toml" + keys);
}

TEST(UserTune, NeverOffersAWrongVariant) {
  for (const char* reference : {expect_double, ""}) {
    const Outcome run = tune("[1000000, 0, 1, 7, 30000]", reference);
    EXPECT_EQ(run.status, 0) << run.text();
    EXPECT_THAT(run.out, HasSubstr("4 of 4 variants tried, 2 rejected; use spin=30000,"));
    EXPECT_THAT(run.out, HasSubstr("spin=0  rejected: fail in user/t/n=13/spin=0/"));
    EXPECT_EQ(run.out.find("only shown to agree") != std::string::npos, *reference == '\0');
  }
}

TEST(UserTune, SaysWhenTheUsualVariantIsBestOrWrong) {
  EXPECT_THAT(tune("[30000, 1000000]", expect_double).out, HasSubstr("keep spin=30000"));
  const Outcome mended = tune("[0, 30000]", expect_double);
  EXPECT_EQ(mended.status, 1);
  EXPECT_THAT(mended.out, HasSubstr("use spin=30000"));
  const Outcome hopeless = tune("[30000, 0, 1]", expect_double, "/spin=0,1");
  EXPECT_EQ(hopeless.status, 1);
  EXPECT_THAT(hopeless.out, HasSubstr("none can be offered"));
  EXPECT_EQ(clvet("tune t.toml blas/axpy/type=f32").status, 2);
  write_test("t", "twice", doubling());
  EXPECT_THAT(clvet("tune t.toml").err, HasSubstr("has no [variants]"));
}

TEST(UserKernel, ThatCrashesOrNeverEndsIsAFinding) {
  write_test("crash", "crashes", doubling());
  write_test("hang", "never_ends", doubling("", "global = 1\nlocal = 1"));
  EXPECT_EQ(clvet("check crash.toml/check=bounds").ids("crash").size(), 1);
  EXPECT_EQ(reproduce("crash.toml"), 1);
  const Outcome run = clvet("check hang.toml --timeout 2");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.ids("timeout").size(), 1) << run.text();
  EXPECT_EQ(run.ids("skip").size(), run.records.size() - 1);
}

TEST(UserKernel, ThatDoesNotBuildGivesItsOwnFileAndLine) {
  write_file("sub dir/common.h",
             "#pragma once\n\n#define TWO 2\n#ifdef BAD\nint broken(;\n#endif\n");
  write_file(
      "sub dir/k.cl",
      "#include \"common.h\" /* a comment\n that goes on */\n#if 0\n#include \"common.h\"\n#endif\n"
      "kernel void k(global float* in, global float* out, int n) {\n  out[0] = TWO * typo;\n}\n");
  write_file("sub dir/t.toml", "source = 'k.cl'\nkernel = 'k'\noptions = '-DBAD'\n" + doubling());
  const Outcome run = clvet("check 'sub dir/t.toml' --junit junit.xml");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("1 finding"));
  EXPECT_THAT(run.out, HasSubstr("sub dir/common.h:5:"));
  EXPECT_THAT(run.out, HasSubstr("sub dir/k.cl:7:"));
  EXPECT_EQ(reproduce("'sub dir/t.toml'"), 1);
}

TEST(UserKernel, BeyondTheDeviceIsSkipped) {
  write_test("group", "twice", doubling("", "global = 1000000\nlocal = 1000000"));
  write_test("image", "paint",
             "global = 1\n[arguments]\nin = { input = 'float4', size = 1 }\n"
             "out = { output = 'image2d', size = [1000000, 1] }");
  const Outcome run = clvet("check group.toml image.toml");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("its work-group is beyond the device's limit"));
  EXPECT_THAT(run.out, HasSubstr("out is beyond the device's largest image"));
}

TEST(UserKernel, HasBaselinesReportsAndCommandsThatRun) {
  write_test("t", "overruns", doubling(expect_double));
  write_test("other", "skips_last", doubling());
  const Outcome first = clvet("check t.toml other.toml --results first.jsonl --html page.html");
  EXPECT_THAT(read_file(scratch() / "page.html"), HasSubstr("test file"));
  const std::size_t rerun = first.out.find("rerun ") + 5;
  EXPECT_EQ(shell(first.out.substr(rerun, first.out.find('\n', rerun) - rerun)).status, 1);
  EXPECT_EQ(clvet("check user/t/n=13/check=bounds").status, 1);
  EXPECT_EQ(clvet("report first.jsonl --write-baseline known.txt").status, 0);
  EXPECT_EQ(clvet("report first.jsonl --baseline known.txt").status, 0);
  EXPECT_EQ(clvet("check t.toml --baseline known.txt").status, 0);

  write_test("t", "spoils_input", doubling(expect_double));
  EXPECT_EQ(clvet("check t.toml --baseline known.txt").status, 1);
  const Outcome resumed = clvet("check t.toml other.toml --results first.jsonl --resume");
  EXPECT_THAT(resumed.err, HasSubstr("another text of test files or kernels"));
  EXPECT_THAT(clvet("check t.toml --results t.toml").err,
              HasSubstr("would overwrite the test file"));
}

TEST(ReleaseUserKernel, RunsInProcessOnIntelsRuntime) {
  if (driver("intel").library.empty()) {
    GTEST_SKIP() << "Intel's runtime is not installed";
  }
  write_test("t", "twice", doubling(expect_double));
  EXPECT_EQ(clvet("check t.toml --in-process", driver("intel").variables).status, 0);
}

}  // namespace
}  // namespace clvet::testing
