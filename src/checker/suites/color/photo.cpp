#include <png.h>

#include <filesystem>
#include <memory>

#include "suites/color/inputs.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::color_suite {

Photo read_png(const std::string& path) {
  // This is the largest size that is timed by default.
  constexpr std::size_t most_pixels = 8192 * 8192;
  const auto refusal = [&](const std::string& cause) {
    return UsageError(fmt::format("--input: '{}' {}", path, cause));
  };
  // Every worker reads it again, which a pipe would not allow.
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    throw refusal(error ? "cannot be read: " + error.message() : "is not a regular file");
  }
  png_image image = {.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&image, png_image_free);
  if (png_image_begin_read_from_file(&image, path.c_str()) == 0) {
    throw refusal(fmt::format("cannot be read as a PNG: {}", image.message));
  }
  Photo photo = {image.width, image.height};
  if (photo.width * photo.height > most_pixels) {
    throw refusal(fmt::format("is too large: {}x{} is more than {} pixels", photo.width,
                              photo.height, most_pixels));
  }
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  photo.rgba.resize(4 * photo.width * photo.height);
  if (png_image_finish_read(&image, nullptr, photo.rgba.data(), 0, nullptr) == 0) {
    throw refusal(fmt::format("is damaged: {}", image.message));
  }
  return photo;
}

}  // namespace clvet::color_suite
