#pragma once

#include "clvet/color.hpp"
#include "harness/test.hpp"
#include "suites/color/reproducer.hpp"

namespace clvet::color_suite {

// An image in a device buffer or, for an implementation on the host, in `host`.
struct View {
  color::Image image;
  std::byte* host;  // the buffer's first byte, not the first pixel's
};

class Converter : public Implementation {
 public:
  // Returns when the conversion is complete.
  virtual void convert(color::Code code, const View& source, const View& target) = 0;

  // Whether it has a call of its own that takes host memory to the device and back.
  virtual bool has_host_call() const { return false; }
  virtual void convert_host(color::Code /*code*/, const View& /*source*/, const View& /*target*/,
                            const color::HostOptions& /*options*/) {}

  // For `repro`: the same call, written out.
  virtual Reproducer transcribe(const Transcript& transcript) const = 0;

  // Whether offsets and steps may be other than whole pixels.
  virtual bool takes_any_alignment() const { return false; }
};

std::vector<Adapter> adapters();

}  // namespace clvet::color_suite
