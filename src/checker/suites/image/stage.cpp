#include "suites/image/stage.hpp"

#include "suites/image/compare.hpp"
#include "suites/image/values.hpp"

namespace clvet::image_suite {
namespace {

constexpr std::string_view usage_source =
#include "usage.cl.inc"
    ;

}  // namespace

Term usage_kernel(Script& script, const std::string& name) {
  return script.kernel(usage_source, "-DKERNEL_" + name, name);
}

Image UsageTrial::noise(std::size_t height, std::string_view dim, std::string_view type) const {
  return random_image(
      require_kind(context.device, dim_named(dim), format_named("rgba", type), Access::read),
      {width, height, 1}, context.random);
}

Term UsageTrial::input(const Image& image) const {
  return upload_image(script, "input", image, Access::read);
}

Term UsageTrial::output(std::size_t height) const {
  return upload_image(script, "output", noise(height), Access::separate_kernels);
}

void UsageTrial::launch(const Term& kernel, const std::vector<KernelArgument>& arguments,
                        std::size_t height, const Term* user_event) const {
  script.set_arguments(kernel, arguments);
  Launch(script, width * height).enqueue(kernel, user_event);
}

void UsageTrial::expect(const Term& object,
                        const std::function<std::uint32_t(const Triple&, std::size_t)>& value,
                        std::size_t height) const {
  Image expected(dim_named("2d"), format_named("rgba", "unsigned_int32"), {width, height, 1});
  for (std::size_t i = 0; i < width * height; ++i) {
    const Triple at = oracle::position_at(i, expected.size);
    for (const oracle::Field& field : expected.format.fields) {
      expected.format.set(expected.pixel(at), field, value(at, field.channel));
    }
  }
  expect_image(trial, bound_, object, std::move(expected));
}

void UsageTrial::expect_plus(const Term& object, const Image& image, std::uint32_t addend) const {
  expect(
      object,
      [&](const Triple& at, std::size_t channel) { return texel(image, at, channel) + addend; },
      image.size[1]);
}

std::uint32_t texel(const Image& image, const Triple& at, std::size_t channel) {
  return image.format.get(image.pixel(at), image.format.fields[channel]);
}

std::uint32_t right_of(const Image& image, const Triple& at, std::size_t channel, bool bordered) {
  if (at[0] + 1 == UsageTrial::width) {
    return bordered ? 0 : texel(image, at, channel);
  }
  return texel(image, {at[0] + 1, at[1], 0}, channel);
}

}  // namespace clvet::image_suite
