// OpenCL C, "Geometric Functions". An Exact has the range for any square of a double, and its few
// roundings here come to under a hundredth of a double's ulp.
#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

using Vector = std::vector<Exact>;

Vector vector_of(const Arguments& a, std::size_t operand) {
  Vector vector(a.overload.width);
  for (std::size_t lane = 0; lane < vector.size(); ++lane) {
    vector[lane] = a.number_at(operand, lane);
  }
  return vector;
}

// The first operand, less the second if there is one.
Vector difference_of(const Arguments& a) {
  Vector vector = vector_of(a, 0);
  for (std::size_t lane = 0; a.overload.operands.size() > 1 && lane < vector.size(); ++lane) {
    vector[lane] -= a.number_at(1, lane);
  }
  return vector;
}

Exact dot_of(const Vector& x, const Vector& y) {
  Exact sum = 0;
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    sum += x[lane] * y[lane];
  }
  return sum;
}

bool has_lane_below(const Vector& vector, Exact least) {
  return std::ranges::any_of(vector,
                             [&](Exact lane) { return lane != 0 && std::abs(lane) < least; });
}

// With any of so many lanes flushed, there are too many permitted results to be of use.
bool may_lose_lanes(const Arguments& a) {
  const Exact least = a.overload.type.format().min_normal();
  return a.may_flush(a.overload.type) &&
         (has_lane_below(vector_of(a, 0), least) || has_lane_below(difference_of(a), least) ||
          has_lane_below(vector_of(a, a.overload.operands.size() - 1), least));
}

// A limit of `constant` + `per_lane` * n ulps.
struct LimitByWidth {
  double constant;
  double per_lane;
};

using LimitsByType = std::array<LimitByWidth, 3>;  // half, float, double

// The embedded profile sets no limit for these functions, but for doubles.
const Bound* geometric_bound(const Arguments& a) {
  return a.profile.is_embedded && a.overload.type != scalar::f64 ? &unbounded_function_bound
                                                                 : &ulp_bound;
}

// A sum of squares that leaves the type's range is an edge case: the result must not suffer by it.
Reference within_ulps(const Arguments& a, Exact value, Exact squares, const LimitsByType& limits) {
  const FloatFormat format = a.overload.type.format();
  const auto [constant, per_lane] = limits.at(a.overload.type.size / 4);
  Reference reference = within(value, {constant + per_lane * static_cast<double>(a.overload.width)},
                               geometric_bound(a));
  reference.is_special =
      !(squares >= format.min_normal() / format.unit_roundoff() && squares <= format.largest());
  if (reference.is_special && reference.bound == &ulp_bound) {
    reference.bound = &edge_case_bound;
  }
  return may_lose_lanes(a) ? undefined() : reference;
}

Reference length_within(const Arguments& a, const LimitsByType& limits) {
  const Vector vector = difference_of(a);
  const Exact squares = dot_of(vector, vector);
  // With both an infinity and a NaN, hypot would give the one and a sum of squares the other.
  if (std::isnan(squares) && std::ranges::any_of(vector, [](Exact x) { return std::isinf(x); })) {
    return undefined();
  }
  return within_ulps(a, std::sqrt(squares), squares, limits);
}

Reference normalized_within(const Arguments& a, const LimitsByType& limits) {
  Vector vector = vector_of(a, 0);
  const Exact squares = dot_of(vector, vector);
  if (squares == 0 || std::isnan(squares)) {
    return prescribed(squares == 0 ? vector[a.lane] : squares);
  }
  if (std::isinf(squares)) {
    for (Exact& lane : vector) {
      lane = std::copysign(std::isinf(lane) ? Exact{1} : 0, lane);
    }
  }
  return within_ulps(a, vector[a.lane] / std::sqrt(dot_of(vector, vector)), squares, limits);
}

// The fast_ functions square their lanes as they are, and pass the sum to a half_ function.
Reference if_squares_are_normal(const Arguments& a, const Reference& reference) {
  const bool may_underflow = has_lane_below(difference_of(a), std::sqrt(binary32.min_normal()));
  return reference.is_special || reference.is_prescribed.value_or(false) || may_underflow
             ? undefined()
             : reference;
}

// The tolerance is the square of the largest operand, times epsilon for each operation.
Reference sum_of_products(const Arguments& a, Exact value, std::size_t operations) {
  static constexpr Bound double_bound = {Basis::derived,
                                         "docs/builtin-bounds.md, \"Geometric functions\""};
  const ScalarType& type = a.overload.type;
  const FloatFormat format = type.format();
  Exact largest = 0;
  for (const Bits bits : a.vectors) {
    const Exact lane = std::abs(number_of(type, bits));
    largest = std::isnan(lane) ? HUGE_VAL : std::max(largest, lane);
  }
  const Exact square = largest * largest;
  const auto count = static_cast<Exact>(operations);
  // The tolerance leaves no room for a product that overflows or underflows.
  const Exact least = format.min_normal() / format.unit_roundoff();
  if (square * count > format.largest() || square < least || may_lose_lanes(a)) {
    return undefined();
  }
  return within(value, {.absolute = square * count * 2 * format.unit_roundoff()},
                type == scalar::f64 ? &double_bound : geometric_bound(a));
}

Reference dot_product(const Arguments& a) {
  return sum_of_products(a, dot_of(vector_of(a, 0), vector_of(a, 1)), 2 * a.overload.width - 1);
}

Reference cross_product(const Arguments& a) {
  const std::size_t next = (a.lane + 1) % 3;
  const std::size_t last = (a.lane + 2) % 3;
  const Reference component = sum_of_products(
      a, a.number_at(0, next) * a.number_at(1, last) - a.number_at(0, last) * a.number_at(1, next),
      3);
  return a.lane == 3 && component.is_defined ? prescribed(0) : component;
}

Function accurate(const char* name, const char* signature,
                  Reference (*reference)(const Arguments&, const LimitsByType&),
                  const LimitsByType& limits) {
  return without_zeros({name, signature, [=](const Arguments& a) { return reference(a, limits); }});
}

Function with_one_promise(Function function) {
  function.lacks = {Promise::special, Promise::subnormal, Promise::zero_sign};
  return function;
}

Function fast(const char* name, const char* signature,
              Reference (*reference)(const Arguments&, const LimitsByType&), LimitByWidth limit) {
  return with_one_promise(
      {.name = name,
       .signature = signature,
       .reference =
           [=](const Arguments& a) {
             return if_squares_are_normal(a, reference(a, {limit, limit, limit}));
           },
       .types = {scalar::f32}});
}

}  // namespace

void add_geometric_functions(Table& table) {
  Table rows = {
      with_one_promise({"cross", "T(T, T)", cross_product}),
      with_one_promise({"dot", "T:1(T, T)", dot_product}),
      accurate("distance", "T:1(T, T)", length_within, {{{0, 2}, {2.5, 2}, {5.5, 2}}}),
      accurate("length", "T:1(T)", length_within, {{{0.25, 0.5}, {2.75, 0.5}, {5.5, 1}}}),
      accurate("normalize", "T(T)", normalized_within, {{{1, 1}, {2, 1}, {4.5, 1}}}),
      fast("fast_distance", "T:1(T, T)", length_within, {8191.5, 2}),
      fast("fast_length", "T:1(T)", length_within, {8191.5, 1}),
      fast("fast_normalize", "T(T)", normalized_within, {8192, 1}),
  };
  for (Function& row : rows) {
    row.kind = Kind::whole_vectors;
    row.widths = {1, 2, 3, 4};
  }
  rows.front().widths = {3, 4};
  add_rows(table, real_types(), ulp_bound, rows);
}

}  // namespace clvet::builtin
