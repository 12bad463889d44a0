// Puts results in the form in which they are compared: cut to their length, sorted or summed.
#pragma once

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// A sum of integers has 64 bits, and one of halves is a float.
ElementType sum_type(const ElementType& type);

// Whether a result is sorted or summed, so that the values compared are not at their own places.
bool is_reordered(const Slot& slot);

// The values of one result, of which only the first `length` elements count.
struct Result {
  const Array* values;
  std::size_t length;
};

using Results = std::map<std::size_t, Result>;  // by slot

class Arrangement {
 public:
  // The fields of a structure are sorted together, by those of them that are in `results`.
  Arrangement(const FileProblem& problem, Results results);

  const Array& at(std::size_t slot) const;
  // The slots whose values make up one element with this one's.
  std::vector<std::size_t> sorted_with(std::size_t slot) const;

 private:
  std::vector<std::size_t> order_of(std::size_t slot) const;

  const FileProblem& problem_;
  Results results_;
  std::map<std::size_t, Array> rearranged_;
};

}  // namespace clvet::user_suite
