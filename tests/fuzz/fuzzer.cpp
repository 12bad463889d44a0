// libFuzzer's way in. scripts/fuzz.sh runs it as: clvet_fuzzer CORPUS, in which the folder's name
// is that of a parser.
#include <filesystem>
#include <fstream>

#include "fuzz/parsers.hpp"

namespace {

using clvet::testing::Parser;

Parser& chosen() {
  static Parser parser;
  return parser;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  const std::filesystem::path corpus = (*words)[*count - 1];
  const std::vector<Parser> all = clvet::testing::parsers();
  chosen() = clvet::row_named(all, corpus.filename().string());
  std::filesystem::create_directories(corpus);
  for (std::size_t i = 0; i < chosen().samples.size(); ++i) {
    std::ofstream(corpus / std::to_string(i)) << chosen().samples[i];
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  chosen().takes({bytes, size});
  return 0;
}
