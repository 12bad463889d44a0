#pragma once

#include "runner/drivers.hpp"
#include "runner/lanes.hpp"

namespace clvet {

// Puts the selected test files in the plan's header, finds the devices that they name, and has a
// worker see that each fits its kernel. Throws UsageError and CannotRun.
void prepare_test_files(Plan& plan, const Inventory& inventory);

}  // namespace clvet
