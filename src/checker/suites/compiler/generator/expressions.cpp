#include "suites/compiler/generator/expressions.hpp"

#include <bit>

namespace clvet::compiler {
namespace {

const Type int_type = {scalar::i32};
constexpr Range truth_range = {0, 1};

bool any_variable(const Variable& /*variable*/) {
  return true;
}

// The least number of the form 2^n - 1 that is no smaller.
Number all_ones_above(Number number) {
  return (Number{1} << std::bit_width(static_cast<std::uint64_t>(number))) - 1;
}

}  // namespace

Snippet ExpressionGenerator::constant(const Type& type) {
  const Range range = usual_range(type.scalar);
  Number number = choices_.percent(70) ? choices_.between(0, 9) : choices_.between(-100, 100);
  if (choices_.has(Feature::extreme_constants) && choices_.percent(55)) {
    const Number power = Number{1} << choices_.between(1, bits_of(type.scalar) - 1);
    number = choices_.pick<Number>({range.low, range.low, range.low + 1, range.high, range.high,
                                    range.high - 1, -1, power, power - 1, -power,
                                    choices_.number(range.low, range.high)});
  }
  if (number < 0 && range.low == 0) {
    number = -number;
  }
  return literal(type, std::clamp(number, range.low, range.high));
}

Snippet ExpressionGenerator::reshaped(const Snippet& source, const Type& type) {
  if (source.type.lanes == type.lanes) {
    return convert(source, type.scalar);
  }
  if (source.type.lanes > type.lanes) {
    return convert(swizzle(source, type.lanes), type.scalar);
  }
  const Snippet lane = convert(source.type.lanes > 1 ? swizzle(source, 1) : source, type.scalar);
  return compose("((" + type.name() + ")({}))", {lane}, with_scalar(type, type.scalar), lane.range);
}

std::optional<Snippet> ExpressionGenerator::id(Wanted wanted) {
  Snippets ids = scope_.ids;
  std::erase_if(ids, [&](const Snippet& one) { return wanted.is_uniform && !one.is_uniform; });
  return wanted.is_constant ? std::nullopt : std::optional(choices_.pick(ids));
}

Snippet ExpressionGenerator::leaf(const Type& type, Wanted wanted) {
  const auto has_the_type = [&](const Type& other) {
    return other.is_numeric() && other.scalar == type.scalar && other.lanes == type.lanes;
  };
  const auto source = choices_.one_of<Snippet>({
      {4, [&] { return object(any_variable, has_the_type, wanted); }},
      {4, [&] { return object(any_variable, &Type::is_numeric, wanted); }},
      {2, [&] { return id(wanted); }},
      {2, [&] { return constant(type); }},
      {type.is_vector() ? 2 : 0, [&] { return vector_literal(type, wanted); }},
  });
  return reshaped(source, type);
}

Snippet ExpressionGenerator::value(const Type& type, Wanted wanted) {
  if (wanted.depth <= 0) {
    return leaf(type, wanted);
  }
  const Wanted inner = wanted.deeper();
  const auto arithmetic_operator = [&] {
    const Snippets operands = {varying(type, inner), value(type, inner)};
    const char sign = choices_.pick({'+', '+', '-', '*'});
    return arithmetic(operands[0], sign, operands[1], choices_.percent(50));
  };
  const auto numeric_call = [&]() -> std::optional<Snippet> {
    const std::optional<Snippet> result = helper_call(&Type::is_numeric, wanted);
    return result ? reshaped(*result, type) : result;
  };
  const int if_integer = type.scalar.is_real() ? 0 : 1;
  return choices_.one_of<Snippet>({
      {5, [&] { return leaf(type, wanted); }},
      {8, arithmetic_operator},
      {3, [&] { return affine(type, wanted); }},
      {4 * if_integer, [&] { return bitwise(type, inner); }},
      {2 * if_integer, [&] { return shift(type, inner); }},
      {choices_.weight(Feature::division, 3 * if_integer), [&] { return division(type, inner); }},
      {type.scalar.is_real() ? 4 : 1, [&] { return negation(type, inner); }},
      {2, [&] { return conditional(type, inner); }},
      {1, [&] { return truth(type, inner); }},
      {3, [&] { return reshaped(value(choices_.numeric_type(), inner), type); }},
      {choices_.weight(Feature::builtins, 7), [&] { return builtin_call(type, inner); }},
      {choices_.weight(Feature::vector_loads, 3), [&] { return vector_load(type, inner); }},
      {choices_.weight(Feature::helpers, 4), numeric_call},
  });
}

// A vectorizer keeps such a value as a base and a stride, through conversions that may wrap.
std::optional<Snippet> ExpressionGenerator::affine(const Type& type, Wanted wanted) {
  std::optional<Snippet> term = id(wanted);
  for (int steps = choices_.between(1, 3); term && steps > 0; --steps) {
    term = convert(*term, choices_.percent(50) ? type.scalar : choices_.scalar());
    const Snippet other =
        choices_.percent(70) ? constant(term->type) : value(term->type, {0, true});
    const char sign = choices_.pick({'+', '-', '*'});
    term = choices_.percent(70) ? arithmetic(*term, sign, other, true)
                                : arithmetic(other, sign, *term, true);
  }
  return term ? reshaped(*term, type) : term;
}

Snippet ExpressionGenerator::bitwise(const Type& type, Wanted wanted) {
  const Snippet a = value(type, wanted);
  const Snippet b = value(type, wanted);
  const std::string_view sign = choices_.pick({"&", "|", "^", "^"});
  Range range = widest_range(type.scalar);
  if (a.range.low >= 0 && b.range.low >= 0) {
    range = {0, all_ones_above(std::max(a.range.high, b.range.high))};
  }
  if (sign == "&" && b.range.low >= 0) {
    range = {0, b.range.high};
  }
  return infix(a, sign, b, range);
}

// OpenCL C defines a shift by any count.
Snippet ExpressionGenerator::shift(const Type& type, Wanted wanted) {
  const bool is_left = choices_.percent(50);
  Type shifted = is_left ? unsigned_form(type) : type;
  if (is_left && type.is_scalar() && type.scalar.size < 4) {
    shifted = {scalar::u32};
  }
  const Snippet a = value(shifted, wanted);
  const Snippet count = choices_.percent(60)
                            ? literal(shifted, choices_.between(1, bits_of(type.scalar) + 1))
                            : value(shifted, wanted);
  return is_left ? convert(infix(a, "<<", count, widest_range(shifted.scalar)), type.scalar)
                 : infix(a, ">>", count, a.range.hull({}));
}

// A divisor of -1 would overflow with the lowest dividend.
Snippet ExpressionGenerator::division(const Type& type, Wanted wanted) {
  const Snippet a = value(type, wanted);
  Snippet b = choices_.percent(55) ? constant(type) : value(type, wanted);
  if (b.range.low <= 0 && b.range.high >= -1) {
    const Number high = choices_.percent(50) ? 63 : highest(type.scalar);
    b = infix(confined(b, {0, high}), "|", literal(type, 1), {1, high});
  }
  if (choices_.percent(50)) {
    return infix(a, "%", b, a.range.hull({}));
  }
  const Range negated = {-a.range.high, std::min(-a.range.low, highest(type.scalar))};
  return infix(a, "/", b, a.range.hull(b.range.low < 0 ? negated : Range()).hull({}));
}

Snippet ExpressionGenerator::negation(const Type& type, Wanted wanted) {
  const bool is_promoted = type.is_scalar() && type.scalar.size < 4;
  Snippet a = value(is_promoted ? int_type : type, wanted);
  const Range widest = widest_range(a.type.scalar);
  if (!type.scalar.is_real() && choices_.percent(50)) {
    const Range inverted = {-a.range.high - 1, -a.range.low - 1};
    return convert(compose("(~{})", {a}, a.type, widest.holds(inverted) ? inverted : widest),
                   type.scalar);
  }
  if (a.type.scalar.kind == 'i' && a.range.low == widest.low) {
    a = confined(a, {-100, 100});
  }
  const Range negated = {-a.range.high, -a.range.low};
  return convert(compose("(-{})", {a}, a.type, widest.holds(negated) ? negated : widest),
                 type.scalar);
}

Snippet ExpressionGenerator::conditional(const Type& type, Wanted wanted) {
  const Snippets parts = {condition(wanted), value(type, wanted), value(type, wanted)};
  const bool is_promoted = type.is_scalar() && type.scalar.size < 4;
  return convert(compose("({} ? {} : {})", parts, is_promoted ? int_type : parts[1].type,
                         parts[1].range.hull(parts[2].range)),
                 type.scalar);
}

Snippet ExpressionGenerator::truth(const Type& type, Wanted wanted) {
  if (type.is_scalar()) {
    return convert(condition(wanted), type.scalar);
  }
  const Type compared = with_scalar(type, choices_.scalar());
  const Snippets operands = {value(compared, wanted), value(compared, wanted)};
  const Type mask = with_scalar(type, integer_type(true, compared.scalar.size));
  const std::string sign = choices_.pick({"<", "<=", ">", "==", "!="});
  return convert(compose("({} " + sign + " {})", operands, mask, {-1, 0}), type.scalar);
}

Snippet ExpressionGenerator::vector_literal(const Type& type, Wanted wanted) {
  Snippets parts;
  for (std::size_t left = type.lanes; left > 0; left -= parts.back().type.lanes) {
    // A wide vector is made of a few narrower ones, to keep the line short.
    const std::size_t lanes = type.lanes > 4 ? type.lanes / 2 : 1;
    const bool is_pair = left > 2 && lanes == 1 && choices_.percent(20);
    parts.push_back(leaf({type.scalar, is_pair ? 2 : lanes}, wanted));
  }
  Range range = parts.front().range;
  for (const Snippet& part : parts) {
    range = range.hull(part.range);
  }
  const Snippet bare = call("(" + type.name() + ")", parts, with_scalar(type, type.scalar), range);
  return compose("({})", {bare}, bare.type, range);
}

std::optional<Snippet> ExpressionGenerator::vector_load(const Type& type, Wanted wanted) {
  const auto lanes = choices_.pick<std::size_t>({2, 3, 4, 8});
  const std::optional<Snippet> array =
      object([](const Variable& variable) { return !variable.type.is_volatile; },
             [&](const Type& other) {
               return other.extents.size() == 1 && other.element().is_scalar() &&
                      other.extents[0] >= lanes;
             },
             wanted);
  if (!array) {
    return std::nullopt;
  }
  const std::size_t length = array->type.extents[0];
  const bool is_whole = choices_.percent(50);
  const Snippet offset = index(is_whole ? length / lanes : length - lanes + 1, wanted);
  const std::string form = is_whole ? "({0}, {1})" : "(0, {1} + {0})";
  return reshaped(compose("vload" + std::to_string(lanes) + form, {offset, *array},
                          {array->type.scalar, lanes}, array->range),
                  type);
}

Snippet ExpressionGenerator::varying(const Type& type, Wanted wanted) {
  Snippet drawn = value(type, wanted);
  for (int tries = 0; tries < 3 && drawn.range.low == drawn.range.high; ++tries) {
    drawn = value(type, wanted);
  }
  return drawn;
}

// Two wide values are hardly ever equal, so a test of such a value looks at its low bits.
Snippet ExpressionGenerator::comparison(Wanted wanted) {
  const Type type = {choices_.percent(60) ? scalar::i32 : choices_.scalar()};
  Snippet a = varying(type, wanted);
  if (choices_.percent(25)) {
    const Snippet b = value(type, wanted);
    return compose(std::string("({} ") + choices_.pick({"<", "<=", ">", ">="}) + " {})", {a, b},
                   int_type, truth_range);
  }
  if (a.range.high - a.range.low > 200) {
    a = confined(a, {0, choices_.between(1, 4)});
  }
  const Snippet b = literal(type, choices_.number(a.range.low, a.range.high));
  return compose(std::string("({} ") + choices_.pick({"==", "==", "!=", "<", ">="}) + " {})",
                 {a, b}, int_type, truth_range);
}

Snippet ExpressionGenerator::condition(Wanted wanted) {
  const auto on_an_id = [&]() -> std::optional<Snippet> {
    const std::optional<Snippet> tested = id(wanted);
    if (!tested) {
      return std::nullopt;
    }
    const Snippet limit = literal(int_type, choices_.number(tested->range.low, tested->range.high));
    return compose(std::string("({} ") + choices_.pick({"==", "!=", "<", ">"}) + " {})",
                   {*tested, limit}, int_type, truth_range);
  };
  const auto combined = [&] {
    const Snippets parts = {condition(wanted.deeper()), condition(wanted.deeper())};
    return compose(choices_.pick({"({} && {})", "({} || {})", "(!{} && {})"}), parts, int_type,
                   truth_range);
  };
  return choices_.one_of<Snippet>({
      {6, [&] { return comparison(wanted); }},
      {3, on_an_id},
      {wanted.depth > 0 ? 2 : 0, combined},
  });
}

std::optional<Snippet> ExpressionGenerator::never() {
  const std::optional<Snippet> tested = object(
      [](const Variable& one) { return !one.is_writable && one.range && one.range->high < 1024; },
      [](const Type& type) { return type.is_scalar() && type.scalar == scalar::i32; },
      {.is_uniform = true});
  if (!tested) {
    return std::nullopt;
  }
  const Snippet beyond = literal(int_type, tested->range.high + choices_.between(1, 9));
  return compose(choices_.pick({"({} == {})", "({} > {})"}), {*tested, beyond}, int_type,
                 truth_range);
}

}  // namespace clvet::compiler
