#include "color/conversions.hpp"

#include <algorithm>
#include <array>

namespace clvet::color {
namespace {

constexpr Set<Depth> any_depth = {Depth::u8, Depth::u16, Depth::f32};
constexpr Set<Depth> integers = {Depth::u8, Depth::u16};
constexpr Set<Depth> bytes_or_floats = {Depth::u8, Depth::f32};
constexpr Set<Depth> only_bytes = {Depth::u8};

// As in OpenCV, the image says whether there is an alpha channel, whatever the code's name.
constexpr Format rgb = {{3, 4}};
constexpr Format rgba = {{4}};
constexpr Format gray = {{1}};
constexpr Format packed = {{2}};
constexpr Format triples = {{3}};
constexpr Format pairs = {{2}, Layout::pairs};
constexpr Format semi_planar = {{1}, Layout::semi_planar};
constexpr Format planar = {{1}, Layout::planar};
constexpr Format mosaic = {{1}, Layout::mosaic};
constexpr Format wide_mosaic = {{1}, Layout::wide_mosaic};

constexpr Family reorder = {"reorder", {{1, 3, 4}}, rgb, any_depth};
constexpr Family gray_to_rgb = {"reorder", gray, rgb, any_depth};
constexpr Family rgb_to_gray = {"rgb_to_gray", rgb, gray, any_depth};
constexpr Family rgb_to_packed = {"rgb_to_packed", rgb, packed, only_bytes};
constexpr Family gray_to_packed = {"rgb_to_packed", gray, packed, only_bytes};
constexpr Family packed_to_rgb = {"packed_to_rgb", packed, rgb, only_bytes};
constexpr Family packed_to_gray = {"packed_to_gray", packed, gray, only_bytes};
constexpr Family rgb_to_xyz = {"rgb_to_xyz", rgb, triples, any_depth};
constexpr Family xyz_to_rgb = {"xyz_to_rgb", triples, rgb, any_depth};
constexpr Family rgb_to_ycc = {"rgb_to_ycc", rgb, triples, any_depth};
constexpr Family ycc_to_rgb = {"ycc_to_rgb", triples, rgb, any_depth};
constexpr Family rgb_to_hsv = {"rgb_to_hsv", rgb, triples, bytes_or_floats};
constexpr Family hsv_to_rgb = {"hsv_to_rgb", triples, rgb, bytes_or_floats};
constexpr Family rgb_to_hls = {"rgb_to_hls", rgb, triples, bytes_or_floats};
constexpr Family hls_to_rgb = {"hls_to_rgb", triples, rgb, bytes_or_floats};
constexpr Family rgb_to_lab = {"rgb_to_lab", rgb, triples, bytes_or_floats, Table::light};
constexpr Family opencv_lab = {"opencv_lab", rgb, triples, only_bytes, Table::opencv_lab};
constexpr Family lab_to_rgb = {"lab_to_rgb", triples, rgb, bytes_or_floats};
constexpr Family rgb_to_luv = {"rgb_to_luv", rgb, triples, bytes_or_floats, Table::light};
constexpr Family luv_to_rgb = {"luv_to_rgb", triples, rgb, bytes_or_floats};
constexpr Family pairs_to_rgb = {"video_to_rgb", pairs, rgb, only_bytes};
constexpr Family pairs_to_gray = {"first_channel", pairs, gray, only_bytes};
constexpr Family semi_planar_to_rgb = {"video_to_rgb", semi_planar, rgb, only_bytes};
constexpr Family semi_planar_to_gray = {"first_channel", semi_planar, gray, only_bytes};
constexpr Family planar_to_rgb = {"video_to_rgb", planar, rgb, only_bytes};
constexpr Family rgb_to_planar = {"rgb_to_video", rgb, planar, only_bytes};
constexpr Family rgb_to_pairs = {"rgb_to_pairs", rgb, pairs, only_bytes};
constexpr Family premultiply = {"premultiply", rgba, rgba, only_bytes};
constexpr Family unpremultiply = {"unpremultiply", rgba, rgba, only_bytes};
constexpr Family mosaic_to_bgr = {"mosaic_to_bgr", mosaic, rgb, integers};
constexpr Family mosaic_by_edges = {"mosaic_to_bgr", mosaic, triples, integers};
constexpr Family mosaic_by_gradients = {"mosaic_to_bgr", wide_mosaic, triples, only_bytes};
constexpr Family mosaic_to_gray = {"mosaic_to_gray", mosaic, gray, integers};

constexpr std::array<Conversion, 149> conversions = {{
    {Code::bgr2bgra, reorder},
    {Code::bgra2bgr, reorder},
    {Code::bgr2rgba, reorder, blue_first},
    {Code::rgba2bgr, reorder, blue_first},
    {Code::bgr2rgb, reorder, blue_first},
    {Code::bgra2rgba, reorder, blue_first},
    {Code::bgr2gray, rgb_to_gray, blue_first},
    {Code::rgb2gray, rgb_to_gray},
    {Code::gray2bgr, gray_to_rgb},
    {Code::gray2bgra, gray_to_rgb},
    {Code::bgra2gray, rgb_to_gray, blue_first},
    {Code::rgba2gray, rgb_to_gray},
    {Code::bgr2bgr565, rgb_to_packed, blue_first},
    {Code::rgb2bgr565, rgb_to_packed},
    {Code::bgr5652bgr, packed_to_rgb, blue_first},
    {Code::bgr5652rgb, packed_to_rgb},
    {Code::bgra2bgr565, rgb_to_packed, blue_first},
    {Code::rgba2bgr565, rgb_to_packed},
    {Code::bgr5652bgra, packed_to_rgb, blue_first},
    {Code::bgr5652rgba, packed_to_rgb},
    {Code::gray2bgr565, gray_to_packed},
    {Code::bgr5652gray, packed_to_gray},
    {Code::bgr2bgr555, rgb_to_packed, blue_first | five_green_bits},
    {Code::rgb2bgr555, rgb_to_packed, five_green_bits},
    {Code::bgr5552bgr, packed_to_rgb, blue_first | five_green_bits},
    {Code::bgr5552rgb, packed_to_rgb, five_green_bits},
    {Code::bgra2bgr555, rgb_to_packed, blue_first | five_green_bits},
    {Code::rgba2bgr555, rgb_to_packed, five_green_bits},
    {Code::bgr5552bgra, packed_to_rgb, blue_first | five_green_bits},
    {Code::bgr5552rgba, packed_to_rgb, five_green_bits},
    {Code::gray2bgr555, gray_to_packed, five_green_bits},
    {Code::bgr5552gray, packed_to_gray, five_green_bits},
    {Code::bgr2xyz, rgb_to_xyz, blue_first},
    {Code::rgb2xyz, rgb_to_xyz},
    {Code::xyz2bgr, xyz_to_rgb, blue_first},
    {Code::xyz2rgb, xyz_to_rgb},
    {Code::bgr2ycrcb, rgb_to_ycc, blue_first},
    {Code::rgb2ycrcb, rgb_to_ycc},
    {Code::ycrcb2bgr, ycc_to_rgb, blue_first},
    {Code::ycrcb2rgb, ycc_to_rgb},
    {Code::bgr2hsv, rgb_to_hsv, blue_first},
    {Code::rgb2hsv, rgb_to_hsv},
    {Code::bgr2lab, rgb_to_lab, blue_first},
    {Code::rgb2lab, rgb_to_lab},
    {Code::bayerbg2bgr, mosaic_to_bgr},
    {Code::bayergb2bgr, mosaic_to_bgr, red_in_odd_columns},
    {Code::bayerrg2bgr, mosaic_to_bgr, red_in_odd_columns | red_in_odd_rows},
    {Code::bayergr2bgr, mosaic_to_bgr, red_in_odd_rows},
    {Code::bgr2luv, rgb_to_luv, blue_first},
    {Code::rgb2luv, rgb_to_luv},
    {Code::bgr2hls, rgb_to_hls, blue_first},
    {Code::rgb2hls, rgb_to_hls},
    {Code::hsv2bgr, hsv_to_rgb, blue_first},
    {Code::hsv2rgb, hsv_to_rgb},
    {Code::lab2bgr, lab_to_rgb, blue_first},
    {Code::lab2rgb, lab_to_rgb},
    {Code::luv2bgr, luv_to_rgb, blue_first},
    {Code::luv2rgb, luv_to_rgb},
    {Code::hls2bgr, hls_to_rgb, blue_first},
    {Code::hls2rgb, hls_to_rgb},
    {Code::bayerbg2bgr_vng, mosaic_by_gradients},
    {Code::bayergb2bgr_vng, mosaic_by_gradients, red_in_odd_columns},
    {Code::bayerrg2bgr_vng, mosaic_by_gradients, red_in_odd_columns | red_in_odd_rows},
    {Code::bayergr2bgr_vng, mosaic_by_gradients, red_in_odd_rows},
    {Code::bgr2hsv_full, rgb_to_hsv, blue_first | full_hue},
    {Code::rgb2hsv_full, rgb_to_hsv, full_hue},
    {Code::bgr2hls_full, rgb_to_hls, blue_first | full_hue},
    {Code::rgb2hls_full, rgb_to_hls, full_hue},
    {Code::hsv2bgr_full, hsv_to_rgb, blue_first | full_hue},
    {Code::hsv2rgb_full, hsv_to_rgb, full_hue},
    {Code::hls2bgr_full, hls_to_rgb, blue_first | full_hue},
    {Code::hls2rgb_full, hls_to_rgb, full_hue},
    {Code::lbgr2lab, rgb_to_lab, blue_first | linear_light},
    {Code::lrgb2lab, rgb_to_lab, linear_light},
    {Code::lbgr2luv, rgb_to_luv, blue_first | linear_light},
    {Code::lrgb2luv, rgb_to_luv, linear_light},
    {Code::lab2lbgr, lab_to_rgb, blue_first | linear_light},
    {Code::lab2lrgb, lab_to_rgb, linear_light},
    {Code::luv2lbgr, luv_to_rgb, blue_first | linear_light},
    {Code::luv2lrgb, luv_to_rgb, linear_light},
    {Code::bgr2yuv, rgb_to_ycc, blue_first | analog_yuv},
    {Code::rgb2yuv, rgb_to_ycc, analog_yuv},
    {Code::yuv2bgr, ycc_to_rgb, blue_first | analog_yuv},
    {Code::yuv2rgb, ycc_to_rgb, analog_yuv},
    {Code::bayerbg2gray, mosaic_to_gray},
    {Code::bayergb2gray, mosaic_to_gray, red_in_odd_columns},
    {Code::bayerrg2gray, mosaic_to_gray, red_in_odd_columns | red_in_odd_rows},
    {Code::bayergr2gray, mosaic_to_gray, red_in_odd_rows},
    {Code::yuv2rgb_nv12, semi_planar_to_rgb},
    {Code::yuv2bgr_nv12, semi_planar_to_rgb, blue_first},
    {Code::yuv2rgb_nv21, semi_planar_to_rgb, v_first},
    {Code::yuv2bgr_nv21, semi_planar_to_rgb, blue_first | v_first},
    {Code::yuv2rgba_nv12, semi_planar_to_rgb},
    {Code::yuv2bgra_nv12, semi_planar_to_rgb, blue_first},
    {Code::yuv2rgba_nv21, semi_planar_to_rgb, v_first},
    {Code::yuv2bgra_nv21, semi_planar_to_rgb, blue_first | v_first},
    {Code::yuv2rgb_yv12, planar_to_rgb, v_first},
    {Code::yuv2bgr_yv12, planar_to_rgb, blue_first | v_first},
    {Code::yuv2rgb_iyuv, planar_to_rgb},
    {Code::yuv2bgr_iyuv, planar_to_rgb, blue_first},
    {Code::yuv2rgba_yv12, planar_to_rgb, v_first},
    {Code::yuv2bgra_yv12, planar_to_rgb, blue_first | v_first},
    {Code::yuv2rgba_iyuv, planar_to_rgb},
    {Code::yuv2bgra_iyuv, planar_to_rgb, blue_first},
    {Code::yuv2gray_420, semi_planar_to_gray},
    {Code::yuv2rgb_uyvy, pairs_to_rgb, luma_second},
    {Code::yuv2bgr_uyvy, pairs_to_rgb, blue_first | luma_second},
    {Code::yuv2rgba_uyvy, pairs_to_rgb, luma_second},
    {Code::yuv2bgra_uyvy, pairs_to_rgb, blue_first | luma_second},
    {Code::yuv2rgb_yuy2, pairs_to_rgb},
    {Code::yuv2bgr_yuy2, pairs_to_rgb, blue_first},
    {Code::yuv2rgb_yvyu, pairs_to_rgb, v_first},
    {Code::yuv2bgr_yvyu, pairs_to_rgb, blue_first | v_first},
    {Code::yuv2rgba_yuy2, pairs_to_rgb},
    {Code::yuv2bgra_yuy2, pairs_to_rgb, blue_first},
    {Code::yuv2rgba_yvyu, pairs_to_rgb, v_first},
    {Code::yuv2bgra_yvyu, pairs_to_rgb, blue_first | v_first},
    {Code::yuv2gray_uyvy, pairs_to_gray, luma_second},
    {Code::yuv2gray_yuy2, pairs_to_gray},
    {Code::rgba2mrgba, premultiply},
    {Code::mrgba2rgba, unpremultiply},
    {Code::rgb2yuv_i420, rgb_to_planar},
    {Code::bgr2yuv_i420, rgb_to_planar, blue_first},
    {Code::rgba2yuv_i420, rgb_to_planar},
    {Code::bgra2yuv_i420, rgb_to_planar, blue_first},
    {Code::rgb2yuv_yv12, rgb_to_planar, v_first},
    {Code::bgr2yuv_yv12, rgb_to_planar, blue_first | v_first},
    {Code::rgba2yuv_yv12, rgb_to_planar, v_first},
    {Code::bgra2yuv_yv12, rgb_to_planar, blue_first | v_first},
    {Code::bayerbg2bgr_ea, mosaic_by_edges, edge_aware},
    {Code::bayergb2bgr_ea, mosaic_by_edges, red_in_odd_columns | edge_aware},
    {Code::bayerrg2bgr_ea, mosaic_by_edges, red_in_odd_columns | red_in_odd_rows | edge_aware},
    {Code::bayergr2bgr_ea, mosaic_by_edges, red_in_odd_rows | edge_aware},
    {Code::bayerbg2bgra, mosaic_to_bgr},
    {Code::bayergb2bgra, mosaic_to_bgr, red_in_odd_columns},
    {Code::bayerrg2bgra, mosaic_to_bgr, red_in_odd_columns | red_in_odd_rows},
    {Code::bayergr2bgra, mosaic_to_bgr, red_in_odd_rows},
    {Code::rgb2yuv_uyvy, rgb_to_pairs, luma_second},
    {Code::bgr2yuv_uyvy, rgb_to_pairs, blue_first | luma_second},
    {Code::rgba2yuv_uyvy, rgb_to_pairs, luma_second},
    {Code::bgra2yuv_uyvy, rgb_to_pairs, blue_first | luma_second},
    {Code::rgb2yuv_yuy2, rgb_to_pairs},
    {Code::bgr2yuv_yuy2, rgb_to_pairs, blue_first},
    {Code::rgb2yuv_yvyu, rgb_to_pairs, v_first},
    {Code::bgr2yuv_yvyu, rgb_to_pairs, blue_first | v_first},
    {Code::rgba2yuv_yuy2, rgb_to_pairs},
    {Code::bgra2yuv_yuy2, rgb_to_pairs, blue_first},
    {Code::rgba2yuv_yvyu, rgb_to_pairs, v_first},
    {Code::bgra2yuv_yvyu, rgb_to_pairs, blue_first | v_first},
}};

constexpr std::array<Conversion, 4> by_opencv_tables = {{
    {with_opencv_bits(Code::bgr2lab), opencv_lab, blue_first},
    {with_opencv_bits(Code::rgb2lab), opencv_lab},
    {with_opencv_bits(Code::lbgr2lab), opencv_lab, blue_first | linear_light},
    {with_opencv_bits(Code::lrgb2lab), opencv_lab, linear_light},
}};

}  // namespace

const Conversion& find_conversion(Code code) {
  using Rows = std::span<const Conversion>;
  for (const Rows rows : {Rows(conversions), Rows(by_opencv_tables)}) {
    const auto found = std::ranges::find(rows, code, &Conversion::code);
    if (found != rows.end()) {
      return *found;
    }
  }
  const auto is_its_base = [&](const Conversion& row) {
    return with_opencv_bits(row.code) == code;
  };
  throw ArgumentError("code", std::ranges::any_of(conversions, is_its_base)
                                  ? "only the four codes to Lab can be asked for OpenCV's bits"
                                  : std::to_string(static_cast<int>(code)) + " is no conversion");
}

const Conversion& conversion_for_size(const Conversion& conversion, Size source) {
  if (&conversion.family != &mosaic_by_gradients || std::min(source.width, source.height) >= 8) {
    return conversion;
  }
  return *std::ranges::find_if(conversions, [&](const Conversion& row) {
    return &row.family == &mosaic_to_bgr && row.options == conversion.options;
  });
}

std::vector<Code> codes() {
  std::vector<Code> all(conversions.size());
  std::ranges::transform(conversions, all.begin(), &Conversion::code);
  return all;
}

}  // namespace clvet::color
