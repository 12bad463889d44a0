#pragma once

#include "clvet/color.hpp"
#include "harness/test.hpp"
#include "oracle/color/conversions.hpp"
#include "suites/color/reproducer.hpp"

namespace clvet::color_suite {

// An image in a device buffer or, for an implementation on the host, in `host`.
struct View {
  color::Image image;
  std::byte* host;  // the buffer's first byte, not the first pixel's
};

// The two enumerations are in the same order.
inline color::Depth library_depth(color_oracle::Depth depth) {
  return static_cast<color::Depth>(depth);
}

// Thrown where a library has put its result into a buffer of its own, and left the target as it
// was.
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

  // For `repro`: the same call, written out.
  virtual Reproducer transcribe(const Transcript& transcript) const = 0;

  // Whether offsets and steps may be other than whole pixels.
  virtual bool takes_any_alignment() const { return false; }
  // Whether it documents that it refuses every bad argument, and then writes nothing.
  virtual bool promises_refusal() const { return false; }
};

std::vector<Adapter> adapters();

}  // namespace clvet::color_suite
