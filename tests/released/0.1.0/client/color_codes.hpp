// Every colour code of 0.1.0 keeps its names and its number.
#pragma once

#include <clvet/color_codes.hpp>

namespace client {

using enum clvet::color::Code;

template <class... Codes>
constexpr bool are(int number, Codes... codes) {
  return ((static_cast<int>(codes) == number) && ...);
}

static_assert(are(0, bgr2bgra, rgb2rgba));
static_assert(are(1, bgra2bgr, rgba2rgb));
static_assert(are(2, bgr2rgba, rgb2bgra));
static_assert(are(3, rgba2bgr, bgra2rgb));
static_assert(are(4, bgr2rgb, rgb2bgr));
static_assert(are(5, bgra2rgba, rgba2bgra));
static_assert(are(6, bgr2gray));
static_assert(are(7, rgb2gray));
static_assert(are(8, gray2bgr, gray2rgb));
static_assert(are(9, gray2bgra, gray2rgba));
static_assert(are(10, bgra2gray));
static_assert(are(11, rgba2gray));
static_assert(are(12, bgr2bgr565));
static_assert(are(13, rgb2bgr565));
static_assert(are(14, bgr5652bgr));
static_assert(are(15, bgr5652rgb));
static_assert(are(16, bgra2bgr565));
static_assert(are(17, rgba2bgr565));
static_assert(are(18, bgr5652bgra));
static_assert(are(19, bgr5652rgba));
static_assert(are(20, gray2bgr565));
static_assert(are(21, bgr5652gray));
static_assert(are(22, bgr2bgr555));
static_assert(are(23, rgb2bgr555));
static_assert(are(24, bgr5552bgr));
static_assert(are(25, bgr5552rgb));
static_assert(are(26, bgra2bgr555));
static_assert(are(27, rgba2bgr555));
static_assert(are(28, bgr5552bgra));
static_assert(are(29, bgr5552rgba));
static_assert(are(30, gray2bgr555));
static_assert(are(31, bgr5552gray));
static_assert(are(32, bgr2xyz));
static_assert(are(33, rgb2xyz));
static_assert(are(34, xyz2bgr));
static_assert(are(35, xyz2rgb));
static_assert(are(36, bgr2ycrcb));
static_assert(are(37, rgb2ycrcb));
static_assert(are(38, ycrcb2bgr));
static_assert(are(39, ycrcb2rgb));
static_assert(are(40, bgr2hsv));
static_assert(are(41, rgb2hsv));
static_assert(are(44, bgr2lab));
static_assert(are(45, rgb2lab));
static_assert(are(46, bayerbg2bgr, bayerrggb2bgr, bayerbggr2rgb, bayerrg2rgb));
static_assert(are(47, bayergb2bgr, bayergrbg2bgr, bayergbrg2rgb, bayergr2rgb));
static_assert(are(48, bayerrg2bgr, bayerbggr2bgr, bayerrggb2rgb, bayerbg2rgb));
static_assert(are(49, bayergr2bgr, bayergbrg2bgr, bayergrbg2rgb, bayergb2rgb));
static_assert(are(50, bgr2luv));
static_assert(are(51, rgb2luv));
static_assert(are(52, bgr2hls));
static_assert(are(53, rgb2hls));
static_assert(are(54, hsv2bgr));
static_assert(are(55, hsv2rgb));
static_assert(are(56, lab2bgr));
static_assert(are(57, lab2rgb));
static_assert(are(58, luv2bgr));
static_assert(are(59, luv2rgb));
static_assert(are(60, hls2bgr));
static_assert(are(61, hls2rgb));
static_assert(are(66, bgr2hsv_full));
static_assert(are(67, rgb2hsv_full));
static_assert(are(68, bgr2hls_full));
static_assert(are(69, rgb2hls_full));
static_assert(are(70, hsv2bgr_full));
static_assert(are(71, hsv2rgb_full));
static_assert(are(72, hls2bgr_full));
static_assert(are(73, hls2rgb_full));
static_assert(are(74, lbgr2lab));
static_assert(are(75, lrgb2lab));
static_assert(are(76, lbgr2luv));
static_assert(are(77, lrgb2luv));
static_assert(are(78, lab2lbgr));
static_assert(are(79, lab2lrgb));
static_assert(are(80, luv2lbgr));
static_assert(are(81, luv2lrgb));
static_assert(are(82, bgr2yuv));
static_assert(are(83, rgb2yuv));
static_assert(are(84, yuv2bgr));
static_assert(are(85, yuv2rgb));
static_assert(are(86, bayerbg2gray, bayerrggb2gray));
static_assert(are(87, bayergb2gray, bayergrbg2gray));
static_assert(are(88, bayerrg2gray, bayerbggr2gray));
static_assert(are(89, bayergr2gray, bayergbrg2gray));
static_assert(are(90, yuv2rgb_nv12));
static_assert(are(91, yuv2bgr_nv12));
static_assert(are(92, yuv2rgb_nv21, yuv420sp2rgb));
static_assert(are(93, yuv2bgr_nv21, yuv420sp2bgr));
static_assert(are(94, yuv2rgba_nv12));
static_assert(are(95, yuv2bgra_nv12));
static_assert(are(96, yuv2rgba_nv21, yuv420sp2rgba));
static_assert(are(97, yuv2bgra_nv21, yuv420sp2bgra));
static_assert(are(98, yuv2rgb_yv12, yuv420p2rgb));
static_assert(are(99, yuv2bgr_yv12, yuv420p2bgr));
static_assert(are(100, yuv2rgb_iyuv, yuv2rgb_i420));
static_assert(are(101, yuv2bgr_iyuv, yuv2bgr_i420));
static_assert(are(102, yuv2rgba_yv12, yuv420p2rgba));
static_assert(are(103, yuv2bgra_yv12, yuv420p2bgra));
static_assert(are(104, yuv2rgba_iyuv, yuv2rgba_i420));
static_assert(are(105, yuv2bgra_iyuv, yuv2bgra_i420));
static_assert(are(106, yuv2gray_420, yuv2gray_nv21, yuv2gray_nv12, yuv2gray_yv12, yuv2gray_iyuv,
                  yuv2gray_i420, yuv420sp2gray, yuv420p2gray));
static_assert(are(107, yuv2rgb_uyvy, yuv2rgb_y422, yuv2rgb_uynv));
static_assert(are(108, yuv2bgr_uyvy, yuv2bgr_y422, yuv2bgr_uynv));
static_assert(are(111, yuv2rgba_uyvy, yuv2rgba_y422, yuv2rgba_uynv));
static_assert(are(112, yuv2bgra_uyvy, yuv2bgra_y422, yuv2bgra_uynv));
static_assert(are(115, yuv2rgb_yuy2, yuv2rgb_yuyv, yuv2rgb_yunv));
static_assert(are(116, yuv2bgr_yuy2, yuv2bgr_yuyv, yuv2bgr_yunv));
static_assert(are(117, yuv2rgb_yvyu));
static_assert(are(118, yuv2bgr_yvyu));
static_assert(are(119, yuv2rgba_yuy2, yuv2rgba_yuyv, yuv2rgba_yunv));
static_assert(are(120, yuv2bgra_yuy2, yuv2bgra_yuyv, yuv2bgra_yunv));
static_assert(are(121, yuv2rgba_yvyu));
static_assert(are(122, yuv2bgra_yvyu));
static_assert(are(123, yuv2gray_uyvy, yuv2gray_y422, yuv2gray_uynv));
static_assert(are(124, yuv2gray_yuy2, yuv2gray_yvyu, yuv2gray_yuyv, yuv2gray_yunv));
static_assert(are(125, rgba2mrgba));
static_assert(are(126, mrgba2rgba));
static_assert(are(127, rgb2yuv_i420, rgb2yuv_iyuv));
static_assert(are(128, bgr2yuv_i420, bgr2yuv_iyuv));
static_assert(are(129, rgba2yuv_i420, rgba2yuv_iyuv));
static_assert(are(130, bgra2yuv_i420, bgra2yuv_iyuv));
static_assert(are(131, rgb2yuv_yv12));
static_assert(are(132, bgr2yuv_yv12));
static_assert(are(133, rgba2yuv_yv12));
static_assert(are(134, bgra2yuv_yv12));
static_assert(are(135, bayerbg2bgr_ea, bayerrggb2bgr_ea, bayerbggr2rgb_ea, bayerrg2rgb_ea));
static_assert(are(136, bayergb2bgr_ea, bayergrbg2bgr_ea, bayergbrg2rgb_ea, bayergr2rgb_ea));
static_assert(are(137, bayerrg2bgr_ea, bayerbggr2bgr_ea, bayerrggb2rgb_ea, bayerbg2rgb_ea));
static_assert(are(138, bayergr2bgr_ea, bayergbrg2bgr_ea, bayergrbg2rgb_ea, bayergb2rgb_ea));
static_assert(are(139, bayerbg2bgra, bayerrggb2bgra, bayerbggr2rgba, bayerrg2rgba));
static_assert(are(140, bayergb2bgra, bayergrbg2bgra, bayergbrg2rgba, bayergr2rgba));
static_assert(are(141, bayerrg2bgra, bayerbggr2bgra, bayerrggb2rgba, bayerbg2rgba));
static_assert(are(142, bayergr2bgra, bayergbrg2bgra, bayergrbg2rgba, bayergb2rgba));

}  // namespace client
