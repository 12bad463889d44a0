#include <png.h>

#include <charconv>
#include <stdexcept>

#include "report/page_parts.hpp"

namespace clvet::page {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Rgba = std::array<std::uint8_t, 4>;

// Wrong cells are light and right ones dark, so that telling them apart needs no colour vision.
constexpr Rgba right_cell = {30, 41, 66, 255};
constexpr Rgba barely_wrong_cell = {240, 140, 20, 255};
constexpr Rgba very_wrong_cell = {255, 240, 170, 255};

std::string base64(const Bytes& bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - i, 3);
    std::uint32_t group = 0;
    for (std::size_t j = 0; j < count; ++j) {
      group |= std::uint32_t{bytes[i + j]} << (16 - 8 * j);
    }
    for (std::size_t j = 0; j < 4; ++j) {
      text += j <= count ? digits[group >> (18 - 6 * j) & 63] : '=';
    }
  }
  return text;
}

Bytes as_png(const Bytes& pixels, std::size_t width) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(width),
                     .height = static_cast<png_uint_32>(pixels.size() / 4 / width),
                     .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes file(size);
  if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot draw a picture: ") + image.message);
  }
  file.resize(size);
  return file;
}

Bytes from_hexadecimal(const std::string& digits) {
  Bytes bytes(digits.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::from_chars(&digits[2 * i], &digits[2 * i] + 2, bytes[i], 16);
  }
  return bytes;
}

// A wrong cell is visible however small its error is, and a larger error makes it lighter.
Bytes difference(const ErrorMap& error_map, const Bytes& expected, const Bytes& got) {
  Bytes pixels;
  for (std::size_t cell = 0; cell < error_map.cells.size(); ++cell) {
    int error = 0;
    for (std::size_t i = 4 * cell; i < std::min(4 * cell + 4, got.size()); ++i) {
      error = std::max(error, std::abs(expected[i] - got[i]));
    }
    Rgba color = error_map.cells[cell] == ErrorMap::right ? right_cell : Rgba{};
    for (std::size_t i = 0; i < color.size() && error_map.cells[cell] == ErrorMap::wrong; ++i) {
      color.at(i) = static_cast<std::uint8_t>(
          (barely_wrong_cell.at(i) * (255 - error) + very_wrong_cell.at(i) * error) / 255);
    }
    pixels.insert(pixels.end(), color.begin(), color.end());
  }
  return pixels;
}

// Enlarges each cell, with a line below it and to its right, so that cells can be counted.
Bytes with_grid(const Bytes& pixels, std::size_t width, std::size_t scale) {
  constexpr Rgba line = {128, 136, 152, 255};
  Bytes large;
  for (std::size_t y = 0; y < pixels.size() / 4 / width * scale; ++y) {
    for (std::size_t x = 0; x < width * scale; ++x) {
      const bool on_line = x % scale == scale - 1 || y % scale == scale - 1;
      const std::uint8_t* color =
          on_line ? line.data() : &pixels[4 * (y / scale * width + x / scale)];
      large.insert(large.end(), color, color + 4);
    }
  }
  return large;
}

Data picture(const ErrorMap& error_map, const Bytes& pixels, std::string_view title,
             const std::string& description) {
  const bool is_map = error_map.got.empty();
  const std::size_t height = error_map.cells.size() / error_map.width;
  const std::size_t scale = std::clamp<std::size_t>(
      (is_map ? 288 : 128) / std::max(error_map.width, height), 1, is_map ? 24 : 40);
  const Bytes file = is_map && scale > 2 ? as_png(with_grid(pixels, error_map.width, scale),
                                                  error_map.width * scale)
                                         : as_png(pixels, error_map.width);
  return {{"title", title},
          {"description", description},
          {"width", error_map.width * scale},
          {"height", height * scale},
          {"png", base64(file)}};
}

}  // namespace

Data pictures(const ErrorMap& error_map, const CaseId& id) {
  const Bytes expected = from_hexadecimal(error_map.expected);
  const Bytes got = from_hexadecimal(error_map.got);
  const std::string wrong =
      fmt::format("{} of {} wrong", std::ranges::count(error_map.cells, ErrorMap::wrong),
                  counted(error_map.cells.size(), "cell"));
  List images;
  if (!got.empty()) {
    images.push_back(picture(error_map, expected, "Expected", "The expected pixels"));
    images.push_back(picture(error_map, got, "Actual", "The pixels that came back"));
  }
  images.push_back(picture(error_map, difference(error_map, expected, got),
                           got.empty() ? "Wrong cells" : "Difference", wrong));
  return {{"images", images},
          {"caption", error_map.caption},
          {"checkerboard", got.empty() ? "not judged" : "transparent"},
          {"id_html", code_html(id.str())}};
}

}  // namespace clvet::page
