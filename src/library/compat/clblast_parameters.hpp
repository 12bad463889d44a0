// How CLBlast passes each kind of parameter: as which C types, and what they mean.
#pragma once

#include <tuple>

#include "compat/exports.hpp"

// The names of these types are part of the exported C++ symbols. Their values are read as numbers.
namespace clblast {
enum class StatusCode : int;
enum class Layout : int;
enum class Transpose : int;
enum class Triangle : int;
enum class Diagonal : int;
enum class Side : int;
enum class KernelMode : int;
enum class Precision : int;
}  // namespace clblast

namespace clvet::compat {

// The types of CLBlast's parameters. All but the last three are in FixedTypes, in the same order.
enum class CType {
  layout,
  side,
  triangle,
  diagonal,
  transpose,
  mode,
  size,
  size_list,
  buffer,
  queue,
  event,
  element,
  element_list,
  real,
};
using FixedTypes = std::tuple<clblast::Layout, clblast::Side, clblast::Triangle, clblast::Diagonal,
                              clblast::Transpose, clblast::KernelMode, std::size_t,
                              const std::size_t*, cl_mem, cl_command_queue*, cl_event*>;

// T is the type of an element, and R that of its real part. These are member alias templates
// because the compiler resolves those at once, even where T is a template's parameter. The mangled
// name of a function template is then the same as if its parameters had been written out.
template <CType type>
struct Spelling {
  using Fixed = std::tuple_element_t<static_cast<std::size_t>(type), FixedTypes>;
  template <class T, class R>
  using Of = Fixed;
};

template <>
struct Spelling<CType::element> {
  template <class T, class R>
  using Of = T;
};

template <>
struct Spelling<CType::element_list> {
  template <class T, class R>
  using Of = const T*;
};

template <>
struct Spelling<CType::real> {
  template <class T, class R>
  using Of = R;
};

using Signature = FixedList<CType, 23>;

// The C parameters that `read` in clblast_parameters.cpp takes for this kind.
constexpr Signature types_of(ParameterKind kind) {
  using enum ParameterKind;
  constexpr CType size = CType::size;
  switch (kind) {
    case layout:
      return {CType::layout};
    case side:
      return {CType::side};
    case triangle:
      return {CType::triangle};
    case diagonal:
      return {CType::diagonal};
    case transpose:
    case symmetric_transpose:
    case hermitian_transpose:
      return {CType::transpose};
    case alpha:
    case beta:
    case cosine:
    case sine:
      return {CType::element};
    case real_alpha:
    case real_beta:
      return {CType::real};
    case alphas:
    case betas:
      return {CType::element_list};
    case array:
    case by_value:
    case result:
    case real_result:
    case complex_result:
    case index_result:
      return {CType::buffer, size};
    case strided:
      return {CType::buffer, size, size};
    case listed_batch:
      return {CType::buffer, CType::size_list, size};
    case strided_batch:
      return {CType::buffer, size, size, size};
    case window:
      return {CType::mode, size, size, size, size, size, size, size, size, size, size, size};
    default:
      return {size};
  }
}

template <const Routine& routine>
constexpr Signature signature = [] {
  Signature types;
  for (const Parameter& parameter : routine.parameters) {
    types.append(types_of(parameter.kind));
  }
  types.append(std::array{CType::queue, CType::event});
  return types;
}();

template <const Routine& routine, std::size_t i>
using ParameterType = Spelling<signature<routine>[i]>;

// Runs a routine on arguments of the types in its signature, and returns CLBlast's status.
int run_clblast(const Routine& routine, ArgumentReader in) noexcept;

}  // namespace clvet::compat
