#include "suites/builtin/inputs.hpp"

#include <map>
#include <numeric>

namespace clvet::builtin_suite {
namespace {

std::size_t random_count(Effort effort, std::size_t usual) {
  constexpr std::size_t few = 160;
  constexpr std::size_t times_as_many = 16;
  if (effort == Effort::few) {
    return std::min(few, usual);
  }
  return effort == Effort::full ? times_as_many * usual : usual;
}

bool is_conversion(const Overload& overload) {
  return overload.function->type_key == "from";
}

Bits draw_operand(const Overload& overload, const Parameter& operand, Random& random) {
  return operand.is_index ? static_cast<Bits>(random.between(
                                0, static_cast<std::int64_t>(8 * overload.type.size)))
                          : draw_value(operand, random);
}

// An exponent near an end of the type's range, or anywhere in it.
Exact draw_result_exponent(const FloatFormat& format, Random& random) {
  const double lowest = format.min_exponent - format.precision;
  const double highest = 2 - format.min_exponent;
  switch (random.between(0, 2)) {
    case 0:
      return random.uniform(lowest - 1, format.min_exponent + 1);
    case 1:
      return random.uniform(highest - 1, highest + 0.25);
    default:
      return random.uniform(lowest, highest);
  }
}

// A second operand that is hard for some function, given a real first one.
Exact related_to_real(const FloatFormat& format, Exact x, bool is_exponent, Random& random) {
  const Exact exponent = draw_result_exponent(format, random);
  const Exact sign = random.bits() % 2 == 0 ? 1 : -1;
  switch (random.between(0, is_exponent ? 2 : 8)) {
    case 0:  // a power anywhere in the range
      return exponent / std::log2(std::abs(x));
    case 1:  // the same for ldexp
      return std::round(exponent - std::logb(x));
    case 2:
      return static_cast<Exact>(random.between(-12, 12));
    case 3:  // cancellation
      return sign * x;
    case 4:  // a quotient that is whole, or a tie
      return 2 * x / static_cast<Exact>(random.between(1, 600)) * sign;
    case 5:  // a sum that is a tie
      return sign * ulp_at(format, x) * random.pick(std::array{0.25, 0.5, 1.5});
    case 6:  // a product anywhere in the range
      return sign * std::exp2(exponent) / x;
    case 7:  // the same for a quotient
      return sign * x / std::exp2(exponent);
    default:
      return x * draw_number(random, static_cast<int>(random.between(-8, 8)));
  }
}

// An operand that takes a sum or a product to an end of an integer type's range.
Exact related_to_integer(const ScalarType& type, Exact x, Random& random) {
  const Exact end =
      type.round(random.bits() % 2 == 0 ? HUGE_VAL : -HUGE_VAL, Rounding::toward_zero);
  return random.pick(std::array{end - x, x - end, end / x, x});
}

// Sets operand `index` from those before it.
void relate(const Overload& overload, Values& values, std::size_t index, Random& random) {
  const ScalarType& type = overload.operands[0];
  const Parameter& operand = overload.operands[index];
  const Exact x = number_of(type, values[0]);
  const Exact y = number_of(overload.operands[1], values[1]);
  Exact number = 0;
  if (!type.is_real()) {
    number = related_to_integer(type, index == 1 ? x : x * y, random);
  } else if (index == 1) {
    number = related_to_real(type.format(), x, !operand.is_real(), random);
  } else {
    // One cancels in a multiply-add, and the other lies between two edges.
    number = random.bits() % 2 == 0 ? -x * y : x + (y - x) * random.uniform(0, 1);
  }
  if (!std::isnan(number)) {
    const int steps = random.pick(std::array{-2, -1, 0, 0, 0, 1, 2});
    values.at(index) = stepped(operand, nearest_value(operand, number), steps);
  }
}

// A product that is a tie, and a tiny addend that must break it. Rounding twice gets it wrong.
Values multiply_add_at_a_tie(const ScalarType& type, Random& random) {
  const int precision = type.format().precision;
  const auto digits = static_cast<int>(random.between(2, precision - 1));
  const auto below = static_cast<int>(random.between(precision, 4 * std::int64_t{precision}));
  const Exact x = draw_number(random, 3, digits);
  const Exact y = draw_number(random, 3, precision + 1 - digits);
  const Exact z = draw_number(random, 4 - below);
  return {nearest_value(type, x), nearest_value(type, y), nearest_value(type, z)};
}

Values draw_lane(const Overload& overload, Random& random) {
  const std::vector<Parameter>& operands = overload.operands;
  if (operands.size() == 3 && operands.back().is_real() && random.bits() % 8 == 0) {
    return multiply_add_at_a_tie(overload.type, random);
  }
  Values values = {};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    values.at(i) = draw_operand(overload, operands[i], random);
    if (i > 0 && !operands[i].is_index && random.bits() % 2 == 0) {
      relate(overload, values, i, random);
    }
  }
  return values;
}

// Every combination of special values. With more than two operands, of the first few of them.
std::vector<Values> special_combinations(const Overload& overload, Random& random) {
  constexpr std::size_t most_of_three = 12;
  std::vector<Values> all(1);
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Parameter& operand = overload.operands[i];
    std::vector<Bits> choices = special_values(operand);
    choices.resize(overload.operands.size() > 2 ? most_of_three : choices.size());
    std::vector<Values> longer;
    for (Values values : all) {
      for (std::size_t choice = 0; choice < (operand.is_index ? 1 : choices.size()); ++choice) {
        values.at(i) = operand.is_index ? draw_operand(overload, operand, random) : choices[choice];
        longer.push_back(values);
      }
    }
    all = std::move(longer);
  }
  return all;
}

// Each special value of one operand, beside any values of the others.
void add_specials_beside_others(std::vector<Values>& inputs, const Overload& overload,
                                std::size_t rounds, Random& random) {
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    for (const Bits special : special_values(overload.operands[i])) {
      for (std::size_t round = 0; round < rounds && !overload.operands[i].is_index; ++round) {
        inputs.push_back(draw_lane(overload, random));
        inputs.back().at(i) = special;
      }
    }
  }
}

// Finds the inputs at which a function crosses zero, overflows, underflows or leaves its domain.
class BoundarySearch {
 public:
  BoundarySearch(const Overload& overload, Oracle& oracle) : overload_(overload), oracle_(oracle) {}

  // Moves one operand of `base` along the ladder. Of the boundaries between the same two regimes
  // it takes only `most`, since a periodic function has no end of them.
  void walk(std::vector<Values>& inputs, Values base, std::size_t operand,
            const std::vector<Bits>& ladder, int most) {
    std::map<std::pair<int, int>, int> taken;
    for (std::size_t i = 1; i < ladder.size(); ++i) {
      const std::pair regimes = {regime(base, operand, ladder[i - 1]),
                                 regime(base, operand, ladder[i])};
      if (regimes.first == regimes.second || ++taken[regimes] > most) {
        continue;
      }
      const Bits edge = bisect(base, operand, ladder[i - 1], ladder[i]);
      for (const int steps : {-256, -16, -3, -2, -1, 0, 1, 2, 3, 4, 16, 256}) {
        base.at(operand) = stepped(overload_.operands[operand], edge, steps);
        inputs.push_back(base);
      }
    }
  }

 private:
  // 0 outside the domain, and otherwise the result's sign times a class of sizes.
  int regime(Values values, std::size_t operand, Bits value) {
    values.at(operand) = value;
    const Expected& expected = oracle_.expect(overload_, values);
    if (!expected.is_defined || std::isnan(expected.reference)) {
      return 0;
    }
    const FloatFormat format = overload_.result().format();
    const std::array<Exact, 3> edges = {Exact{format.min_normal()} * format.unit_roundoff(),
                                        format.min_normal(), format.largest()};
    const auto size = static_cast<int>(
        1 + std::ranges::lower_bound(edges, std::abs(expected.reference)) - edges.begin());
    return expected.reference < 0 ? -size : size;
  }

  // The last value from `low` on that has its regime.
  Bits bisect(const Values& base, std::size_t operand, Bits low, Bits high) {
    const ScalarType& type = overload_.operands[operand];
    const int wanted = regime(base, operand, low);
    std::int64_t inside = ordinal_of(type, low);
    std::int64_t outside = ordinal_of(type, high);
    for (std::int64_t middle = 0; (middle = std::midpoint(inside, outside)) != inside;) {
      (regime(base, operand, from_ordinal(type, middle)) == wanted ? inside : outside) = middle;
    }
    return from_ordinal(type, inside);
  }

  const Overload& overload_;
  Oracle& oracle_;
};

void add_boundaries(std::vector<Values>& inputs, const Overload& overload, Oracle& oracle,
                    Random& random) {
  BoundarySearch search(overload, oracle);
  const bool is_unary = overload.operands.size() == 1;
  for (std::size_t operand = 0; operand < overload.operands.size(); ++operand) {
    const Parameter& type = overload.operands[operand];
    for (int round = 0; round < (is_unary ? 1 : 3) && type.is_real(); ++round) {
      const Values base = is_unary ? Values{} : draw_lane(overload, random);
      search.walk(inputs, base, operand, exponent_ladder(type, random, is_unary ? 150 : 11),
                  is_unary ? 4 : 1);
    }
  }
}

// Values for the first operand, which the others are drawn to go with.
std::vector<Bits> directed_values(const Overload& overload, Effort effort, Random& random) {
  const Parameter& type = overload.operands.front();
  std::vector<Bits> values;
  if (type.size == 1 || (type.size == 2 && effort == Effort::full)) {
    for (int value = 0; value < 1 << 8 * type.size; ++value) {
      // A signalling NaN is left out.
      const Bits bits = type.is_real() ? static_cast<Bits>(value) : stepped(type, 0, value);
      values.push_back(std::isnan(number_of(type, bits)) ? 0 : bits);
    }
    return values;
  }
  const bool is_arithmetic = overload.result().is_real() && !is_conversion(overload) &&
                             !overload.function->only_moves_bits;
  const bool is_unary = overload.operands.size() == 1;
  constexpr int beyond_any_integer = 66;
  values =
      exponent_ladder(type, random, is_arithmetic && is_unary ? INT32_MAX : beyond_any_integer);
  const std::vector<Bits> more = is_conversion(overload)
                                     ? conversion_edges(type, overload.result(), random)
                                 : is_unary && type.is_real() ? landmarks(type, random)
                                                              : std::vector<Bits>();
  values.insert(values.end(), more.begin(), more.end());
  return values;
}

// Keeps about `count` of the inputs, in their order.
void thin(std::vector<Values>& inputs, std::size_t count, Random& random) {
  const std::size_t total = inputs.size();
  std::erase_if(inputs, [&](const Values&) { return random.bits() % total >= count; });
}

// A vector whose lanes are of a like size, which is where a sum of products needs its digits.
void draw_like_lanes(std::span<Bits> lanes, const ScalarType& type, int exponent, Random& random) {
  for (Bits& lane : lanes) {
    const auto own = static_cast<int>(random.between(-2, 0));
    lane = nearest_value(type, draw_number(random, exponent + own));
  }
}

// A vector whose lanes all have one sign, but perhaps for one of them.
void draw_lanes_of_one_sign(std::span<Bits> lanes, const ScalarType& type, Random& random) {
  const bool is_negative = random.bits() % 2 == 0;
  const std::size_t exception = random.bits() % (2 * lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const Bits value = draw_value(type, random);
    const bool is_wanted = (number_of(type, value) < 0) == (is_negative != (i == exception));
    lanes[i] = is_wanted ? value : stepped(type, ~value, 0);
  }
}

class VectorSource {
 public:
  VectorSource(const Overload& overload, Random& random)
      : overload_(overload), random_(random), is_geometric_(overload.result().is_real()) {
    for (const Parameter& operand : overload.operands) {
      specials_.push_back(special_values(operand));
      is_geometric_ = is_geometric_ && operand.is_real();
    }
    const ScalarType& first = overload.operands.front();
    if (overload.stored && first != overload.stored->lane()) {
      edges_ = conversion_edges(first, *overload.stored, random);
    }
  }

  // The kinds of input take turns, so that even a few calls have each.
  void draw(std::span<Bits> call, std::size_t number) {
    const std::size_t kind = number % 8;
    const int exponent = draw_exponent(kind == 0);
    for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
      const Parameter& operand = overload_.operands[i];
      const std::span lanes = call.subspan(operand.first_lane, operand.lanes);
      if (is_geometric_ && kind == 1 && i == 1) {
        // A short distance between two far points.
        std::ranges::transform(call.first(lanes.size()), lanes.begin(), [&](Bits bits) {
          return stepped(operand, bits, random_.between(-40, 40));
        });
      } else if (number == 0 && operand.is_real()) {
        std::ranges::fill(lanes, 0);
      } else if (is_geometric_ && kind < 5) {
        draw_like_lanes(lanes, operand, exponent, random_);
      } else if (operand.kind == 'i' && kind < 4) {
        draw_lanes_of_one_sign(lanes, operand, random_);
      } else {
        std::ranges::generate(lanes, [&] { return draw_lane_of(i, kind == 7); });
      }
    }
  }

 private:
  int draw_exponent(bool is_any) {
    const FloatFormat format = overload_.type.format();
    if (!is_any) {
      return static_cast<int>(random_.between(-2, 5));
    }
    const int highest = random_.bits() % 2 == 0 ? 1 - format.min_exponent : format.min_exponent;
    return static_cast<int>(random_.between(format.min_exponent - 8, highest));
  }

  Bits draw_lane_of(std::size_t operand, bool is_special) {
    const Parameter& type = overload_.operands[operand];
    if (is_special && !type.is_index) {
      // The first are the zeros, and then the infinities and NaNs.
      const std::span all(specials_[operand]);
      return random_.pick(all.first(random_.pick(std::array<std::size_t, 4>{2, 6, 6, all.size()})));
    }
    return operand == 0 && !edges_.empty() && random_.bits() % 4 != 0
               ? random_.pick(edges_)
               : draw_operand(overload_, type, random_);
  }

  const Overload& overload_;
  Random& random_;
  bool is_geometric_;
  std::vector<std::vector<Bits>> specials_;
  std::vector<Bits> edges_;  // of a store that converts
};

}  // namespace

std::vector<Values> lane_inputs(const Overload& overload, Effort effort, Oracle& oracle,
                                Random& random) {
  const bool is_unary = overload.operands.size() == 1;
  std::vector<Values> directed;
  for (const Bits value : directed_values(overload, effort, random)) {
    Values values = draw_lane(overload, random);
    values[0] = value;
    for (std::size_t i = 1; i < overload.operands.size() && random.bits() % 2 == 0; ++i) {
      if (!overload.operands[i].is_index) {
        relate(overload, values, i, random);
      }
    }
    directed.push_back(values);
  }
  std::vector<Values> inputs = special_combinations(overload, random);
  if (effort == Effort::few) {
    // The first has zeros alone, which is the only way for some functions to give one.
    const Values zeros = inputs.front();
    thin(inputs, random_count(effort, inputs.size()), random);
    inputs.push_back(zeros);
    thin(directed, random_count(effort, directed.size()) / 2, random);
  } else {
    // With one operand, these are copies that land in different lanes.
    add_specials_beside_others(inputs, overload, is_unary ? 12 : 6, random);
    if (overload.function->limits.f32 > 0) {
      add_boundaries(inputs, overload, oracle, random);
    }
  }
  inputs.insert(inputs.end(), directed.begin(), directed.end());

  const bool is_cheap_to_get_right = is_conversion(overload) || overload.function->only_moves_bits;
  const std::size_t usual = is_cheap_to_get_right ? 256 : 2048 * overload.operands.size();
  const std::size_t first_random = inputs.size();
  for (std::size_t i = random_count(effort, usual); i > 0; --i) {
    inputs.push_back(draw_lane(overload, random));
  }
  const Parameter& type = overload.operands.front();
  std::ranges::sort(std::span(inputs).subspan(first_random), {}, [&](const Values& values) {
    return std::pair(type.is_real() ? std::abs(ordinal_of(type, values[0])) : 0, values);
  });
  return inputs;
}

std::vector<Bits> vector_inputs(const Overload& overload, Effort effort, Random& random) {
  const bool is_arithmetic = !overload.function->only_moves_bits;
  const std::size_t calls = random_count(
      effort, (is_arithmetic ? 2048 : 512) / std::max<std::size_t>(overload.width / 2, 1));
  std::vector<Bits> operands(calls * overload.operand_lanes);
  VectorSource source(overload, random);
  for (std::size_t call = 0; call < calls; ++call) {
    source.draw(std::span(operands).subspan(call * overload.operand_lanes, overload.operand_lanes),
                call);
  }
  return operands;
}

}  // namespace clvet::builtin_suite
