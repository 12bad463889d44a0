// The keys of a case id that choose among a routine's layouts, sides, triangles and so on.
#pragma once

#include "record/case_id.hpp"
#include "suites/blas/routine.hpp"

namespace clvet::blas_suite {

// Each axis has its default first. Real types have no conjugate transpose of their own.
std::vector<Axis> variant_axes(const Routine& routine, bool is_complex);

// The variant that `id` names, with no sizes yet.
Scalars variant_of(const CaseId& id);

// "layout=col trans=nt m=7 n=5 k=3 alpha=2 beta=-1"
std::string describe_scalars(const Routine& routine, const Type& type, const Scalars& scalars);

}  // namespace clvet::blas_suite
