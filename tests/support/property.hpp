#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

namespace clvet::testing {

// Seeded, so that a failure comes again; RC_PARAMS in the environment chooses another seed.
template <class Property>
void expect_property(Property property) {
  setenv("RC_PARAMS", "seed=1 max_success=3000", 0);
  EXPECT_TRUE(rc::check(property));
}

// Of the whole range from the first try on, where RapidCheck would begin at its low end.
inline int any_between(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

}  // namespace clvet::testing
