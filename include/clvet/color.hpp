// Colour conversion on the caller's queue and buffers.
#pragma once

#include <cstddef>

#include "clvet/opencl.hpp"

namespace clvet::color {

// The names and numbers are those of OpenCV's cv::ColorConversionCodes.
enum class Code { rgba2gray = 11 };

enum class Depth { u8, u16, f32 };

// Rows of interleaved pixels, somewhere in a buffer.
struct Image {
  cl_mem buffer = nullptr;
  std::size_t width = 0;  // pixels
  std::size_t height = 0;
  std::size_t channels = 1;
  Depth depth = Depth::u8;
  std::size_t offset = 0;  // bytes before the first pixel
  std::size_t step = 0;    // bytes from one row to the next; 0 for rows with no gap
};

// Enqueues the conversion and returns. No byte outside the images' rows is read or written. Safe to
// call from several threads. Throws ArgumentError before anything is enqueued, or OpenclError.
void convert(cl_command_queue queue, Code code, const Image& source, const Image& target,
             const Events& events = {});

}  // namespace clvet::color
