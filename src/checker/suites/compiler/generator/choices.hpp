// The random choices of one kernel. Each kernel draws its own subset of the features, so that a
// common bug does not hide the rest (Groce et al., "Swarm Testing").
#pragma once

#include <bitset>

#include "numeric/random.hpp"
#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {

enum class Feature {
  barriers,
  branches,
  switches,
  loops,
  loop_jumps,
  early_returns,
  unreached_barriers,  // within a branch that only a part of the group takes
  disputed_loops,      // a barrier in a loop whose length depends on the id
  local_memory,
  global_exchange,
  atomics,
  sub_groups,
  private_arrays,
  structures,
  pointers,
  helpers,
  aggregate_arguments,
  constant_memory,
  volatiles,
  vectors,
  vector_loads,
  narrow_integers,
  long_integers,
  floats,
  doubles,
  division,
  builtins,
  extreme_constants,
  more_dimensions,
  global_offset,
  required_group_size,
  count
};

// As with Random, a statement draws only once, unless it does so within braces.
class Choices {
 public:
  explicit Choices(std::uint64_t seed);

  bool has(Feature feature) const { return features_[static_cast<std::size_t>(feature)]; }
  // `weight` if the kernel has the feature, or else 0.
  int weight(Feature feature, int weight) const { return has(feature) ? weight : 0; }

  bool percent(int chance) { return random_.between(0, 99) < chance; }
  int between(int low, int high) { return static_cast<int>(random_.between(low, high)); }
  // Any number within a range of up to 2^64.
  Number number(Number low, Number high);

  template <class Range>
  auto pick(const Range& choices) {
    return random_.pick(choices);
  }
  template <class Item>
  Item pick(std::initializer_list<Item> choices) {
    return random_.pick(std::span(choices));
  }

  // Calls the makers, each as often as its weight says, until one returns something. There must be
  // one that can.
  template <class Result>
  struct Option {
    int weight;
    std::function<std::optional<Result>()> make;
  };
  template <class Result>
  Result one_of(std::vector<Option<Result>> options);

  // Of those that the kernel's features allow.
  ScalarType scalar() { return pick(scalars_); }
  ScalarType integer();
  Type numeric_type();
  // The few built-in functions that this kernel calls.
  const std::vector<std::string_view>& functions() const { return functions_; }

 private:
  Random random_;
  std::bitset<static_cast<std::size_t>(Feature::count)> features_;
  std::vector<ScalarType> scalars_;
  std::vector<std::size_t> widths_;
  std::vector<std::string_view> functions_;
};

template <class Result>
Result Choices::one_of(std::vector<Option<Result>> options) {
  for (;;) {
    int total = 0;
    for (const Option<Result>& option : options) {
      total += option.weight;
    }
    int drawn = between(0, total - 1);
    const auto chosen = std::ranges::find_if(
        options, [&](const Option<Result>& option) { return (drawn -= option.weight) < 0; });
    if (std::optional<Result> result = chosen->make()) {
      return std::move(*result);
    }
    chosen->weight = 0;
  }
}

}  // namespace clvet::compiler
