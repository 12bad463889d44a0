// A stored choice is used only with the version of the kernel that vetted it. Nothing can tell by
// itself whether an edit needs a new version, so this makes whoever edits a kernel decide.
#include <gmock/gmock.h>

#include "numeric/random.hpp"
#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

// Of the code alone, so that comments and layout may change freely.
std::string digest_of(const std::string& folder, const Strings& files) {
  std::string code;
  for (const std::string& file : files) {
    const std::string text =
        read_file(source_file(fmt::format("src/library/{}/{}.cl", folder, file)));
    EXPECT_FALSE(text.empty()) << file;
    for (const std::string& line : lines_of(text)) {
      code += line.substr(0, line.find("//"));
    }
  }
  std::erase_if(code, [](char letter) { return letter == ' ' || letter == '\\'; });
  return fmt::format("{:08x}", derive_seed(0, code) >> 32);
}

struct TunableSource {
  std::string folder;
  Strings files;
  std::string digest;
};

TEST(KernelVersions, WereConsideredAtTheLastEditOfEachTunableKernel) {
  const std::vector<TunableSource> sources = {
      {"blas", {"prelude", "updates"}, "d5e69525"},
      {"blas", {"prelude", "reductions"}, "92dbfc32"},
      {"blas", {"prelude", "products"}, "1cdac050"},
      {"blas", {"prelude", "gemm", "gemm_cpu"}, "9317f890"},
      {"blas", {"prelude", "gemm", "gemm_split_k", "gemm_thin"}, "add7e64a"},
      {"blas",
       {"prelude", "gemm", "gemm_loader", "gemm_fma", "gemm_double_buffer", "nvidia/ptx",
        "nvidia/mbarrier", "nvidia/gemm_mma", "nvidia/gemm_cp_async", "nvidia/gemm_bulk_copy",
        "gemm_split_k", "gemm_gpu"},
       "8ff05ed1"},
      {"blas", {"prelude", "gemm", "nvidia/ptx", "nvidia/mma_f16", "nvidia/gemm_half"}, "195309c1"},
      {"blas",
       {"prelude", "gemm", "nvidia/ptx", "nvidia/mbarrier", "nvidia/tensor_map",
        "nvidia/hopper_tile", "nvidia/hopper_f16", "nvidia/hopper_f32", "nvidia/hopper_f64",
        "nvidia/gemm_hopper"},
       "88840775"},
      {"color",
       {"prelude", "load_store_cpu", "load_store_gpu", "layouts", "linear", "hue", "cie", "vng",
        "tiles", "codes"},
       "888e2a70"},
      {"color",
       {"prelude", "load_store_cpu", "load_store_gpu", "frame_planes", "tiles", "frame_to_rgb",
        "rgb_to_frame"},
       "583db6e6"},
  };
  for (const auto& [folder, files, digest] : sources) {
    EXPECT_EQ(digest_of(folder, files), digest)
        << files.back()
        << ".cl or what it rests on has changed. If that could make a vetted choice "
        << "wrong or slow, raise the kernel's version (docs/tuning.md). Then note the new digest.";
  }
}

}  // namespace
}  // namespace clvet::testing
