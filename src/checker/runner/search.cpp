#include "runner/search.hpp"

#include <cmath>

namespace clvet {
namespace {

// A knob that is doubled or halved counts 2, and one that moves further a little more.
double distance(const Strings& one, const Strings& other) {
  double sum = 0;
  for (std::size_t i = 0; i < std::min(one.size(), other.size()); ++i) {
    if (one[i] != other[i]) {
      const auto value = [](const std::string& word) {
        const auto number = parse_unsigned(std::string_view(word).substr(word.find('=') + 1));
        return std::log2(std::max(static_cast<double>(number.value_or(1)), 1.0));
      };
      sum += 1 + std::max(std::abs(value(one[i]) - value(other[i])), 1.0);
    }
  }
  return sum;
}

}  // namespace

Search::Search(const Strings& choices, const std::string& start, std::uint64_t seed)
    : untried_(choices), start_(start) {
  std::erase(untried_, start);
  // Equally near choices come in no knob's favour.
  Random random(seed);
  for (std::size_t i = untried_.size(); i > 1; --i) {
    std::swap(untried_[i - 1], untried_[random.bits() % i]);
  }
}

Strings Search::next(std::size_t count) {
  const Strings centre = split(ranking_.empty() ? start_ : ranking_.begin()->second, ' ');
  std::multimap<double, std::string> by_distance;
  for (const std::string& choice : untried_) {
    by_distance.emplace(distance(centre, split(choice, ' ')), choice);
  }
  Strings nearest;
  for (auto near = by_distance.begin(); near != by_distance.end() && nearest.size() < count;
       ++near) {
    nearest.push_back(near->second);
    std::erase(untried_, near->second);
  }
  return nearest;
}

}  // namespace clvet
