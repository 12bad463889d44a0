// A FrameCall in libclvet's terms.
#pragma once

#include "suites/color/converters.hpp"

namespace clvet::color_suite {

void convert_with_libclvet(const Device& device, const FrameCall& call);
Reproducer libclvet_call(const FrameCall& call);

}  // namespace clvet::color_suite
