// OpenCV's conversions, each as a pair of formats.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/strings.hpp"

namespace clvet::color_oracle {

enum class Depth { u8, u16, f32 };

// What the samples mean.
enum class Model {
  rgb,
  gray,
  packed,  // 565 or 555, in two bytes
  premultiplied,
  xyz,
  ycrcb,
  yuv,
  video,  // YUV with limited range
  hsv,
  hls,
  lab,
  luv,
  bayer,
};

// How the samples are arranged in memory.
enum class Layout { interleaved, pairs, semi_planar, planar };

enum class Variant { none, linear_light, five_green_bits, full_hue, edge_aware, gradients };

struct Format {
  std::string_view name;
  Model model;
  std::size_t channels;
  // The order in memory of a pixel's channels, a 4:2:2 pair's samples, the 4:2:0 chroma, or a Bayer
  // 2x2 block. It is empty if the model has only one order.
  std::string_view order = {};
  Variant variant = Variant::none;
  Layout layout = Layout::interleaved;

  bool is_420() const { return layout == Layout::semi_planar || layout == Layout::planar; }
};

struct Channels {
  std::size_t source;
  std::size_t target;
};

struct Conversion {
  int code;  // OpenCV's number
  std::string name;
  Strings aliases;
  Format source;
  Format target;

  bool involves(Model model) const { return source.model == model || target.model == model; }
  std::vector<Depth> depths() const;
  // The legal channel counts. An RGB side takes 3 or 4 channels whatever the code's name says, and
  // the counts that the name implies come first.
  std::vector<Channels> channel_counts() const;
};

const std::vector<Conversion>& conversions();
const Format& format_named(std::string_view name);

}  // namespace clvet::color_oracle
