#include "oracle/color/frame.hpp"

#include <algorithm>
#include <cstdint>

namespace clvet::color_oracle {
namespace {

using Places = std::array<ComponentPlace, 4>;

constexpr Places three_planes = {{{0}, {1}, {2}}};
constexpr Places two_planes = {{{0}, {1, 0, 2}, {1, 1, 2}}};

constexpr auto yuv_rows = std::to_array<FrameFormat>({
    {"nv12", two_planes, 3, 8, {2, 2}},
    {"nv21", {{{0}, {1, 1, 2}, {1, 0, 2}}}, 3, 8, {2, 2}},
    {"i420", three_planes, 3, 8, {2, 2}},
    {"yv12", {{{0}, {2}, {1}}}, 3, 8, {2, 2}},
    {"i422", three_planes, 3, 8, {2, 1}},
    {"i444", three_planes, 3, 8, {1, 1}},
    {"yuy2", {{{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}}, 3, 8, {2, 1}},
    {"uyvy", {{{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}}, 3, 8, {2, 1}},
    {"yvyu", {{{0, 0, 2}, {0, 3, 4}, {0, 1, 4}}}, 3, 8, {2, 1}},
    {"p010", two_planes, 3, 10, {2, 2}, 6},
    {"i420_10", three_planes, 3, 10, {2, 2}},
    {"i422_10", three_planes, 3, 10, {2, 1}},
    {"i444_10", three_planes, 3, 10, {1, 1}},
});

constexpr auto rgb_rows = std::to_array<FrameFormat>({
    {"rgb", {{{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}}},
    {"bgr", {{{0, 2, 3}, {0, 1, 3}, {0, 0, 3}}}},
    {"rgba", {{{0, 0, 4}, {0, 1, 4}, {0, 2, 4}, {0, 3, 4}}}, 4},
    {"bgra", {{{0, 2, 4}, {0, 1, 4}, {0, 0, 4}, {0, 3, 4}}}, 4},
    {"rgb_planar", three_planes},
    {"bgr_planar", {{{2}, {1}, {0}}}},
});

// The last component in a plane is the most subsampled one, and so decides the plane's size.
std::size_t last_component_in(const FrameFormat& format, std::size_t plane) {
  std::size_t component = format.components - 1;
  while (format.places[component].plane != plane) {
    --component;
  }
  return component;
}

}  // namespace

std::size_t FrameFormat::planes() const {
  return 1 + std::ranges::max(places, {}, &ComponentPlace::plane).plane;
}

std::span<const FrameFormat> yuv_formats() {
  return yuv_rows;
}

std::span<const FrameFormat> rgb_formats() {
  return rgb_rows;
}

std::size_t FramePicture::samples(std::size_t component, std::size_t axis) const {
  const std::size_t shared = sharing(component, axis);
  return ((axis == 0 ? width : height) + shared - 1) / shared;
}

double FramePicture::peak() const {
  return format.is_rgb() ? peak_value(depth) : (1 << format.bits) - 1;
}

std::size_t FramePicture::rows(std::size_t plane) const {
  return samples(last_component_in(format, plane), 1);
}

std::size_t FramePicture::row_bytes(std::size_t plane) const {
  const std::size_t component = last_component_in(format, plane);
  return samples(component, 0) * format.places[component].stride * sample_bytes(depth);
}

std::size_t FramePicture::locate(std::size_t x, std::size_t y, std::size_t component) const {
  const ComponentPlace& place = format.places[component];
  return y / sharing(component, 1) * pitch(place.plane) +
         (x / sharing(component, 0) * place.stride + place.first) * sample_bytes(depth);
}

double FramePicture::get(const PlaneAddresses& planes, std::size_t x, std::size_t y,
                         std::size_t component) const {
  const std::byte* plane = planes[format.places[component].plane];
  return sample_type(depth).load(plane + locate(x, y, component)) / (1 << format.shift);
}

void FramePicture::set(std::byte* plane, std::size_t x, std::size_t y, std::size_t component,
                       double value) const {
  std::byte* sample = plane + locate(x, y, component);
  if (depth == Depth::f32) {
    store(sample, static_cast<float>(value));
  } else {
    const auto code = static_cast<std::uint64_t>(std::clamp(value + 0.5, 0.0, peak()));
    sample_type(depth).store_bits(sample, code << format.shift);
  }
}

}  // namespace clvet::color_oracle
