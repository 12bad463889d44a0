// Which results a conversion between a video frame and RGB may give. docs/video.md, "Bounds", has
// the reasoning.
#pragma once

#include <array>
#include <string_view>

#include "oracle/color/frame.hpp"
#include "oracle/color/permitted.hpp"

namespace clvet::color_oracle {

// Each Recommendation defines luma by the weights of red and blue.
struct VideoMatrix {
  std::string_view name;
  double red;
  double blue;
};

constexpr std::array<VideoMatrix, 3> video_matrices = {
    {{"bt709", 0.2126, 0.0722}, {"bt601", 0.299, 0.114}, {"bt2020", 0.2627, 0.0593}}};

// How far a chroma sample lies from the first pixel that shares it, in pixels, along each axis that
// is subsampled. These are the location types 0 to 5 of ITU-T H.273.
struct ChromaSiting {
  std::string_view name;
  std::array<double, 2> offset;
};

constexpr std::array<ChromaSiting, 6> chroma_sitings = {{{"left", {0, 0.5}},
                                                         {"center", {0.5, 0.5}},
                                                         {"top_left", {0, 0}},
                                                         {"top", {0.5, 0}},
                                                         {"bottom_left", {0, 1}},
                                                         {"bottom", {0.5, 1}}}};

struct VideoSettings {
  VideoMatrix matrix = video_matrices[0];
  bool is_full_range = false;
  ChromaSiting siting = chroma_sitings[0];
  bool interpolates = true;
  // For R, G and B, whatever their order in memory.
  std::array<float, 3> scale = {1, 1, 1};
  std::array<float, 3> offset = {0, 0, 0};
  bool clamps = true;  // float RGB
};

// One side is YUV and the other RGB.
struct FrameConversion {
  FramePicture source;
  FramePicture target;
  VideoSettings settings;
};

Bound frame_bound(Accuracy accuracy);

// What is permitted for the components that the target's pixel (x, y) owns. There is no `exact`.
Permitted permitted(const FrameConversion& conversion, Accuracy accuracy,
                    const PlaneAddresses& source, std::size_t x, std::size_t y);

}  // namespace clvet::color_oracle
