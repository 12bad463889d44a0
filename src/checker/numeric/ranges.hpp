#pragma once

#include <algorithm>
#include <cstddef>
#include <map>

namespace clvet {

// A set of whole numbers, as ranges that each go from a first number to just before an end.
class Ranges {
 public:
  Ranges() = default;
  Ranges(std::size_t first, std::size_t end) { append(first, end); }

  auto begin() const { return ends_.begin(); }
  auto end() const { return ends_.end(); }
  bool empty() const { return ends_.empty(); }
  std::size_t size() const { return ends_.size(); }

  // The range must lie beyond all the others.
  void append(std::size_t first, std::size_t end) {
    if (first < end) {
      ends_.emplace_hint(ends_.end(), first, end);
    }
  }

  void remove(std::size_t first, std::size_t end) {
    auto range = ends_.upper_bound(first);
    if (range != ends_.begin() && std::prev(range)->second > first) {
      --range;
    }
    while (first < end && range != ends_.end() && range->first < end) {
      const auto [its_first, its_end] = *range;
      range = ends_.erase(range);
      if (its_first < first) {
        ends_.emplace(its_first, first);
      }
      if (end < its_end) {
        ends_.emplace(end, its_end);
      }
    }
  }

  // For a set of bytes: the elements that lie wholly in it, of an array that begins at `offset`.
  Ranges elements(std::ptrdiff_t offset, std::size_t count, std::size_t element_size) const {
    const auto within = [&](std::size_t byte) {
      return static_cast<std::size_t>(
          std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(byte) - offset, 0,
                                     static_cast<std::ptrdiff_t>(count * element_size)));
    };
    Ranges found;
    for (const auto& [first, end] : ends_) {
      found.append((within(first) + element_size - 1) / element_size, within(end) / element_size);
    }
    return found;
  }

 private:
  std::map<std::size_t, std::size_t> ends_;  // by the first number
};

}  // namespace clvet
