// What goes into images: directed values before random ones, and nothing that is undefined.
#pragma once

#include "oracle/image/conversion.hpp"
#include "suites/image/support.hpp"

namespace clvet::image_suite {

// Pixels that any operation must keep bit for bit, and that may be filtered: no NaN, infinity or
// denormal, and not the second code for -1.
Image random_image(const Kind& kind, const Triple& size, Random& random);

// Images that between them hold, in every channel, each code of a type of up to 16 bits (a sample
// of them without `exhaustive`), or the edge cases of a wider one.
std::vector<Image> code_images(const Kind& kind, bool exhaustive, Random& random);

// The classes of value that are written, each a promise of its own.
Strings value_classes(const Format& format, bool half_builtin);

// Colours that between them hold, in every channel, each directed value of the class.
std::vector<oracle::Color> directed_colors(const Format& format, std::string_view value_class,
                                           bool half_builtin, bool exhaustive, Random& random);

// Sets the components that an intensity or luminance format may store in place of red.
oracle::Color replicated(const Format& format, oracle::Color color);

// A size for about `pixels` pixels, or as many as fit one launch; within any device's limits.
Triple size_for(const Dim& dim, std::size_t pixels);

}  // namespace clvet::image_suite
