#include "suites/blas/shapes.hpp"

#include "text/strings.hpp"

namespace clvet::blas_suite {
namespace {

struct ShapeRow {
  const char* family;
  const char* routine;
  const char* keys;
  const char* sizes;
};

// The layers have the sizes of GPT-2 (768, 3072), Llama 2 (4096, 11008) and Llama 3 (14336). Their
// weights are stored by rows, and so are transposed here.
// clang-format off
constexpr auto shape_rows = std::to_array<ShapeRow>({
    {"tokens", "gemm", "type=f16/trans=tn/beta=0",
     "14336x1x4096 4096x1x14336 4096x1x4096 11008x4x4096 4096x8x4096 14336x8x4096 4096x16x11008 "
     "4096x32x4096 4096x64x14336 14336x64x4096 3072x8x768 768x64x3072"},
    {"tokens", "gemm", "type=f32/trans=tn/beta=0",
     "3072x1x768 3072x8x768 768x32x3072 4096x1x4096 11008x8x4096 4096x16x4096 4096x64x4096"},
    {"middle", "gemm", "type=f16/trans=tn/beta=0",
     "4096x512x14336 14336x512x4096 4096x512x4096 3072x512x768 768x512x3072 4096x128x4096"},
    {"middle", "gemm", "type=f16/trans=nn/beta=0", "512 1024 1536 2048 3000"},
    {"attention", "gemm_strided_batched", "type=f16/trans=nn/batches=96/beta=0",
     "64x512x512 64x128x128"},
    {"attention", "gemm_strided_batched", "type=f16/trans=tn/batches=96/beta=0",
     "512x512x64 128x128x64"},
    {"attention", "gemm_strided_batched", "type=f16/trans=nn/batches=32/beta=0", "128x1024x1024"},
    {"attention", "gemm_strided_batched", "type=f16/trans=tn/batches=32/beta=0",
     "1024x1024x128 2048x1x128"},
    {"attention", "gemm_strided_batched", "type=f32/trans=nn/batches=96/beta=0", "64x512x512"},
    {"attention", "gemm_strided_batched", "type=f32/trans=tn/batches=96/beta=0", "512x512x64"},
    {"panels", "gemm", "type=f64/trans=nn/beta=1",
     "8000x8000x128 4000x4000x256 2000x2000x64 200000x64x64 1000"},
    {"panels", "gemm", "type=f64/trans=nt/beta=1", "6000x6000x256 8000x256x256"},
    {"panels", "gemm", "type=f64/trans=tn/beta=0", "64x64x200000 128x128x50000 128x4000x8000"},
    {"level2", "gemv", "type=f32/trans=n", "1000 4096 8192"},
    {"level2", "gemv", "type=f64/trans=t", "1000 4096"},
    {"level2", "symv", "type=f32/uplo=lower", "1000 8192"},
    {"level2", "symv", "type=f64/uplo=upper", "4096"},
    {"level2", "trsv", "type=f32/uplo=lower", "1000 8192"},
    {"level2", "trsv", "type=f64/uplo=upper", "4096"},
    {"level2", "ger", "type=f32", "2000"},
    {"squares", "gemm", "type=f32/trans=nn", "4096"},
    {"squares", "gemm", "type=f64/trans=nn", "4096"},
    {"squares", "gemm", "type=f16/trans=nn", "4096"},
});
// clang-format on

}  // namespace

std::vector<CaseId> real_shapes() {
  std::vector<CaseId> ids;
  for (const ShapeRow& row : shape_rows) {
    CaseId stem =
        CaseId("blas", "shapes").with(family_key, row.family).with("routine", row.routine);
    for (const std::string& pair : split(row.keys, '/')) {
      const Strings key_and_value = split(pair, '=');
      stem = stem.with(key_and_value.front(), key_and_value.back());
    }
    for (const std::string& size : split(row.sizes, ' ')) {
      ids.push_back(stem.with(size_key, size));
    }
  }
  return ids;
}

}  // namespace clvet::blas_suite
