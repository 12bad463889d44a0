#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace clvet {

// Seeded data that is the same on every host. The standard distributions and std::hash differ
// between libraries, so none is used. Draw once in each statement: the order in which a call's
// arguments are evaluated differs between compilers.
class Random {
 public:
  explicit Random(std::uint64_t seed);
  Random(Random&& other) noexcept;
  ~Random();

  std::uint32_t bits();
  std::int64_t between(std::int64_t low, std::int64_t high);  // both ends included
  double uniform(double low, double high);
  void fill(std::span<std::byte> bytes);

  template <class Range>
  auto pick(const Range& choices) {
    return choices[static_cast<std::size_t>(between(0, std::ssize(choices) - 1))];
  }

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

// A seed of its own for the part of a run that `name` names.
std::uint64_t derive_seed(std::uint64_t seed, std::string_view name);

}  // namespace clvet
