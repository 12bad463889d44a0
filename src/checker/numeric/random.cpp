#include "numeric/random.hpp"

#define XXH_INLINE_ALL
#include <pcg_random.hpp>
#include <xxhash.h>

namespace clvet {

struct Random::Engine {
  pcg32 next;
};

Random::Random(std::uint64_t seed) : engine_(std::make_unique<Engine>(Engine{pcg32(seed)})) {}
Random::Random(Random&&) noexcept = default;
Random::~Random() = default;

std::uint32_t Random::bits() {
  return engine_->next();
}

std::int64_t Random::between(std::int64_t low, std::int64_t high) {
  const std::uint64_t upper = bits();
  const std::uint64_t wide = upper << 32 | bits();
  // Our ranges are so far below 2^64 that the remainder's bias is of no account.
  return low + static_cast<std::int64_t>(wide % static_cast<std::uint64_t>(high - low + 1));
}

double Random::uniform(double low, double high) {
  constexpr std::int64_t steps = std::int64_t{1} << 53;
  return low + (high - low) * (static_cast<double>(between(0, steps - 1)) / steps);
}

void Random::fill(std::span<std::byte> bytes) {
  pcg32 next = engine_->next;
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word = i % 4 == 0 ? next() : word >> 8;
    bytes[i] = static_cast<std::byte>(word);
  }
  engine_->next = next;
}

std::uint64_t derive_seed(std::uint64_t seed, std::string_view name) {
  return XXH64(name.data(), name.size(), seed);
}

}  // namespace clvet
