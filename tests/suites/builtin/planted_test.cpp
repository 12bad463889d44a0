#include <gmock/gmock.h>

#include "support/posing.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// A build takes seconds, so a neighbouring case of the same run is the control.
struct BuiltinDefect {
  std::string name;
  std::string selector;  // of a few cases
  std::string failing;   // a part of the id of the one that must fail
  std::string find;
  std::string put;
  std::string on = "pocl-3";
};

// The call whose last operand is loaded by `load` returns `put`.
BuiltinDefect in_call(const std::string& name, const std::string& selector,
                      const std::string& failing, const std::string& load, const std::string& call,
                      const std::string& put) {
  const std::string before = load + "s[i];\n  returned[i] = ";
  return {name, selector, failing, before + call + ";", before + put + ";"};
}

const std::string plain_operands = "/operands=variable/inputs=random";

std::vector<BuiltinDefect> quick_builtin_defects() {
  return {
      // PoCL's square root is correctly rounded, and the limit is 3 ulps.
      in_call("one_ulp_too_many_in_one_binade", "sqrt/type=float/width=1,2" + plain_operands,
              "width=1", "float x = x", "sqrt(x)",
              "as_float(as_int(sqrt(x)) + (ilogb(x) == 40 ? 4 : isnormal(x) && x > 0 ? 1 : 0))"),
      in_call("saturation_wraps_in_one_lane", "add_sat/type=int/width=3,4" + plain_operands,
              "width=4", "int4 y = y", "add_sat(x, y)", "(int4)(add_sat(x, y).xyz, x.w + y.w)"),
      {"offset_ignored",
       "get_global_offset/dims=2/offset=none,small/groups=even/dimension=used/operands=variable",
       "offset=small", "BY_DIMENSION(get_global_offset)", "BY_DIMENSION(0 * get_global_offset)"},
      {"unsigned_minimum", "atomic_min,atomic_max/type=int/space=local/shared_by=none",
       "atomic_min", "atomic_min(p, y)", "atomic_min((volatile local uint*)p, (uint)y)"},
      {"stride_lost",
       "async_work_group_copy,async_work_group_strided_copy/type=short/width=3/into=local",
       "strided", "part, stride, event);  ", "part, 1, event);  "},
  };
}

std::vector<BuiltinDefect> slow_builtin_defects() {
  const std::string promises = "/operands=variable/inputs=random,special,subnormal,zeros";
  const std::string sub_groups = "/type=uint/sub_group=8/group=whole,short";
  return {
      in_call("zero_of_the_wrong_sign", "trunc/type=float/width=1" + promises, "zeros",
              "float x = x", "trunc(x)", "trunc(x) + 0.0f"),
      in_call("subnormal_flushed", "negate/type=float/width=1" + promises, "subnormal",
              "float x = x", "-x", "fabs(x) < FLT_MIN ? -copysign(0.0f, x) : -x"),
      in_call("special_value", "hypot/type=float/width=1" + promises, "special", "float y = y",
              "hypot(x, y)", "isunordered(x, y) ? NAN : hypot(x, y)"),
      in_call("rounded_twice", "fma/type=float/width=1,2" + plain_operands, "width=1",
              "float z = z", "fma(x, y, z)", "(float)((double)x * y + z)"),
      in_call("half_function", "half_sqrt/type=float/width=1,2" + plain_operands, "width=1",
              "float x = x", "half_sqrt(x)", "sqrt(x) * 1.001f"),
      // No drawn input is near enough to the peak, so only the search reaches it.
      in_call("narrow_peak", "half_divide/type=float/width=1,2" + plain_operands, "width=1",
              "float y = y", "half_divide(x, y)",
              "x / y * (1 + 0x1.4p-10f / (1 + 300 * fabs(x - 5.3f)))"),
      in_call("relaxed_math", "exp/type=float/width=1,2/operands=variable/math=relaxed", "width=1",
              "float x = x", "exp(x)", "exp(x) * 1.0001f"),
      in_call("common_function", "step/type=float/broadcast=no/width=1,2" + plain_operands,
              "width=1", "float y = y", "step(x, y)", "y > x"),
      in_call("geometric_function", "cross/type=float" + plain_operands, "width=3", "float3 y = y",
              "cross(x, y)", "cross(y, x)"),
      in_call("shift_not_masked", "shift_left/type=uint/broadcast=no/width=1,2" + plain_operands,
              "width=1", "uint y = y", "x << y", "y > 31 ? 0 : x << y"),
      in_call("relation", "isnotequal/type=float/width=1/operands=variable/inputs=random,special",
              "special", "float y = y", "isnotequal(x, y)", "islessgreater(x, y)"),
      in_call("select_by_any_bit", "select/type=int/mask=signed/width=1,2" + plain_operands,
              "width=2", "int2 z = z", "select(x, y, z)", "select(x, y, z != 0)"),
      in_call("shuffle_of_one_source", "shuffle2/type=int/from_width=2/width=2,4" + plain_operands,
              "/width=2", "uint2 z = z", "shuffle2(x, y, z)", "shuffle(x, z)"),
      in_call("rounding_mode", "convert/from=int/to=float/round=rtp,rtn/width=1" + plain_operands,
              "rtp", "int x = x", "convert_float_rtp(x)", "convert_float(x)"),
      in_call("cast_converts", "as_type/from=int/to=float/width=1,2" + plain_operands, "width=1",
              "int x = x", "as_float(x)", "x"),
      {"constants_alone", "popcount/type=int/width=1", "constant", "    returned[i] = popcount(x);",
       "    returned[i] = popcount(x >> 1);"},
      {"stored_through_a_local_pointer",
       "modf/type=float/result=stored/space=local,global/width=1" + plain_operands, "space=local",
       "local float* p = (local float*)cells;", "float lost; float* p = &lost;"},
      {"store_writes_a_fourth_lane", "vstore/type=int/space=global/width=3,4", "width=3",
       "vstore3(x, y % 3, p + 1);", "vstore3(x, y % 3, p + 1); p[4 + y % 3 * 3] = 0;"},
      {"load_of_three_unaligned", "vloada_half/space=global/width=3,4", "width=3", "vloada_half3(",
       "vload_half3("},
      {"store_of_halves_truncates",
       "vstore_half/type=float/round=rte,rtz/space=global/width=1" + plain_operands, "rte",
       "vstore_half_rte(", "vstore_half_rtz("},
      {"update_lost", "atomic_add/type=int/space=local/shared_by=none,group", "shared_by=group",
       "old = apply(", "old = round == 3 && i == 5 ? *p : apply("},
      {"flag_won_twice", "atomic_flag_test_and_set/space=local", "shared_by=group", "old = apply(",
       "old = round == 3 && i == 5 ? 0 : apply(", "intel"},
      {"flag_not_cleared", "atomic_flag_clear,atomic_flag_test_and_set/space=global/shared_by=none",
       "atomic_flag_clear", "atomic_flag_clear(p);", "", "intel"},
      {"initial_value_lost", "atomic_init,atomic_load/type=int/space=local", "atomic_init",
       "atomic_init(p, y)", "atomic_init(p, 0)", "intel"},
      {"scan_includes_itself",
       "work_group_scan_exclusive_add,work_group_scan_inclusive_add/type=int/group=short",
       "exclusive", "work_group_scan_exclusive_add(", "work_group_scan_inclusive_add(", "intel"},
      {"short_last_sub_group", "get_sub_group_size" + sub_groups, "short", "(get_sub_group_size())",
       "(get_max_sub_group_size())", "intel"},
      {"half_one_input", "fabs/type=half/inputs=all --full", "ordinary",
       "half x = xs[i];\n  returned[i] = fabs(x);",
       "half x = xs[i];\n  returned[i] = as_ushort(x) == 0xC123 ? x : fabs(x);", "intel"},
  };
}

class BuiltinDefects : public ::testing::TestWithParam<BuiltinDefect> {};

TEST_P(BuiltinDefects, FailOneCaseAndNotItsNeighbours) {
  const BuiltinDefect& defect = GetParam();
  const Outcome run = clvet("check --jobs 1 builtin/" + defect.selector,
                            driver(defect.on).variables + plant_edit(defect.find, defect.put));
  if (run.status == 3 && !run.ids("skip").empty()) {
    GTEST_SKIP() << run.records.front()["reason"];
  }
  ASSERT_THAT(run.ids("fail"), ::testing::ElementsAre(HasSubstr(defect.failing))) << run.text();
  EXPECT_THAT(run.ids("pass"), Not(::testing::IsEmpty()));
  const Line record = run.record(run.ids("fail").front() + " ");
  EXPECT_EQ(record["kind"], "wrong_values") << run.text();
  EXPECT_EQ(record["basis"], "spec");
}

std::string name_of_builtin_defect(const ::testing::TestParamInfo<BuiltinDefect>& named) {
  return named.param.name;
}

INSTANTIATE_TEST_SUITE_P(Builtin, BuiltinDefects, ::testing::ValuesIn(quick_builtin_defects()),
                         name_of_builtin_defect);
INSTANTIATE_TEST_SUITE_P(Release, BuiltinDefects, ::testing::ValuesIn(slow_builtin_defects()),
                         name_of_builtin_defect);

// Writes the reproducer of a case, and runs it with the defect and without.
void expect_one_call_to_show(const std::string& arguments, const Variables& planted) {
  const Outcome written = clvet("repro " + arguments + " -o repro.c", planted);
  ASSERT_EQ(written.status, 0) << written.text();
  EXPECT_THAT(written.out, HasSubstr("1 call;"));
  EXPECT_THAT(read_file(scratch() / "repro.c"), Not(ContainsRegex("call_1|no_calls")));
  ASSERT_EQ(shell("cc -std=c99 -Wall -Werror repro.c -o repro -lOpenCL").text(), "");
  EXPECT_EQ(shell("./repro", planted).status, 1);
  EXPECT_EQ(shell("./repro").status, 0);
}

TEST(ReleaseBuiltin, AFailureHasItsErrorsAndAReproducerOfOneCall) {
  const BuiltinDefect defect = quick_builtin_defects().front();
  const Variables planted = plant_edit(defect.find, defect.put);
  const Outcome run = clvet("check --jobs 1 builtin/" + defect.selector, planted);
  const Line failed = run.record("width=1");
  // The root of 2^40 is a power of two, where an ulp is the smaller gap.
  EXPECT_EQ(failed.number("measurements/0/value"), 8);
  EXPECT_EQ(failed.number("plot/limit"), 3);
  const Line passed = run.record("width=2");
  EXPECT_NEAR(passed.number("measurements/0/value"), 0.5, 0.01);
  EXPECT_THAT(passed["measurements/0/input"], HasSubstr("x = "));
  expect_one_call_to_show(failed["id"], planted);
}

TEST(ReleaseBuiltin, ACallThatDoesNotCompileFailsNoOtherInItsKernel) {
  const Outcome run = clvet("check --jobs 1 builtin/clz,popcount/type=int/width=1" + plain_operands,
                            plant_edit("= popcount(x)", "= undeclared"));
  EXPECT_EQ(run.record("popcount")["kind"], "refused_call");
  EXPECT_EQ(run.record("clz")["status"], "pass");
}

TEST(ReleaseBuiltin, ACrashThatNeedsSeveralTypesOfAGroupFunctionIsAFinding) {
  const std::string store = "if (which == number) {";
  const Variables planted =
      driver("intel").variables +
      plant_edit(store, "if (number == 1) *(volatile global int*)(size_t)which = 0; " + store);
  const std::string id = "builtin/work_group_reduce_add/type=int/group=whole";
  EXPECT_EQ(clvet("check " + id, planted).record("builtin/")["status"], "crash");
  ASSERT_EQ(clvet("repro -o repro.c " + id, planted).status, 0);
  EXPECT_THAT(read_file(scratch() / "repro.c"), HasSubstr("CALL(1, "));
}

Variables on_posed(const Variables& planted, const std::string& profile,
                   const std::string& limits = "") {
  const Variables posed = pose(profile, limits);
  const std::string layers = planted.at("OPENCL_LAYERS") + ":" + posed.at("OPENCL_LAYERS");
  return planted + posed + Variables{{"OPENCL_LAYERS", layers}};
}

// These cases have a small kernel.
const std::string square_roots = "builtin/sqrt/operands=variable/math=correctly_rounded/width=";

void expect_a_hang_within(const Variables& variables, const std::string& limit) {
  const Outcome run = clvet("check --jobs 1 " + square_roots + "1,2,3", variables);
  EXPECT_THAT(run.ids("pass"), ::testing::SizeIs(2)) << run.text();
  EXPECT_EQ(run.record("width=2")["cause"], "hang");
  EXPECT_THAT(run.record("width=2")["reason"], HasSubstr("after more than " + limit));
}

Variables plant_endless_call() {
  return plant_edit("float2 x = xs[i];", "float2 x = xs[i]; for (volatile int k = 1; k;) {}");
}

TEST(ReleaseBuiltinHang, IsEndedByItsProcessorTimeOnACpu) {
  expect_a_hang_within(plant_endless_call(), "2 s of processor time, in a launch");
}

TEST(ReleaseBuiltinHang, HasTheSameShortLimitInItsReproducer) {
  ASSERT_EQ(clvet("repro -o repro.c " + square_roots + "2", plant_endless_call()).status, 0);
  ASSERT_EQ(shell("cc -std=c99 -Wall -Werror repro.c -o repro -lOpenCL").text(), "");
  EXPECT_EQ(shell("timeout 40 ./repro", plant_endless_call()).status, 1);
  EXPECT_EQ(shell("./repro").status, 0);
}

TEST(ReleaseBuiltinHang, IsEndedByTheClockOnAGpu) {
  expect_a_hang_within(on_posed(plant_endless_call(), "amd"), "2 s, in a launch");
}

TEST(ReleaseBuiltinHang, IsNotSeenOnAGpuThatIsOnlyBusy) {
  const Outcome run = clvet("check " + square_roots + "2", on_posed(plant("busy_device"), "amd"));
  EXPECT_THAT(run.ids("pass"), ::testing::SizeIs(1)) << run.text();
}

TEST(ReleaseBuiltinHang, IsNotSeenWhileADriverCompilesInTheMakingOfAKernel) {
  const Outcome run =
      clvet("check --timeout 10 " + square_roots + "1", plant("endless_kernel_creation"));
  EXPECT_EQ(run.record("width=1")["cause"], "slow_build") << run.text();
}

// The sweep's function, and that of the reproducer, give `put` in place of `call`.
Variables plant_in_sweep(const std::string& call, const std::string& put) {
  return plant_edit(" " + call + ";", " " + put + ";");
}

TEST(BuiltinSweep, FindsOneWrongFloatInASlice) {
  const Outcome run = clvet("check --full builtin/fabs/type=float/slice=12",
                            plant_in_sweep("fabs(x)", "x == -1234.5677f ? x : fabs(x)"));
  EXPECT_EQ(run.record("results=special")["status"], "pass");
  const Line record = run.record("results=ordinary");
  EXPECT_EQ(record["status"], "fail");
  EXPECT_THAT(record["input"], HasSubstr("x = -1234.5677"));
  EXPECT_THAT(record["what"], HasSubstr(" 1 of 268435456 "));
}

TEST(ReleaseBuiltinSweep, PermitsTheLimitAndFindsOneUlpMore) {
  const std::string id = "builtin/sqrt/type=float/slice=4/results=ordinary --full";
  const auto off_by = [](int ulps) {
    return plant_in_sweep("sqrt(x)",
                          fmt::format("as_float(as_int(sqrt(x)) + (x == 9 ? {} : 0))", ulps));
  };
  const Line passed = clvet("check " + id, off_by(3)).record("sqrt");
  EXPECT_EQ(passed["status"], "pass");
  EXPECT_EQ(passed.number("measurements/0/value"), 3);
  EXPECT_EQ(passed["measurements/0/input"], "x = 9");
  expect_one_call_to_show(id, off_by(4));
}

TEST(ReleaseBuiltinSweep, ADeviceWithoutDoublesIsScreenedOnTheHost) {
  const Variables planted = plant_in_sweep("fabs(x)", "as_uint(x) == 0x7FC12345 ? 1.0f : fabs(x)");
  const Outcome run =
      clvet("check --full builtin/fabs/type=float/slice=7", on_posed(planted, "", "doubles=0"));
  EXPECT_EQ(run.record("results=special")["got"], "1") << run.text();
  EXPECT_EQ(run.record("results=ordinary")["status"], "pass");
}

TEST(ReleaseBuiltinSweep, ABrokenScreenIsSeen) {
  const auto pattern = [](const std::string& find, const std::string& put) {
    return clvet("check --full builtin/fabs/type=float/slice=4/results=ordinary",
                 plant_edit(find, put))
        .record("fabs")["pattern"];
  };

  EXPECT_EQ(pattern("SCREEN(widened(input))", "0"), "a broken screen");
  EXPECT_EQ(pattern("tried < length", "tried < length && tried < 100"), "a broken screen");
}

TEST(ReleaseBuiltinSweep, OneOverTheBudgetIsSkippedWithItsEstimate) {
  // No processor takes 2^32 times 500 square roots, one after another, within a minute.
  const Outcome run =
      clvet("check --jobs 1 --full builtin/result=stored/slice=3/results=ordinary",
            plant_edit("return stored;",
                       "for (int k = 0; k < 500; ++k) x = sqrt(x) + 1; return stored + (x == 7);"));
  EXPECT_THAT(run.record("modf")["reason"],
              AllOf(HasSubstr("would take about"), HasSubstr("60 s")));
}

}  // namespace
}  // namespace clvet::testing
