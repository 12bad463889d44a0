#include <gmock/gmock.h>

#include "support/program.hpp"

namespace clvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Usage, ASlipGetsStatusTwoAndTheNearestNames) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "a command is needed"},
           {"chekc", "unknown command 'chekc'; nearest valid names: check"},
           {"check --sed=1", "unknown option '--sed'; nearest valid names: --seed"},
           {"check imgae", "unknown suite 'imgae'; nearest valid names: image"},
           {"check gemm", "it must begin with a suite: blas/gemm"},
           {"check image/raed", "unknown test 'raed'; nearest valid names: read"},
           {"check image/ordr=r", "unknown key 'ordr'; nearest valid names: order"},
           {"list image/type=float,unorm_int88",
            "unknown type 'unorm_int88'; nearest valid names: unorm_int8"},
           {"check image/read/type=signed_int8/filter=linear",
            "no case has filter=linear together with type=signed_int8; there, filter is nearest"},
           {"check image/dim=1d/dim=2d", "dim is given twice"},
           {"check image/read/2d", "'2d' is not key=value"},
           {"check ''", "a name or value is empty"},
           {"check color/size=64", "size= is a key of `bench`"},
           {"bench image", "it has no benchmarks"},
           {"bench color/rgba2gray/size=64x0", "size '64x0' is not N or WIDTHxHEIGHT"},
           {"bench blas/gemm/size=4x4", "is not N or MxNxK"},
           {"check --impl clblst", "unknown implementation 'clblst'; nearest valid names: clblast"},
           {"check color --impl cblas", "'cblas' has no part in the selected suites"},
           {"check blas --impl clblast,clblast", "two implementations are labelled 'clblast'"},
           {"check blas --impl clblast:/no/such.so", "'/no/such.so' is not a file"},
           {"check blas --impl a=clblast,b=clblast:other.so --in-process",
            "cannot share a process"},
           {"check blas --reference cblas,clblas", "exactly one reference"},
           {"check blas --reference cblas --reference exact", "exactly one reference"},
           {"check --reference exatc", "nearest valid names: exact"},
           {"check --fail-on polcy", "nearest valid names: policy"},
           {"check --seed -1", "--seed"},
           {"check --jobs 0", "--jobs"},
           {"check --timeout nan", "--timeout"},
           {"check --results no/such/folder.jsonl",
            "cannot write 'no/such/folder.jsonl': No such file"}}) {
    const Outcome run = clvet(arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.err, HasSubstr(message)) << arguments;
    EXPECT_EQ(run.out, "") << arguments;
  }
}

TEST(Usage, ARunThatCannotStartKeepsTheOldResults) {
  const std::string results = R"({"format":1,"version":"precious"})";
  const std::string path = write_file("old.jsonl", results);
  EXPECT_EQ(clvet("check --device nonesuch --results old.jsonl").status, 2);
  const Outcome missing = clvet("check blas --impl clblas:libnonesuch.so --results old.jsonl");
  EXPECT_EQ(missing.status, 3);
  EXPECT_THAT(missing.err, HasSubstr("clblas cannot be loaded: libnonesuch.so"));
  EXPECT_EQ(read_file(path), results);
}

TEST(List, TakesKeysInAnyOrderAndCaseAndNeedsNoDevice) {
  const Outcome run = clvet(
      "list IMAGE/type=Float/order=r/TO=2d_array/dim=3d,2D/ "
      "image/copy/dim=3d/to=2d_array/order=r/type=float",
      {{"OCL_ICD_VENDORS", scratch()}});
  EXPECT_THAT(lines_of(run.out), ElementsAre("image/copy/dim=2d/to=2d_array/order=r/type=float",
                                             "image/copy/dim=3d/to=2d_array/order=r/type=float"));
}

TEST(List, GivesABenchmarksVariantsADefault) {
  EXPECT_THAT(lines_of(clvet("list --bench blas/gemm/type=f32/size=64,8x9x10/trans=tn").out),
              ElementsAre("blas/gemm/type=f32/layout=col/trans=tn/size=64",
                          "blas/gemm/type=f32/layout=col/trans=tn/size=8x9x10"));
}

}  // namespace
}  // namespace clvet::testing
