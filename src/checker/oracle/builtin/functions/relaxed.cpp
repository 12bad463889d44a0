// The float functions under the build options that change their limits.
#include <numbers>

#include "oracle/builtin/functions/table.hpp"
#include "oracle/builtin/permitted.hpp"

namespace clvet::builtin {
namespace {

constexpr Bound relaxed_bound = {
    Basis::spec, "OpenCL C, \"Relative Error as ULPs\", the table for unsafe math optimizations"};
constexpr Bound correct_rounding_bound = {
    Basis::spec, "OpenCL API, \"Math Intrinsics Options\": -cl-fp32-correctly-rounded-divide-sqrt"};

// None where the specification sets no limit.
using Limit = std::optional<Tolerance>;

struct RelaxedLimit {
  std::string_view name;
  Limit (*at)(const Arguments& a);
};

bool is_between(Exact value, Exact low, Exact high) {
  return value >= low && value <= high;
}

bool is_divisible(Exact value) {
  return is_between(std::abs(value), 0x1p-62, 0x1p62);
}

Limit limit_if(bool is_in_domain, const Tolerance& tolerance) {
  return is_in_domain ? Limit(tolerance) : std::nullopt;
}

Tolerance usual_limit(const Arguments& a) {
  return {limit_in_ulps(a.overload, a.profile)};
}

// A function may be derived from others by a stated formula, or else be within 8192 ulps. It is
// judged where the formula too stays within that, given the limits of its parts.
Limit derived_if(bool formula_is_accurate) {
  return limit_if(formula_is_accurate, {8192});
}

// An error of 4096 ulps is up to 8192 after a multiplication by 1 / pi, which adds errors of its
// own, as does the division in atan2.
constexpr Tolerance scaled_inverse = {8192 + 16};

constexpr Exact sine_error = 0x1p-11;

Limit sine_limit(const Arguments& a) {
  return limit_if(std::abs(a.x()) <= std::numbers::pi, {.absolute = sine_error});
}

Limit sine_of_half_turns_limit(const Arguments& a) {
  return limit_if(std::abs(a.x()) <= 1, {.absolute = sine_error});
}

// The quotient of a sine and a cosine that are each off by their limit. The further 2^-20 covers
// the rounding of the angle and of the division.
Limit tangent_limit(Exact angle) {
  const Exact error = sine_error + 0x1p-20;
  const Exact sine = std::abs(std::sin(angle));
  const Exact cosine = std::abs(std::cos(angle));
  return limit_if(std::abs(angle) < 3.14 && cosine > 2 * error,
                  {8192, (sine + error) / (cosine - error) - sine / cosine});
}

Limit exponential_limit(const Arguments& a) {
  return Tolerance{usual_limit(a).ulps + std::floor(2 * std::abs(static_cast<double>(a.x())))};
}

Limit logarithm_limit(const Arguments& a) {
  return is_between(a.x(), 0.5, 2) ? Tolerance{.absolute = 0x1p-21} : usual_limit(a);
}

// In exp2(y * log2(x)), the absolute error of log2 near 1 is multiplied by y.
Limit power_limit(const Arguments& a) {
  return derived_if(a.x() != 0 && std::abs(a.y()) <= 1024);
}

Limit arc_tangent_limit(const Arguments& a) {
  return limit_if(is_divisible(a.x()) && is_divisible(a.y()), scaled_inverse);
}

constexpr std::array<RelaxedLimit, 34> relaxed_limits = {{
    {"reciprocal",
     [](const Arguments& a) {
       return limit_if(is_between(std::abs(a.x()), 0x1p-126, 0x1p126), usual_limit(a));
     }},
    {"divide",
     [](const Arguments& a) {
       return limit_if(is_divisible(a.x()) && is_divisible(a.y()), usual_limit(a));
     }},
    {"acos", [](const Arguments&) { return Limit(Tolerance{4096}); }},
    {"asin", [](const Arguments&) { return Limit(Tolerance{4096}); }},
    {"atan", [](const Arguments&) { return Limit(Tolerance{4096}); }},
    {"acospi", [](const Arguments&) { return Limit(scaled_inverse); }},
    {"asinpi", [](const Arguments&) { return Limit(scaled_inverse); }},
    {"atanpi", [](const Arguments&) { return Limit(scaled_inverse); }},
    {"atan2", arc_tangent_limit},
    {"atan2pi", arc_tangent_limit},
    {"acosh", [](const Arguments& a) { return derived_if(is_between(a.x(), 1 + 0x1p-6, 0x1p62)); }},
    {"asinh", [](const Arguments& a) { return derived_if(is_between(a.x(), 0x1p-8, 0x1p62)); }},
    {"atanh",
     [](const Arguments& a) { return derived_if(!is_between(std::abs(a.x()), 0x1p-10, 0x1p-8)); }},
    {"cbrt", [](const Arguments&) { return derived_if(true); }},
    {"cos", sine_limit},
    {"sin", sine_limit},
    {"sincos", sine_limit},
    {"cospi", sine_of_half_turns_limit},
    {"sinpi", sine_of_half_turns_limit},
    {"tan", [](const Arguments& a) { return tangent_limit(a.x()); }},
    {"tanpi", [](const Arguments& a) { return tangent_limit(a.x() * std::numbers::pi); }},
    {"cosh", [](const Arguments& a) { return derived_if(std::abs(a.x()) <= 88); }},
    {"sinh", [](const Arguments& a) { return derived_if(std::abs(a.x()) <= 88); }},
    // Beyond this, the formula divides numbers that are outside the domain of division.
    {"tanh", [](const Arguments& a) { return derived_if(std::abs(a.x()) <= 42); }},
    {"exp", exponential_limit},
    {"exp2", exponential_limit},
    {"exp10", [](const Arguments&) { return derived_if(true); }},
    {"expm1", [](const Arguments& a) { return derived_if(std::abs(a.x()) >= 0x1p-9); }},
    {"log", logarithm_limit},
    {"log2", logarithm_limit},
    {"log10", logarithm_limit},
    {"log1p", [](const Arguments& a) { return derived_if(std::abs(a.x()) >= 0x1p-8); }},
    {"rootn", [](const Arguments&) { return derived_if(true); }},
    {"pow", power_limit},
}};

// The option also promises the compiler that nothing is infinite or NaN, and lets it flush.
bool is_ordinary(Exact value) {
  return value == 0 || is_between(std::abs(value), binary32.min_normal(), binary32.largest() / 2);
}

Function relaxed(Function function) {
  const bool is_power = function.name == "pown" || function.name == "powr";
  const RelaxedLimit* row = find_named(relaxed_limits, is_power ? "pow" : function.name);
  function.reference = [strict = function.reference, row](const Arguments& a) {
    Reference reference = strict(a);
    for (std::size_t i = 0; i < a.overload.operands.size(); ++i) {
      // A zero may have either sign, on which the result may depend.
      const bool is_left_out = a.number(i) == 0 || !is_ordinary(a.number(i));
      reference.is_defined = reference.is_defined && !is_left_out;
    }
    // What only a policy bounds in the first place is not held to that here.
    const bool is_policy = reference.bound != nullptr && reference.bound->basis == Basis::policy;
    const Limit limit = row != nullptr ? row->at(a) : usual_limit(a);
    return reference.is_defined && is_ordinary(reference.value) && limit && !is_policy
               ? within(reference.value, *limit)
               : undefined();
  };
  function.math = Math::relaxed;
  function.bound = row != nullptr ? relaxed_bound : function.bound;
  function.needs = "OpenCL C 2.0";
  function.always_may_flush = true;
  return function;
}

Function correctly_rounded(Function function) {
  function.math = Math::correctly_rounded;
  function.bound = correct_rounding_bound;
  function.limits = {};
  return function;
}

// A function that the table for unsafe math does not list keeps its usual limit.
bool has_relaxed_limit(const Function& function) {
  constexpr std::array left_out = {"lgamma", "lgamma_r", "mad", "nan"};
  const bool is_operator = !function.expression.empty();
  return function.types == real_types() && function.space == Space::private_memory &&
         !contains(left_out, function.name) &&
         (!is_operator || find_named(relaxed_limits, function.name) != nullptr);
}

}  // namespace

void add_relaxed_functions(Table& table) {
  Table rows;
  for (const Function& function : table) {
    if (has_relaxed_limit(function)) {
      rows.push_back(relaxed(function));
    }
  }
  for (const char* name : {"divide", "reciprocal", "sqrt"}) {
    rows.push_back(correctly_rounded(row_named(table, name)));
  }
  for (Function& row : rows) {
    row.types = {scalar::f32};
    table.push_back(std::move(row));
  }
}

}  // namespace clvet::builtin
