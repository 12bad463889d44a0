// Arrays as libclvet's images.
#pragma once

#include "call.hpp"
#include "clvet/color.hpp"

namespace clvet::python {

// In the order of color::Depth.
using Depths = std::array<Dtype, 3>;

struct Picture {
  color::Image image;
  // Whether libclvet can use the array as it lies: rows in order, each with no gaps within it.
  bool has_dense_rows;
};

Depths make_depths();
Picture picture_of(nb::handle array, const char* name, const Depths& depths);
color::Image device_image(Call& call, nb::handle array, const char* name, Access access,
                          const Depths& depths);

// A numpy array, or a copy of it if libclvet cannot use it as it lies.
struct HostPicture {
  HostPicture(nb::handle its_array, const char* name, Access access, const Depths& depths);

  // For a target, after the call.
  void copy_back() const;

  nb::object given;
  nb::object array;
  color::HostImage image;
};

}  // namespace clvet::python
