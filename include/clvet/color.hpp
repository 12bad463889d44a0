// Colour conversion, of images in OpenCL buffers or in host memory. See docs/color.md.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "clvet/color_codes.hpp"
#include "clvet/opencl.hpp"
#include "clvet/version.h"

namespace clvet::color {

enum class Depth { u8, u16, f32 };

// Asks one of the four codes to Lab for OpenCV's exact bits, which are up to 3 codes from the
// formula's. The result is a code for any function here, and takes only u8.
constexpr Code with_opencv_bits(Code code) {
  return static_cast<Code>(static_cast<int>(code) | 0x10000);
}

struct CodeInfo {
  std::string_view name;      // the first of its enumerators, such as "bgr2hsv"
  std::vector<Depth> depths;  // source and target have the same one
  // The counts that it takes. The one that its name says comes first.
  std::vector<std::size_t> source_channels;
  std::vector<std::size_t> target_channels;
};

struct Size {
  std::size_t width = 0;
  std::size_t height = 0;

  bool operator==(const Size&) const = default;
};

// Every code once, in the order of their numbers.
std::vector<Code> codes();
// Takes any enumerator's name in any letter case, with or without OpenCV's "COLOR_".
std::optional<Code> find_code(std::string_view name);
// Throws ArgumentError for a number that is no code.
CodeInfo describe(Code code);
// The target image's size for a source image's. Throws ArgumentError if the code refuses that.
Size target_size(Code code, Size source);

// Rows of interleaved pixels, somewhere in a buffer. As in OpenCV, a 4:2:0 image has one channel
// and 3/2 of the picture's rows, and a 4:2:2, 565 or 555 image has two channels.
struct Image {
  cl_mem buffer = nullptr;
  std::size_t width = 0;  // pixels
  std::size_t height = 0;
  std::size_t channels = 1;
  Depth depth = Depth::u8;
  std::size_t offset = 0;  // bytes before the first pixel
  std::size_t step = 0;    // bytes from one row to the next; 0 for rows with no gap
};

// Enqueues the conversion and returns. No byte outside the images' rows is read or written. The
// target may be the source itself if the pixel's size stays, and must not overlap it otherwise.
// Safe to call from several threads. Throws ArgumentError before anything is enqueued, or
// OpenclError.
void convert(cl_command_queue queue, Code code, const Image& source, const Image& target,
             const Events& events = {});

// The same rows in host memory.
template <class Void>
struct BasicHostImage {
  Void* data = nullptr;  // the first pixel
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t channels = 1;
  Depth depth = Depth::u8;
  std::size_t step = 0;

  operator BasicHostImage<const void>() const {
    return {data, width, height, channels, depth, step};
  }
};

using HostImage = BasicHostImage<void>;
using ConstHostImage = BasicHostImage<const void>;

// A value of 0 lets the library choose.
struct HostOptions {
  // The most threads that copy, the caller's included.
  std::size_t threads = 0;
  // The image travels in tiles of at most this many bytes, which must be 1024 or more. A call holds
  // up to 16 tiles of device memory and 16 of pinned memory, whatever the image's size.
  std::size_t tile_bytes = 0;
  // Copies tiles even to a device that shares the host's memory.
  bool always_copy = false;
};

// As `convert`, but returns when the target is complete. `queue` only names the device and the
// context: the work runs on queues of the library's own, which release_kernels frees.
void convert_host(cl_command_queue queue, Code code, const ConstHostImage& source,
                  const HostImage& target, const HostOptions& options = {});

// Host memory that the queue's device reaches directly. convert_host knows it by its address, and
// moves it, or any region of it, without a copy on the host.
class PinnedImage {
 public:
  // The rows have no gaps, and their contents are unspecified. Throws as `convert` does.
  PinnedImage(cl_command_queue queue, std::size_t width, std::size_t height, std::size_t channels,
              Depth depth = Depth::u8);
  PinnedImage(PinnedImage&& other) noexcept;
  PinnedImage& operator=(PinnedImage&& other) noexcept;
  ~PinnedImage();

  // Empty once the image has been moved from.
  HostImage view();
  ConstHostImage view() const;

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace clvet::color
