// Debian's CLBlast 1.5.3: its known defects, a broken copy of it, and its tuning parameters.
#include <gmock/gmock.h>

#include "suites/blas/tuning_file.hpp"
#include "support/drivers.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::testing {
namespace {

using blas_suite::read_tuning_file;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

// What CLBlast ships for the Arc A770.
constexpr const char* a770 =
    "GEMMK=1 KREG=16 KWG=1 KWI=1 MDIMA=16 MDIMC=16 MWG=64 NDIMB=4 NDIMC=4 NWG=32 SA=0 SB=0 STRM=0 "
    "STRN=0 VWM=1 VWN=8";

std::string tuner_json(const std::string& family, const std::string& parameters) {
  return fmt::format(
      "{{\n  \"kernel_family\": \"{}\",\n  \"precision\": \"32\",\n"
      "  \"best_parameters\": \"{}\",\n  \"results\": []\n}}\n",
      family, parameters);
}

TEST(Clblast, ItsKnownDefectsAreFound) {
  const Outcome run = clvet(
      "check --impl clblast blas/amax/type=f32,c32/inputs=exact blas/nrm2/type=f32/inputs=extreme "
      "blas/gemv,gbmv/type=f32/inputs=beta_zero blas/axpy,gemv,ger/type=f32/inputs=alpha_zero "
      "blas/gbmv/type=f32/inputs=minimal");
  // CLBlast 1.6 has mended the two of amax.
  const bool is_mended = run.header["libraries/0/version"] >= "1.6";
  EXPECT_THAT(run.ids("fail"), SizeIs(is_mended ? 7 : 9)) << run.text();
  EXPECT_EQ(run.record("nrm2")["got"], "inf");
  EXPECT_EQ(run.record("gemv/type=f32/inputs=beta_zero")["got"], "nan");
  EXPECT_EQ(run.record("inputs=minimal")["got"], "status -1016");
}

// No host BLAS has these, so this is where their oracles meet an independent implementation.
TEST(ReleaseClblast, ItsExtensionsAgreeWithTheOracle) {
  const Outcome run = clvet(
      "check --impl clblast "
      "blas/had,omatcopy,im2col,col2im,convgemm,axpy_batched,sum/type=f32/inputs=random "
      "blas/nrm2,asum/type=c32/inputs=minimal");
  EXPECT_THAT(run.ids("pass"), SizeIs(15)) << run.text();
}

// Its second GEMM kernel is given a strided batch without the offsets; see docs/blas-defects.md.
TEST(ReleaseClblast, ItsBatchedGemmsAgreeWithTheOracleButForOneDefect) {
  // Under a sanitizer, PoCL takes minutes to compile these.
  const Outcome run = clvet(
      "check --impl clblast "
      "blas/gemm_batched,gemm_strided_batched/type=f32/trans=nt/inputs=exact,random "
      "--timeout 900");
  EXPECT_THAT(run.ids("pass"), SizeIs(7)) << run.text();
  const Line strided = run.record("gemm_strided_batched/type=f32/inputs=exact/layout=col");
  EXPECT_EQ(strided["status"], "fail");
  EXPECT_EQ(strided["reason"], "a write before the start of c");
}

TEST(ReleaseClblast, HalvesRaiseNoFalseAlarm) {
  if (driver("intel").library.empty()) {
    GTEST_SKIP() << "Intel's runtime is not installed";
  }
  const Outcome run =
      clvet("check --impl clblast blas/axpy,dot,nrm2,gemv,gemm/type=f16/inputs=exact,random",
            driver("intel").variables);
  EXPECT_THAT(run.ids("pass"), SizeIs(30)) << run.text();
}

TEST(Clblast, ABrokenCopyFailsBesideTheGoodOneInEitherOrder) {
  const std::string selector = "check blas/axpy/type=f32/inputs=exact";
  std::string library = read_file(clvet(selector + " --impl clblast").header["libraries/0/path"]);
  // Its kernels are in it as text.
  const std::string sound = "c += a * b";
  ASSERT_THAT(library, HasSubstr(sound));
  for (std::size_t at = 0; (at = library.find(sound, at)) != std::string::npos;) {
    library.replace(at, sound.size(), "c -= a * b");
  }
  const std::string bad = "bad=clblast:" + shell_quote(write_file("libclblast.so", library));
  for (const std::string& impls : {"good=clblast," + bad, bad + ",good=clblast"}) {
    const Outcome run = clvet(fmt::format("{} --jobs 1 --impl {}", selector, impls));
    EXPECT_EQ(run.record("exact good")["status"], "pass") << run.text();
    EXPECT_EQ(run.record("exact bad")["status"], "fail") << run.text();
  }
}

TEST(ReleaseClblast, TheA770ParametersAreFoundWrong) {
  const std::string selector =
      "check --impl clblast blas/syrk/type=f32/inputs=exact/layout=col/uplo=upper/trans=t";
  EXPECT_EQ(clvet(selector).status, 0);
  const Outcome run =
      clvet(selector + " --params " + write_file("a770.json", tuner_json("xgemm_12", a770)));
  EXPECT_THAT(run.ids("fail"), SizeIs(1)) << run.text();
}

TEST(TuningFile, ABadFileStopsTheRun) {
  const Outcome run =
      clvet("check --impl clblast blas/axpy --params " + write_file("p.txt", "\nXaxpy: VW=1\n"));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("p.txt, line 2: Xaxpy lacks WGS, WPT"));
  EXPECT_THAT(run.records, IsEmpty());
}

TEST(TuningFile, ACommentDoesNotSwallowLinesThatEndInABareCr) {
  const std::string path =
      write_file("p.txt", "Xdot: WGS1=4 WGS2=8 # mine\rXaxpy: VW=1 WGS=64 WPT=1\r");
  EXPECT_THAT(clvet("check blas/axpy --impl clblast --params " + path).err,
              HasSubstr("line 1: lines end in a bare CR"));
}

TEST(TuningFile, EveryWayToSaveOneSetGivesTheSame) {
  const std::map<std::string, std::size_t> expected = {{"WGS1", 128}, {"WGS2", 32}};
  for (const std::string& text :
       Strings{"Xdot: WGS1=128 WGS2=32",
               "\xEF\xBB\xBF\r\n# mine\r\nxdot f32:\r\n\tWGS1=128,\r\n\r\n  WGS2=32  # two\r\n",
               "\xEF\xBB\xBF\r\n" + tuner_json("xdot_1", "PRECISION=32 WGS1=128") +
                   tuner_json("xdot_2", "WGS2=32")}) {
    const auto tunings = read_tuning_file(write_file("p", text));
    ASSERT_THAT(tunings, SizeIs(1)) << text;
    EXPECT_EQ(tunings[0].kernel, "Xdot");
    EXPECT_EQ(tunings[0].values, expected);
  }
}

TEST(TuningFile, ASetForOneTypeComesAfterTheSetForAll) {
  const auto tunings =
      read_tuning_file(write_file("p", "Xdot c64: WGS1=1 WGS2=2\nXdot: WGS1=4 WGS2=8"));
  ASSERT_THAT(tunings, SizeIs(2));
  EXPECT_EQ(tunings[0].type, nullptr);
  EXPECT_EQ(tunings[1].type->name, "c64");
}

TEST(TuningFile, ARefusalNamesTheLineAndTheCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "line 1: there are no parameters"},
           {"\nWGS=1", "line 2: expected KERNEL: NAME=VALUE"},
           {"\n\nXgem: MWG=1", "line 3: unknown kernel 'Xgem'"},
           {"Xdot f8: WGS1=1", "line 1: unknown type 'f8'"},
           {"Xdot:\nWGS3=1", "line 2: unknown Xdot parameter 'WGS3'"},
           {"Xdot: WGS1=0", "WGS1 must be a whole number from 1"},
           {"Xdot: WGS1=-4", "not '-4'"},
           {"Xdot: WGS1", "expected NAME=VALUE, and found 'WGS1'"},
           {"Xdot: WGS1=1\nXdot: WGS1=2", "line 2: WGS1 of Xdot is already 1"},
           {std::string("X\0d\0", 4), "not UTF-8"},
           {"{\n\"precision\": 32,\n,}", "line 3: bad JSON"},
           {"{\"precision\": 32}", "there is no \"kernel_family\""},
           {tuner_json("xdot_1", "WGS1=x"), "line 4: WGS1 must be"}}) {
    const std::string path = write_file("p", text);
    EXPECT_THAT([&] { read_tuning_file(path); }, ThrowsMessage<UsageError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace clvet::testing
