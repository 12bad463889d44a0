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
      {"blas", {"prelude", "updates"}, "33357cd3"},
      {"blas", {"prelude", "reductions"}, "f3cf9139"},
      {"blas", {"prelude", "products"}, "b9f40d8a"},
      {"blas", {"prelude", "gemm", "gemm_cpu"}, "0e8b7e25"},
      {"blas", {"prelude", "gemm", "nvidia/mbarrier", "gemm_gpu", "gemm_split_k"}, "e5a70e32"},
      {"blas", {"prelude", "gemm", "nvidia/mbarrier", "nvidia/gemm_half"}, "2fedf9ec"},
      {"color",
       {"prelude", "load_store_cpu", "load_store_gpu", "layouts", "linear", "hue", "cie", "vng",
        "tiles", "codes"},
       "dbfd595f"},
      {"color",
       {"prelude", "load_store_cpu", "load_store_gpu", "frame_planes", "tiles", "frame_to_rgb",
        "rgb_to_frame"},
       "04d98658"},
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
