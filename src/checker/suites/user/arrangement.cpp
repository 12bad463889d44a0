#include "suites/user/arrangement.hpp"

#include <numeric>

namespace clvet::user_suite {
namespace {

// Each lane has its own sum. That of reals is rounded once, at the end.
Array sum_of(const Result& result) {
  const Array& values = *result.values;
  Array sums(sum_type(values.type), {1});
  for (std::size_t lane = 0; lane < sums.count(); ++lane) {
    Exact real = 0;
    std::uint64_t bits = 0;
    for (std::size_t i = lane; i < result.length * sums.count(); i += sums.count()) {
      real += values.exact(i);
      bits += values.type.load_bits(values.at(i));
    }
    if (values.type.is_real()) {
      sums.type.store(sums.at(lane),
                      static_cast<double>(sums.type.round(real, Rounding::nearest_even)));
    } else {
      sums.type.store_bits(sums.at(lane), bits);
    }
  }
  return sums;
}

Array in_order(const Array& values, const std::vector<std::size_t>& order) {
  Array ordered(values.type, {order.size()});
  const std::size_t lanes = values.type.lanes;
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::copy_n(values.at(order[i] * lanes), lanes * values.type.size, ordered.at(i * lanes));
  }
  return ordered;
}

bool comes_before(Exact a, Exact b) {
  return a < b || (!std::isnan(a) && std::isnan(b));
}

}  // namespace

ElementType sum_type(const ElementType& type) {
  if (type.is_real()) {
    return {type.size < 4 ? scalar::f32 : type.lane(), type.lanes};
  }
  return {type.is_wide_integer() ? type.lane() : scalar::i64, type.lanes, type.scale};
}

bool is_reordered(const Slot& slot) {
  const Argument& written = *slot.written;
  return written.compare == Compare::sum || written.compare == Compare::any_order;
}

Arrangement::Arrangement(const FileProblem& problem, Results results)
    : problem_(problem), results_(std::move(results)) {
  std::vector<std::size_t> order;
  for (const auto& [index, result] : results_) {
    const Slot& slot = problem.slots[index];
    if (slot.written->compare == Compare::sum) {
      rearranged_.emplace(index, sum_of(result));
    } else if (is_reordered(slot) || slot.written->length) {
      if (sorted_with(index).front() == index || order.size() != result.length) {
        order = order_of(index);
      }
      rearranged_.emplace(index, in_order(*result.values, order));
    }
  }
}

const Array& Arrangement::at(std::size_t slot) const {
  return rearranged_.contains(slot) ? rearranged_.at(slot) : *results_.at(slot).values;
}

std::vector<std::size_t> Arrangement::sorted_with(std::size_t slot) const {
  const Argument& written = *problem_.slots[slot].written;
  if (!written.field || written.compare != Compare::any_order) {
    return {slot};
  }
  std::vector<std::size_t> fields;
  for (const auto& [index, result] : results_) {
    const auto& field = problem_.slots[index].written->field;
    if (field && field->owner == written.field->owner &&
        result.length == results_.at(slot).length) {
      fields.push_back(index);
    }
  }
  return fields;
}

std::vector<std::size_t> Arrangement::order_of(std::size_t slot) const {
  std::vector<std::size_t> order(results_.at(slot).length);
  std::iota(order.begin(), order.end(), 0);
  if (problem_.slots[slot].written->compare != Compare::any_order) {
    return order;
  }
  const std::vector<std::size_t> fields = sorted_with(slot);
  std::vector<Exact> keys;
  for (const std::size_t element : order) {
    for (const std::size_t field : fields) {
      const ElementType& type = problem_.slots[field].type;
      for (std::size_t lane = 0; lane < type.lanes; ++lane) {
        // Expected values that round to one number must tie, as the results do.
        keys.push_back(type.round(results_.at(field).values->exact(element * type.lanes + lane),
                                  Rounding::nearest_even));
      }
    }
  }
  const std::size_t width = order.empty() ? 0 : keys.size() / order.size();
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(std::span(keys).subspan(a * width, width),
                                                std::span(keys).subspan(b * width, width),
                                                comes_before);
  });
  return order;
}

}  // namespace clvet::user_suite
