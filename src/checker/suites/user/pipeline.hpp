// The launches of one case, with the file's loops unrolled.
#pragma once

#include "suites/user/slots.hpp"

namespace clvet::user_suite {

struct KernelLaunch {
  const Invocation* written;
  std::string kernel;
  std::string options;
  Extents global;
  Extents local;                             // empty to leave it to the driver
  Extents offset = {};                       // empty for none
  std::vector<std::size_t> arguments = {};   // the slots whose memory it gets, after any swaps
  std::map<std::size_t, Bytes> values = {};  // of the scalars that depend on a loop, by slot
  std::string step = {};                     // "step 2 (scan, pass = 3)"; empty if it is alone
  std::string beginning = {};                // comes before the program's text
};

struct LaunchList {
  std::vector<KernelLaunch> launches;
  // For each slot, the one whose memory it has after the last swap.
  std::vector<std::size_t> holders;
};

// Throws UsageError.
LaunchList resolve_launches(const Pipeline& pipeline, const std::vector<Slot>& slots,
                            const Scope& scope);

}  // namespace clvet::user_suite
