// The trial of a conversion between a video frame and RGB.
#pragma once

#include "harness/test.hpp"
#include "oracle/color/video.hpp"
#include "suites/color/converters.hpp"
#include "suites/color/problem.hpp"

namespace clvet::color_suite {

struct FrameProblem {
  FrameConversion conversion;        // the pictures' gaps are set from the placements
  std::optional<Accuracy> accuracy;  // if empty, the values are not judged
  std::array<Placement, 3> source_planes = {};
  std::array<Placement, 3> target_planes = {};
  Pixels pixels = Pixels::moderate;
  FrameMemory memory = FrameMemory::buffers;
  color::HostOptions host_options = {};
  bool repeats = false;  // the source repeats down the picture, which makes judging cheap
  // With its place, this decides each sample, so a part of the picture can be made again.
  std::uint64_t seed = 0;
  std::array<std::size_t, 2> origin = {};

  void resize(std::size_t width, std::size_t height) {
    conversion.source.width = conversion.target.width = width;
    conversion.source.height = conversion.target.height = height;
  }
};

void add_frame_trial(Trials& trials, Case& context, const FrameProblem& problem);

// Fills the source's planes. Returns after how many rows the picture repeats itself: its height if
// it does not. In frame_inputs.cpp.
std::size_t fill_frame(const Case& context, const FrameProblem& problem,
                       const std::array<std::byte*, 3>& planes);

}  // namespace clvet::color_suite
