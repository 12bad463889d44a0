#include "oracle/color/conversions.hpp"

#include <array>

namespace clvet::color_oracle {
namespace {

// OpenCV names a Bayer pattern after the second and third pixels of its second row.
constexpr auto formats = std::to_array<Format>({
    {"rgb", Model::rgb, 3, "rgb"},
    {"bgr", Model::rgb, 3, "bgr"},
    {"rgba", Model::rgb, 4, "rgb"},
    {"bgra", Model::rgb, 4, "bgr"},
    {"lrgb", Model::rgb, 3, "rgb", Variant::linear_light},
    {"lbgr", Model::rgb, 3, "bgr", Variant::linear_light},
    {"gray", Model::gray, 1},
    {"bgr565", Model::packed, 2},
    {"bgr555", Model::packed, 2, "", Variant::five_green_bits},
    {"mrgba", Model::premultiplied, 4},
    {"xyz", Model::xyz, 3},
    {"ycrcb", Model::ycrcb, 3},
    {"yuv", Model::yuv, 3},
    {"hsv", Model::hsv, 3},
    {"hls", Model::hls, 3},
    {"hsv_full", Model::hsv, 3, "", Variant::full_hue},
    {"hls_full", Model::hls, 3, "", Variant::full_hue},
    {"lab", Model::lab, 3},
    {"luv", Model::luv, 3},
    {"yuv_uyvy", Model::video, 2, "uyvy", Variant::none, Layout::pairs},
    {"yuv_yuy2", Model::video, 2, "yuyv", Variant::none, Layout::pairs},
    {"yuv_yvyu", Model::video, 2, "yvyu", Variant::none, Layout::pairs},
    {"yuv_420", Model::video, 1, "uv", Variant::none, Layout::semi_planar},
    {"yuv_nv12", Model::video, 1, "uv", Variant::none, Layout::semi_planar},
    {"yuv_nv21", Model::video, 1, "vu", Variant::none, Layout::semi_planar},
    {"yuv_i420", Model::video, 1, "uv", Variant::none, Layout::planar},
    {"yuv_iyuv", Model::video, 1, "uv", Variant::none, Layout::planar},
    {"yuv_yv12", Model::video, 1, "vu", Variant::none, Layout::planar},
    {"bayerbg", Model::bayer, 1, "rggb"},
    {"bayergb", Model::bayer, 1, "grbg"},
    {"bayerrg", Model::bayer, 1, "bggr"},
    {"bayergr", Model::bayer, 1, "gbrg"},
    {"bayerbg_ea", Model::bayer, 1, "rggb", Variant::edge_aware},
    {"bayergb_ea", Model::bayer, 1, "grbg", Variant::edge_aware},
    {"bayerrg_ea", Model::bayer, 1, "bggr", Variant::edge_aware},
    {"bayergr_ea", Model::bayer, 1, "gbrg", Variant::edge_aware},
    {"bayerbg_vng", Model::bayer, 1, "rggb", Variant::gradients},
    {"bayergb_vng", Model::bayer, 1, "grbg", Variant::gradients},
    {"bayerrg_vng", Model::bayer, 1, "bggr", Variant::gradients},
    {"bayergr_vng", Model::bayer, 1, "gbrg", Variant::gradients},
});

struct Row {
  int code;
  std::string_view name;
  std::string_view aliases = {};
};

constexpr auto rows = std::to_array<Row>({
    {0, "bgr2bgra", "rgb2rgba"},
    {1, "bgra2bgr", "rgba2rgb"},
    {2, "bgr2rgba", "rgb2bgra"},
    {3, "rgba2bgr", "bgra2rgb"},
    {4, "bgr2rgb", "rgb2bgr"},
    {5, "bgra2rgba", "rgba2bgra"},
    {6, "bgr2gray"},
    {7, "rgb2gray"},
    {8, "gray2bgr", "gray2rgb"},
    {9, "gray2bgra", "gray2rgba"},
    {10, "bgra2gray"},
    {11, "rgba2gray"},
    {12, "bgr2bgr565"},
    {13, "rgb2bgr565"},
    {14, "bgr5652bgr"},
    {15, "bgr5652rgb"},
    {16, "bgra2bgr565"},
    {17, "rgba2bgr565"},
    {18, "bgr5652bgra"},
    {19, "bgr5652rgba"},
    {20, "gray2bgr565"},
    {21, "bgr5652gray"},
    {22, "bgr2bgr555"},
    {23, "rgb2bgr555"},
    {24, "bgr5552bgr"},
    {25, "bgr5552rgb"},
    {26, "bgra2bgr555"},
    {27, "rgba2bgr555"},
    {28, "bgr5552bgra"},
    {29, "bgr5552rgba"},
    {30, "gray2bgr555"},
    {31, "bgr5552gray"},
    {32, "bgr2xyz"},
    {33, "rgb2xyz"},
    {34, "xyz2bgr"},
    {35, "xyz2rgb"},
    {36, "bgr2ycrcb"},
    {37, "rgb2ycrcb"},
    {38, "ycrcb2bgr"},
    {39, "ycrcb2rgb"},
    {40, "bgr2hsv"},
    {41, "rgb2hsv"},
    {44, "bgr2lab"},
    {45, "rgb2lab"},
    {46, "bayerbg2bgr", "bayerrggb2bgr bayerbggr2rgb bayerrg2rgb"},
    {47, "bayergb2bgr", "bayergrbg2bgr bayergbrg2rgb bayergr2rgb"},
    {48, "bayerrg2bgr", "bayerbggr2bgr bayerrggb2rgb bayerbg2rgb"},
    {49, "bayergr2bgr", "bayergbrg2bgr bayergrbg2rgb bayergb2rgb"},
    {50, "bgr2luv"},
    {51, "rgb2luv"},
    {52, "bgr2hls"},
    {53, "rgb2hls"},
    {54, "hsv2bgr"},
    {55, "hsv2rgb"},
    {56, "lab2bgr"},
    {57, "lab2rgb"},
    {58, "luv2bgr"},
    {59, "luv2rgb"},
    {60, "hls2bgr"},
    {61, "hls2rgb"},
    {62, "bayerbg2bgr_vng", "bayerrggb2bgr_vng bayerbggr2rgb_vng bayerrg2rgb_vng"},
    {63, "bayergb2bgr_vng", "bayergrbg2bgr_vng bayergbrg2rgb_vng bayergr2rgb_vng"},
    {64, "bayerrg2bgr_vng", "bayerbggr2bgr_vng bayerrggb2rgb_vng bayerbg2rgb_vng"},
    {65, "bayergr2bgr_vng", "bayergbrg2bgr_vng bayergrbg2rgb_vng bayergb2rgb_vng"},
    {66, "bgr2hsv_full"},
    {67, "rgb2hsv_full"},
    {68, "bgr2hls_full"},
    {69, "rgb2hls_full"},
    {70, "hsv2bgr_full"},
    {71, "hsv2rgb_full"},
    {72, "hls2bgr_full"},
    {73, "hls2rgb_full"},
    {74, "lbgr2lab"},
    {75, "lrgb2lab"},
    {76, "lbgr2luv"},
    {77, "lrgb2luv"},
    {78, "lab2lbgr"},
    {79, "lab2lrgb"},
    {80, "luv2lbgr"},
    {81, "luv2lrgb"},
    {82, "bgr2yuv"},
    {83, "rgb2yuv"},
    {84, "yuv2bgr"},
    {85, "yuv2rgb"},
    {86, "bayerbg2gray", "bayerrggb2gray"},
    {87, "bayergb2gray", "bayergrbg2gray"},
    {88, "bayerrg2gray", "bayerbggr2gray"},
    {89, "bayergr2gray", "bayergbrg2gray"},
    {90, "yuv2rgb_nv12"},
    {91, "yuv2bgr_nv12"},
    {92, "yuv2rgb_nv21", "yuv420sp2rgb"},
    {93, "yuv2bgr_nv21", "yuv420sp2bgr"},
    {94, "yuv2rgba_nv12"},
    {95, "yuv2bgra_nv12"},
    {96, "yuv2rgba_nv21", "yuv420sp2rgba"},
    {97, "yuv2bgra_nv21", "yuv420sp2bgra"},
    {98, "yuv2rgb_yv12", "yuv420p2rgb"},
    {99, "yuv2bgr_yv12", "yuv420p2bgr"},
    {100, "yuv2rgb_iyuv", "yuv2rgb_i420"},
    {101, "yuv2bgr_iyuv", "yuv2bgr_i420"},
    {102, "yuv2rgba_yv12", "yuv420p2rgba"},
    {103, "yuv2bgra_yv12", "yuv420p2bgra"},
    {104, "yuv2rgba_iyuv", "yuv2rgba_i420"},
    {105, "yuv2bgra_iyuv", "yuv2bgra_i420"},
    {106, "yuv2gray_420",
     "yuv2gray_nv21 yuv2gray_nv12 yuv2gray_yv12 yuv2gray_iyuv yuv2gray_i420 yuv420sp2gray "
     "yuv420p2gray"},
    {107, "yuv2rgb_uyvy", "yuv2rgb_y422 yuv2rgb_uynv"},
    {108, "yuv2bgr_uyvy", "yuv2bgr_y422 yuv2bgr_uynv"},
    {111, "yuv2rgba_uyvy", "yuv2rgba_y422 yuv2rgba_uynv"},
    {112, "yuv2bgra_uyvy", "yuv2bgra_y422 yuv2bgra_uynv"},
    {115, "yuv2rgb_yuy2", "yuv2rgb_yuyv yuv2rgb_yunv"},
    {116, "yuv2bgr_yuy2", "yuv2bgr_yuyv yuv2bgr_yunv"},
    {117, "yuv2rgb_yvyu"},
    {118, "yuv2bgr_yvyu"},
    {119, "yuv2rgba_yuy2", "yuv2rgba_yuyv yuv2rgba_yunv"},
    {120, "yuv2bgra_yuy2", "yuv2bgra_yuyv yuv2bgra_yunv"},
    {121, "yuv2rgba_yvyu"},
    {122, "yuv2bgra_yvyu"},
    {123, "yuv2gray_uyvy", "yuv2gray_y422 yuv2gray_uynv"},
    {124, "yuv2gray_yuy2", "yuv2gray_yvyu yuv2gray_yuyv yuv2gray_yunv"},
    {125, "rgba2mrgba"},
    {126, "mrgba2rgba"},
    {127, "rgb2yuv_i420", "rgb2yuv_iyuv"},
    {128, "bgr2yuv_i420", "bgr2yuv_iyuv"},
    {129, "rgba2yuv_i420", "rgba2yuv_iyuv"},
    {130, "bgra2yuv_i420", "bgra2yuv_iyuv"},
    {131, "rgb2yuv_yv12"},
    {132, "bgr2yuv_yv12"},
    {133, "rgba2yuv_yv12"},
    {134, "bgra2yuv_yv12"},
    {135, "bayerbg2bgr_ea", "bayerrggb2bgr_ea bayerbggr2rgb_ea bayerrg2rgb_ea"},
    {136, "bayergb2bgr_ea", "bayergrbg2bgr_ea bayergbrg2rgb_ea bayergr2rgb_ea"},
    {137, "bayerrg2bgr_ea", "bayerbggr2bgr_ea bayerrggb2rgb_ea bayerbg2rgb_ea"},
    {138, "bayergr2bgr_ea", "bayergbrg2bgr_ea bayergrbg2rgb_ea bayergb2rgb_ea"},
    {139, "bayerbg2bgra", "bayerrggb2bgra bayerbggr2rgba bayerrg2rgba"},
    {140, "bayergb2bgra", "bayergrbg2bgra bayergbrg2rgba bayergr2rgba"},
    {141, "bayerrg2bgra", "bayerbggr2bgra bayerrggb2rgba bayerbg2rgba"},
    {142, "bayergr2bgra", "bayergbrg2bgra bayergrbg2rgba bayergb2rgba"},
    {143, "rgb2yuv_uyvy", "rgb2yuv_y422 rgb2yuv_uynv"},
    {144, "bgr2yuv_uyvy", "bgr2yuv_y422 bgr2yuv_uynv"},
    {145, "rgba2yuv_uyvy", "rgba2yuv_y422 rgba2yuv_uynv"},
    {146, "bgra2yuv_uyvy", "bgra2yuv_y422 bgra2yuv_uynv"},
    {147, "rgb2yuv_yuy2", "rgb2yuv_yuyv rgb2yuv_yunv"},
    {148, "bgr2yuv_yuy2", "bgr2yuv_yuyv bgr2yuv_yunv"},
    {149, "rgb2yuv_yvyu"},
    {150, "bgr2yuv_yvyu"},
    {151, "rgba2yuv_yuy2", "rgba2yuv_yuyv rgba2yuv_yunv"},
    {152, "bgra2yuv_yuy2", "bgra2yuv_yuyv bgra2yuv_yunv"},
    {153, "rgba2yuv_yvyu"},
    {154, "bgra2yuv_yvyu"},
});

// A name is SOURCE2TARGET, and perhaps a suffix that belongs to the side that is not RGB or gray.
Conversion parse(const Row& row) {
  const std::string name(row.name);
  const std::size_t two = name.find('2');
  const std::size_t end = std::min(name.find('_'), name.size());
  std::string source = name.substr(0, two);
  std::string target = name.substr(two + 1, end - two - 1);
  (format_named(source).model == Model::rgb ? target : source) += name.substr(end);
  return {row.code, name, row.aliases.empty() ? Strings{} : split(row.aliases, ' '),
          format_named(source), format_named(target)};
}

}  // namespace

std::vector<Depth> Conversion::depths() const {
  if (involves(Model::packed) || involves(Model::premultiplied) || involves(Model::video) ||
      source.variant == Variant::gradients) {
    return {Depth::u8};
  }
  if (involves(Model::bayer)) {
    return {Depth::u8, Depth::u16};
  }
  if (involves(Model::hsv) || involves(Model::hls) || involves(Model::lab) ||
      involves(Model::luv)) {
    return {Depth::u8, Depth::f32};
  }
  return {Depth::u8, Depth::u16, Depth::f32};
}

std::vector<Channels> Conversion::channel_counts() const {
  const auto choices = [&](const Format& format) -> std::vector<std::size_t> {
    if (format.model != Model::rgb || involves(Model::premultiplied) ||
        source.variant == Variant::edge_aware || source.variant == Variant::gradients) {
      return {format.channels};
    }
    return {format.channels, format.channels == 3 ? 4U : 3U};
  };
  std::vector<Channels> counts;
  for (const std::size_t from : choices(source)) {
    for (const std::size_t to : choices(target)) {
      counts.push_back({from, to});
    }
  }
  return counts;
}

const std::vector<Conversion>& conversions() {
  static const std::vector<Conversion> all = [] {
    std::vector<Conversion> parsed(rows.size());
    std::ranges::transform(rows, parsed.begin(), parse);
    return parsed;
  }();
  return all;
}

const Format& format_named(std::string_view name) {
  return row_named(formats, name);
}

}  // namespace clvet::color_oracle
