// Runs programs and tests on a device that poses as another; see poser/layer.hpp.
#pragma once

#include <functional>

#include "support/drivers.hpp"

namespace clvet::testing {

// Variables that load the posing layer. With an empty profile only `limits` change.
Variables pose(const std::string& profile, const std::string& limits = "");

// Runs `body` on Debian's PoCL under `variables`. The loader reads them only once in a process, so
// this starts the running test again in a new one, and a test can call it only once.
void on_posed_device(const Variables& variables, const std::function<void(Device&)>& body);

}  // namespace clvet::testing
