// The expected values here follow from the text of C99 and OpenCL C, and come from no program.
#include "oracle/compiler/interpreter.hpp"

#include <gmock/gmock.h>

#include "text/format.hpp"

namespace clvet::compiler {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// Two groups of three work-items.
Execution run_body(const std::string& body, const std::string& definitions = "") {
  Program program =
      parse(fmt::format("// launch: global 6, local 3\n// argument: out[6] = 7\n{}\n"
                        "kernel void test(global long* out) {{\nconst int gid = get_global_id(0);\n"
                        "const int lid = get_local_id(0);\n{}\n}}",
                        definitions, body));
  return interpret(program);
}

std::vector<std::int64_t> output_of(const std::string& body, const std::string& definitions = "") {
  const Value after = run_body(body, definitions).arguments.front().after;
  return {after.begin(), after.end()};
}

TEST(Interpreter, EvaluatesExpressionsAsTheSpecificationsSay) {
  const std::vector<std::pair<std::string, std::int64_t>> table = {
      {"2 + 3 * 4 - 6 / 4", 13},
      {"-7 / 2 * 10 + -7 % 2", -31},
      {"0u - 1u", 0xffffffff},
      {"-1 < 1u", 0},
      {"-1L < 1u", 1},
      {"(uchar)200 + (uchar)100", 300},
      {"((uchar2)(200) + (uchar2)(100)).y", 44},
      {"1u << 33", 2},
      {"(uchar)1 << 9", 512},
      {"((uchar2)(1) << (uchar2)(9)).x", 2},
      {"-9 >> 1", -5},
      {"((int2)(1, 5) < (int2)(3)).x", -1},
      {"0 && 1 / 0", 0},
      {"(int)-2.75f", -2},
      {"(int)(1.5f * 2.5f * 4.0f)", 15},
      {"convert_int_rte(2.5f) + 10 * convert_int_rtn(-2.5f)", -28},
      {"convert_uchar_sat(-5) + convert_char_sat(200u)", 127},
      {"as_int(0xfffffffeu)", -2},
      {"abs(INT_MIN)", 0x80000000},
      {"abs_diff(INT_MIN, INT_MAX)", 0xffffffff},
      {"add_sat(3, INT_MAX)", 0x7fffffff},
      {"sub_sat(3u, 4u)", 0},
      {"hadd(-3, 0) * 10 + rhadd(3, 0)", -18},
      {"mul_hi(-1L, 2L)", -1},
      {"as_long(mul_hi(ULONG_MAX, ULONG_MAX))", -2},
      {"mad_sat(-1, 1, 2)", 1},
      {"mad_sat(LONG_MAX, 2L, LONG_MIN)", INT64_MAX - 1},
      {"as_long(mad_sat(ULONG_MAX, ULONG_MAX, 1UL))", -1},
      {"rotate((uchar)0x81, (uchar)9)", 3},
      {"rotate(1, -1)", INT32_MIN},
      {"clz((short)1) * 100 + popcount((char)-1)", 1508},
      {"upsample((char)-1, (uchar)2)", -254},
      {"bitselect(12, 10, 6)", 10},
      {"select(1, 2, 1) * 10 + select((int2)(1), (int2)(2), (int2)(1)).x", 21},
      {"any((int2)(1, -1)) * 10 + all((int2)(1, -1))", 10},
      {"((int8)((int4)(0, 1, 2, 3), (int4)(4, 5, 6, 7))).odd.hi.x", 5},
  };
  for (const auto& [expression, value] : table) {
    EXPECT_EQ(output_of(fmt::format("out[gid] = {};", expression)).front(), value) << expression;
  }
}

TEST(Interpreter, TakesEachWorkItemItsOwnWay) {
  EXPECT_THAT(output_of("switch (gid) { case 1: out[gid] += 1; default: out[gid] += 10; break;"
                        "case 4: return; case 5: out[gid] = 0; }\nout[gid] += 100;"),
              ElementsAre(117, 118, 117, 117, 7, 100));
  EXPECT_THAT(output_of("for (int i = 0; i < gid; i++) { if (i == 1) continue; if (i == 3) break;"
                        "out[gid] += 10; }"),
              ElementsAre(7, 17, 17, 27, 27, 27));
  EXPECT_THAT(output_of("int i = 0; do { i += 2; } while (i < gid); out[gid] = i;"),
              ElementsAre(2, 2, 2, 4, 4, 6));
}

TEST(Interpreter, CopiesAStructureAndFollowsAPointer) {
  const std::string helpers =
      "typedef struct { int a; int b[2]; } S;\n"
      "int by_value(S s) { s.b[1] = 50; return s.a; }\nvoid by_pointer(S* p) { p->a += 1; }";
  EXPECT_THAT(output_of("S s = {gid}; int a = by_value(s); by_pointer(&s);"
                        "out[gid] = 10 * a + s.a + s.b[1];",
                        helpers),
              ElementsAre(1, 12, 23, 34, 45, 56));
}

TEST(Interpreter, SharesMemoryWithinAGroup) {
  EXPECT_THAT(output_of("local int tile[3]; tile[lid] = gid; barrier(CLK_LOCAL_MEM_FENCE);"
                        "out[gid] = tile[(lid + 1) % 3];"),
              ElementsAre(1, 2, 0, 4, 5, 3));
  EXPECT_THAT(output_of("local int sum; if (lid == 0) sum = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                        "atomic_add(&sum, gid); barrier(CLK_LOCAL_MEM_FENCE); out[gid] = sum;"),
              ElementsAre(3, 3, 3, 12, 12, 12));
}

TEST(Interpreter, RefusesAKernelThatHasNoOneRightResult) {
  const std::string zeroed = "local int n; if (lid == 0) n = 0; barrier(CLK_LOCAL_MEM_FENCE);";
  const std::vector<std::pair<std::string, std::string>> table = {
      {"out[gid] = INT_MAX + gid;", "outside the range"},
      {"out[gid] = (ushort)65535 * (ushort)65535;", "outside the range"},
      {"out[gid] = (char)200;", "outside the range"},
      {"out[gid] = INT_MIN % -1;", "outside the range"},
      {"out[gid] = get_global_id(0) - 1;", "outside the range"},
      {"out[gid] = 1 / lid;", "division by zero"},
      {"out[gid] = -1 << 1;", "shifted left"},
      {"out[gid] = (uint)-1.0f;", "range of an integer"},
      {"out[gid] = (int)(float)16777217;", "would be rounded"},
      {"out[gid] = (int)(4.0f / 2.0f);", "no form"},
      {"out[gid] = clamp(1, 3, 2);", "wrong order"},
      {"out[gid] = mul24(0x1000000, 1);", "24 bits"},
      {"out[gid + 1] = 0;", "its array"},
      {"int a[2][2] = {{1}}; out[gid] = a[0][2];", "its array"},
      {"int a; if (lid > 0) a = 1; out[gid] = a;", "before it is written"},
      {"out[lid] = 1;", "races"},
      {"local int t[3]; t[lid] = 1; out[gid] = t[0];", "races"},
      {"local int t[3]; t[lid] = 1; barrier(CLK_GLOBAL_MEM_FENCE); out[gid] = t[0];", "races"},
      {zeroed + "out[gid] = n; if (lid == 2) n = 1;", "races"},
      {zeroed + "int old = atomic_inc(&n); out[gid] = old;", "races"},
      {zeroed + "atomic_add(&n, 1); atomic_max(&n, 2);", "races"},
      {"if (lid > 0) barrier(CLK_LOCAL_MEM_FENCE);", "only a part of a group"},
      {"if (lid == 0) return; barrier(CLK_LOCAL_MEM_FENCE);", "only a part of a group"},
      {"switch (lid) { case 0: out[gid] = 1; default: barrier(CLK_LOCAL_MEM_FENCE); }",
       "different cases"},
      {"uint sum = sub_group_reduce_add(1u); out[gid] = sum;", "depends on the sub-groups"},
      {"while (1) {}", "too many rounds"},
  };
  for (const auto& row : table) {
    EXPECT_THAT([&] { run_body(row.first); }, ThrowsMessage<Illegal>(HasSubstr(row.second)))
        << row.first;
  }
}

TEST(Interpreter, DisputesOnlyABarrierInALoopThatSomeWorkItemsLeaveEarly) {
  const auto is_disputed = [](const std::string& bound) {
    return run_body("for (int i = 0; i < " + bound +
                    "; i++) { if (i == 0) barrier(CLK_LOCAL_MEM_FENCE); }")
        .is_disputed;
  };
  EXPECT_TRUE(is_disputed("1 + lid"));
  EXPECT_FALSE(is_disputed("1 + gid / 3"));
  const std::string unreached = "if (gid > 9) barrier(CLK_LOCAL_MEM_FENCE);";
  EXPECT_FALSE(run_body("if (lid > 0) {" + unreached + "}").is_disputed);
  EXPECT_FALSE(
      run_body("switch (lid) { case 0: out[gid] = 1; default:" + unreached + "}").is_disputed);
}

TEST(Interpreter, NumbersWorkItemsInThreeDimensionsWithAnOffset) {
  Program program = parse(
      "// launch: global (2, 1, 2), local (1, 1, 2), offset (5, 6, 7)\n// argument: out[4] = 0\n"
      "kernel void test(global int* out) { out[get_group_id(0) * 2 + get_local_id(2)] ="
      "100 * get_global_id(0) + 10 * get_global_id(1) + get_global_id(2); }");
  const Value after = interpret(program).arguments.front().after;
  EXPECT_THAT(std::vector<int>(after.begin(), after.end()), ElementsAre(567, 568, 667, 668));
}

}  // namespace
}  // namespace clvet::compiler
