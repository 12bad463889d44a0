#pragma once

#include "clvet/color.hpp"
#include "harness/test.hpp"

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
};

std::vector<Adapter> adapters();

}  // namespace clvet::color_suite
