// The conversions that are weighted sums.
#include "oracle/color/formulas.hpp"

namespace clvet::color_oracle {
namespace {

// One weighted sum, with its real weights and its fixed-point weights.
struct Sum {
  Weights real;
  std::array<std::int64_t, 3> fixed;
  int bits;  // the number of fractional bits in `fixed`
};

using Matrix = std::array<Sum, 3>;

// ITU-R BT.601.
constexpr Weights luma_weights = {0.299, 0.587, 0.114};
constexpr Sum gray = {luma_weights, {9798, 19235, 3735}, 15};
constexpr Sum luma = {luma_weights, {4899, 9617, 1868}, 14};

// The terms of these sums are R - Y and B - Y.
constexpr std::array<Sum, 2> to_crcb = {{{{0.713}, {11682}, 14}, {{0, 0.564}, {0, 9241}, 14}}};
constexpr std::array<Sum, 2> to_uv = {{{{0, 0.492}, {0, 8061}, 14}, {{0.877}, {14369}, 14}}};

constexpr Matrix from_ycrcb = {{{{1, 1.403, 0}, {16384, 22987, 0}, 14},
                                {{1, -0.714, -0.344}, {16384, -11698, -5636}, 14},
                                {{1, 0, 1.773}, {16384, 0, 29049}, 14}}};
constexpr Matrix from_yuv = {{{{1, 0, 1.140}, {16384, 0, 18678}, 14},
                              {{1, -0.395, -0.581}, {16384, -6472, -9519}, 14},
                              {{1, 2.032, 0}, {16384, 33292, 0}, 14}}};
constexpr Matrix to_xyz = {{{rgb_to_xyz[0], {1689, 1465, 739}, 12},
                            {rgb_to_xyz[1], {871, 2929, 296}, 12},
                            {rgb_to_xyz[2], {79, 488, 3892}, 12}}};
constexpr Matrix from_xyz = {{{xyz_to_rgb[0], {13273, -6296, -2042}, 12},
                              {xyz_to_rgb[1], {-3970, 7684, 170}, 12},
                              {xyz_to_rgb[2], {228, -836, 4331}, 12}}};
constexpr Matrix to_video = {{{{0.257, 0.504, 0.098}, {269484, 528482, 102760}, 20},
                              {{-0.148, -0.291, 0.439}, {-155188, -305135, 460324}, 20},
                              {{0.439, -0.368, -0.071}, {460324, -385875, -74448}, 20}}};
// The terms of the chroma are sums of two pixels.
constexpr Matrix to_pair = {{{to_video[0].real, {4211, 8258, 1606}, 14},
                             {{-0.148 / 2, -0.291 / 2, 0.439 / 2}, {-1212, -2384, 3596}, 14},
                             {{0.439 / 2, -0.368 / 2, -0.071 / 2}, {3596, -3015, -582}, 14}}};
constexpr Matrix from_video = {{{{1.164, 0, 1.596}, {1220542, 0, 1673527}, 20},
                                {{1.164, -0.391, -0.813}, {1220542, -409993, -852492}, 20},
                                {{1.164, 2.018, 0}, {1220542, 2116026, 0}, 20}}};

Interval evaluate(const Sum& sum, const Arithmetic& arithmetic, const Intervals& terms,
                  double offset = 0) {
  if (arithmetic.is_float() || arithmetic.accuracy == Accuracy::ideal) {
    return arithmetic.float_sum(sum.real, terms, offset);
  }
  if (arithmetic.is_exact()) {
    // Every product is far below 2^53, so doubles hold them exactly.
    double total = 0;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      total += static_cast<double>(sum.fixed[i]) * terms[i].low;
    }
    return point(offset + std::floor(total / (1 << sum.bits) + 0.5));
  }
  // Weights may be rounded to 14 fractional bits, or to as few as OpenCV's own have.
  const double weight_error = 0.5 / (1 << std::min(sum.bits, 14));
  Interval total = point(offset);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const bool rounded = sum.real[i] != 0 && sum.real[i] != 1;
    total =
        widened(total + sum.real[i] * terms[i], rounded ? weight_error * magnitude(terms[i]) : 0);
  }
  return total;
}

Intervals transform(const Matrix& matrix, const Arithmetic& arithmetic, const Intervals& terms,
                    const Weights& offsets = {}) {
  return {evaluate(matrix[0], arithmetic, terms, offsets[0]),
          evaluate(matrix[1], arithmetic, terms, offsets[1]),
          evaluate(matrix[2], arithmetic, terms, offsets[2])};
}

double middle_of(const Arithmetic& arithmetic) {
  return arithmetic.is_float() ? 0.5 : (arithmetic.peak() + 1) / 2;
}

Intervals luma_and_chroma(const std::array<Sum, 2>& chroma, const Arithmetic& arithmetic,
                          const Intervals& rgb) {
  const Interval y = evaluate(luma, arithmetic, rgb);
  // On integers the differences may be taken from the rounded luma.
  const bool may_round = !arithmetic.is_float() && arithmetic.accuracy == Accuracy::formula;
  const Interval used = widened(y, may_round ? 0.5 : 0);
  const Intervals differences = {rgb[0] - used, rgb[2] - used, point(0)};
  return {y, evaluate(chroma[0], arithmetic, differences, middle_of(arithmetic)),
          evaluate(chroma[1], arithmetic, differences, middle_of(arithmetic))};
}

}  // namespace

// Each term passes through at most six roundings of half an ulp: one to compute it, one of its
// weight, one of the product, and three additions.
Interval Arithmetic::float_sum(const Weights& weights, const Intervals& terms,
                               double offset) const {
  Interval total = point(offset);
  double size = std::abs(offset);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    total = total + weights[i] * terms[i];
    size += std::abs(weights[i]) * magnitude(terms[i]);
  }
  return widened(total, ulps(3) * size);
}

Intervals linear_from_rgb(Model model, const Arithmetic& arithmetic, const Color& rgb) {
  const Intervals terms = points(rgb[0], rgb[1], rgb[2]);
  switch (model) {
    case Model::gray:
      return {evaluate(gray, arithmetic, terms)};
    case Model::xyz:
      return transform(to_xyz, arithmetic, terms);
    case Model::video:
      return transform(to_video, arithmetic, terms, {16, 128, 128});
    default:
      return luma_and_chroma(model == Model::yuv ? to_uv : to_crcb, arithmetic, terms);
  }
}

Intervals linear_to_rgb(Model model, const Arithmetic& arithmetic, const Color& color) {
  if (model == Model::xyz) {
    return transform(from_xyz, arithmetic, points(color[0], color[1], color[2]));
  }
  const double middle = middle_of(arithmetic);
  const double y = model == Model::video ? std::max(color[0] - 16, 0.0) : color[0];
  return transform(
      model == Model::video ? from_video : (model == Model::yuv ? from_yuv : from_ycrcb),
      arithmetic, points(y, color[1] - middle, color[2] - middle));
}

Intervals pair_from_rgb(const Arithmetic& arithmetic, const Color& rgb, const Color& partner) {
  const Intervals sums = points(rgb[0] + partner[0], rgb[1] + partner[1], rgb[2] + partner[2]);
  return {evaluate(to_pair[0], arithmetic, points(rgb[0], rgb[1], rgb[2]), 16),
          evaluate(to_pair[1], arithmetic, sums, 128), evaluate(to_pair[2], arithmetic, sums, 128)};
}

Interval bayer_gray(const Arithmetic& arithmetic, const Color& rgb) {
  return evaluate(luma, arithmetic, points(rgb[0], rgb[1], rgb[2]));
}

}  // namespace clvet::color_oracle
