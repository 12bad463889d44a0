#include "suites/builtin/values.hpp"

#include <numbers>

namespace clvet::builtin_suite {
namespace {

Bits sign_bit(const ScalarType& type) {
  return Bits{1} << (8 * type.size - 1);
}

// Cuts any bits down to a value of the type.
Bits truncated(const ScalarType& type, Bits bits) {
  std::array<std::byte, sizeof(Bits)> stored{};
  type.store_bits(stored.data(), bits);
  return type.load_bits(stored.data());
}

Bits random_bits(Random& random) {
  const Bits high = random.bits();
  return high << 32 | random.bits();
}

int draw_int(Random& random, int low, int high) {
  return static_cast<int>(random.between(low, high));
}

int lowest_exponent(const FloatFormat& format) {
  return format.min_exponent - format.precision + 1;
}

int highest_exponent(const FloatFormat& format) {
  return 1 - format.min_exponent;
}

void add_neighbourhood(std::vector<Bits>& values, const ScalarType& type, Exact number, int reach) {
  for (const Exact signed_number : {number, -number}) {
    for (int steps = -reach; steps <= reach; ++steps) {
      values.push_back(stepped(type, nearest_value(type, signed_number), steps));
    }
  }
}

Bits draw_real(const ScalarType& type, Random& random) {
  const FloatFormat format = type.format();
  const auto with_exponent = [&](int low, int high) {
    return nearest_value(type, draw_number(random, draw_int(random, low, high)));
  };
  const int highest = highest_exponent(format);
  switch (random.between(0, 9)) {
    case 0:
      return with_exponent(lowest_exponent(format), highest);
    case 1:
      return with_exponent(-std::min(highest, 70), std::min(highest, 70));
    case 2:
      return nearest_value(type, random.uniform(-1, 1));
    case 3: {
      // As far as the exponential and gamma functions stay within the type's range.
      const double reach = random.bits() % 2 == 0 ? highest + format.precision : 40;
      return nearest_value(type, random.uniform(-reach, reach));
    }
    case 4: {
      const Exact near_one = 1 + draw_number(random, -draw_int(random, 2, format.precision));
      return nearest_value(type, random.bits() % 4 == 0 ? -near_one : near_one);
    }
    case 5: {
      // Short significands make integers, halves, and sums and products that are ties.
      const int exponent = draw_int(random, -2, std::min(highest, format.precision + 1));
      const Exact number = draw_number(random, exponent, draw_int(random, 1, format.precision));
      return stepped(type, nearest_value(type, number), random.pick(std::array{-1, 0, 0, 0, 1}));
    }
    case 6:
      return random.bits() % 2 == 0
                 ? with_exponent(lowest_exponent(format), format.min_exponent + 2)
                 : with_exponent(highest - 2, highest);
    default:
      return with_exponent(-6, 6);
  }
}

Bits draw_integer(const ScalarType& type, Random& random) {
  const auto bits = static_cast<int>(8 * type.size);
  const int place = draw_int(random, 0, bits - 1);
  const auto nearby = static_cast<Bits>(random.between(-2, 2));
  const Bits sign = random.bits() % 2 == 0 ? 1 : ~Bits{0};
  switch (random.between(0, 5)) {
    case 0:
      return random_bits(random);
    case 1:
      return sign * (Bits{1} << place) + nearby;
    case 2:
      return static_cast<Bits>(random.between(-bits / 4, bits + 4));
    case 3:
      return (type.kind == 'i' ? sign_bit(type) : 0) + nearby;
    default:
      return (type.kind == 'i' ? sign : 1) * (random_bits(random) >> (63 - place));
  }
}

std::vector<Bits> special_integers(const ScalarType& type) {
  const Bits top = sign_bit(type);
  const Bits middle = Bits{1} << (4 * type.size);
  std::vector<Bits> values = {top, top - 1, top + 1, top - 2, 0x5555555555555555};
  for (const Bits size : {Bits{0}, Bits{1}, Bits{2}, Bits{3}, Bits{8 * type.size}, middle - 1,
                          middle, middle / 2, top / 2}) {
    values.insert(values.end(), {size, -size});
  }
  for (Bits& value : values) {
    value = truncated(type, value);
  }
  return values;
}

}  // namespace

std::int64_t ordinal_of(const ScalarType& type, Bits bits) {
  const auto size = static_cast<std::int64_t>(bits & (sign_bit(type) - 1));
  return (bits & sign_bit(type)) != 0 ? -size : size;
}

Bits from_ordinal(const ScalarType& type, std::int64_t ordinal) {
  return static_cast<Bits>(std::abs(ordinal)) | (ordinal < 0 ? sign_bit(type) : 0);
}

Bits stepped(const ScalarType& type, Bits bits, std::int64_t steps) {
  if (!type.is_real()) {
    return truncated(type, bits + static_cast<Bits>(steps));
  }
  const std::int64_t infinity = ordinal_of(type, bits_of(type, HUGE_VAL));
  const std::int64_t ordinal = ordinal_of(type, bits);
  if (steps == 0 || std::abs(ordinal) > infinity) {
    return bits;
  }
  return from_ordinal(type, steps > 0 ? std::min(ordinal, infinity - steps) + steps
                                      : std::max(ordinal, -infinity - steps) + steps);
}

Bits nearest_value(const ScalarType& type, Exact number) {
  return bits_of(type, type.is_real() ? number : type.round(number, Rounding::nearest_even));
}

std::vector<Bits> special_values(const ScalarType& type) {
  if (!type.is_real()) {
    return special_integers(type);
  }
  const FloatFormat format = type.format();
  const double epsilon = 2 * format.unit_roundoff();
  const double least = format.min_normal() * epsilon;
  std::vector<Bits> values;
  for (const double size :
       {0.0, HUGE_VAL, double{NAN}, 1.0, 0.5, 2.0, 3.0, 1.5, 2.5, least, format.min_normal(),
        format.largest(), format.min_normal() - least, 1 + epsilon, 1 - epsilon / 2,
        // The largest odd integer, and the least number from which all are even.
        2 / epsilon - 1, 2 / epsilon}) {
    values.insert(values.end(), {bits_of(type, size), bits_of(type, size) | sign_bit(type)});
  }
  return values;
}

std::vector<Bits> exponent_ladder(const ScalarType& type, Random& random, int most) {
  const auto bits = static_cast<int>(8 * type.size);
  const int lowest = type.is_real() ? lowest_exponent(type.format()) : 0;
  const int highest = type.is_real() ? highest_exponent(type.format()) : bits - 1;
  std::vector<Bits> values;
  for (int exponent = lowest; exponent <= highest; ++exponent) {
    if (std::abs(exponent) > most && exponent > lowest + 2 && exponent < highest - 2) {
      continue;
    }
    for (const int sign : {1, -1}) {
      values.push_back(nearest_value(type, sign * std::abs(draw_number(random, exponent))));
    }
    constexpr int most_with_powers = 150;
    if (std::abs(exponent) <= most_with_powers) {
      add_neighbourhood(values, type, std::ldexp(Exact{1}, exponent), 1);
    }
  }
  std::ranges::sort(values, {}, [&](Bits value) { return number_of(type, value); });
  return values;
}

std::vector<Bits> landmarks(const ScalarType& real, Random& random) {
  constexpr Exact quarter_turn = std::numbers::pi_v<Exact> / 2;
  std::vector<Bits> values;
  // The gamma function of a double has its last poles that matter near -180.
  for (int halves = 1; halves < 380; halves += halves < 90 ? 1 : 7) {
    add_neighbourhood(values, real, halves / Exact{2}, 1);
  }
  for (int multiple = 1; multiple <= 16; ++multiple) {
    add_neighbourhood(values, real, multiple * quarter_turn / 2, 2);
  }
  for (int exponent = 3; exponent < real.format().precision + 8; ++exponent) {
    add_neighbourhood(values, real, std::trunc(draw_number(random, exponent)) * quarter_turn, 1);
    add_neighbourhood(values, real, std::trunc(draw_number(random, exponent)) + 0.5, 1);
  }
  // The float and the double that are nearest of all to a multiple of pi / 2.
  add_neighbourhood(values, real, 16367173 * 0x1p72, 0);
  add_neighbourhood(values, real, 6381956970095103 * 0x1p797, 0);
  for (Exact power = 10; power < 1e23; power *= 10) {
    add_neighbourhood(values, real, power, 0);
  }
  return values;
}

std::vector<Bits> conversion_edges(const ScalarType& type, const ScalarType& result,
                                   Random& random) {
  std::vector<Bits> values;
  if (!result.is_real()) {
    for (const Exact end : {result.round(-HUGE_VAL, Rounding::toward_zero),
                            result.round(HUGE_VAL, Rounding::toward_zero)}) {
      for (const Exact offset : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
        add_neighbourhood(values, type, end + offset, 1);
      }
    }
    for (int exponent = 0; exponent < static_cast<int>(8 * result.size); ++exponent) {
      add_neighbourhood(values, type, std::trunc(draw_number(random, exponent)) + 0.5, 1);
    }
    return values;
  }
  const FloatFormat format = result.format();
  const int lowest = type.is_real() ? lowest_exponent(format) - 2 : format.precision - 1;
  const int highest = type.is_real() ? highest_exponent(format) + 1 : 63;
  for (int exponent = lowest; exponent <= highest; ++exponent) {
    // One bit more than the result has at this exponent, so that the number is a tie.
    const int digits = format.precision + 1 - std::max(format.min_exponent - exponent, 0);
    if (exponent < format.min_exponent + 2 || std::abs(exponent) < 64) {
      add_neighbourhood(values, type, draw_number(random, exponent, std::max(digits, 1)), 1);
    }
  }
  const Exact half_ulp = std::ldexp(format.unit_roundoff(), highest_exponent(format));
  for (const Exact above : {Exact{0}, half_ulp, 2 * half_ulp}) {
    add_neighbourhood(values, type, format.largest() + above, 1);
  }
  add_neighbourhood(values, type, format.min_normal() * (1 - format.unit_roundoff()), 1);
  return values;
}

Bits draw_value(const ScalarType& type, Random& random) {
  return type.is_real() ? draw_real(type, random) : truncated(type, draw_integer(type, random));
}

Exact draw_number(Random& random, int exponent, int digits) {
  // The first and the last of the digits are set.
  const Bits significand = (random_bits(random) | Bits{1} << 63) >> (64 - digits) | 1;
  const Exact size = std::ldexp(static_cast<Exact>(significand), exponent - (digits - 1));
  return random.bits() % 2 == 0 ? size : -size;
}

}  // namespace clvet::builtin_suite
