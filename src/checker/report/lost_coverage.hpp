// Cases that ran before and are now skipped.
#pragma once

#include "report/result_store.hpp"

namespace clvet {

// Lost cases with the same suite, implementation, earlier outcome and reason for the skip.
struct Loss {
  std::string effect;               // follows the cases in a sentence
  std::vector<const Entry*> cases;  // in the result store's order

  // "12 cases of image/fill,read/order=r passed before; now skipped: no such format (driver)".
  std::string sentence() const;
};

// A skipped case, and whether it used to pass.
struct LostCase {
  const Entry* entry;
  bool passed;

  std::string effect() const;
};

// For an entry whose standing is `lost`.
LostCase lost_against_baseline(const Entry& entry);

// The largest first.
std::vector<Loss> group_losses(const std::vector<LostCase>& cases);

}  // namespace clvet
