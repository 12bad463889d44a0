// OpenCL C, "Math Functions". MPFR's special values are those of C99's annex F and IEEE 754.
#include <climits>

#include "oracle/builtin/functions/table.hpp"
#include "oracle/builtin/permitted.hpp"
#include "oracle/builtin/precise.hpp"

namespace clvet::builtin {
namespace {

using UnaryMpfr = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using BinaryMpfr = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

ReferenceFunction of(UnaryMpfr function) {
  return [=](const Arguments& a) { return precisely(function, a.x()); };
}

ReferenceFunction of(BinaryMpfr function) {
  return [=](const Arguments& a) { return precisely(function, a.x(), a.y()); };
}

// For a function whose result at zero is exact, though the specification does not prescribe it.
ReferenceFunction unprescribed_at_zero(UnaryMpfr function) {
  return [=](const Arguments& a) {
    const Exact value = precisely(function, a.x());
    return a.x() == 0 ? unprescribed(value) : value;
  };
}

Reference power(const Arguments& a) {
  const Exact value = precisely(mpfr_pow, a.x(), a.y());
  return a.x() == 1 ? prescribed(value) : value;
}

Reference integer_power(const Arguments& a) {
  const Exact value = precisely(mpfr_pow_si, a.x(), a.y());
  if (a.y() == 0) {
    return prescribed(value);
  }
  return std::isinf(a.x()) ? unprescribed(value) : value;
}

Reference power_of_positive(const Arguments& a) {
  if (std::isunordered(a.x(), a.y())) {
    return NAN;
  }
  const Exact value = precisely(mpfr_powr, a.x(), a.y());
  return a.x() == 1 ? prescribed(value) : value;
}

Reference integer_root(const Arguments& a) {
  const Exact value = precisely(mpfr_rootn_si, a.x(), a.y());
  return std::isinf(a.x()) ? unprescribed(value) : value;
}

// C99 has no rsqrt. At -0, IEEE 754 and 1 / sqrt(x) give -infinity, and MPFR gives +infinity.
Reference reciprocal_root(const Arguments& a) {
  const Exact x = a.x();
  return x == 0 && std::signbit(x) ? either(-HUGE_VAL, HUGE_VAL)
                                   : unprescribed(precisely(mpfr_rec_sqrt, x));
}

// C99 lets fmax and fmin of the two zeros be either.
Reference chosen(const Arguments& a, Exact value) {
  return a.x() == 0 && a.y() == 0 && a.values[0] != a.values[1] ? unprescribed(value) : value;
}

Reference maximum(const Arguments& a) {
  return chosen(a, std::fmax(a.x(), a.y()));
}

Reference minimum(const Arguments& a) {
  return chosen(a, std::fmin(a.x(), a.y()));
}

Reference by_magnitude(const Arguments& a, bool takes_larger) {
  const Exact x = std::abs(a.x());
  const Exact y = std::abs(a.y());
  if (!std::islessgreater(x, y)) {
    return takes_larger ? maximum(a) : minimum(a);
  }
  return (x > y) == takes_larger ? a.x() : a.y();
}

Reference next_after(const Arguments& a) {
  const ScalarType& type = a.overload.type;
  const Exact x = a.x();
  const Exact y = a.y();
  if (!std::islessgreater(x, y)) {
    return x == y ? y : x + y;
  }
  if (x == 0) {
    const Exact least = std::copysign(number_of(type, 1), y);
    return a.may_flush(type) ? either(least, std::copysign(type.format().min_normal(), y)) : least;
  }
  return number_of(type, (x < y) == (x > 0) ? a.values[0] + 1 : a.values[0] - 1);
}

// FP_ILOGB0 and FP_ILOGBNAN each have two permitted values (C99, 7.12).
Reference integer_exponent(const Arguments& a) {
  const Exact x = a.x();
  if (x == 0 || std::isnan(x)) {
    return either(INT_MIN, x == 0 ? -INT_MAX : INT_MAX);
  }
  return std::isinf(x) ? INT_MAX : std::ilogb(x);
}

Reference scaled_by_power_of_two(const Arguments& a) {
  // Any double is out of a double's range after this many steps, and still within an Exact's.
  constexpr Exact most = 4000;
  return std::ldexp(a.x(), static_cast<int>(std::clamp(a.y(), -most, most)));
}

Reference multiply_add(const Arguments& a) {
  const ScalarType& type = a.overload.type;
  const FloatFormat format = type.format();
  const Exact fused = precise_fma(a.x(), a.y(), a.z());
  const Exact product = format.round(precisely(mpfr_mul, a.x(), a.y()), Rounding::nearest_even);
  if (a.may_flush(type) && a.x() * a.y() != 0 && std::abs(product) <= format.min_normal()) {
    return undefined();
  }
  if (type == scalar::f32 && !a.profile.is_embedded) {
    const Exact sum = precisely(mpfr_add, product, a.z());
    const bool is_flushed = a.may_flush(type) && sum != 0 && std::abs(sum) < format.min_normal();
    return is_flushed ? undefined() : either(fused, format.round(sum, Rounding::nearest_even));
  }
  if (!std::isfinite(product) || !std::isfinite(fused)) {
    return undefined();
  }
  return within(fused, {.absolute = 2 * (ulp_at(format, product) + ulp_at(format, fused))},
                &unbounded_function_bound);
}

// Half of the digits must be right, counted from 1 where the result is smaller than that.
Reference log_gamma(const Arguments& a) {
  const Exact value = precise_lgamma(a.x());
  if (value == 0 || !std::isfinite(value)) {
    return value;
  }
  const int digits = a.overload.type.format().precision / 2;
  return within(value, {std::ldexp(1.0, digits), std::ldexp(1.0, -digits)},
                &unbounded_function_bound);
}

Reference sign_of_gamma(const Arguments& a) {
  static constexpr Bound pole_bound = {Basis::policy,
                                       "docs/builtin-bounds.md, \"The sign from lgamma_r\""};
  static constexpr Bound sign_bound = {Basis::spec, "OpenCL C, \"Math Functions\""};
  const Exact x = a.x();
  if (!std::isfinite(x)) {
    return undefined();
  }
  const bool is_pole = x <= 0 && std::trunc(x) == x;
  const int sign = x > 0 || std::fmod(std::floor(x), 2) == 0 ? 1 : -1;
  Reference reference = is_pole ? prescribed(0) : sign;
  reference.bound = is_pole ? &pole_bound : &sign_bound;
  return reference;
}

Reference fraction(const Arguments& a) {
  const Exact x = a.x();
  if (x == 0 || !std::isfinite(x)) {
    return std::isnan(x) ? x : std::copysign(Exact{0}, x);
  }
  const Exact below_one = 1 - a.overload.type.format().unit_roundoff();
  return std::min(precisely(mpfr_sub, x, std::floor(x)), below_one);
}

Reference fraction_with_sign(const Arguments& a) {
  const Exact x = a.x();
  return std::copysign(std::isinf(x) ? 0 : x - std::trunc(x), x);
}

Reference mantissa(const Arguments& a) {
  int exponent = 0;
  return std::frexp(a.x(), &exponent);
}

Reference exponent_of_mantissa(const Arguments& a) {
  return a.x() == 0 || !std::isfinite(a.x()) ? 0 : std::ilogb(a.x()) + 1;
}

Reference nearest_remainder(const Arguments& a) {
  return precisely(mpfr_remainder, a.x(), a.y());
}

// Only the sign and seven bits are promised.
Reference quotient_bits(const Arguments& a) {
  const bool has_quotient = std::isfinite(a.x()) && std::islessgreater(a.y(), Exact{0});
  return has_quotient ? static_cast<Exact>(low_bits_of_quotient(a.x(), a.y()) % 128) : 0;
}

// The rows of a function with a second result: one for each result and each address space.
void add_with_pointer(Table& rows, const Function& returned, const ReferenceFunction& stored,
                      std::string_view stored_screen) {
  for (const bool judges_stored : {false, true}) {
    for (const Space space :
         {Space::private_memory, Space::global_memory, Space::local_memory, Space::generic}) {
      Function& row = rows.emplace_back(returned);
      row.keys = std::string("/result=") + (judges_stored ? "stored" : "returned") +
                 "/space=" + std::string(space_names.at(static_cast<std::size_t>(space)));
      row.space = space;
      row.needs = space == Space::generic ? "__opencl_c_generic_address_space" : "";
      if (judges_stored) {
        row.judges_stored = true;
        row.reference = stored;
        row.screen = stored_screen;
        row.lacks = stored_screen == "cos" ? std::vector{Promise::zero_sign} : row.lacks;
      }
    }
  }
}

// A half_ function may always flush, and the trigonometric ones have a smaller domain.
Function with_half_accuracy(Function function, const std::string& name) {
  constexpr double limit = 8192;
  if (contains(std::array{"cos", "sin", "tan"}, function.name)) {
    function.reference = [whole = function.reference](const Arguments& a) {
      return std::abs(a.x()) > 0x1p16 ? undefined() : whole(a);
    };
  } else {
    function.screen = function.screen.empty() ? function.name : function.screen;
  }
  function.name = name;
  function.limits = {.f32 = limit, .embedded_f32 = limit};
  function.types = {scalar::f32};
  function.always_may_flush = true;
  return function;
}

Table rows_of_one_result() {
  // The limits are for half, float and double, and for the embedded profile's half and float.
  return {
      {"acos", "T(T)", of(mpfr_acos), {2, 4, 4, 3, 4}},
      {"acosh", "T(T)", of(mpfr_acosh), {2, 4, 4, 3, 4}},
      {"acospi", "T(T)", unprescribed_at_zero(mpfr_acospi), {2, 5, 5, 3, 5}},
      {"asin", "T(T)", of(mpfr_asin), {2, 4, 4, 3, 4}},
      {"asinh", "T(T)", of(mpfr_asinh), {2, 4, 4, 3, 4}},
      {"asinpi", "T(T)", of(mpfr_asinpi), {2, 5, 5, 3, 5}},
      {"atan", "T(T)", of(mpfr_atan), {2, 5, 5, 3, 5}},
      {"atan2", "T(T, T)", of(mpfr_atan2), {2, 6, 6, 3, 6}},
      {"atan2pi", "T(T, T)", of(mpfr_atan2pi), {2, 6, 6, 3, 6}},
      {"atanh", "T(T)", of(mpfr_atanh), {2, 5, 5, 3, 5}},
      {"atanpi", "T(T)", of(mpfr_atanpi), {2, 5, 5, 3, 5}},
      {"cbrt", "T(T)", of(mpfr_cbrt), {2, 2, 2, 2, 4}},
      {"ceil", "T(T)", [](const Arguments& a) { return std::ceil(a.x()); }},
      {"copysign", "T(T, T)", [](const Arguments& a) { return std::copysign(a.x(), a.y()); }},
      without_zeros({"cos", "T(T)", of(mpfr_cos), {2, 4, 4, 2, 4}}),
      without_zeros({"cosh", "T(T)", of(mpfr_cosh), {2, 4, 4, 3, 4}}),
      {"cospi", "T(T)", of(mpfr_cospi), {2, 4, 4, 2, 4}},
      {"erf", "T(T)", of(mpfr_erf), {4, 16, 16, 4, 16}},
      {"erfc", "T(T)", unprescribed_at_zero(mpfr_erfc), {4, 16, 16, 4, 16}},
      {"exp", "T(T)", of(mpfr_exp), {2, 3, 3, 3, 4}},
      {"exp2", "T(T)", of(mpfr_exp2), {2, 3, 3, 3, 4}},
      {"exp10", "T(T)", unprescribed_at_zero(mpfr_exp10), {2, 3, 3, 3, 4}},
      {"expm1", "T(T)", of(mpfr_expm1), {2, 3, 3, 3, 4}},
      {"fabs", "T(T)", [](const Arguments& a) { return std::abs(a.x()); }},
      {"fdim", "T(T, T)", of(mpfr_dim)},
      {"floor", "T(T)", [](const Arguments& a) { return std::floor(a.x()); }},
      {"fma", "T(T, T, T)", [](const Arguments& a) { return precise_fma(a.x(), a.y(), a.z()); }},
      {"fmod", "T(T, T)", of(mpfr_fmod)},
      {"hypot", "T(T, T)", of(mpfr_hypot), {2, 4, 4, 3, 4}},
      {"ilogb", "int(T)", integer_exponent},
      {"lgamma", "T(T)", log_gamma},
      {"log", "T(T)", of(mpfr_log), {2, 3, 3, 3, 4}},
      {"log2", "T(T)", of(mpfr_log2), {2, 3, 3, 3, 4}},
      {"log10", "T(T)", of(mpfr_log10), {2, 3, 3, 3, 4}},
      {"log1p", "T(T)", of(mpfr_log1p), {2, 2, 2, 3, 4}},
      {"logb", "T(T)", [](const Arguments& a) { return std::logb(a.x()); }},
      without_zeros({"mad", "T(T, T, T)", multiply_add}),
      {"maxmag", "T(T, T)", [](const Arguments& a) { return by_magnitude(a, true); }},
      {"minmag", "T(T, T)", [](const Arguments& a) { return by_magnitude(a, false); }},
      {"nan", "T(unsigned)", [](const Arguments&) { return NAN; }},
      {"nextafter", "T(T, T)", next_after},
      {"pow", "T(T, T)", power, {4, 16, 16, 5, 16}},
      {"pown", "T(T, int)", integer_power, {4, 16, 16, 5, 16}},
      {"powr", "T(T, T)", power_of_positive, {4, 16, 16, 5, 16}},
      {"remainder", "T(T, T)", nearest_remainder},
      {"rint", "T(T)", [](const Arguments& a) { return std::rint(a.x()); }},
      {"rootn", "T(T, int)", integer_root, {4, 16, 16, 5, 16}},
      {"round", "T(T)", [](const Arguments& a) { return std::round(a.x()); }},
      without_zeros({"rsqrt", "T(T)", reciprocal_root, {1, 2, 2, 1, 4}}),
      {"sin", "T(T)", of(mpfr_sin), {2, 4, 4, 2, 4}},
      {"sinh", "T(T)", of(mpfr_sinh), {2, 4, 4, 3, 4}},
      {"sinpi", "T(T)", of(mpfr_sinpi), {2, 4, 4, 2, 4}},
      {"sqrt", "T(T)", of(mpfr_sqrt), {1.5, 3, 0, 1.5, 4}},
      {"tan", "T(T)", of(mpfr_tan), {2.5, 5, 5, 3, 5}},
      {"tanh", "T(T)", of(mpfr_tanh), {2, 5, 5, 3, 5}},
      {"tanpi", "T(T)", of(mpfr_tanpi), {2, 6, 6, 3, 6}},
      without_zeros({"tgamma", "T(T)", of(mpfr_gamma), {4, 16, 16, 4, 16}}),
      {"trunc", "T(T)", [](const Arguments& a) { return std::trunc(a.x()); }},
  };
}

Table rows_of_two_results() {
  Table rows;
  add_with_pointer(
      rows, {"fract", "T(T, T*)", fraction}, [](const Arguments& a) { return std::floor(a.x()); },
      "floor");
  add_with_pointer(rows, {"frexp", "T(T, int*)", mantissa}, exponent_of_mantissa, "frexp_exponent");
  add_with_pointer(
      rows,
      {.name = "lgamma_r", .signature = "T(T, int*)", .reference = log_gamma, .screen = "lgamma"},
      sign_of_gamma, "gamma_sign");
  add_with_pointer(
      rows, {"modf", "T(T, T*)", fraction_with_sign},
      [](const Arguments& a) { return std::trunc(a.x()); }, "trunc");
  add_with_pointer(rows,
                   {.name = "remquo",
                    .signature = "T(T, T, int*)",
                    .reference = nearest_remainder,
                    .stored_modulus = 128},
                   quotient_bits, "");
  add_with_pointer(rows,
                   {.name = "sincos",
                    .signature = "T(T, T*)",
                    .reference = of(mpfr_sin),
                    .limits = {2, 4, 4, 2, 4},
                    .screen = "sin"},
                   of(mpfr_cos), "cos");
  return rows;
}

}  // namespace

void add_math_functions(Table& table) {
  const Table usual = rows_of_one_result();
  Table half_functions = {
      with_half_accuracy({"divide", "T(T, T)", of(mpfr_div)}, "half_divide"),
      with_half_accuracy(
          {"reciprocal", "T(T)", [](const Arguments& a) { return precisely(mpfr_div, 1, a.x()); }},
          "half_recip")};
  for (const std::string name : {"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "powr",
                                 "rsqrt", "sin", "sqrt", "tan"}) {
    half_functions.push_back(with_half_accuracy(row_named(usual, name), "half_" + name));
  }
  for (const Table& rows :
       {usual, with_scalar_form({"fmax", "T(T, T)", maximum}, "T(T, T:1)"),
        with_scalar_form({"fmin", "T(T, T)", minimum}, "T(T, T:1)"),
        with_scalar_form({"ldexp", "T(T, int)", scaled_by_power_of_two}, "T(T, int:1)"),
        rows_of_two_results(), half_functions}) {
    add_rows(table, real_types(), ulp_bound, rows);
  }
}

}  // namespace clvet::builtin
