#pragma once

#include <optional>
#include <vector>

#include "numeric/random.hpp"
#include "record/case_id.hpp"
#include "suites/blas/routines.hpp"

namespace clvet::blas_suite {

enum class Inputs {
  exact,   // small integers, so that any order of summation gives the same bits
  random,  // full mantissas
};

// Where an operand lies in its buffer, in elements.
struct Placement {
  std::size_t offset = 0;
  std::size_t gap = 0;  // added to the least leading dimension or increment
  std::size_t tail = 16;
};

struct Problem {
  const Routine* routine;
  Inputs inputs;
  Scalars scalars;
  std::vector<Placement> placements;  // one for each operand
};

// One way to break one argument, and the status that CLBlast and clBLAS document for it.
struct Breakage {
  enum class Kind { null_buffer, short_buffer, bad_stride };

  std::string name;
  Kind kind;
  std::size_t operand;
  int status;
};

// The keys that choose among a routine's variants, each with its default value first.
std::vector<Axis> variant_axes(const Routine& routine);
std::vector<Breakage> breakages(const Routine& routine);

// The variant that `id` names, at `size`, with every operand packed and at offset 0.
Problem plain_problem(const Routine& routine, const CaseId& id, Inputs inputs,
                      const std::vector<std::size_t>& size, Random& random);

// Sizes around tile edges, and long and large ones where libraries switch kernels, smallest first;
// each packed, and again with offsets and gaps.
std::vector<Problem> sweep(const Routine& routine, const CaseId& id, Inputs inputs, bool full,
                           Random& random);

double draw_value(Inputs inputs, Random& random);

}  // namespace clvet::blas_suite
