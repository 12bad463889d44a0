#include "oracle/builtin/permitted.hpp"

#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

// The number that would follow the largest finite one, if there were the range for it.
Exact overflow_threshold(const FloatFormat& format) {
  return std::ldexp(Exact{1}, 2 - format.min_exponent);
}

bool is_zero_or_not_finite(Exact value) {
  return value == 0 || !std::isfinite(value);
}

bool is_subnormal(const ScalarType& type, Exact value) {
  return type.is_real() && value != 0 && std::abs(value) < type.format().min_normal();
}

// What the real operands of one lane are like. A function of whole vectors judges that itself.
struct OperandKinds {
  bool has_special = false;
  bool has_nan = false;
  bool has_subnormal = false;
  bool has_unsupported = false;  // an infinity or NaN on a device that has none

  explicit OperandKinds(const Arguments& arguments) {
    const Overload& overload = arguments.overload;
    for (std::size_t i = 0; i < overload.operands.size(); ++i) {
      const Parameter& type = overload.operands[i];
      if (type.is_real() && overload.function->kind == Kind::lane_by_lane) {
        const Exact value = arguments.number(i);
        has_special = has_special || is_zero_or_not_finite(value);
        has_nan = has_nan || std::isnan(value);
        has_subnormal = has_subnormal || is_subnormal(type, value);
        has_unsupported = has_unsupported ||
                          (!std::isfinite(value) && !arguments.profile.of(type).has_inf_and_nan);
      }
    }
  }
};

// One reference, with the rules that apply to it.
class Rule {
 public:
  explicit Rule(const Arguments& arguments)
      : arguments_(arguments),
        function_(*arguments.overload.function),
        type_(arguments.overload.result()),
        reference_(function_.reference(arguments)),
        operands_(arguments),
        tolerance_(reference_.tolerance.value_or(
            Tolerance{limit_in_ulps(arguments.overload, arguments.profile)})) {
    const Exact value = reference_.value;
    // An exact function, such as floor, is zero for many ordinary operands.
    is_special_ = reference_.is_special || reference_.is_prescribed.value_or(false) ||
                  operands_.has_special || !std::isfinite(value) ||
                  (value == 0 && tolerance_.ulps > 0 && !reference_.tolerance);
    is_prescribed_ = reference_.is_prescribed.value_or(is_special_ || value == 0);
    // A prescribed result that the type does not hold, such as pi, keeps its tolerance.
    if (type_.is_real() && is_prescribed_ && type_.round(value, Rounding::toward_zero) == value) {
      tolerance_ = {};
    }
  }

  bool is_defined() const {
    const bool is_unsupported = type_.is_real() && !arguments_.profile.of(type_).has_inf_and_nan &&
                                !(std::abs(reference_.value) <= type_.format().largest());
    return reference_.is_defined && !operands_.has_unsupported && !is_unsupported;
  }

  void permit(Allowed& allowed) const {
    if (reference_.other) {
      allowed.or_exactly(static_cast<double>(*reference_.other));
    }
    if (type_.is_real() && std::isfinite(reference_.value)) {
      permit_real(allowed);
    } else {
      allowed.or_exactly(static_cast<double>(reference_.value));
    }
  }

  Expected expected() const {
    const Exact value = reference_.value;
    const std::vector<Promise> promises = arguments_.overload.promises();
    Expected expected = {.is_defined = true, .promise = promise(), .reference = value};
    if (!contains(promises, expected.promise)) {
      expected.promise = Promise::accuracy;
    }
    const bool is_edge_case = is_prescribed_ && function_.bound.rule == ulp_bound.rule;
    expected.bound = reference_.bound != nullptr ? reference_.bound
                     : is_edge_case              ? &edge_case_bound
                                                 : &function_.bound;
    const bool is_signed_zero = type_.is_real() && value == 0 && is_prescribed_ &&
                                !operands_.has_subnormal && !reference_.other;
    expected.has_zero_sign = is_signed_zero && contains(promises, Promise::zero_sign);
    if (is_signed_zero && promises.size() == 1 && function_.math != Math::relaxed) {
      expected.allowed = Allowed::identically(static_cast<double>(value));
    } else if (type_.is_wide_integer() && std::abs(value) >= 0x1p53) {
      expected.allowed = Allowed::near_integer(value, 0);
    } else {
      permit(expected.allowed);
    }
    set_unit(expected);
    return expected;
  }

 private:
  Promise promise() const {
    // What a function makes of a NaN has nothing to do with the size of its other operands.
    if (!operands_.has_nan && (operands_.has_subnormal || is_subnormal(type_, reference_.value))) {
      return Promise::subnormal;
    }
    return is_special_ ? Promise::special : Promise::accuracy;
  }

  Exact slack() const {
    return std::max(tolerance_.ulps * ulp_at(type_.format(), reference_.value),
                    tolerance_.absolute);
  }

  void permit_real(Allowed& allowed) const {
    const FloatFormat format = type_.format();
    const Exact value = reference_.value;
    const Exact error = slack();
    if (error > 0) {
      // OpenCL C, "Relative Error as ULPs": a result may overflow within its error.
      const auto end = [&](Exact edge, Rounding inward, Exact outward) {
        return static_cast<double>(edge * outward >= overflow_threshold(format)
                                       ? outward * HUGE_VAL
                                       : format.round(edge, inward));
      };
      const double low = end(value - error, Rounding::upward, -1);
      const double high = end(value + error, Rounding::downward, 1);
      if (low <= high) {
        allowed.or_between(low, high);
      }
    }
    const auto permit_rounded = [&](Exact number, Rounding rounding) {
      allowed.or_exactly(static_cast<double>(format.round(number, rounding)));
    };
    permit_rounded(value, function_.rounding.value_or(Rounding::nearest_even));
    if (!function_.rounding && !arguments_.profile.of(type_).rounds_to_nearest) {
      permit_rounded(value, Rounding::toward_zero);
    }
    // The note under the table of limits for half lets a device compute in float.
    if (type_ == scalar::f16 && arguments_.overload.type == scalar::f16) {
      permit_rounded(binary32.round(value, Rounding::nearest_even), Rounding::nearest_even);
    }
    // OpenCL C, "The half Data Type": vstore_half, whose result is an array, never flushes.
    if (arguments_.may_flush(type_) && !type_.is_array &&
        std::abs(value) - error < format.min_normal()) {
      allowed.or_exactly(0);
    }
  }

  void set_unit(Expected& expected) const {
    const bool may_be_flushed =
        expected.promise == Promise::subnormal && arguments_.may_flush(arguments_.overload.type);
    if (!type_.is_real() || function_.only_moves_bits || !std::isfinite(reference_.value) ||
        reference_.other || is_special_ || may_be_flushed) {
      return;
    }
    expected.is_in_ulps = tolerance_.absolute == 0 && function_.math != Math::relaxed;
    const bool is_directed = function_.rounding ? function_.rounding != Rounding::nearest_even
                                                : !arguments_.profile.of(type_).rounds_to_nearest;
    const double limit = std::max(tolerance_.ulps, is_directed ? 1 : 0.5);
    const Exact ulp = ulp_at(type_.format(), reference_.value);
    expected.unit = expected.is_in_ulps ? ulp : std::max(limit * ulp, tolerance_.absolute);
    expected.limit = expected.is_in_ulps ? limit : 1;
  }

  const Arguments& arguments_;
  const Function& function_;
  const Parameter& type_;
  Reference reference_;
  OperandKinds operands_;
  Tolerance tolerance_;
  bool is_special_ = false;
  bool is_prescribed_ = false;
};

// OpenCL C, "Edge Case Behavior in Flush to Zero Mode": any of the subnormal operands may be taken
// for a zero of either sign. This tries those from `first` on.
void permit_flushed_operands(const Arguments& arguments, std::size_t first, Expected& expected) {
  for (std::size_t i = first; i < arguments.overload.operands.size(); ++i) {
    const Parameter& type = arguments.overload.operands[i];
    if (!arguments.may_flush(type) || !is_subnormal(type, arguments.number(i))) {
      continue;
    }
    for (const double zero : {0.0, -0.0}) {
      Arguments flushed = arguments;
      flushed.values.at(i) = bits_of(type, zero);
      const Rule rule(flushed);
      expected.is_defined = expected.is_defined && rule.is_defined();
      rule.permit(expected.allowed);
      permit_flushed_operands(flushed, i + 1, expected);
    }
  }
}

}  // namespace

Expected expected_of(const Arguments& arguments) {
  const Rule rule(arguments);
  if (!rule.is_defined()) {
    return {};
  }
  Expected expected = rule.expected();
  if (arguments.overload.function->kind == Kind::lane_by_lane) {
    permit_flushed_operands(arguments, 0, expected);
  }
  return expected;
}

double Expected::error_of(const ScalarType& type, Exact got) const {
  if (std::isnan(got)) {
    return HUGE_VAL;
  }
  const Exact threshold = overflow_threshold(type.format());
  if (!allowed.contains(got)) {
    return static_cast<double>(std::abs(got - reference) / unit);
  }
  // A permitted overflow or flush says nothing of the function's accuracy.
  const auto error =
      static_cast<double>(std::abs(std::clamp(got, -threshold, threshold) - reference) / unit);
  return error <= limit ? error : 0;
}

Exact ulp_at(const FloatFormat& format, Exact value) {
  int exponent = 0;
  const Exact fraction = std::frexp(std::abs(value), &exponent);
  const int binade = value == 0 ? format.min_exponent : exponent - (fraction == 0.5 ? 2 : 1);
  return std::ldexp(Exact{1}, std::max(binade, format.min_exponent) - (format.precision - 1));
}

double limit_in_ulps(const Overload& overload, const Profile& profile) {
  const Limits& limits = overload.function->limits;
  if (!overload.result().is_real()) {
    return 0;
  }
  if (overload.type == scalar::f16) {
    return profile.is_embedded ? limits.embedded_f16 : limits.f16;
  }
  if (overload.type == scalar::f32) {
    return profile.is_embedded ? limits.embedded_f32 : limits.f32;
  }
  return limits.f64;
}

std::size_t Oracle::Hash::operator()(const Values& values) const {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.data()), sizeof values});
}

const Expected& Oracle::expect(const Overload& overload, const Values& values) {
  const bool is_same_for_scalars =
      overload.result().is_real() && !overload.function->only_moves_bits;
  auto& known = by_values_.at(overload.width > 1 && !is_same_for_scalars ? 1 : 0);
  const auto found = known.find(values);
  return found != known.end()
             ? found->second
             : known.emplace(values, expected_of({overload, profile_, values})).first->second;
}

const Expected& Oracle::expect(const Overload& overload, std::span<const Bits> operands,
                               std::size_t lane) {
  if (overload.function->kind == Kind::whole_vectors) {
    return of_whole_vectors_.emplace_back(expected_of({overload, profile_, {}, operands, lane}));
  }
  Values values = {};
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Parameter& operand = overload.operands[i];
    values.at(i) = operands[operand.first_lane + (operand.lanes == 1 ? 0 : lane)];
  }
  return expect(overload, values);
}

}  // namespace clvet::builtin
