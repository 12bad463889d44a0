// Each kind of check is shown to fail, on a library that passes it until a defect is switched on.
#include <gmock/gmock.h>

#include "suites/blas/fakes.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct LibraryDefect {
  std::string name;
  std::string library;
  std::string selector;
  std::string reason;
  std::string basis;
  std::string reference = "exact";
};

class BlasDefect : public ::testing::TestWithParam<LibraryDefect> {};

TEST_P(BlasDefect, IsCaught) {
  const LibraryDefect& defect = GetParam();
  const std::string arguments =
      fmt::format("check blas/{} --impl {} --reference {}", defect.selector, fake(defect.library),
                  defect.reference);
  const Outcome clean = clvet(arguments);
  ASSERT_EQ(clean.status, 0) << clean.text();
  const Outcome run =
      clvet(arguments, {{"FAKE_CLBLAS_DEFECT", defect.name}, {"FAKE_CBLAS_DEFECT", defect.name}});
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.ids("pass"), IsEmpty());
  EXPECT_THAT(run.record("blas/")["reason"], HasSubstr(defect.reason));
  EXPECT_EQ(run.record("blas/")["basis"], defect.basis);
}

std::vector<LibraryDefect> defects() {
  const std::string axpy = "axpy/type=f32/inputs=";
  const std::string gemv = "gemv/type=f32/inputs=";
  const std::string gemm = "gemm/type=f32/inputs=";
  const std::string trsv = "trsv/type=f32/layout=row/uplo=lower/trans=t/inputs=";
  return {
      {"dropped_term", "clblas", gemm + "exact/layout=row/trans=tn", "wrong", "derived"},
      {"lost_precision", "clblas", gemm + "random/layout=col/trans=nt", "wrong", "derived",
       "cblas"},
      {"16_bit_length", "clblas", axpy + "exact", "65536 of 65543", "derived"},
      {"overrun", "clblas", axpy + "exact", "past the end of y", "spec"},
      {"changed_input", "clblas", axpy + "random", "input x was changed", "spec"},
      {"refusal", "clblas", axpy + "random", "a legal call failed", "spec"},
      {"wrong_status", "clblas", gemm + "errors/broken=ld_b", "status is wrong", "spec", "clblast"},
      {"whole_last_column", "clblas", gemm + "minimal", "a legal call failed", "spec"},
      {"no_event", "clblas", axpy + "exact", "returned no event", "spec"},
      {"early_event", "clblas", axpy + "exact", "complete before the work", "spec"},
      {"relative_1e_4", "cblas", gemv + "random/layout=col/trans=n", "wrong", "derived"},
      {"double_in_float", "cblas", "dot/type=f64/inputs=random", "wrong", "derived"},
      {"stalled_sum", "cblas", "dot/type=f32/inputs=long_sum", "wrong", "policy"},
      {"dropped_conjugate", "cblas", "gemv/type=c32/inputs=exact/layout=row/trans=c", "wrong",
       "derived"},
      {"forward_only", "cblas", axpy + "exact", "wrong", "derived"},
      {"one_cell_of_many", "cblas", gemm + "exact/layout=col/trans=nn", "1 of 520 sampled",
       "derived"},
      {"blunt_when_large", "cblas", gemm + "random/layout=col/trans=nn", "sampled", "derived"},
      {"other_triangle", "cblas", "syrk/type=f32/inputs=exact/layout=col/uplo=upper/trans=n",
       "between the elements of c", "spec"},
      {"reads_unit_diagonal", "cblas", trsv + "exact/diag=unit", "wrong", "derived"},
      {"blunt_solve", "cblas", trsv + "random/diag=nonunit", "wrong", "policy", "cblas"},
      {"last_tie", "cblas", "amax/type=f32/inputs=exact", "wrong", "spec"},
      {"rotation_sign", "cblas", "rotg/type=f32/inputs=random", "wrong", "policy"},
      {"stale_weight", "cblas", "rotmg/type=f32/inputs=random", "wrong", "policy"},
      {"infinite_weight", "cblas", "rotmg/type=f32/inputs=random", "wrong", "policy"},
      {"unscaled_norm", "cblas", "nrm2/type=f32/inputs=extreme", "wrong", "policy"},
      {"swallows_nan", "cblas", axpy + "nonfinite", "wrong", "policy"},
      {"reads_under_zero_alpha", "cblas", axpy + "alpha_zero", "wrong", "spec"},
      {"reads_under_zero_beta", "cblas", gemv + "beta_zero", "wrong", "spec"},
      {"reads_gaps", "cblas", axpy + "unreferenced", "wrong", "spec"},
      {"empty_sum_keeps_c", "cblas", gemm + "empty", "wrong", "spec"},
  };
}

INSTANTIATE_TEST_SUITE_P(Planted, BlasDefect, ::testing::ValuesIn(defects()),
                         [](const auto& named) { return named.param.name; });

TEST(BlasPromises, OneBrokenPromiseFailsNoOtherCase) {
  for (const auto& [defect, inputs] : {std::pair{"reads_under_zero_alpha", "alpha_zero"},
                                       {"reads_gaps", "unreferenced"},
                                       {"swallows_nan", "nonfinite"}}) {
    const Outcome run =
        clvet("check blas/axpy/type=f32 --impl " + fake("cblas"), {{"FAKE_CBLAS_DEFECT", defect}});
    EXPECT_EQ(run.ids("fail"), Strings{std::string("blas/axpy/type=f32/inputs=") + inputs});
  }
}

}  // namespace
}  // namespace clvet::testing
