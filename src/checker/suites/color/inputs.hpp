// Fills a source picture.
#pragma once

#include "numeric/bytes.hpp"
#include "numeric/random.hpp"
#include "suites/color/problem.hpp"

namespace clvet::color_suite {

// The user's picture, for --input.
struct Photo {
  std::size_t width;
  std::size_t height;
  Bytes rgba;  // 8 bits a sample, with no gaps
};

// Throws UsageError for a file that is missing, damaged, too large or no PNG.
Photo read_png(const std::string& path);

// After how many rows a benchmark's picture repeats. `photo` is null for random pixels.
std::size_t period_of(const Photo* photo);

// Returns after how many rows the picture repeats itself: its height if it does not. `photo` is
// needed for Pixels::photo alone.
std::size_t fill_source(const ColorProblem& problem, const Picture& source, std::byte* first,
                        Random& random, const Photo* photo = nullptr);

// Whether row y of the picture, its chroma included, is the same as the one `period` above.
bool repeats_row(const Picture& picture, const std::byte* first, std::size_t y, std::size_t period);

}  // namespace clvet::color_suite
