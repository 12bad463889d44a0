// OpenCL C, "Common Functions".
#include <numbers>

#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

constexpr Bound common_bound = {Basis::spec, "OpenCL C, \"Common Functions\""};

constexpr Exact degrees_in_a_radian = 180 / std::numbers::pi_v<Exact>;

Reference clamped(const Arguments& a) {
  return a.y() <= a.z() ? std::fmin(std::fmax(a.x(), a.y()), a.z()) : undefined();
}

Reference if_finite(const Arguments& a, Exact value) {
  return std::isfinite(a.x()) && std::isfinite(a.y()) ? value : undefined();
}

Reference sign_of(const Arguments& a) {
  const Exact x = a.x();
  if (std::isnan(x)) {
    return unprescribed(0);
  }
  return x == 0 ? x : std::copysign(Exact{1}, x);
}

bool has_specified_limit(const Arguments& a) {
  return a.overload.type == scalar::f32 && !a.profile.is_embedded;
}

// x + (y - x) * a has three roundings, of numbers no larger than twice the larger of x and y.
Reference blend(const Arguments& a) {
  static constexpr Bound rounding_bound = {Basis::derived,
                                           "docs/builtin-bounds.md, \"Common functions\""};
  const FloatFormat format = a.overload.type.format();
  const Exact larger = std::max(std::abs(a.x()), std::abs(a.y()));
  if (!(a.z() >= 0 && a.z() <= 1) || !(std::abs(a.x()) + std::abs(a.y()) <= format.largest())) {
    return undefined();
  }
  const Exact value = a.x() + (a.y() - a.x()) * a.z();
  const Exact epsilon = 2 * format.unit_roundoff();
  const Exact rounding = 5 * epsilon * larger + 3 * format.min_normal();
  if (!has_specified_limit(a)) {
    return within(value, {.absolute = rounding}, &unbounded_function_bound);
  }
  // No float is within the specification's absolute tolerance of a large result.
  constexpr Exact specified = 1e-3L;
  return within(value, {.absolute = std::max(specified, rounding)},
                rounding > specified ? &rounding_bound : &ulp_bound);
}

Reference smooth_step(const Arguments& a) {
  const FloatFormat format = a.overload.type.format();
  const Exact span = a.y() - a.x();
  const Exact offset = a.z() - a.x();
  // The formula says nothing of differences that overflow, or that lose digits to underflow.
  const Exact least = format.min_normal() / format.unit_roundoff();
  if (!(span >= least && span <= format.largest() && std::abs(offset) <= format.largest())) {
    return undefined();
  }
  const Exact t = std::clamp<Exact>(offset / span, 0, 1);
  const Exact value = t * t * (3 - 2 * t);
  return has_specified_limit(a)
             ? within(value, {.absolute = 1e-5L}, &ulp_bound)
             : within(value, {.absolute = 32 * format.unit_roundoff()}, &unbounded_function_bound);
}

Reference larger_of(const Arguments& a) {
  return if_finite(a, a.x() < a.y() ? a.y() : a.x());
}

Reference smaller_of(const Arguments& a) {
  return if_finite(a, a.y() < a.x() ? a.y() : a.x());
}

Reference unit_step(const Arguments& a) {
  return a.y() < a.x() ? 0 : 1;
}

}  // namespace

void add_common_functions(Table& table) {
  constexpr Limits two_ulps = {2, 2, 2, 2, 2};
  add_rows(table, real_types(), ulp_bound,
           {{"degrees", "T(T)", [](const Arguments& a) { return a.x() * degrees_in_a_radian; },
             two_ulps},
            {"radians", "T(T)", [](const Arguments& a) { return a.x() / degrees_in_a_radian; },
             two_ulps}});
  for (const Table& rows :
       {Table{{"sign", "T(T)", sign_of}},
        with_scalar_form(without_zeros({"clamp", "T(T, T, T)", clamped}), "T(T, T:1, T:1)"),
        with_scalar_form(without_zeros({"max", "T(T, T)", larger_of}), "T(T, T:1)"),
        with_scalar_form(without_zeros({"min", "T(T, T)", smaller_of}), "T(T, T:1)"),
        with_scalar_form(without_zeros({"mix", "T(T, T, T)", blend}), "T(T, T, T:1)"),
        with_scalar_form(without_zeros({"step", "T(T, T)", unit_step}), "T(T:1, T)"),
        with_scalar_form(without_zeros({"smoothstep", "T(T, T, T)", smooth_step}),
                         "T(T:1, T:1, T)")}) {
    add_rows(table, real_types(), common_bound, rows);
  }
}

}  // namespace clvet::builtin
