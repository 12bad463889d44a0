// The order in which a tuner tries its choices. It makes no measurement itself.
#pragma once

#include <map>

#include "numeric/random.hpp"
#include "text/strings.hpp"

namespace clvet {

// A choice is words such as "TILE_K=8 TILE=64", with the same knobs in the same order in each.
class Search {
 public:
  Search(const Strings& choices, const std::string& start, std::uint64_t seed);

  bool is_exhausted() const { return untried_.empty(); }
  // Up to `count` untried choices: those that are most like the fastest so far, or like the start.
  Strings next(std::size_t count);
  void record(const std::string& choice, double seconds) { ranking_.emplace(seconds, choice); }
  // The fastest first.
  const std::multimap<double, std::string>& ranking() const { return ranking_; }

 private:
  Strings untried_;
  std::string start_;
  std::multimap<double, std::string> ranking_;
};

}  // namespace clvet
