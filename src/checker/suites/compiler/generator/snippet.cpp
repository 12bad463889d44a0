#include "suites/compiler/generator/snippet.hpp"

#include <bit>

#include "text/format.hpp"

namespace clvet::compiler {
namespace {

// A cast for a scalar, and convert_TYPE for a vector.
Snippet plain_conversion(const Snippet& value, const ScalarType& to, Range range) {
  const Type type = with_scalar(value.type, to);
  return type.is_vector() ? call("convert_" + type.name(), {value}, type, range)
                          : compose("((" + type.name() + "){})", {value}, type, range);
}

}  // namespace

Range widest_range(const ScalarType& type) {
  constexpr Number exact_in_a_float = 1 << 22;
  return type.is_real() ? Range{-exact_in_a_float, exact_in_a_float}
                        : Range{lowest(type), highest(type)};
}

Range usual_range(const ScalarType& type) {
  return type.is_real() ? Range{-1023, 1023} : widest_range(type);
}

Type with_scalar(const Type& type, const ScalarType& scalar) {
  return {scalar, type.lanes};
}

Type unsigned_form(const Type& type) {
  return with_scalar(type, integer_type(false, type.scalar.size));
}

Snippet literal(const Type& type, Number number) {
  const std::string lane = spell(type.scalar, number * (type.scalar.is_real() ? real_unit : 1));
  return {type.lanes > 1 ? fmt::format("(({})({}))", type.name(), lane) : "(" + lane + ")",
          with_scalar(type, type.scalar),
          {number, number}};
}

Snippet compose(std::string_view form, const Snippets& operands, const Type& type, Range range) {
  std::array<std::string_view, 3> texts;
  std::ranges::transform(operands, texts.begin(), &Snippet::text);
  return {fmt::format(fmt::runtime(form), texts[0], texts[1], texts[2]), type, range,
          std::ranges::all_of(operands, &Snippet::is_uniform)};
}

Snippet infix(const Snippet& a, std::string_view sign, const Snippet& b, Range range) {
  const Snippet result = compose(fmt::format("({{}} {} {{}})", sign), {a, b}, a.type, range);
  const bool is_promoted = a.type.is_scalar() && a.type.scalar.size < 4;
  return is_promoted ? plain_conversion(result, a.type.scalar, range) : result;
}

Snippet call(std::string_view function, const Snippets& arguments, const Type& type, Range range) {
  Strings texts(arguments.size());
  std::ranges::transform(arguments, texts.begin(), &Snippet::text);
  return {fmt::format("{}({})", function, join(texts, ", ")), type, range,
          std::ranges::all_of(arguments, &Snippet::is_uniform)};
}

Snippet confined(const Snippet& value, Range range) {
  if (range.holds(value.range)) {
    return value;
  }
  const Type& type = value.type;
  if (type.scalar.is_real()) {
    return convert(confined(convert(value, scalar::i32), range), type.scalar);
  }
  const Number high = std::min(range.high, highest(type.scalar) - 1);
  const auto count = static_cast<std::uint64_t>(high + 1);
  const bool stays_within = value.range.low >= 0 || range.low <= -high;
  if (stays_within && !(range.low == 0 && std::has_single_bit(count))) {
    return infix(value, "%", literal(type, count), {value.range.low >= 0 ? 0 : -high, high});
  }
  const Number mask = std::bit_floor(count) - 1;
  return infix(value, "&", literal(type, mask), {0, mask});
}

Snippet convert(const Snippet& value, const ScalarType& to) {
  const ScalarType& from = value.type.scalar;
  if (from == to) {
    return value;
  }
  if (widest_range(to).holds(value.range)) {
    return plain_conversion(value, to, value.range);
  }
  if (to.is_real()) {
    return convert(confined(value, usual_range(to)), to);
  }
  if (from.is_real()) {
    return convert(convert(value, scalar::i32), to);
  }
  if (to.kind == 'u') {
    return plain_conversion(value, to, widest_range(to));
  }
  // C99 leaves it to the implementation what a cast to a signed type does with such a value.
  const Type type = with_scalar(value.type, to);
  return call("as_" + type.name(), {convert(value, integer_type(false, to.size))}, type,
              widest_range(to));
}

Range range_of(const Range& a, char sign, const Range& b) {
  if (sign != '*') {
    return sign == '+' ? Range{a.low + b.low, a.high + b.high}
                       : Range{a.low - b.high, a.high - b.low};
  }
  // Beyond any type, and within a Number.
  constexpr Number huge = Number{1} << 100;
  if (a.magnitude() > 0 && b.magnitude() > huge / a.magnitude()) {
    return {-huge, huge};
  }
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

Snippet arithmetic(const Snippet& a, char sign, const Snippet& b, bool may_wrap) {
  const ScalarType& type = a.type.scalar;
  const Range exact = range_of(a.range, sign, b.range);
  if (widest_range(type).holds(exact)) {
    return infix(a, {&sign, 1}, b, exact);
  }
  // Two ushorts are multiplied as ints, which may overflow.
  const bool is_promoted = a.type.is_scalar() && type.size < 4;
  if (type.kind == 'u' && !is_promoted) {
    return infix(a, {&sign, 1}, b, widest_range(type));
  }
  if (!type.is_real() && (may_wrap || is_promoted)) {
    const ScalarType& wrapping = is_promoted ? scalar::u32 : integer_type(false, type.size);
    return convert(arithmetic(convert(a, wrapping), sign, convert(b, wrapping), true), type);
  }
  const Number limit =
      type.is_real() ? usual_range(type).high : (Number{1} << (bits_of(type) / 2 - 1)) - 1;
  return arithmetic(confined(a, {-limit, limit}), sign, confined(b, {-limit, limit}), false);
}

}  // namespace clvet::compiler
