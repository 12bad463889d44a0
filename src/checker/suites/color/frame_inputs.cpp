// Fills a source frame.
#include <bit>
#include <cmath>

#include "suites/color/frame_trial.hpp"
#include "suites/color/inputs.hpp"

namespace clvet::color_suite {
namespace {

// Makes the samples of one frame. Each depends on its place alone, and not on the frame's size.
class FrameGenerator {
 public:
  FrameGenerator(const FrameProblem& problem, const Photo* photo)
      : problem_(problem), picture_(problem.conversion.source), photo_(photo) {}

  void paint_row(const std::array<std::byte*, 3>& planes, std::size_t y) const {
    const auto [left, top] = problem_.origin;
    Random random(derive_seed(problem_.seed, std::to_string(top + y)));
    for (std::size_t x = 0; x < left + picture_.width; ++x) {
      const Color color = photo_ != nullptr ? from_photo(x, top + y) : next_color(random);
      for (std::size_t i = 0; i < picture_.format.components && x >= left; ++i) {
        if (picture_.owns(x - left, y, i)) {
          picture_.set(planes.at(picture_.format.places[i].plane), x - left, y, i, color[i]);
        }
      }
    }
  }

 private:
  Color next_color(Random& random) const {
    Color color;
    for (double& component : color) {
      component = next_sample(random);
    }
    if (problem_.pixels == Pixels::ill_conditioned) {
      // Nearly gray, where the terms of the chroma cancel, and few results are clamped.
      const double gray = picture_.format.is_rgb() ? color[0] : (picture_.peak() + 1) / 2;
      const double small = std::ldexp(1.0, -static_cast<int>(random.between(1, 8)));
      color[1] = gray + (color[1] - gray) * small;
      color[2] = gray + (color[2] - gray) * small;
    }
    if (problem_.pixels == Pixels::moderate && !picture_.format.is_rgb()) {
      for (const std::size_t chroma : {1, 2}) {
        color[chroma] = 0.75 * color[chroma] + 0.125 * picture_.peak();
      }
    }
    return color;
  }

  double next_sample(Random& random) const {
    const bool is_float = picture_.depth == Depth::f32;
    if (problem_.pixels == Pixels::extremes) {
      // The ends of the limited range are among them, and floats beyond black and white.
      const std::array codes = {-20, 0, 1, 15, 16, 17, 127, 128, 235, 236, 240, 255, 256, 300};
      return random.pick(codes) * (is_float ? 1 : picture_.peak() + 1) / 256;
    }
    if (problem_.pixels == Pixels::any_float && random.between(0, 1) == 0) {
      const std::array special = {std::nan(""), HUGE_VAL, -HUGE_VAL, 3e38, -1e12, 1e-40};
      return random.between(0, 1) == 0 ? random.pick(special) : std::bit_cast<float>(random.bits());
    }
    // Integers get half a code more at either end, so that all are equally likely.
    const double margin = is_float ? 0 : 0.5;
    return random.uniform(-margin, picture_.peak() + margin);
  }

  Color from_photo(std::size_t x, std::size_t y) const {
    const std::size_t index = y % photo_->height * photo_->width + x % photo_->width;
    const PlaneAddresses pixel = {&photo_->rgba[4 * index]};
    const FramePicture rgba = {row_named(rgb_formats(), "rgba"), Depth::u8, 1, 1};
    const Permitted yuv = picture_.format.is_rgb()
                              ? Permitted()
                              : permitted({rgba, picture_, problem_.conversion.settings},
                                          Accuracy::ideal, pixel, 0, 0);
    Color color;
    for (std::size_t i = 0; i < color.size(); ++i) {
      color[i] = picture_.format.is_rgb() ? rgba.get(pixel, 0, 0, i) * picture_.peak() / 255
                                          : yuv.components[i].low;
    }
    return color;
  }

  const FrameProblem& problem_;
  const FramePicture& picture_;
  const Photo* photo_;
};

}  // namespace

std::size_t fill_frame(const Case& context, const FrameProblem& problem,
                       const std::array<std::byte*, 3>& planes) {
  const FramePicture& picture = problem.conversion.source;
  std::optional<Photo> photo;
  if (problem.pixels == Pixels::photo) {
    photo = read_png(row_named(context.settings, "input").value);
  }
  const Photo* given = photo ? &*photo : nullptr;
  const std::size_t period =
      problem.repeats ? std::min(period_of(given), picture.height) : picture.height;
  const FrameGenerator generator(problem, given);
  for (std::size_t y = 0; y < period; ++y) {
    generator.paint_row(planes, y);
  }
  for (std::size_t plane = 0; plane < picture.format.planes() && period < picture.height; ++plane) {
    const std::size_t pitch = picture.pitch(plane);
    const std::size_t rows = period / picture.sharing(plane, 1);
    for (std::size_t y = rows; y < picture.rows(plane); ++y) {
      std::memcpy(planes[plane] + y * pitch, planes[plane] + (y - rows) * pitch,
                  picture.row_bytes(plane));
    }
  }
  return period;
}

}  // namespace clvet::color_suite
