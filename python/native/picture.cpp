#include "picture.hpp"

namespace clvet::python {

Depths make_depths() {
  return {Dtype("uint8"), Dtype("uint16"), Dtype("float32")};
}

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

HostPicture::HostPicture(nb::handle its_array, const char* name, Access access,
                         const Depths& depths)
    : given(nb::borrow(its_array)),
      array(picture_of(given, name, depths).has_dense_rows ? given : given.attr("copy")("C")) {
  host_address(given, name, access != Access::read);
  const color::Image rows = picture_of(array, name, depths).image;
  image = {host_address(array, name, false),
           rows.width,
           rows.height,
           rows.channels,
           rows.depth,
           rows.step};
}

void HostPicture::copy_back() const {
  if (!array.is(given)) {
    nb::module_::import_("numpy").attr("copyto")(given, array);
  }
}

}  // namespace clvet::python
