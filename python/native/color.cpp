// Colour conversion of numpy and pyopencl arrays.
#include "clvet/color.hpp"

#include <string_view>

#include "bindings.hpp"
#include "call.hpp"
#include "color/conversions.hpp"

namespace clvet::python {
namespace {

// In the order of color::Depth.
using Depths = std::array<Dtype, 3>;

struct Picture {
  color::Image image;
  // Whether libclvet can use the array as it lies: rows in order, each with no gaps within it.
  bool has_dense_rows;
};

Picture picture_of(nb::handle array, const char* name, const Depths& depths) {
  const Dtype& dtype = dtype_of(array, name, depths);
  const Shape shape(array, name, 2, 3);
  const auto [height, width, channels] = shape.sizes;
  const std::ptrdiff_t pixel = dtype.bytes * static_cast<std::ptrdiff_t>(channels);
  const bool has_step = height > 1 && !shape.is_empty();
  return {{.width = width,
           .height = height,
           .channels = channels,
           .depth = static_cast<color::Depth>(&dtype - depths.data()),
           .step = has_step ? static_cast<std::size_t>(shape.strides[0]) : 0},
          shape.steps_by(2, dtype.bytes) && shape.steps_by(1, pixel) &&
              (!has_step || shape.strides[0] >= pixel * static_cast<std::ptrdiff_t>(width))};
}

color::Image device_image(Call& call, nb::handle array, const char* name, Access access,
                          const Depths& depths) {
  Picture picture = picture_of(array, name, depths);
  if (!picture.has_dense_rows) {
    throw ArgumentError(name,
                        "a picture on the device must have its rows in order and with no gaps "
                        "within them, but its strides are " +
                            describe(array, "strides"));
  }
  const Place place = call.locate(array, name, access);
  picture.image.buffer = place.buffer;
  picture.image.offset = static_cast<std::size_t>(place.offset);
  return picture.image;
}

// A numpy array, or a copy of it if libclvet cannot use it as it lies.
struct HostPicture {
  HostPicture(nb::handle given, const char* name, const Depths& depths)
      : array(picture_of(given, name, depths).has_dense_rows ? nb::borrow(given)
                                                             : given.attr("copy")("C")) {
    const color::Image rows = picture_of(array, name, depths).image;
    image = {host_address(array, name, false),
             rows.width,
             rows.height,
             rows.channels,
             rows.depth,
             rows.step};
  }

  nb::object array;
  color::HostImage image;
};

nb::object new_target(const Call& call, color::Code code, std::size_t channels, nb::handle source,
                      const Depths& depths) {
  const color::Family& family = color::find_conversion(code).family;
  const color::Image from = picture_of(source, "source", depths).image;
  const std::size_t height = family.source.is_420() ? from.height / 3 * 2 : from.height;
  const std::array sizes = {family.target.rows(height), from.width, channels};
  return call.new_array(std::span(sizes).first(channels > 1 ? 3 : 2),
                        depths.at(static_cast<std::size_t>(from.depth)));
}

// `values` is the queue or None, the code's number, a new target's channels, the source, and the
// target or None.
nb::object convert(const nb::args& values, const Depths& depths) {
  const auto code = static_cast<color::Code>(nb::cast<int>(values[1]));
  const nb::handle source = values[3];
  Call call(values[0], source, "source");
  nb::object target = values[4];
  if (target.is_none()) {
    target = new_target(call, code, nb::cast<std::size_t>(values[2]), source, depths);
  }
  call.require_kind(target, "target");
  if (call.on_device()) {
    const color::Image from = device_image(call, source, "source", Access::read, depths);
    const color::Image to = device_image(call, target, "target", Access::write, depths);
    call.run([&](const Events& events) { color::convert(call.queue(), code, from, to, events); });
    return target;
  }
  const HostPicture from(source, "source", depths);
  const HostPicture to(target, "target", depths);
  host_address(target, "target", true);
  call.run([&](const Events&) { color::convert_host(call.queue(), code, from.image, to.image); });
  if (!to.array.is(target)) {
    nb::module_::import_("numpy").attr("copyto")(target, to.array);
  }
  return target;
}

// The code's number, and the channels of a new target.
nb::tuple conversion_of(std::string_view name, color::Code code) {
  const color::Family& family = color::find_conversion(code).family;
  // Where libclvet takes three channels or four, the name decides.
  std::size_t channels = name.find("2bgra") != name.npos || name.find("2rgba") != name.npos ? 4 : 1;
  while (channels < 4 && !family.target.channels.contains(channels)) {
    ++channels;
  }
  return nb::make_tuple(static_cast<int>(code), channels);
}

}  // namespace

void bind_color(nb::module_& module) {
  const Depths depths = {Dtype("uint8"), Dtype("uint16"), Dtype("float32")};
  module.def("convert", [depths](const nb::args& values) { return convert(values, depths); });

  const std::vector<std::pair<const char*, color::Code>> codes = {
#include "color_names.inc"
  };
  nb::dict conversions;
  for (const auto& [name, code] : codes) {
    conversions[name] = conversion_of(name, code);
  }
  module.attr("conversions") = conversions;
}

}  // namespace clvet::python
