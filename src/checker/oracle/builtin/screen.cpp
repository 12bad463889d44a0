#include "oracle/builtin/screen.hpp"

#include <bit>

#include "text/format.hpp"

namespace clvet::builtin {
namespace {

constexpr std::string_view screens_source =
#include "screens.cl.inc"
    ;

namespace screens {

// What screens.cl needs of OpenCL C.
using uint = std::uint32_t;
using ulong = std::uint64_t;

double as_double(ulong bits) {
  return std::bit_cast<double>(bits);
}

ulong as_ulong(double number) {
  return std::bit_cast<ulong>(number);
}

#define UNROLL
#include "oracle/builtin/screens.cl"

}  // namespace screens

struct ScreenRow {
  std::string_view name;
  double (*function)(double);
};

#define SCREEN_ROW(name)          \
  ScreenRow {                     \
#name, screens::screen_##name \
  }
constexpr std::array screen_rows = {SCREEN_ROW(acos),          SCREEN_ROW(acosh),
                                    SCREEN_ROW(acospi),        SCREEN_ROW(asin),
                                    SCREEN_ROW(asinh),         SCREEN_ROW(asinpi),
                                    SCREEN_ROW(atan),          SCREEN_ROW(atanh),
                                    SCREEN_ROW(atanpi),        SCREEN_ROW(cbrt),
                                    SCREEN_ROW(ceil),          SCREEN_ROW(ceil_to_half),
                                    SCREEN_ROW(cos),           SCREEN_ROW(cosh),
                                    SCREEN_ROW(cospi),         SCREEN_ROW(degrees),
                                    SCREEN_ROW(erf),           SCREEN_ROW(erfc),
                                    SCREEN_ROW(exp),           SCREEN_ROW(exp10),
                                    SCREEN_ROW(exp2),          SCREEN_ROW(expm1),
                                    SCREEN_ROW(fabs),          SCREEN_ROW(floor),
                                    SCREEN_ROW(floor_to_half), SCREEN_ROW(fract),
                                    SCREEN_ROW(frexp),         SCREEN_ROW(frexp_exponent),
                                    SCREEN_ROW(gamma_sign),    SCREEN_ROW(half_cos),
                                    SCREEN_ROW(half_sin),      SCREEN_ROW(half_tan),
                                    SCREEN_ROW(identity),      SCREEN_ROW(ilogb),
                                    SCREEN_ROW(isfinite),      SCREEN_ROW(isinf),
                                    SCREEN_ROW(isnan),         SCREEN_ROW(isnormal),
                                    SCREEN_ROW(lgamma),        SCREEN_ROW(log),
                                    SCREEN_ROW(log10),         SCREEN_ROW(log1p),
                                    SCREEN_ROW(log2),          SCREEN_ROW(logb),
                                    SCREEN_ROW(logical_not),   SCREEN_ROW(modf),
                                    SCREEN_ROW(negate),        SCREEN_ROW(radians),
                                    SCREEN_ROW(reciprocal),    SCREEN_ROW(rint),
                                    SCREEN_ROW(rint_to_half),  SCREEN_ROW(round),
                                    SCREEN_ROW(rsqrt),         SCREEN_ROW(sign),
                                    SCREEN_ROW(signbit),       SCREEN_ROW(sin),
                                    SCREEN_ROW(sinh),          SCREEN_ROW(sinpi),
                                    SCREEN_ROW(sqrt),          SCREEN_ROW(tan),
                                    SCREEN_ROW(tanh),          SCREEN_ROW(tanpi),
                                    SCREEN_ROW(tgamma),        SCREEN_ROW(trunc),
                                    SCREEN_ROW(trunc_to_half)};

const ScreenRow* screen_of(const Function& function) {
  return find_named(screen_rows, function.screen.empty() ? function.name : function.screen);
}

}  // namespace

bool has_screen(const Function& function) {
  return screen_of(function) != nullptr && contains(function.types, scalar::f32) &&
         function.math == Math::strict && function.space == Space::private_memory;
}

auto Screen::screening() const {
  return screens::Screening{
      ulps_,          absolute_,         integers_.low,      integers_.high,
      flushed_below_, converts_ ? 1 : 0, saturates_ ? 1 : 0, may_flush_ ? 1 : 0};
}

Screen::Screen(const Overload& overload, const Profile& profile) {
  const Function& function = *overload.function;
  const ScalarType& result = overload.result();
  const bool truncates =
      result == scalar::f16 && !function.rounding && !profile.of(result).rounds_to_nearest;
  const ScreenRow& row = truncates ? row_named(screen_rows, "trunc_to_half") : *screen_of(function);
  name_ = row.name;
  function_ = row.function;
  at_zeros_ = {function_(0.0), function_(-0.0)};
  const auto arguments = [&](float x) {
    return Arguments{overload, profile, {bits_of(scalar::f32, x)}};
  };
  // No function that has a screen has a tolerance that varies with its input.
  const Tolerance tolerance = function.reference(arguments(0.75F))
                                  .tolerance.value_or(Tolerance{limit_in_ulps(overload, profile)});
  ulps_ = tolerance.ulps;
  absolute_ = static_cast<double>(tolerance.absolute);
  may_flush_ = arguments(0).may_flush(scalar::f32);
  flushed_below_ = arguments(0).may_flush(result) ? result.format().min_normal() : 0;
  converts_ = function.type_key == "from" && !result.is_real();
  if (converts_) {
    saturates_ = function.reference(arguments(NAN)).is_defined;
    integers_ = {result.range().low,
                 static_cast<double>(result.round(HUGE_VAL, Rounding::toward_zero) + 1)};
  }
}

std::string Screen::source() const {
  return fmt::format(
      "#define UNROLL _Pragma(\"unroll\")\n{}\n#define SCREEN screen_{}\n"
      "#define SCREENING {{{:a}, {:a}, {:a}, {:a}, {:a}, {:d}, {:d}, {:d}}}\n",
      screens_source, name_, ulps_, absolute_, integers_.low, integers_.high, flushed_below_,
      converts_, saturates_, may_flush_);
}

double Screen::value(float x) const {
  return screens::screened_result(function_(x), screening());
}

Screen::Estimate Screen::estimate(std::uint32_t input, double got) const {
  const screens::ScreenedCall call = screens::screened_call(
      input, got, function_(std::bit_cast<float>(input)), at_zeros_[0], at_zeros_[1], screening());
  return {call.error, call.is_special};
}

bool Screen::is_suspect(double error) const {
  return screens::is_suspect(error, screening());
}

bool Screen::agrees(double screened, const Expected& expected) const {
  const Exact reference = expected.reference;
  if (!expected.is_defined || (screened == UNJUDGED && expected.promise == Promise::special)) {
    return true;
  }
  if (std::isnan(reference) || std::isnan(screened)) {
    return std::isnan(reference) && std::isnan(screened);
  }
  // The greatest long is no double.
  if (ulps_ == 0) {
    return screened == static_cast<double>(reference) || expected.allowed.contains(screened);
  }
  const auto in_range = [](Exact number) { return std::clamp<Exact>(number, -0x1p130, 0x1p130); };
  const Exact unit = std::max<Exact>(ulp_at(binary32, in_range(reference)), absolute_ / ulps_);
  return std::abs(in_range(screened) - in_range(reference)) <= 0x1p-10 * unit;
}

}  // namespace clvet::builtin
