// Structures, aliases, several launches, and the ways in which a result is judged.
#include "suites/user/files.hpp"
#include "suites/user/source.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;

// Writes t.toml, a test of launches.cl. Fixed work-groups spare PoCL a build for each size.
void write_launches(const std::string& text) {
  write_file("launches.cl", read_file(source_file("tests/suites/user/launches.cl")));
  write_file("t.toml", "source = 'launches.cl'\nlocal = 1\n" + text);
}

// The promises that are broken with this value of the axis `bug`.
std::string broken_by(const Outcome& run, int bug) {
  Strings promises;
  for (const std::string& id : run.ids("fail")) {
    if (id.find(fmt::format("/bug={}/", bug)) != std::string::npos) {
      promises.push_back(split(id, '=').back());
    }
  }
  EXPECT_THAT(run.status, ::testing::Lt(2)) << run.text();
  return join(promises, " ");
}

// The reproducer fails, and passes once the scalar `bug` is 0.
void expect_reproducer(const std::string& keys) {
  EXPECT_EQ(reproduce("t.toml/" + keys), 1);
  EXPECT_EQ(
      shell(
          R"(sed -i 's/\(bug_value.1. = {\)[0-9]/\10/' shown.c && cc shown.c -lOpenCL && ./a.out)")
          .status,
      0);
}

constexpr const char* bodies = R"~(kernel = "bodies"
global = 3
axes.bug = [0, 1, 2, 3]
[structs]
Part = { tag = "char", place = "float3" }
Body = { id = "short", parts = "Part[2]", weights = "long[3]" }
Packed = { step = "int", flag = "char" }
[arguments]
bodies.in_out = "Body"
bodies.size = 3
bodies.fields.id = { value = "i", expect = "row + column" }
bodies.fields.parts.place = { value = "lane", expect = "lane < 3 ? lane : lane + shift.parts.place[lane] + fixed[0].parts.place[lane - 3]" }
bodies.fields.weights.expect = "lane < 2 ? bodies[column].weights[lane] : shift.weights[2] + packed.step"
fixed = { input = "Body", size = 1, fields.parts.place.range = [0, 5] }
shift = { scalar = "Body", fields = { parts.place = [0, 0, 0, 1, 2, 3], weights = [0, 0, "2^60"] } }
packed = { scalar = "Packed", fields = { flag = 1, step = 70000 } }
bug = { scalar = "int" })~";

TEST(UserStructures, AreFilledAndJudgedFieldByField) {
  write_launches(bodies);
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(broken_by(run, 0), "");
  EXPECT_EQ(run.record("bug=1/check=values ")["got"].substr(0, 19), "1152921504606916977");
  EXPECT_THAT(run.record("bug=2/check=inputs")["input"], HasSubstr("fixed.weights[0], lane 1"));
  EXPECT_EQ(broken_by(run, 3), "bounds values");
  expect_reproducer("bug=1/check=values");
  expect_reproducer("bug=2/check=inputs");
}

TEST(ReleaseUserStructures, ThatAreNotTheKernelsAreRefused) {
  for (const auto& [right, wrong, cause] :
       {std::tuple("tag =", "label =", "no member named 'label'"),
        {"id = \"short\"", "id = \"int\"",
         "it has 4 bytes, and in the kernel's Body that field has 2"}}) {
    std::string text = bodies;
    write_launches(text.replace(text.find(right), std::string_view(right).size(), wrong));
    EXPECT_THAT(clvet("check t.toml").err, HasSubstr(cause));
  }
  for (const int size : {2, 3}) {
    write_launches(
        fmt::format("kernel = 'words'\nglobal = 1\n[arguments]\n"
                    "y = {{ output = 'int', size = 1, expect = 'pair[0]' }}\n"
                    "pair = {{ scalar = 'int', size = {}, value = 7 }}",
                    size));
    const Outcome run = clvet("check t.toml/check=values");
    EXPECT_EQ(run.status, size == 2 ? 0 : 2) << run.text();
    EXPECT_EQ(run.err.find("12 bytes, and words takes the 8 of Pair") != std::string::npos,
              size == 3);
  }
}

TEST(ReleaseUserStructures, HaveOneVerdictOnEveryDriver) {
  for (const TestDriver& one : drivers()) {
    // Rusticl 22.3 reads a misaligned field of an argument from the aligned place before it. With
    // equal bytes, that defect does not show.
    write_launches(one.name == "rusticl" ? user_suite::replace_all(bodies, "70000", "0x01010101")
                                         : bodies);
    if (!one.library.empty()) {
      const Outcome run = clvet("check t.toml/bug=0,1/check=values", one.variables);
      EXPECT_EQ(run.ids("pass"), Strings{"user/t/bug=0/check=values"}) << one.name << run.text();
      EXPECT_EQ(broken_by(run, 1), "values") << one.name;
    }
  }
}

void write_twice(const std::string& x, const std::string& bias, const std::string& y,
                 const std::string& head = "") {
  write_launches(
      fmt::format("kernel = 'twice'\nglobal = 256\n{}\naxes.bug = [0, 1]\n[arguments]\n"
                  "x = {{ input = 'float', {} }}\nbias = {{ input = 'float', {} }}\ny = {{ {} }}\n"
                  "bug = {{ scalar = 'int' }}",
                  head, x, bias, y));
}

TEST(UserBuffers, MayBeTypedBehindBytesNullAndOffset) {
  write_twice("size = 256", "size = 0", "output = 'float', size = 256, expect = '2 * x[i] + 5'",
              "global_offset = 5");
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(broken_by(run, 0), "");
  EXPECT_THAT(broken_by(run, 1), HasSubstr("inputs"));
  expect_reproducer("bug=1/check=inputs");
  write_twice("size = 256", "size = 256, value = 1, null_if = 'on == 0'",
              "output = 'float', size = 256, expect = '2 * x[i] + (on ? bias[i] : 0)'",
              "axes.on = [0, 1]");
  EXPECT_EQ(clvet("check t.toml/bug=0/check=values").ids("pass").size(), 2);
}

TEST(UserBuffers, MayBeAliasesOrOverlap) {
  write_twice("size = 256, values = [0, 1]", "alias = 'x'",
              "output = 'float', alias = 'x', expect = '3 * bias[i]'");
  EXPECT_EQ(broken_by(clvet("check t.toml/bug=0"), 0), "");
  // The result is the second half of x, and beyond it.
  write_twice("size = 384", "size = 0",
              "output = 'float', size = 256, alias = 'x', offset = 1024, expect = '2 * x[i]'");
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(broken_by(run, 0), "");
  EXPECT_THAT(run.record("bug=1/check=inputs")["input"], HasSubstr("x[0]"));
  expect_reproducer("bug=1/check=inputs");
  write_twice("size = 512", "size = 0", "output = 'float', size = 256, alias = 'x', offset = 4");
  EXPECT_THAT(clvet("check t.toml/bug=0/check=bounds").out, HasSubstr("must be a multiple of"));
}

TEST(UserBuffers, MayHavePartsThatNothingWrote) {
  for (const auto& [range, promises] : {std::pair("[256, 300]", ""), {"[255, 300]", "reads"}}) {
    write_twice(fmt::format("size = 300, undefined = [{}]", range), "size = 0",
                "in_out = 'float', size = 300, undefined = [[0, 300]]", "skip_checks = ['values']");
    EXPECT_EQ(broken_by(clvet("check t.toml/bug=0"), 0), promises);
  }
  EXPECT_THAT(lines_of(clvet("list t.toml").out), Each(Not(HasSubstr("check=values"))));
}

TEST(UserImages, MayLieInABuffer) {
  write_launches(
      "kernel = 'texels'\nglobal = 8\n[arguments]\n"
      "x = { input = 'image1d_buffer', type = 'float', size = 8 }\n"
      "y = { output = 'float4', size = 8, expect = 'x[i] + (i == 5)' }");
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(broken(run), "values");
  EXPECT_EQ(run.record("values")["what"], "1 of 32 values is wrong");
  EXPECT_EQ(reproduce("t.toml"), 1);
}

TEST(ReleaseUserSources, MayBeSeveralFiles) {
  write_file("one/a.cl", "#include \"two.h\"\ntypedef char T;");
  write_file("one/two.h", "#define TWO 2");
  write_file("other/b.cl", "kernel void k(global T* y) { y[get_global_id(0)] += TWO; }");
  write_file("y.bin", "\1\2\3");
  write_file("t.toml",
             "source = ['one/a.cl', 'other/b.cl']\nkernel = 'k'\nglobal = 'size(y)'\n"
             "arguments.y = { in_out = 'char', file = 'y.bin', expect = 'y[i] + 3' }");
  EXPECT_EQ(clvet("check t.toml/check=values").record("values")["what"], "3 of 3 values are wrong");
  EXPECT_EQ(reproduce("t.toml/check=values", "s/TWO 2/TWO 3/"), 0);
}

TEST(UserResults, MayBeJudgedByTheirSum) {
  const std::string text =
      "kernel = 'parts'\nglobal = 'items'\naxes.bug = [0, 1]\n"
      "variants.items = [2, 5]\n[arguments]\n"
      "x = { input = 'int', size = 64, random = ['2^25', '2^25 + 9'] }\n"
      "parts = { output = 'int', size = 'items', compare = 'sum'";
  write_launches(text + ", expect = 'sum(k in 0:64, x[k])' }\nbug = { scalar = 'int' }");
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(broken_by(run, 0), "");
  EXPECT_EQ(broken_by(run, 1), "values values");
  EXPECT_THAT(run.out, HasSubstr("sum(parts)"));
  expect_reproducer("bug=1/items=2/check=values");
  // With no reference, the variants' sums must agree.
  write_launches(text + " }\nbug = { scalar = 'int', value = 'bug * (items == 5)' }");
  EXPECT_EQ(clvet("check t.toml/check=groups").ids("fail"),
            Strings{"user/t/bug=1/items=5/check=groups"});
  expect_reproducer("bug=1/check=groups");
}

TEST(UserResults, MayHaveAnyOrderAndALength) {
  write_launches(R"~(kernel = "odd_ones"
global = 1
axes.bug = [0, 1]
structs.Pair = { key = "int", value = "float" }
[arguments]
x = { input = "int", size = 16, value = "i" }
kept = { output = "Pair", size = 16, length = "count[0]", compare = "any_order", fields = { key.expect = "x[2 * i + 1]", value.expect = "2 * i + 1" } }
count = { in_out = "int", size = 1, value = 0, expect = "sum(k in 0:16, x[k] & 1)" }
bug = { scalar = "int" })~");
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(broken_by(run, 0), "");
  EXPECT_THAT(run.record("bug=1/check=values")["input"], HasSubstr("sorted(kept.value)[1]"));
  expect_reproducer("bug=1/check=values");
}

TEST(UserResults, MayBeExactIntegersOf64Bits) {
  write_launches(R"~(kernel = "hash"
global = 64
axes.bug = [0, 1]
[arguments]
x = { input = "ulong", size = 64, random = [0, "2^64 - 1"] }
y = { output = "ulong", size = 64, expect = "xor(ulong(x[i] * 0x9E3779B97F4A7C15), ulong(x[i] * 0x9E3779B97F4A7C15) >> 29) * max(k in 0:64, x[k] > 2^63)" }
bug = { scalar = "int" })~");
  const Outcome run = clvet("check t.toml/check=values");
  EXPECT_EQ(run.ids("pass"), Strings{"user/t/bug=0/check=values"}) << run.text();
  EXPECT_EQ(run.record("bug=1")["what"], "64 of 64 values are wrong");
}

TEST(UserResults, MayNeedTheirExactBits) {
  for (const auto& [got, expected] : {std::pair("0x80000000", "0"), {"0", "1e-40"}}) {
    for (const bool wants_bits : {false, true}) {
      write_launches(
          fmt::format("kernel = 'copy_bits'\nglobal = 1\n[arguments]\nx = {{ input = 'uint', size "
                      "= 1, value = {} }}\n"
                      "y = {{ output = 'float', size = 1, expect = '{}', compare = '{}' }}",
                      got, expected, wants_bits ? "bits" : "values"));
      EXPECT_EQ(clvet("check t.toml/check=values").status, wants_bits ? 1 : 0) << expected;
    }
  }
  EXPECT_EQ(reproduce("t.toml/check=values"), 1);
}

TEST(UserSteps, ShareBuffersAndAFailureNamesItsStep) {
  write_launches(R"~(global = 8
axes.bug = [0, 1, 2, 3, 4]
[arguments]
a = { in_out = "int", size = 8, expect = "-(a[i] + 1 + 2 + 4)" }
b = { scratch = "int", size = 8 }
amount = { scalar = "int", value = "1 << pass" }
bug = { scalar = "int" }
[[steps]]
kernel = "add"
for = "pass in 0:3"
arguments = ["a", "b", "amount", "bug"]
swap = ["a", "b"]
[[steps]]
repeat = 3
steps = [{ kernel = "negate", arguments = ["a", "bug"] }])~");
  const Outcome run = clvet("check t.toml/bug=0,1,2,4 t.toml/bug=3/check=bounds");
  EXPECT_EQ(broken_by(run, 0), "");
  EXPECT_THAT(run.record("bug=1/check=bounds")["input"], HasSubstr("by step 1 (add, pass = 1)"));
  EXPECT_THAT(run.record("bug=2/check=reads")["input"], HasSubstr("after step 1 (add, pass = 1)"));
  EXPECT_THAT(run.record("bug=3/")["reason"], HasSubstr("in step 1 (add, pass = 1)"));
  EXPECT_THAT(run.record("bug=4/check=values")["input"],
              HasSubstr("last changed by step 1 (add, pass = 2)"));
  expect_reproducer("bug=4/check=values");
  EXPECT_TRUE(clvet("bench t.toml/bug=0 --seconds 0.05").record("size").has("seconds/kernel"));
  driver("oclgrind");
  const Outcome simulated = clvet("check t.toml/bug=2/check=simulator", {{"CLVET_OCLGRIND", ""}});
  EXPECT_THAT(simulated.record("bug=2/")["input"], HasSubstr("in step 1 (add, pass = 1)"));
}

// The reference is a shell script that says that the result is the input.
TEST(UserReference, MayBeAProgram) {
  const auto check = [](const std::string& script, const std::string& more = "") {
    write_file("my reference.sh", script);
    write_launches(
        "kernel = 'add'\nglobal = 'n'\naxes = { n = [3, 5], amount = [0, 1] }\n"
        "reference.program = 'sh \"my reference.sh\"'\n[arguments]\n"
        "from = { input = 'int', size = 'n' }\nto = { output = 'int', size = 'n' }\n"
        "amount = { scalar = 'int' }\nbug = { scalar = 'int', value = 0 }");
    return clvet("check t.toml/check=values" + more);
  };
  const Outcome run = check("test -s $1/amount.npy -a -s $1/n.npy && cp $1/from.npy $2/to.npy");
  EXPECT_THAT(run.ids("pass"), AllOf(::testing::SizeIs(2), Each(HasSubstr("amount=0"))))
      << run.text();
  EXPECT_EQ(run.ids("fail").size(), 2);
  EXPECT_THAT(check("echo no numpy; exit 4").err, HasSubstr("exited with status 4\nno numpy"));
  EXPECT_THAT(check("true").err, HasSubstr("it wrote no to.npy"));
  EXPECT_THAT(check("cp $1/n.npy $2/to.npy").err, HasSubstr("it wrote 'to.npy': it is 1"));
  EXPECT_THAT(check("sleep 60", "/n=3/amount=0 --timeout 2").record("values")["reason"],
              HasSubstr("in the reference program"));
  EXPECT_THAT(check("true", " --html 'my reference.sh'").err, HasSubstr("would overwrite"));
}

TEST(UserResults, AreSavedAsFilesThatATestCanRead) {
  const std::string head =
      "kernel = 'texels'\n[arguments]\nx = { input = 'image1d_buffer', type = 'float', ";
  write_launches("global = 8\n" + head + "size = 8 }\ny = { output = 'float4', size = 8 }");
  EXPECT_EQ(clvet("check t.toml/check=values,bounds --save kept").status, 0);
  write_launches("global = 'size(x)'\n" + head +
                 "file = 'kept/t/check=values/inputs/x.npy' }\n"
                 "y = { output = 'float4', expect_file = 'kept/t/check=values/outputs/y.npy' }");
  EXPECT_EQ(clvet("check t.toml/check=values").ids("pass").size(), 1);
  EXPECT_THAT(clvet("check t.toml --save kept").err, HasSubstr("could overwrite"));
  EXPECT_THAT(clvet("check image/info --save kept").err, HasSubstr("only to test files"));
}

TEST(UserReference, MayBeTheDeviceOfAgainst) {
  write_file("vendors/a.icd", driver("pocl-3").library);
  write_file("vendors/b.icd", driver("oclgrind").library);
  write_file(
      "k.cl",
      "kernel void k(global float* y, float part) { y[0] = 1 + part * __OPENCL_VERSION__; }");
  write_file("t.toml",
             "source = 'k.cl'\nkernel = 'k'\nglobal = 1\naxes.part = [1e-8, 1]\n[arguments]\n"
             "y = { output = 'float', size = 1, expect = 0 }\npart = { scalar = 'float' }");
  const Outcome run = clvet("check t.toml/check=values --device 0:0 --against oclgrind",
                            {{"OCL_ICD_VENDORS", scratch() / "vendors"}});
  EXPECT_EQ(run.ids("pass").size(), 1) << run.text();
  EXPECT_EQ(run.record("part=1/")["basis"], "policy");
  EXPECT_THAT(run.out, HasSubstr("--against oclgrind"));
  EXPECT_THAT(clvet("check t.toml --against nothing").err, HasSubstr("--against: unknown device"));
}

TEST(UserKernel, ThatNeedsAnExtensionWhichTheDeviceLacksIsSkipped) {
  require_known_version("pocl-3");
  write_file("k.cl",
             "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
             "kernel void k(global half* y) { y[0] = 1; }");
  write_file(
      "t.toml",
      "source = 'k.cl'\nkernel = 'k'\nglobal = 1\narguments.y = { output = 'half', size = 1 }");
  EXPECT_THAT(clvet("check t.toml/check=bounds").record("bounds")["reason"],
              HasSubstr("lacks cl_khr_fp16"));
  write_file("k.cl", "kernel void k(global uint* y) { y[0] = get_sub_group_id(); }");
  EXPECT_THAT(clvet("check t.toml/check=bounds").record("bounds")["reason"],
              HasSubstr("lacks sub-groups"));
}

}  // namespace
}  // namespace clvet::testing
