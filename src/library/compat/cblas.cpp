// Defines the CBLAS functions that cblas_exports.def lists.
#include <tuple>
#include <type_traits>

#include "compat/cblas_call.hpp"
#include "compat/cblas_fork.hpp"
#include "compat/exports.hpp"

namespace clvet::compat {
namespace {

// The types of CBLAS's parameters. A complex alpha or beta is passed by its address.
enum class CType { integer, pointer, real, scalar };
template <class T>
using CTypes = std::tuple<int, void*, RealOf<T>,
                          std::conditional_t<std::is_floating_point_v<T>, T, const void*>>;

using Signature = FixedList<CType, 14>;

// The C parameters that `read` takes for this kind.
constexpr Signature types_of(ParameterKind kind) {
  using enum ParameterKind;
  switch (kind) {
    case alpha:
    case beta:
      return {CType::scalar};
    case real_alpha:
    case real_beta:
    case cosine:
    case sine:
    case by_value:
      return {CType::real};
    case array:
      return {CType::pointer};
    case strided:
      return {CType::pointer, CType::integer};
    case result:
    case real_result:
    case complex_result:
    case index_result:
      return {};
    default:
      return {CType::integer};
  }
}

template <const Routine& routine>
constexpr Signature signature = [] {
  Signature types;
  for (const Parameter& parameter : routine.parameters) {
    types.append(types_of(parameter.kind));
  }
  if (routine.has(ParameterKind::complex_result)) {
    types.append(std::array{CType::pointer});
  }
  return types;
}();

template <const Routine& routine, std::size_t i>
struct ParameterType {
  template <class T>
  using Of = std::tuple_element_t<static_cast<std::size_t>(signature<routine>[i]), CTypes<T>>;
};

Scalar read_scalar(ArgumentReader& in) {
  return is_complex(in.type()) ? number(in.next<const void*>(), in.type()) : in.element();
}

void read(CblasCall& call, const Parameter& parameter, ArgumentReader& in) {
  using enum ParameterKind;
  using blas::classic::Transpose;
  switch (parameter.kind) {
    case layout:
      return call.layout(in.next<int>());
    case side:
      return call.side(in.next<int>());
    case triangle:
      return call.triangle(in.next<int>());
    case diagonal:
      return call.diagonal(in.next<int>());
    case transpose:
      return call.transpose(in.next<int>());
    case symmetric_transpose:
      return call.transpose_as(Transpose::plain, in.next<int>());
    case hermitian_transpose:
      return call.transpose_as(Transpose::conjugate, in.next<int>());
    case m:
      return call.size(&Call::m, in.next<int>());
    case n:
      return call.size(&Call::n, in.next<int>());
    case k:  // With k = 0, beta still applies, so the call is not empty.
    case bandwidth:
      return call.width(&Call::k, in.next<int>());
    case kl:
      return call.width(&Call::kl, in.next<int>());
    case ku:
      return call.width(&Call::ku, in.next<int>());
    case alpha:
      return call.alpha(read_scalar(in));
    case beta:
      return call.beta(read_scalar(in));
    case real_alpha:
      return call.alpha(in.real());
    case real_beta:
      return call.beta(in.real());
    case cosine:
      return call.cosine(in.real());
    case sine:
      return call.sine(in.real());
    case by_value:
      return call.operand(const_cast<void*>(in.address()), Role::read, OperandForm::scalar);
    case array:
      return call.operand(in.next<void*>(), parameter.role, parameter.form);
    case strided: {
      void* address = in.next<void*>();
      return call.operand(address, parameter.role, parameter.form, in.next<int>());
    }
    default:
      return;  // `run` handles the results.
  }
}

template <const Routine& routine, class T, std::size_t count>
auto run(const char* function, const std::array<const void*, count>& addresses) {
  static_assert(count == signature<routine>.size(), "the row has the wrong number of parameters");
  CblasCall call(function, routine.name, type_of<T>);
  ArgumentReader in(addresses.data(), type_of<T>);
  for (const Parameter& parameter : routine.parameters) {
    read(call, parameter, in);
  }
  using enum ParameterKind;
  if constexpr (routine.has(index_result)) {
    return call.run_for_index();
  } else if constexpr (routine.has(result) || routine.has(real_result)) {
    return call.run_for<RealOf<T>>();
  } else if constexpr (routine.has(complex_result)) {
    *in.next<T*>() = call.run_for<T>();
  } else {
    call.run();
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define EXPORT(name, routine, count, T)                             \
  extern "C" auto name(PARAMETERS(routine, count, T))               \
      ->decltype(run<routines::routine, T>("", ADDRESSES(count))) { \
    static HostFunction host(#name);                                \
    if (auto* other = host.in_forked_child<decltype(name)>()) {     \
      return other(ARGUMENTS(count));                               \
    }                                                               \
    return run<routines::routine, T>(#name, ADDRESSES(count));      \
  }
// NOLINTEND(bugprone-macro-parentheses)

#include "compat/cblas_exports.def"

}  // namespace clvet::compat
