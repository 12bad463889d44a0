// How far apart two results may be, of which neither is more right than the other.
#pragma once

#include "harness/comparison.hpp"
#include "suites/user/launch_set.hpp"

namespace clvet::user_suite {

Bound agreement_bound(const TestFile& file);

// Where the type is a guess, bytes that would be any other real are taken for something else.
bool is_plausible(double number);

// The size of the numbers that are compared. That of a sum is the sum of the terms' sizes.
double magnitude_of(const Slot& slot, const Output& output);

class Agreement {
 public:
  // `first` is one of the two results of the slot, from a launch with the set's own contents.
  Agreement(const LaunchSet& launches, std::size_t slot, const Output& first, bool is_same_code);

  Tolerance tolerance;

  // For `compare = "any_type"`: `other`, with the values of `first` wherever the two agree as the
  // type that fits them best, and in a structure's padding. Nothing for any other comparison.
  std::optional<Array> excuse(const Array& first, const Array& other) const;

 private:
  double real_tolerance(const ScalarType& type, const Array& values, bool is_guess,
                        const std::vector<bool>& is_padding = {}) const;
  Array excuse_as(const ScalarType& type, const Array& first, const Array& other,
                  const std::vector<bool>& is_padding) const;
  Array excuse_as_best_type(const Array& first, const Array& other,
                            const std::vector<bool>& is_padding) const;

  const LaunchSet& launches_;
  std::size_t slot_;
  const Output& first_;
  bool is_exact_;
};

}  // namespace clvet::user_suite
