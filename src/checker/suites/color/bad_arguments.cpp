#include "suites/color/bad_arguments.hpp"

#include <algorithm>
#include <array>

#include "suites/color/converters.hpp"

namespace clvet::color_suite {
namespace {

using namespace color_oracle;
using BadCalls = std::vector<BadCall>;
using Counts = std::vector<std::size_t>;

constexpr std::array every_depth = {Depth::u8, Depth::u16, Depth::f32};
// Every conversion takes a source of this width and this many rows.
constexpr std::size_t legal_side = 6;

// The target has the size that OpenCV would give it, so that OpenCV keeps the guarded buffer.
BadCall call_with(const Conversion& conversion, Depth depth, Channels channels,
                  std::size_t width = legal_side, std::size_t rows = legal_side) {
  std::size_t target_rows = conversion.source.is_420() ? rows * 2 / 3 : rows;
  if (conversion.target.is_420()) {
    target_rows = rows / 2 * 3;
  }
  return {{nullptr, width, rows, channels.source, library_depth(depth)},
          {nullptr, width, target_rows, channels.target, library_depth(depth)}};
}

BadCall legal_call(const Conversion& conversion, Depth depth) {
  return call_with(conversion, depth, conversion.channel_counts().front());
}

BadCalls calls_at(const Conversion& conversion, Depth depth, const Counts& widths,
                  const Counts& row_counts) {
  BadCalls calls;
  for (const Channels& channels : conversion.channel_counts()) {
    for (const std::size_t width : widths) {
      for (const std::size_t rows : row_counts) {
        calls.push_back(call_with(conversion, depth, channels, width, rows));
      }
    }
  }
  return calls;
}

BadCalls bad_widths(const Conversion& conversion, Depth depth) {
  if (conversion.involves(Model::bayer)) {
    return calls_at(conversion, depth, {2, 1}, {legal_side});
  }
  // The wider ones end just before and just after a whole number of vectors.
  return conversion.involves(Model::video)
             ? calls_at(conversion, depth, {3, 1, 127, 129}, {legal_side})
             : BadCalls{};
}

BadCalls bad_heights(const Conversion& conversion, Depth depth) {
  Counts row_counts;
  if (conversion.involves(Model::bayer)) {
    row_counts = {2, 1};
  } else if (conversion.source.is_420()) {
    row_counts = {4, 5, 2};
  } else if (conversion.target.is_420()) {
    row_counts = {3, 5};
  }
  return calls_at(conversion, depth, {legal_side, 130}, row_counts);
}

template <std::size_t Channels::*side>
BadCalls bad_channels(const Conversion& conversion, Depth depth) {
  std::vector<Channels> legal = conversion.channel_counts();
  // Both libraries let a code that reorders RGB take gray too.
  if (conversion.source.model == conversion.target.model) {
    legal.push_back({1, legal.front().target});
  }
  BadCalls calls;
  Channels channels = legal.front();
  for (channels.*side = 1; channels.*side <= 5; ++(channels.*side)) {
    if (std::ranges::count(legal, channels.*side, side) == 0) {
      calls.push_back(call_with(conversion, depth, channels));
    }
  }
  return calls;
}

BadCalls bad_source_depths(const Conversion& conversion, Depth /*depth*/) {
  BadCalls calls;
  for (const Depth other : every_depth) {
    if (!contains(conversion.depths(), other)) {
      calls.push_back(legal_call(conversion, other));
    }
  }
  return calls;
}

BadCalls bad_target_depths(const Conversion& conversion, Depth /*depth*/) {
  BadCalls calls;
  for (const Depth depth : conversion.depths()) {
    for (const Depth other : every_depth) {
      if (other != depth) {
        calls.emplace_back(legal_call(conversion, depth)).target.depth = library_depth(other);
      }
    }
  }
  return calls;
}

BadCalls bad_target_sizes(const Conversion& conversion, Depth depth) {
  BadCalls calls;
  for (const auto side : {&color::Image::width, &color::Image::height}) {
    calls.emplace_back(legal_call(conversion, depth)).target.*side -= 2;
    calls.emplace_back(legal_call(conversion, depth)).target.*side += 2;
  }
  return calls;
}

}  // namespace

const std::vector<BadArgumentKind>& bad_arguments() {
  static const std::vector<BadArgumentKind> all = {
      {"width", bad_widths, true},
      {"height", bad_heights, true},
      {"source_channels", bad_channels<&Channels::source>},
      {"target_channels", bad_channels<&Channels::target>},
      {"source_depth", bad_source_depths},
      {"target_depth", bad_target_depths},
      {"target_size", bad_target_sizes}};
  return all;
}

}  // namespace clvet::color_suite
