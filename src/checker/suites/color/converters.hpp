#pragma once

#include "clvet/color.hpp"
#include "harness/test.hpp"
#include "oracle/color/conversions.hpp"
#include "oracle/color/video.hpp"

namespace clvet::color_suite {

// An image in a device buffer or, for an implementation on the host, in `host`.
struct View {
  color::Image image;
  std::byte* host;             // the buffer's first byte, not the first pixel's
  std::string_view name = {};  // of the array that holds the buffer in a reproducer
};

// One call of a conversion, which a Converter can either make or write out as C++.
struct ConversionCall {
  const color_oracle::Conversion& conversion;
  View source;
  View target;
  std::optional<color::HostOptions> host_options;  // if set, the call is `convert_host`
  bool may_be_refused = false;     // if so, a reproducer's statements define `refused`, as 0 or 1
  bool wants_opencv_bits = false;  // where a library gives them only on request
};

// A plane of a frame. Its pitch is the picture's.
struct PlaneView {
  cl_mem buffer;
  std::byte* host;  // the buffer's first byte
  std::size_t offset;
  std::string_view name;
};

enum class FrameMemory { buffers, images, host };

// One conversion of a video frame. With `images` the planes are in host memory, and the converter
// takes them through OpenCL images.
struct FrameCall {
  const color_oracle::FrameConversion& conversion;
  std::vector<PlaneView> source;
  std::vector<PlaneView> target;
  FrameMemory memory;
  color::HostOptions host_options = {};
};

// The two enumerations are in the same order.
inline color::Depth library_depth(color_oracle::Depth depth) {
  return static_cast<color::Depth>(depth);
}

// Thrown where a library has put its result in a buffer of its own, and left the target alone.
class TargetReplaced : public Skip {
 public:
  using Skip::Skip;
};

class Converter : public Implementation {
 public:
  // Returns when the conversion is complete. Throws Refusal if the library turns the call down.
  virtual void convert(color::Code code, const View& source, const View& target) = 0;

  // Whether it has a call of its own that takes host memory to the device and back.
  virtual bool has_host_call() const { return false; }
  virtual void convert_host(color::Code /*code*/, const View& /*source*/, const View& /*target*/,
                            const color::HostOptions& /*options*/) {}

  // Calls one of the two functions above.
  void run(const ConversionCall& call);
  // For `repro`: the definitions and statements that make the same call.
  virtual Reproducer cpp_call(const ConversionCall& call) const = 0;

  // Both throw Skip for what the library lacks.
  virtual void convert_frame(const FrameCall& /*call*/) { throw Skip("it has no call for frames"); }
  virtual Reproducer cpp_frame_call(const FrameCall& /*call*/) const {
    throw Skip("it has no call for frames");
  }

  // Whether offsets and steps may be other than whole pixels.
  virtual bool takes_any_alignment() const { return false; }
  // Whether it documents that it refuses every bad argument, and then writes nothing.
  virtual bool promises_refusal() const { return false; }

 protected:
  virtual color::Code code_of(const ConversionCall& call) const {
    return static_cast<color::Code>(call.conversion.code);
  }
};

// FFmpeg's libswscale, in swscale.cpp.
std::unique_ptr<Implementation> load_swscale(const std::string& path);

std::vector<Adapter> adapters();

}  // namespace clvet::color_suite
