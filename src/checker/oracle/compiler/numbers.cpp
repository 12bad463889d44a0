#include "oracle/compiler/numbers.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clvet::compiler {
namespace {

// With this limit, the product of two reals fits a Number.
constexpr Number largest_real = real_unit << 40;

struct NamedConstant {
  std::string_view name;
  ScalarType type;
  Number value;
};

constexpr std::array<NamedConstant, 6> named_constants = {{
    {"INT_MIN", scalar::i32, INT32_MIN},
    {"INT_MAX", scalar::i32, INT32_MAX},
    {"UINT_MAX", scalar::u32, UINT32_MAX},
    {"LONG_MIN", scalar::i64, INT64_MIN},
    {"LONG_MAX", scalar::i64, INT64_MAX},
    {"ULONG_MAX", scalar::u64, UINT64_MAX},
}};

struct Suffix {
  std::string_view name;
  ScalarType type;
};

constexpr std::array<Suffix, 4> integer_suffixes = {
    {{"", scalar::i32}, {"u", scalar::u32}, {"L", scalar::i64}, {"UL", scalar::u64}}};

Number exact_real(const ScalarType& type, Number number) {
  require(number > -largest_real && number < largest_real, "a real number is too large");
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? -number : number);
  const int digits = 64 - std::countl_zero(magnitude) - std::countr_zero(magnitude);
  require(digits <= (type.size == 4 ? 24 : 53), "a real number would be rounded");
  return number;
}

Literal parse_real(std::string_view text) {
  const ScalarType& type = text.ends_with('f') ? scalar::f32 : scalar::f64;
  const Strings parts = split(text.substr(0, text.find('f')), '.');
  const auto whole = parse_unsigned(parts.front());
  const auto fraction = parse_unsigned(parts.back());
  require(parts.size() == 2 && whole && fraction && parts.back().size() <= 16,
          "a real literal is not DIGITS.DIGITS");
  Number scale = 1;
  for (std::size_t digit = 0; digit < parts.back().size(); ++digit) {
    scale *= 10;
  }
  require(*fraction * real_unit % scale == 0, "a real literal would be rounded");
  return {type, exact_real(type, *whole * real_unit + *fraction * real_unit / scale)};
}

std::string spell_real(const ScalarType& type, Number number) {
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? -number : number);
  constexpr auto unit = static_cast<std::uint64_t>(real_unit);
  std::string text = fmt::format("{}{}.", number < 0 ? "-" : "", magnitude / unit);
  std::uint64_t rest = magnitude % unit;
  do {
    text += static_cast<char>('0' + rest * 10 / unit);
    rest = rest * 10 % unit;
  } while (rest != 0);
  return text + (type.size == 4 ? "f" : "");
}

}  // namespace

const ScalarType* scalar_named(std::string_view name) {
  if (name == bool_type.name || name == size_type.name) {
    return name == bool_type.name ? &bool_type : &size_type;
  }
  return name == scalar::f16.name ? nullptr : find_named(scalar::all, name);
}

const ScalarType& integer_type(bool is_signed, std::size_t size) {
  return *scalar::find(is_signed ? 'i' : 'u', size);
}

Number lowest(const ScalarType& type) {
  return type.kind == 'i' ? -highest(type) - 1 : 0;
}

Number highest(const ScalarType& type) {
  if (type.kind == bool_type.kind || type.kind == size_type.kind) {
    return type.kind == bool_type.kind ? 1 : INT32_MAX;
  }
  return (Number{1} << (bits_of(type) - (type.kind == 'i' ? 1 : 0))) - 1;
}

Number wrapped(const ScalarType& type, Number number) {
  const Number modulus = Number{1} << bits_of(type);
  const Number low_bits = number & (modulus - 1);
  return low_bits > highest(type) ? low_bits - modulus : low_bits;
}

Number saturated(const ScalarType& type, Number number) {
  return std::clamp(number, lowest(type), highest(type));
}

Number represented(const ScalarType& type, Number number) {
  if (type.is_real()) {
    return exact_real(type, number);
  }
  if (type.kind == 'u') {
    return wrapped(type, number);
  }
  // C99 6.5 leaves an overflow undefined, and 6.3.1.3 leaves a conversion to the implementation.
  require(number == saturated(type, number), "a value is outside the range of its type");
  return number;
}

Number converted(const ScalarType& from, const ScalarType& to, Number number) {
  if (to.kind == bool_type.kind) {
    return number != 0 ? 1 : 0;
  }
  if (from.is_real() == to.is_real()) {
    return represented(to, number);
  }
  if (to.is_real()) {
    return represented(to, number * real_unit);
  }
  const Number whole = number / real_unit;
  require(whole == saturated(to, whole), "a real number is outside the range of an integer");
  return whole;
}

Number rounded(Number real, Rounding rounding) {
  return static_cast<Number>(round_to_integer(exact_value(scalar::f64, real), rounding));
}

Exact exact_value(const ScalarType& type, Number number) {
  return static_cast<Exact>(number) / static_cast<Exact>(type.is_real() ? real_unit : 1);
}

bool is_named_constant(std::string_view word) {
  return find_named(named_constants, word) != nullptr;
}

Literal parse_literal(std::string_view text) {
  if (const NamedConstant* constant = find_named(named_constants, text)) {
    return {constant->type, constant->value};
  }
  if (contains(text, '.')) {
    return parse_real(text);
  }
  const bool is_hexadecimal = text.starts_with("0x");
  const char* const end = text.data() + text.size();
  std::uint64_t value = 0;
  const auto [rest, error] =
      std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), end, value, is_hexadecimal ? 16 : 10);
  const Suffix* suffix = find_named(integer_suffixes, std::string_view(rest, end));
  if (error != std::errc() || suffix == nullptr) {
    throw Illegal("an integer literal is malformed");
  }
  require(is_hexadecimal || value == 0 || text.front() != '0', "a literal is octal");
  require(value <= highest(suffix->type), "a literal needs a suffix for its type");
  return {suffix->type, value};
}

std::string spell(const ScalarType& type, Number number) {
  if (type.is_real()) {
    return spell_real(type, number);
  }
  const auto* suffix = std::ranges::find(integer_suffixes, type, &Suffix::type);
  if (suffix == integer_suffixes.end()) {
    return fmt::format("({}){}", type.name, static_cast<int>(number));
  }
  for (const NamedConstant& constant : named_constants) {
    if (constant.type == type && constant.value == number) {
      return std::string(constant.name);
    }
  }
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? -number : number);
  const char* sign = number < 0 ? "-" : "";
  return magnitude < 0xffff ? fmt::format("{}{}{}", sign, magnitude, suffix->name)
                            : fmt::format("{}{:#x}{}", sign, magnitude, suffix->name);
}

}  // namespace clvet::compiler
