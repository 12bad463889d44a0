// image/errors breaks one rule of one call in each case. These are the rules.
#pragma once

#include "suites/image/calls.hpp"

namespace clvet::image_suite {

struct ErrorRule {
  std::string call;
  std::string broken;
  Bound bound;
  std::vector<cl_int> permitted;
  // Adds the steps, and returns the block that gets the broken call's status.
  std::function<const Block&(Script&)> build;
};

using ErrorRules = std::vector<ErrorRule>;

// Of the calls that make or ask about objects.
ErrorRules object_rules();
// Of the calls that enqueue work on a region of an image.
ErrorRules command_rules();

// A sound description of an RGBA image of 8 pixels along each axis.
ImageDescription small_image(std::string_view dim = "2d");
// Zeros enough for any such image several times over.
Term spare_memory(Script& script);
Term small_buffer(Script& script, const Term& flags, std::size_t size = 1024);

}  // namespace clvet::image_suite
