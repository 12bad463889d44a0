#pragma once

#include "clvet/color.hpp"

namespace clvet::color {

std::size_t row_bytes(const Image& image);

// `image` with its step filled in. Throws an ArgumentError, for the argument `name`, unless it has
// the given depth and channels and lies within its buffer.
Image checked(Image image, const std::string& name, Depth depth, std::size_t channels);

// Of two checked images. Throws ArgumentError if their sizes differ or they share a byte.
void require_compatible(const Image& source, const Image& target);

}  // namespace clvet::color
