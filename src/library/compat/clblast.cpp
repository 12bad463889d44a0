// Defines CLBlast's C and C++ interfaces: the routines of clblast_exports.def, and the few
// functions that follow no pattern.
#include <string>
#include <unordered_map>

#include "compat/clblast_cache.hpp"
#include "compat/clblast_call.hpp"
#include "compat/clblast_parameters.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): CLBlast's names and types

// Sets of types. Each calls F(prefix of the C name, type of an element, ...) for its members.
// clang-format off
#define SD(F, ...) F(S, float, __VA_ARGS__) F(D, double, __VA_ARGS__)
#define CZ(F, ...) F(C, Complex32, __VA_ARGS__) F(Z, Complex64, __VA_ARGS__)
#define SDH(F, ...) SD(F, __VA_ARGS__) F(H, cl_half, __VA_ARGS__)
#define SDCZ(F, ...) SD(F, __VA_ARGS__) CZ(F, __VA_ARGS__)
#define SDCZH(F, ...) SDH(F, __VA_ARGS__) CZ(F, __VA_ARGS__)
#define NORM_TYPES(F, ...) \
  SDH(F, __VA_ARGS__) F(Sc, Complex32, __VA_ARGS__) F(Dz, Complex64, __VA_ARGS__)
#define INDEX_TYPES(F, ...) \
  F(iS, float, __VA_ARGS__) F(iD, double, __VA_ARGS__) F(iH, cl_half, __VA_ARGS__) \
  F(iC, Complex32, __VA_ARGS__) F(iZ, Complex64, __VA_ARGS__)
// clang-format on

namespace clvet::compat {
namespace {

// The C interface passes complex numbers as OpenCL's vectors.
template <class T>
using CElement =
    std::conditional_t<std::is_same_v<T, Complex32>, cl_float2,
                       std::conditional_t<std::is_same_v<T, Complex64>, cl_double2, T>>;

template <const Routine& routine, std::size_t count>
clblast::StatusCode run(Type type, const std::array<const void*, count>& addresses) {
  static_assert(count == signature<routine>.size(), "the row has the wrong number of parameters");
  return clblast::StatusCode{run_clblast(routine, {addresses.data(), type})};
}

// The first pass over the rows lists them for FillCache.
#define LIST_ENTRY(prefix, T, routine) {routines::routine.name, type_of<T>},
#define C_ONLY(c_name, routine, count, TYPES) TYPES(LIST_ENTRY, routine)
#define C_AND_CXX(Name, ...) C_ONLY(__VA_ARGS__)
constexpr TypedRoutine every_routine[] = {
#include "compat/clblast_exports.def"
};
#undef C_ONLY
#undef C_AND_CXX

}  // namespace
}  // namespace clvet::compat

namespace clblast {

using namespace clvet::compat;
using Size = std::size_t;
using Parameters = std::unordered_map<std::string, Size>;

// The second pass defines the functions. T is the type of an element, Passed the type as which one
// is passed, and R its real part. Any further argument is a last parameter, which is ignored.
#define FUNCTION(name, routine, count, T, Passed, R, ...)                             \
  StatusCode name(PARAMETERS(routine, count, Passed, R) __VA_OPT__(, ) __VA_ARGS__) { \
    return run<routines::routine>(type_of<T>, ADDRESSES(count));                      \
  }
#define C_FUNCTION(prefix, T, c_name, routine, count) \
  extern "C" FUNCTION(CLBlast##prefix##c_name, routine, count, T, CElement<T>, RealOf<T>, )
#define INSTANTIATE(prefix, T, Name) template decltype(Name<T>) Name<T>;

// clang-format off
#define C_ONLY(c_name, routine, count, TYPES) TYPES(C_FUNCTION, c_name, routine, count)
#define C_AND_CXX(Name, c_name, routine, count, TYPES) \
  C_ONLY(c_name, routine, count, TYPES) \
  template <class T> \
  FUNCTION(Name, routine, count, T, T, T, ) \
  TYPES(INSTANTIATE, Name)
#include "compat/clblast_exports.def"

// A template has one parameter for each type of scalar that the routine takes. So these three are
// templates of the real type, and Her2k is one of both types.
#define REAL_TEMPLATE(Name, routine, count) \
  template <class R> \
  FUNCTION(Name, routine, count, std::complex<R>, R, R, ) \
  SD(INSTANTIATE, Name)
REAL_TEMPLATE(Her, her, 12)
REAL_TEMPLATE(Hpr, hpr, 11)
REAL_TEMPLATE(Herk, herk, 15)

template <class T, class R>
FUNCTION(Her2k, her2k, 18, T, T, R, )
template decltype(Her2k<Complex32, float>) Her2k<Complex32, float>;
template decltype(Her2k<Complex64, double>) Her2k<Complex64, double>;

// GEMM may be given a temporary buffer, which libclvet does not need.
#define GEMM_DIMENSIONS \
  Layout, Transpose, Transpose, Size, Size, Size, Size, Size, Size, Size, Size, Size

template <class T>
FUNCTION(Gemm, gemm, 19, T, T, T, cl_mem)

template <class T>
StatusCode GemmTempBufferSize(GEMM_DIMENSIONS, cl_command_queue* queue, Size& bytes) {
  return StatusCode{temporary_size(type_of<T>, queue, &bytes)};
}

#define GEMM_WITH_BUFFER(prefix, T, unused) \
  INSTANTIATE(prefix, T, Gemm) \
  INSTANTIATE(prefix, T, GemmTempBufferSize) \
  extern "C" FUNCTION(CLBlast##prefix##gemmWithTempBuffer, gemm, 19, T, CElement<T>, T, cl_mem) \
  extern "C" StatusCode CLBlast##prefix##GemmTempBufferSize( \
      GEMM_DIMENSIONS, cl_command_queue* queue, Size* bytes) { \
    return StatusCode{temporary_size(type_of<T>, queue, bytes)}; \
  }
SDCZH(GEMM_WITH_BUFFER, )

// The tuners and the parameters are those of CLBlast's own kernels, which this library lacks.
#define TUNER(Name, ...) \
  template <class T> \
  StatusCode Name(cl_command_queue*, __VA_ARGS__, double, Parameters&) { \
    return StatusCode{status::not_implemented}; \
  } \
  SDCZH(INSTANTIATE, Name)
TUNER(TuneXaxpy, Size)
TUNER(TuneXdot, Size)
TUNER(TuneXgemv, Size, Size)
TUNER(TuneXger, Size, Size)
TUNER(TuneCopy, Size, Size)
TUNER(TunePad, Size, Size)
TUNER(TuneTranspose, Size, Size)
TUNER(TunePadtranspose, Size, Size)
TUNER(TuneXgemm, Size, Size, Size)
TUNER(TuneXgemmDirect, Size, Size, Size)
TUNER(TuneInvert, Size, Size, Size)
// clang-format on

StatusCode RetrieveParameters(cl_device_id, const std::string&, Precision, Parameters&) {
  return StatusCode{status::not_implemented};
}

StatusCode OverrideParameters(cl_device_id, const std::string&, Precision, const Parameters&) {
  return StatusCode{CL_SUCCESS};
}

StatusCode ClearCache() {
  return StatusCode{clear_cache()};
}

StatusCode FillCache(cl_device_id device) {
  return StatusCode{fill_cache(device, every_routine)};
}

extern "C" {

StatusCode CLBlastOverrideParameters(cl_device_id, const char*, Precision, Size, const char**,
                                     const Size*) {
  return StatusCode{CL_SUCCESS};
}

StatusCode CLBlastClearCache() {
  return StatusCode{clear_cache()};
}

StatusCode CLBlastFillCache(cl_device_id device) {
  return StatusCode{fill_cache(device, every_routine)};
}

}  // extern "C"
}  // namespace clblast

// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
