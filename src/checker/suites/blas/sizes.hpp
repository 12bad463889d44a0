// The sizes that routines are tried at.
#pragma once

#include "numeric/random.hpp"
#include "suites/blas/routine.hpp"

namespace clvet::blas_suite {

// m, n and k; a routine takes those that it has.
using Size = std::array<std::size_t, 3>;
using Sizes = std::vector<Size>;

struct Ladder {
  Sizes edges;  // around the edges of tiles, smallest first
  std::size_t random_up_to;
  Sizes probes;  // a tiny one, a multiple of the usual tiles, and one just beyond that
  Sizes large;   // where libraries switch to other kernels
  Sizes larger;  // with --full
};

Ladder ladder_of(const Routine& routine);
// The ladder's edges, and then a few sizes at random.
Sizes edge_sizes(const Routine& routine, bool full, Random& random);
// For a general product: shapes other than squares, for which libraries have kernels of their own.
Sizes product_shapes(const Routine& routine, const Type& type, bool full);
// Sizes in which one dimension does not fit in 16 bits.
Sizes long_sizes(const Routine& routine);

// Sets the dimensions, and draws the other sizes: bandwidths, batches, a window.
void set_size(Scalars& scalars, const Routine& routine, const Size& size, Random& random);
// How many terms the longest sum of `inputs=long_sum` has.
std::size_t long_sum_length(const Routine& routine);
// `breadth` is for the dimensions that are not summed over.
void set_long_sum_size(Scalars& scalars, const Routine& routine, std::size_t breadth);
// For a benchmark: a number for each of the routine's dimensions, and fixed other sizes.
void set_timed_size(Scalars& scalars, const Routine& routine, const std::vector<std::size_t>& size);

}  // namespace clvet::blas_suite
