#include "report/case_table.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace clvet {
namespace {

// A breach is a bit. No test has half as many.
constexpr std::size_t most_keys = 32;

}  // namespace

void CaseTable::add(const CaseId& id) {
  for (Column& column : columns_) {
    column.cells.push_back(0);
  }
  ++size_;
  for (const auto& pair : id.pairs()) {
    auto column = std::find_if(columns_.begin(), columns_.end(),
                               [&](const Column& other) { return other.key == pair.first; });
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

std::vector<bool> CaseTable::values_among(const Column& column, const Rows& rows) {
  std::vector<bool> present(column.values.size());
  for (const std::uint32_t row : rows) {
    present[column.cells[row]] = true;
  }
  return present;
}

Conditions CaseTable::hull(const Rows& rows) const {
  Conditions conditions;
  for (const Column& column : columns_) {
    Strings& values = conditions.emplace_back(Axis{std::string(column.key)}).values;
    const std::vector<bool> present = values_among(column, rows);
    for (std::size_t value = 0; value < present.size(); ++value) {
      if (present[value]) {
        values.emplace_back(column.values[value]);
      }
    }
    std::sort(values.begin(), values.end());
  }
  return conditions;
}

CaseTable::Cut CaseTable::best_cut(const Column& column, const Rows& wanted, const Rows& unwanted) {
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
  std::stable_sort(values.begin(), values.end(), [&](std::uint32_t a, std::uint32_t b) {
    return bad[a] / good[a] < bad[b] / good[b];
  });

  const double purity =
      static_cast<double>(wanted.size()) / static_cast<double>(wanted.size() + unwanted.size());
  Cut cut = {.column = &column, .keeps = std::vector<bool>(column.values.size())};
  std::size_t kept = 0;
  double all_good = 0;
  double all_bad = 0;
  for (std::size_t count = 1; count < values.size(); ++count) {
    all_good += good[values[count - 1]];
    all_bad += bad[values[count - 1]];
    const double gain = all_good * std::log(all_good / (all_good + all_bad) / purity);
    if (gain >= cut.gain) {
      cut.gain = gain;
      kept = count;
    }
  }
  for (std::size_t i = 0; i < kept; ++i) {
    cut.keeps[values[i]] = true;
  }
  return cut;
}

Conditions CaseTable::separate(Rows wanted, const Rows& unwanted) const {
  const auto keep = [](Rows& rows, const Column& column, const std::vector<bool>& values) {
    std::erase_if(rows, [&](std::uint32_t row) { return !values[column.cells[row]]; });
  };
  for (Rows inside = unwanted;;) {
    for (const Column& column : columns_) {
      keep(inside, column, values_among(column, wanted));
    }
    Cut best;
    for (std::size_t i = 0; i < columns_.size() && !inside.empty(); ++i) {
      if (Cut cut = best_cut(columns_[i], wanted, inside); cut.gain > best.gain) {
        best = std::move(cut);
      }
    }
    if (best.column == nullptr) {
      return enclose(wanted, unwanted);
    }
    keep(wanted, *best.column, best.keeps);
  }
}

Conditions CaseTable::enclose(const Rows& wanted, const Rows& unwanted) const {
  const Conditions all = hull(wanted);
  std::set<std::uint32_t> kinds;
  for (const std::uint32_t breach : breaches(all, unwanted)) {
    kinds.insert(breach);
  }
  kinds.erase(0);

  // The least readable go first: keys that wanted cases lack, then those that any lacks, then long
  // lists, then later keys.
  std::vector<std::tuple<bool, bool, std::size_t, std::size_t>> order;
  order.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    order.emplace_back(contains(all[i].values, ""), contains(columns_[i].cells, 0U),
                       all[i].values.size(), i);
  }
  std::sort(order.rbegin(), order.rend());
  std::uint32_t needed = ~0U;
  for (const auto& [is_lacking, is_partial, length, i] : order) {
    const std::uint32_t others = needed & ~(1U << i);
    if (std::all_of(kinds.begin(), kinds.end(),
                    [&](auto breach) { return (breach & others) != 0; })) {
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

std::vector<std::uint32_t> CaseTable::breaches(const Conditions& conditions,
                                               const Rows& rows) const {
  std::vector<std::uint32_t> found(rows.size());
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Axis& condition = conditions[i];
    const auto column = std::find_if(columns_.begin(), columns_.end(), [&](const Column& other) {
      return other.key == condition.key;
    });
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
  const std::vector<std::uint32_t> found = breaches(conditions, rows);
  Rows matches;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (found[i] == 0) {
      matches.push_back(rows[i]);
    }
  }
  return matches;
}

}  // namespace clvet
