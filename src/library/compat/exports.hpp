// What clblast.cpp and cblas.cpp share to define an exported function from a row of routines.hpp.
// Such a function only passes the addresses of its arguments on, so it costs little to compile.
#pragma once

#include <cstring>

#include "compat/arguments.hpp"
#include "compat/routines.hpp"

namespace clvet::compat {

using Complex32 = std::complex<float>;
using Complex64 = std::complex<double>;

template <class T>
using RealOf = decltype(std::real(T{}));

template <class T>
constexpr Type type_of = Type::f16;
template <>
inline constexpr Type type_of<float> = Type::f32;
template <>
inline constexpr Type type_of<double> = Type::f64;
template <>
inline constexpr Type type_of<Complex32> = Type::c32;
template <>
inline constexpr Type type_of<Complex64> = Type::c64;

// The arguments of one call, to be read in order.
class ArgumentReader {
 public:
  ArgumentReader(const void* const* addresses, Type type) : next_(addresses), type_(type) {}

  const void* address() { return *next_++; }

  template <class Value>
  Value next() {
    Value value;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer's own size is meant
    std::memcpy(&value, address(), sizeof(Value));
    return value;
  }

  // A number of the routine's type, or of the type of its real part.
  Scalar element() { return number(address(), type_); }
  double real() {
    return type_ == Type::f64 || type_ == Type::c64 ? next<double>() : next<float>();
  }

  Type type() const { return type_; }

 private:
  const void* const* next_;
  Type type_;
};

}  // namespace clvet::compat

// REPEAT_3(F, x) is F(0, x), F(1, x), F(2, x). A template cannot give an extern "C" function its
// list of parameters, so the preprocessor has to.
#define REPEAT_1(F, ...) F(0, __VA_ARGS__)
#define REPEAT_2(F, ...) REPEAT_1(F, __VA_ARGS__), F(1, __VA_ARGS__)
#define REPEAT_3(F, ...) REPEAT_2(F, __VA_ARGS__), F(2, __VA_ARGS__)
#define REPEAT_4(F, ...) REPEAT_3(F, __VA_ARGS__), F(3, __VA_ARGS__)
#define REPEAT_5(F, ...) REPEAT_4(F, __VA_ARGS__), F(4, __VA_ARGS__)
#define REPEAT_6(F, ...) REPEAT_5(F, __VA_ARGS__), F(5, __VA_ARGS__)
#define REPEAT_7(F, ...) REPEAT_6(F, __VA_ARGS__), F(6, __VA_ARGS__)
#define REPEAT_8(F, ...) REPEAT_7(F, __VA_ARGS__), F(7, __VA_ARGS__)
#define REPEAT_9(F, ...) REPEAT_8(F, __VA_ARGS__), F(8, __VA_ARGS__)
#define REPEAT_10(F, ...) REPEAT_9(F, __VA_ARGS__), F(9, __VA_ARGS__)
#define REPEAT_11(F, ...) REPEAT_10(F, __VA_ARGS__), F(10, __VA_ARGS__)
#define REPEAT_12(F, ...) REPEAT_11(F, __VA_ARGS__), F(11, __VA_ARGS__)
#define REPEAT_13(F, ...) REPEAT_12(F, __VA_ARGS__), F(12, __VA_ARGS__)
#define REPEAT_14(F, ...) REPEAT_13(F, __VA_ARGS__), F(13, __VA_ARGS__)
#define REPEAT_15(F, ...) REPEAT_14(F, __VA_ARGS__), F(14, __VA_ARGS__)
#define REPEAT_16(F, ...) REPEAT_15(F, __VA_ARGS__), F(15, __VA_ARGS__)
#define REPEAT_17(F, ...) REPEAT_16(F, __VA_ARGS__), F(16, __VA_ARGS__)
#define REPEAT_18(F, ...) REPEAT_17(F, __VA_ARGS__), F(17, __VA_ARGS__)
#define REPEAT_19(F, ...) REPEAT_18(F, __VA_ARGS__), F(18, __VA_ARGS__)
#define REPEAT_20(F, ...) REPEAT_19(F, __VA_ARGS__), F(19, __VA_ARGS__)
#define REPEAT_21(F, ...) REPEAT_20(F, __VA_ARGS__), F(20, __VA_ARGS__)
#define REPEAT_22(F, ...) REPEAT_21(F, __VA_ARGS__), F(21, __VA_ARGS__)
#define REPEAT_23(F, ...) REPEAT_22(F, __VA_ARGS__), F(22, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define PARAMETER(i, routine, ...) ParameterType<routines::routine, i>::Of<__VA_ARGS__> argument_##i
#define ARGUMENT(i, prefix) prefix argument_##i
// NOLINTEND(bugprone-macro-parentheses)

// The including file defines ParameterType<routine, i>::Of<types...>.
#define PARAMETERS(routine, count, ...) REPEAT_##count(PARAMETER, routine, __VA_ARGS__)
#define ARGUMENTS(count) REPEAT_##count(ARGUMENT, )
#define ADDRESSES(count)           \
  std::array<const void*, count> { \
    REPEAT_##count(ARGUMENT, &)    \
  }
