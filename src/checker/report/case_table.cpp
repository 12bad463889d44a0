#include "report/case_table.hpp"

#include <cmath>
#include <set>

namespace clvet {
namespace {

// Each key takes one bit in a mask of violations. No test has even half as many keys.
constexpr std::size_t most_keys = 32;

}  // namespace

void CaseTable::add(const CaseId& id) {
  for (Column& column : columns_) {
    column.cells.push_back(0);
  }
  ++size_;
  for (const auto& pair : id.pairs()) {
    auto column = std::ranges::find(columns_, pair.first, &Column::key);
    if (column == columns_.end()) {
      if (columns_.size() == most_keys) {
        continue;
      }
      column = columns_.insert(column, {.key = pair.first, .cells = Rows(size_)});
    }
    const auto [number, is_new] = column->numbers.try_emplace(pair.second, column->values.size());
    if (is_new) {
      column->values.push_back(pair.second);
    }
    column->cells.back() = number->second;
  }
}

CaseTable::Split CaseTable::best_split(const Column& column, const Rows& wanted,
                                       const Rows& unwanted) {
  std::vector<double> good(column.values.size());
  std::vector<double> bad(column.values.size());
  Rows values;
  for (const std::uint32_t row : wanted) {
    if (good[column.cells[row]]++ == 0) {
      values.push_back(column.cells[row]);
    }
  }
  for (const std::uint32_t row : unwanted) {
    ++bad[column.cells[row]];
  }
  std::ranges::stable_sort(values, {}, [&](auto value) { return bad[value] / good[value]; });

  const double purity =
      static_cast<double>(wanted.size()) / static_cast<double>(wanted.size() + unwanted.size());
  Split candidate = {.column = &column, .keeps = std::vector<bool>(column.values.size())};
  std::size_t kept = 0;
  double all_good = 0;
  double all_bad = 0;
  for (std::size_t count = 1; count < values.size(); ++count) {
    all_good += good[values[count - 1]];
    all_bad += bad[values[count - 1]];
    const double gain = all_good * std::log(all_good / (all_good + all_bad) / purity);
    if (gain >= candidate.gain) {
      candidate.gain = gain;
      kept = count;
    }
  }
  for (std::size_t i = 0; i < kept; ++i) {
    candidate.keeps[values[i]] = true;
  }
  return candidate;
}

Conditions CaseTable::separate(Rows wanted, const Rows& unwanted) const {
  const auto keep = [](Rows& rows, const Column& column, const std::vector<bool>& values) {
    std::erase_if(rows, [&](std::uint32_t row) { return !values[column.cells[row]]; });
  };
  for (Rows inside = unwanted;;) {
    for (const Column& column : columns_) {
      std::vector<bool> present(column.values.size());
      for (const std::uint32_t row : wanted) {
        present[column.cells[row]] = true;
      }
      keep(inside, column, present);
    }
    Split best;
    for (std::size_t i = 0; i < columns_.size() && !inside.empty(); ++i) {
      if (Split candidate = best_split(columns_[i], wanted, inside); candidate.gain > best.gain) {
        best = std::move(candidate);
      }
    }
    if (best.column == nullptr) {
      return common_conditions(wanted, unwanted);
    }
    keep(wanted, *best.column, best.keeps);
  }
}

Conditions CaseTable::common_conditions(const Rows& wanted, const Rows& unwanted) const {
  // Start with a condition on every key, which allows just the values that `wanted` has.
  Conditions all;
  for (const Column& column : columns_) {
    std::set<std::uint32_t> numbers;
    for (const std::uint32_t row : wanted) {
      numbers.insert(column.cells[row]);
    }
    Strings& values = all.emplace_back(Axis{std::string(column.key)}).values;
    for (const std::uint32_t number : numbers) {
      values.emplace_back(column.values[number]);
    }
    std::ranges::sort(values);
  }
  const std::vector<std::uint32_t> violated = violations(all, unwanted);
  std::set<std::uint32_t> masks(violated.begin(), violated.end());
  masks.erase(0);

  // Try to drop the least readable conditions first: those on keys that some wanted case lacks,
  // then on keys that any case lacks, then long lists, then later keys.
  std::vector<std::tuple<bool, bool, std::size_t, std::size_t>> order;
  order.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    order.emplace_back(contains(all[i].values, ""), contains(columns_[i].cells, 0U),
                       all[i].values.size(), i);
  }
  std::ranges::sort(order, std::greater());
  std::uint32_t needed = ~0U;
  for (const auto& [is_lacking, is_partial, length, i] : order) {
    const std::uint32_t others = needed & ~(1U << i);
    if (std::ranges::all_of(masks, [&](auto mask) { return (mask & others) != 0; })) {
      needed = others;
    }
  }
  Conditions conditions;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if ((needed >> i & 1U) != 0) {
      conditions.push_back(all[i]);
    }
  }
  return conditions;
}

std::vector<std::uint32_t> CaseTable::violations(const Conditions& conditions,
                                                 const Rows& rows) const {
  std::vector<std::uint32_t> found(rows.size());
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Axis& condition = conditions[i];
    const auto column = std::ranges::find(columns_, condition.key, &Column::key);
    const bool has_key = column != columns_.end();
    std::vector<std::uint32_t> bits(has_key ? column->values.size() : 1, 1U << i);
    for (const std::string& value : condition.values) {
      if (value.empty()) {
        bits[0] = 0;
      } else if (has_key && column->numbers.contains(value)) {
        bits[column->numbers.at(value)] = 0;
      }
    }
    for (std::size_t j = 0; j < rows.size(); ++j) {
      found[j] |= bits[has_key ? column->cells[rows[j]] : 0];
    }
  }
  return found;
}

Rows CaseTable::matching(const Conditions& conditions, const Rows& rows) const {
  const std::vector<std::uint32_t> found = violations(conditions, rows);
  Rows matches;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (found[i] == 0) {
      matches.push_back(rows[i]);
    }
  }
  return matches;
}

}  // namespace clvet
