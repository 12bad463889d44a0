#include "suites/compiler/generator/choices.hpp"

namespace clvet::compiler {
namespace {

struct FeatureOdds {
  Feature feature;
  int percent;
  std::optional<Feature> needs = {};  // an earlier row's, without which it is never drawn
};

using enum Feature;

// Most known bugs need a barrier and some control flow. What a device may lack is rare, since a
// kernel that has it is skipped there.
constexpr auto feature_odds = std::to_array<FeatureOdds>({
    {barriers, 80},
    {branches, 75},
    {switches, 45},
    {loops, 65},
    {loop_jumps, 45, loops},
    {early_returns, 40},
    {unreached_barriers, 15, barriers},
    {disputed_loops, 2, barriers},
    {local_memory, 40, barriers},
    {global_exchange, 20},
    {atomics, 20},
    {sub_groups, 8},
    {private_arrays, 30},
    {structures, 35},
    {pointers, 30},
    {helpers, 40},
    {aggregate_arguments, 25},
    {constant_memory, 15},
    {volatiles, 8},
    {vectors, 35},
    {vector_loads, 35, vectors},
    {narrow_integers, 35},
    {long_integers, 30},
    {floats, 40},
    {doubles, 4},
    {division, 40},
    {builtins, 45},
    {extreme_constants, 45},
    {more_dimensions, 30},
    {global_offset, 10},
    {required_group_size, 10},
});
static_assert(feature_odds.size() == static_cast<std::size_t>(count));

}  // namespace

Choices::Choices(std::uint64_t seed) : random_(seed) {
  for (const auto& [feature, odds, needs] : feature_odds) {
    features_[static_cast<std::size_t>(feature)] = percent(odds) && (!needs || has(*needs));
  }
  scalars_ = {scalar::i32, scalar::i32, scalar::u32};
  const auto add = [&](Feature feature, std::initializer_list<ScalarType> types) {
    for (int i = 0; i < 3 && has(feature); ++i) {
      scalars_.push_back(pick(types));
    }
  };
  add(narrow_integers, {scalar::i8, scalar::u8, scalar::i16, scalar::u16});
  add(long_integers, {scalar::i64, scalar::u64});
  add(floats, {scalar::f32});
  add(doubles, {scalar::f64});
  widths_ = {1, 1};
  for (int i = 0; i < 2 && has(vectors); ++i) {
    widths_.push_back(pick<std::size_t>({2, 2, 3, 3, 4, 4, 4, 8, 16}));
  }
  std::vector<std::string_view> all = {"select", "any", "convert_sat"};
  for (const Operation& function : lanewise_functions()) {
    if (function.domain != Domain::real || has(floats) || has(doubles)) {
      all.push_back(function.name);
    }
  }
  for (int i = has(builtins) ? between(2, 5) : 0; i > 0; --i) {
    functions_.push_back(pick(all));
  }
}

Number Choices::number(Number low, Number high) {
  const Number upper = random_.bits();
  return low + (upper << 32 | random_.bits()) % (high - low + 1);
}

ScalarType Choices::integer() {
  const ScalarType drawn = scalar();
  return drawn.is_real() ? scalar::i32 : drawn;
}

Type Choices::numeric_type() {
  return {scalar(), pick(widths_)};
}

}  // namespace clvet::compiler
