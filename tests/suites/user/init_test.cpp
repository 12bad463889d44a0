#include "suites/user/files.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// The file that init writes with no device.
std::string starter(const std::string& source, const std::string& arguments = "") {
  write_file("k.cl", source);
  const Outcome run = clvet("init k.cl -o /dev/stdout --device none " + arguments + " | cat");
  EXPECT_THAT(run.out, HasSubstr("Wrote")) << run.text();
  return run.out;
}

TEST(Init, WritesATestThatRunsAsItIs) {
  write_file(
      "k/saxpy.cl",
      "\xEF\xBB\xBFtypedef float real;\r\n// kernel void not_this(int a) {}\r\n"
      "__kernel void saxpy(const unsigned int size, real a, __global const real *restrict x,\r\n"
      "                    __global real y[]) {\r\n  size_t i = get_global_id(0);\r\n"
      "  if (i < size) y[i] += a * x[i];\r\n}\r\n"
      "__attribute__((reqd_work_group_size(32, 1, 1)))\r\n"
      "kernel void sums(global int* in, global int* out, local int* part) {\r\n"
      "  part[get_local_id(0)] = in[get_global_id(0)] * FACTOR;\r\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\r\n  out[get_group_id(0)] = part[31];\r\n}\r\n");
  const Outcome first = clvet("init k/saxpy.cl -DFACTOR=2");
  EXPECT_THAT(first.out, AllOf(HasSubstr("values that are guesses: a"),
                               HasSubstr("give it a reference"), HasSubstr("(sums)")));
  EXPECT_THAT(read_file(scratch() / "k/saxpy.toml"),
              AllOf(HasSubstr(R"(size = { scalar = "uint", value = "n" })"),
                    HasSubstr(R"(y = { in_out = "float", size = "n" })")));
  EXPECT_EQ(clvet("init k/saxpy.cl -D FACTOR=2 --kernel sums -o sums.toml").status, 0);
  const Outcome run = clvet("check k/saxpy.toml sums.toml");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(run.ids("pass").size() + run.ids("skip").size(), run.records.size());
  EXPECT_THAT(run.ids("skip"),
              ::testing::Each(::testing::ContainsRegex("check=(values|simulator)")));
}

TEST(Init, GuessesSizesThatCommonKernelsKeepTo) {
  write_file("k.cl", R"(typedef struct { float x, y; int id; } Point;
kernel void move(global Point* p, int n) { int i = get_global_id(0); if (i < n) p[i].y = 1; }
kernel void count(global const uchar* bytes, global uint* bins) {
  atomic_inc(&bins[bytes[get_global_id(0)]]);
}
kernel void gray(global const uchar* rgb, global uchar* out) {
  const int i = get_global_id(0);
  out[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
}
kernel void gemm(int M, int K, global float* A, global float* B, global float* C) {
  const int row = get_global_id(0), column = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += A[k * M + row] * B[column * K + k];
  C[column * M + row] = sum;
})");
  for (const char* kernel : {"move", "count", "gray", "gemm"}) {
    clvet(fmt::format("init k.cl --kernel {0} -o {0}.toml --device none", kernel));
  }
  const Outcome run = clvet("check *.toml user/check=bounds,written,reads");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_TRUE(run.header.has("test_files/3/name"));
}

TEST(Init, NeverOverwritesAndSaysWhatIsWrong) {
  write_file("k.cl", "kernel void k(global int* out) { out[0] = 1; }");
  write_file("k.toml", "mine");
  write_file("none.cl", "int helper(void);");
  for (const auto& [arguments, cause] : {std::pair("k.cl", "never overwrites"),
                                         {"k.cl -o k.cl", "ends in .toml"},
                                         {"k.cl --kernel j", "nearest valid names: k"},
                                         {"none.cl", "has no kernel"},
                                         {"none.cl -I absent", "is not a folder"},
                                         {"none.cl -D=1", "-D takes NAME"},
                                         {"absent.cl", "No such file"}}) {
    const Outcome run = clvet(std::string("init ") + arguments);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_EQ(read_file(scratch() / "k.toml"), "mine");
}

TEST(Init, TakesTheBranchThatTheMacrosChoose) {
  const std::string source = R"(#include <names.h>
kernel void copy(
#ifdef AS_IMAGE
  read_only image2d_t v,
#else
  global const float* v,
#endif
  OUTPUT(y)) { y[get_global_id(0)] = 1; })";
  write_file("my headers/names.h", "#define OUTPUT(name) global T* name##_out, global T* name\n");
  EXPECT_THAT(starter(source, "-I 'my headers' -DT='unsigned short'"),
              AllOf(HasSubstr(R"(v = { input = "float")"), HasSubstr("y_out = {"),
                    HasSubstr(R"(y = { output = "ushort", size = "n" })"),
                    HasSubstr("which the source tests: AS_IMAGE"), Not(HasSubstr("image2d"))));
  EXPECT_THAT(starter(source, "--options '-D AS_IMAGE -DT=int -I \"my headers\"'"),
              HasSubstr(R"(v = { input = "image2d")"));
}

TEST(Init, NamesTheMacrosThatAreMissing) {
  write_file("k.cl", R"(#ifdef USE_FLOAT
#define REAL float
#endif
kernel void f(global const REAL* x, global REAL* y) {
  T a = x[get_global_id(0) * tile];
  float2 p = (float2)(a, M_PI_F);
  y[get_global_id(0)] = p.S0 + p.S1;
})");
  for (const char* device : {"cpu", "none"}) {
    const Outcome run = clvet(fmt::format("init k.cl -o {0}.toml --device {0}", device));
    EXPECT_THAT(run.out,
                HasSubstr("  - give the macro REAL, or one that makes the source define it: "
                          "USE_FLOAT\n  - give the macro T\n  - give the macro tile\n  - see"));
  }
  EXPECT_THAT(clvet("check cpu.toml").err, HasSubstr("axes.REAL: the list is empty"));
  shell(R"(sed -i 's/^tile = \[\]/tile = [1]/; s/= \[\]/= ["float"]/' cpu.toml)");
  EXPECT_EQ(clvet("list cpu.toml").status, 0);
  EXPECT_THAT(starter("#if DEPTH != 8\n#error bad depth\n#endif\nkernel void k(global int* y) {}"),
              AllOf(HasSubstr("#error bad depth"), HasSubstr("tests: DEPTH")));
}

TEST(Init, UsesTheDevicesOwnMacrosAndSizes) {
  write_file("k.cl", R"(typedef struct __attribute__((packed)) { char c; union { int i; } u; } Odd;
#if __OPENCL_VERSION__ >= 300
kernel void k(global long* y, Odd odd) { y[get_global_id(0)] = odd.c; }
#endif)");
  EXPECT_THAT(clvet("init k.cl --device none").err, HasSubstr("has no kernel"));
  ASSERT_EQ(clvet("init k.cl").status, 0);
  EXPECT_THAT(read_file(scratch() / "k.toml"), HasSubstr(R"(odd = { scalar = "uchar", size = 5,)"));
}

TEST(Init, FollowsStridesBytePointersAndStructures) {
  EXPECT_THAT(starter(R"(kernel void k(global const uchar* src, int src_step, int src_offset,
                                       global uchar* dst, int dst_step, int rows, int cols) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= cols || at.y >= rows) return;
  global const float* in = (global const float*)(src + mad24(at.y, src_step, src_offset));
  *(global short*)(dst + at.y * dst_step + at.x * sizeof(short)) = vload3(at.x, in).y;
})"),
              AllOf(HasSubstr(R"(src = { input = "float", size = ["3 * cols", "rows"] })"),
                    HasSubstr(R"(src_step = { scalar = "int", value = "12 * cols" })"),
                    HasSubstr(R"(dst = { output = "short", size = ["cols", "rows"] })")));
  EXPECT_THAT(starter(R"(struct view { long dims[2]; long strides[2]; };
kernel void k(global float* y, struct view v, constant float* taps, int radius) {
  const int x = get_global_id(0), row = get_global_id(1);
  if (x < v.dims[0] && row < v.dims[1])
    for (int k = -radius; k <= radius; ++k) y[row * v.strides[1] + x] += taps[k + radius];
})"),
              AllOf(HasSubstr("[structs.\"struct view\"]\ndims = \"long[2]\""),
                    HasSubstr(R"({ dims = ["width", "height"], strides = [1, "width"] })"),
                    HasSubstr(R"(taps = { input = "float", size = "2 * radius + 1" })")));
}

TEST(Init, SearchesForALaunchWithNoFault) {
  EXPECT_THAT(starter(R"(kernel void k(global const float* x, global float* y) {
  local float tile[256];
  tile[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  y[get_global_id(0)] = tile[255 - get_local_id(0)];
})"),
              HasSubstr("local = 256"));
  EXPECT_THAT(
      starter("kernel void k(global int* to, global float* y) { y[to[get_global_id(0)]] = 1; }"),
      HasSubstr(R"(to = { input = "int", size = "n", value = "i" })"));
  EXPECT_THAT(
      starter(
          "kernel void k(global int* y, global int* n) { y[atomic_inc(n)] = get_global_id(0); }"),
      HasSubstr("any_order"));
  EXPECT_THAT(starter("kernel void k(global float* y, int n) {\n"
                      "  if (4 * get_global_id(0) < n) vstore4((float4)1, get_global_id(0), y); }"),
              AllOf(HasSubstr("n = [256, 1024]"), HasSubstr("add n = 61 if the kernel should")));
}

TEST(Init, NamesAReadThatIsTooFarAtEverySize) {
  EXPECT_THAT(starter(R"(kernel void k(global uchar* rgb, int step, global uchar* y, int cols) {
  const int at[2] = {get_global_id(0)}, row = get_global_id(1);
  if (at[0] < cols) y[row * cols + at[0]] = vload4(at[1], rgb + row * step + 3 * at[0]).x;
})"),
              AllOf(HasSubstr(R"(size = "3 * cols * height + 1")"),
                    HasSubstr("allocates the + 1 in the size of rgb")));
}

TEST(Init, EndsOnAnyText) {
  for (const std::string& body :
       {std::string("for (;;) {}"), std::string("k(y);"), "y[0] = " + std::string(9999, '(') + "1;",
        std::string(9999, '{'), "y[0] = 1" + join(Strings(5000, "+1"), "\n") + ";"}) {
    starter("kernel void k(global int* y) {\n" + body + "\n}");
  }
}

}  // namespace
}  // namespace clvet::testing
