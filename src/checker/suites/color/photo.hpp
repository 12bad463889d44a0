// The user's picture, for --input.
#pragma once

#include <string>

#include "numeric/bytes.hpp"

namespace clvet::color_suite {

struct Photo {
  std::size_t width;
  std::size_t height;
  Bytes rgba;  // 8 bits a sample, with no gaps
};

// Throws UsageError for a file that is missing, damaged, too large or no PNG.
Photo read_png(const std::string& path);

}  // namespace clvet::color_suite
