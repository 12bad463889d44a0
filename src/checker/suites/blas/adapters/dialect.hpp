// How a library's C interface takes the arguments of a call.
#pragma once

#include "platform/shared_library.hpp"
#include "suites/blas/adapters/foreign_call.hpp"
#include "suites/blas/library.hpp"

namespace clvet::blas_suite {

// The values of a library's enumerations. The pairs start with column-major, left, upper and
// non-unit, and the transposes are in the order n, t, c.
struct Numbering {
  std::optional<std::array<std::int32_t, 2>> layouts;
  std::array<std::int32_t, 2> sides;
  std::array<std::int32_t, 2> triangles;
  std::array<std::int32_t, 2> diagonals;
  std::array<std::int32_t, 3> transposes;
};

constexpr Numbering cblas_numbering = {
    {{102, 101}}, {141, 142}, {121, 122}, {131, 132}, {111, 112, 113}};

enum class ByAddress { none, complex_only, all };

struct Dialect {
  Numbering numbering;
  // If false, it takes pointers and int sizes, and the adapter must handle a `result` itself.
  bool takes_buffers;
  bool int_increments;
  ByAddress scalars;
};

// Adds the parameters in the routine's row.
void add_parameters(ForeignCall& foreign, const Dialect& dialect, const BlasCall& call);

// A C expression for the address of one of the library's functions.
std::string c_address(const std::string& function);

// The address of an operand's first batch, and a C expression for it if it is on the host.
std::byte* address_of(const Argument& argument);
std::string c_address(const OperandSpec& spec, const Argument& argument);

// "Sgemm", "iCamax", "Dznrm2", "HgemmStridedBatched".
std::string typed_name(const Routine& routine, const Type& type);

// Throws Skip, with a reason that is the same for every routine.
ForeignCall::Function* require_function(const SharedLibrary& library, const Strings& names);
// Throws Refusal for any other status.
void require_success(const std::string& function, int status);

// The numbers at the end of a library's file name, for one that has no call to get its version.
std::string version_in_name(const std::string& path);

}  // namespace clvet::blas_suite
