// What test files call the kinds of image, their formats, and the modes of a sampler.
#pragma once

#include <array>

#include "clvet/opencl.hpp"
#include "oracle/image/format.hpp"

namespace clvet::user_suite {

struct Choice {
  std::string_view name;
  cl_uint code;
  std::size_t rank = 0;
};

constexpr std::array<Choice, 6> image_kinds = {{{"image1d", CL_MEM_OBJECT_IMAGE1D, 1},
                                                {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
                                                {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                                                {"image2d", CL_MEM_OBJECT_IMAGE2D, 2},
                                                {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
                                                {"image3d", CL_MEM_OBJECT_IMAGE3D, 3}}};
constexpr std::array<Choice, 2> filters = {
    {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}}};
constexpr std::array<Choice, 2> coords = {{{"unnormalized", CL_FALSE}, {"normalized", CL_TRUE}}};
constexpr std::array<Choice, 5> addresses = {{{"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                              {"clamp", CL_ADDRESS_CLAMP},
                                              {"none", CL_ADDRESS_NONE},
                                              {"repeat", CL_ADDRESS_REPEAT},
                                              {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}}};

// Only the formats whose pixels are plain arrays of numbers are offered.
inline std::vector<oracle::ChannelOrder> offered_orders() {
  std::vector<oracle::ChannelOrder> orders = oracle::channel_orders();
  std::erase_if(orders, [](const auto& order) {
    return order.is_srgb || order.has('x') || order.has('d') || order.layout.size() == 3;
  });
  return orders;
}

inline std::vector<oracle::ChannelType> offered_channel_types() {
  std::vector<oracle::ChannelType> types = oracle::channel_types();
  std::erase_if(types, [](const auto& type) { return !type.fills_its_word(); });
  return types;
}

}  // namespace clvet::user_suite
