// The C functions for colour, over color.hpp.
#include "clvet/color.hpp"

#include <algorithm>
#include <string_view>

#include "c/boundary.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): a name of the C interface
struct clvet_pinned {
  clvet::color::PinnedImage image;
};

namespace clvet::c {
namespace {

using color::Code;
using color::Depth;

struct NamedCode {
  std::string_view name;
  Code code;
};

constexpr NamedCode named_codes[] = {
#include "color_names.inc"
};

// Unlike std::tolower, this does not depend on the program's locale.
char ascii_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

color::Image image_of(const clvet_image* given, const char* name) {
  const clvet_image& image = required(given, name);
  const Depth depth = enumerator(image.depth, Depth::f32, name, ".depth");
  return {image.buffer, image.width, image.height, image.channels, depth, image.offset, image.step};
}

color::HostImage image_of(const clvet_host_image* given, const char* name) {
  const clvet_host_image& image = required(given, name);
  const Depth depth = enumerator(image.depth, Depth::f32, name, ".depth");
  return {image.data, image.width, image.height, image.channels, depth, image.step};
}

}  // namespace

extern "C" {

int32_t clvet_color_code(const char* name) {
  const std::string_view wanted = name != nullptr ? name : "";
  for (const NamedCode& row : named_codes) {
    if (std::ranges::equal(wanted, row.name, {}, ascii_lower)) {
      return static_cast<int32_t>(row.code);
    }
  }
  return -1;
}

clvet_status clvet_convert(cl_command_queue queue, int32_t code, const clvet_image* source,
                           const clvet_image* target, const clvet_events* events) {
  return guarded([&] {
    color::convert(queue, Code{code}, image_of(source, "source"), image_of(target, "target"),
                   events != nullptr ? events_of(*events) : Events());
  });
}

clvet_status clvet_convert_host(cl_command_queue queue, int32_t code,
                                const clvet_host_image* source, const clvet_host_image* target,
                                const clvet_host_options* options) {
  return guarded([&] {
    const clvet_host_options given = options != nullptr ? *options : clvet_host_options();
    color::convert_host(queue, Code{code}, image_of(source, "source"), image_of(target, "target"),
                        {given.threads, given.tile_bytes, given.always_copy != 0});
  });
}

clvet_status clvet_pinned_create(cl_command_queue queue, clvet_host_image* image,
                                 clvet_pinned** pinned) {
  return guarded([&] {
    required(pinned, "pinned") = nullptr;
    const color::HostImage shape = image_of(image, "image");
    *pinned = new clvet_pinned{{queue, shape.width, shape.height, shape.channels, shape.depth}};
    const color::HostImage view = (*pinned)->image.view();
    image->data = view.data;
    image->step = view.step;
  });
}

void clvet_pinned_release(clvet_pinned* pinned) {
  delete pinned;
}

}  // extern "C"
}  // namespace clvet::c
