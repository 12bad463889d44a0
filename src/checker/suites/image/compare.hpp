// Expectations of pixels in host memory.
#pragma once

#include "suites/image/calls.hpp"

namespace clvet::image_suite {

// `got` holds the bits of `expected` at these pitches, and all between and after them is poison.
// The bits of a pixel that belong to no channel are undefined, and are not compared. `before`, what
// the pixels were until the call, lets a failure be named as a missing or a stray write.
void expect_pixels(ScriptTrial& trial, const Bound& bound, const Block& got, Image expected,
                   const Pitches& pitches = {}, const std::optional<Image>& before = {});

// Reads the whole of an image object back, and expects it to hold `expected`.
void expect_image(ScriptTrial& trial, const Bound& bound, const Term& object, Image expected,
                  const std::optional<Image>& before = {});

// Colours that were stored in an image. There is one for each position.
struct Stores {
  std::vector<Triple> positions;
  std::vector<oracle::Color> colors;
};

// `got` is `before` but for the stores, each converted as a write must be.
void expect_stores(ScriptTrial& trial, const Bound& bound, const Block& got, const Image& before,
                   Stores stores);

// Expects one whole number at `index` of a block.
void expect_equal(ScriptTrial& trial, const Bound& bound, const std::string& what, const Block& got,
                  std::uint64_t expected, std::size_t index = 0);

// "(0.5, 0, 1, 1)".
std::string describe_numbers(std::span<const double> numbers);

}  // namespace clvet::image_suite
