// The parts of the module clvet._native. The Python files beside it give them their signatures.
#pragma once

#include "array.hpp"

namespace clvet::python {

void bind_blas(nb::module_& module);
void bind_color(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_frames(nb::module_& module);

}  // namespace clvet::python
