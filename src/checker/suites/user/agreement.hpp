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

  // For a result whose type is not known, as with `compare = "any_type"`: `other`, with the values
  // of `first` wherever the two agree as the type that fits them best, and in a structure's
  // padding. Nothing for any other result.
  std::optional<Array> excuse(const Array& first, const Array& other);

 private:
  std::vector<std::size_t> changed_places(const ScalarType& type) const;
  bool is_type_unknown() const;
  const Bytes* initial_bytes() const;
  bool touches_padding(std::size_t at, std::size_t size) const;
  double real_tolerance(const ScalarType& type, bool is_guess) const;
  bool is_mask(const ScalarType& type) const;
  bool may_be_of(const ScalarType& type) const;
  Array excuse_as(const ScalarType& type, const Array& first, const Array& other) const;

  const LaunchSet& launches_;
  std::size_t slot_;
  const Output& first_;
  bool is_exact_;
  std::vector<bool> is_padding_;  // for each byte of an element; empty if none is known to be
};

}  // namespace clvet::user_suite
