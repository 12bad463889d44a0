// Calls of built-in functions. The `builtin` suite judges each function alone. Here they meet the
// optimizer, which folds them, and reasons from what it knows of their operands.
#include "oracle/compiler/builtins.hpp"
#include "suites/compiler/generator/expressions.hpp"

namespace clvet::compiler {
namespace {

// Confines the operands to those for which the function is defined and exact.
void make_defined(const Operation& function, Snippets& operands) {
  const Type type = operands[0].type;
  const bool is_signed = type.scalar.kind == 'i';
  if (function.name == "clamp") {
    const Snippets bounds = {operands[1], operands[2]};
    const Range range = bounds[0].range.hull(bounds[1].range);
    const bool are_constants =
        bounds[0].range.low == bounds[0].range.high && bounds[1].range.low == bounds[1].range.high;
    operands[1] = are_constants ? literal(type, range.low) : call("min", bounds, type, range);
    operands[2] = are_constants ? literal(type, range.high) : call("max", bounds, type, range);
  } else if (function.domain == Domain::int32) {
    const Range factor = is_signed ? Range{-0x7fff, 0x7fff} : Range{0, 0xffffff};
    for (Snippet& operand : operands) {
      operand = confined(operand, factor);
    }
  } else if (function.name == "mad_hi" && is_signed) {
    operands[2] = confined(operands[2], {-31, 31});
  } else if (function.name == "fma") {
    for (Snippet& operand : operands) {
      operand = confined(operand, usual_range(type.scalar));
    }
  } else if (function.domain == Domain::real && function.arity == 1 && function.name != "fabs") {
    // Quarters give the functions that round something to do.
    operands[0] = compose(type.scalar.size == 4 ? "({} * 0.25f)" : "({} * 0.25)", {operands[0]},
                          type, operands[0].range.hull({}));
  }
}

Range result_range(const Operation& function, const Snippets& operands, const Type& result) {
  if (function.name == "fma") {
    return range_of(range_of(operands[0].range, '*', operands[1].range), '+', operands[2].range);
  }
  if (function.name == "fabs") {
    return {0, operands[0].range.magnitude()};
  }
  if (function.name == "clz" || function.name == "popcount") {
    return {0, bits_of(result.scalar)};
  }
  if (function.domain != Domain::any && function.domain != Domain::real) {
    return widest_range(result.scalar);
  }
  // The others choose among their operands, or round one.
  Range range = operands[0].range;
  for (const Snippet& operand : operands) {
    range = range.hull(operand.range);
  }
  return range;
}

}  // namespace

Snippet ExpressionGenerator::lanewise_call(const Operation& function, const Type& type,
                                           Wanted wanted) {
  Snippets operands;
  for (std::size_t i = 0; i < function.arity; ++i) {
    const Type own = i > 0 && function.yields == Yields::twice_as_wide ? unsigned_form(type) : type;
    operands.push_back(choices_.percent(25) ? constant(own) : value(own, wanted));
  }
  make_defined(function, operands);
  const Type result = result_type(function, type.scalar, type.lanes);
  return call(function.name, operands, result, result_range(function, operands, result));
}

Snippet ExpressionGenerator::saturating_conversion(const Type& type, Wanted wanted) {
  const Snippet source = value(with_scalar(type, choices_.scalar()), wanted);
  const Type target = with_scalar(type, choices_.integer());
  const Range range = {saturated(target.scalar, source.range.low),
                       saturated(target.scalar, source.range.high)};
  return call("convert_" + target.name() + "_sat", {source}, target, range);
}

std::optional<Snippet> ExpressionGenerator::builtin_call(const Type& type, Wanted wanted) {
  const std::string_view name = choices_.pick(choices_.functions());
  if (choices_.has(Feature::extreme_constants) && choices_.percent(40)) {
    wanted = {0, true, true};
  }
  if (name == "convert_sat") {
    return convert(saturating_conversion(type, wanted), type.scalar);
  }
  if (name == "select") {
    const Type test = with_scalar(type, integer_type(choices_.percent(50), type.scalar.size));
    const Snippets operands = {value(type, wanted), value(type, wanted), value(test, wanted)};
    return call(name, operands, operands[0].type, operands[0].range.hull(operands[1].range));
  }
  if (name == "any") {
    const Type tested = {integer_type(true, choices_.integer().size),
                         choices_.pick<std::size_t>({2, 3, 4, 8})};
    const Snippet vector = value(tested, wanted);
    return reshaped(call(choices_.pick({"any", "all"}), {vector}, {scalar::i32}, {0, 1}), type);
  }
  const Operation& function = row_named(lanewise_functions(), name);
  const ScalarType operand = function.takes(type.scalar) ? type.scalar : choices_.scalar();
  if (!function.takes(operand)) {
    return std::nullopt;
  }
  return convert(lanewise_call(function, with_scalar(type, operand), wanted), type.scalar);
}

}  // namespace clvet::compiler
