// How a library's C interface spells a call.
#pragma once

#include "platform/shared_library.hpp"
#include "suites/blas/adapters/foreign_call.hpp"
#include "suites/blas/library.hpp"

namespace clvet::blas_suite {

// In the order of Scalars: column-major, left, upper and non-unit first; none, plain, conjugate.
struct Numbering {
  std::optional<std::array<std::int32_t, 2>> layouts;
  std::array<std::int32_t, 2> sides;
  std::array<std::int32_t, 2> triangles;
  std::array<std::int32_t, 2> diagonals;
  std::array<std::int32_t, 3> transposes;
};

constexpr Numbering cblas_numbering = {
    {{102, 101}}, {141, 142}, {121, 122}, {131, 132}, {111, 112, 113}};

enum class Addressed { none, complex_ones, all };

struct Dialect {
  Numbering numbering;
  // Else it takes pointers and int sizes, and the adapter sees to a `result`.
  bool takes_buffers;
  bool int_increments;
  Addressed scalars;  // which are passed by address
};

// Adds the parameters in the routine's row.
void add_parameters(ForeignCall& foreign, const Dialect& dialect, const BlasCall& call);

// A C expression for the address of an array.
std::string c_list(const std::string& type, const Strings& items);

// A C expression for the address of one of the library's functions.
std::string c_address(const std::string& function);

// Of an operand's first batch; and the same in C, for an operand on the host.
std::byte* address_of(const Argument& argument);
std::string c_address(const OperandSpec& spec, const Argument& argument);

// "Sgemm", "iCamax", "Dznrm2", "HgemmStridedBatched".
std::string typed_name(const Routine& routine, const Type& type);

// Throws Skip, with a reason that is the same for every routine.
ForeignCall::Function* require_function(const SharedLibrary& library, const Strings& names);

// For a library that cannot be asked: the numbers at the end of its file's name.
std::string version_in_name(const std::string& path);

}  // namespace clvet::blas_suite
