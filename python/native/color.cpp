// Colour conversion of numpy and pyopencl arrays.
#include "clvet/color.hpp"

#include "bindings.hpp"
#include "color/conversions.hpp"
#include "color/names.hpp"
#include "picture.hpp"

namespace clvet::python {
namespace {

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
  const HostPicture from(source, "source", Access::read, depths);
  const HostPicture to(target, "target", Access::write, depths);
  call.run([&](const Events&) { color::convert_host(call.queue(), code, from.image, to.image); });
  to.copy_back();
  return target;
}

template <class Values>
nb::tuple tuple_of(const Values& values) {
  nb::list list;
  for (const auto& value : values) {
    list.append(static_cast<std::size_t>(value));
  }
  return nb::tuple(list);
}

// The name, and then the depths' numbers and each side's channel counts.
nb::tuple describe_code(int code) {
  const color::CodeInfo info = color::describe(color::Code{code});
  return nb::make_tuple(nb::str(info.name.data(), info.name.size()), tuple_of(info.depths),
                        tuple_of(info.source_channels), tuple_of(info.target_channels));
}

}  // namespace

void bind_color(nb::module_& module) {
  const Depths depths = make_depths();
  module.def("convert", [depths](const nb::args& values) { return convert(values, depths); });
  module.def("describe_code", describe_code);
  module.def("with_opencv_bits",
             [](int code) { return static_cast<int>(color::with_opencv_bits(color::Code{code})); });
  module.def("target_size", [](int code, std::size_t width, std::size_t height) {
    const color::Size size = color::target_size(color::Code{code}, {width, height});
    return nb::make_tuple(size.width, size.height);
  });

  // For each name, the code's number and the channels of a new target.
  nb::dict conversions;
  for (const auto& [name, code] : color::named_codes()) {
    conversions[nb::str(name.data(), name.size())] =
        nb::make_tuple(static_cast<int>(code), color::describe(code).target_channels.front());
  }
  module.attr("conversions") = conversions;
}

}  // namespace clvet::python
