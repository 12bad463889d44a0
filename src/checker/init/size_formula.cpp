#include "init/size_formula.hpp"

#include <cmath>

#include "text/format.hpp"

namespace clvet::user_suite::init {
namespace {

constexpr std::size_t most_factors = 3;

double misfit_of(const SizeFormula& formula, const std::vector<Need>& needs) {
  double misfit = 0;
  for (const Need& need : needs) {
    const double size = formula.at(need.sample);
    misfit += std::abs(std::log(size / std::max(need.size, 1.0))) * (need.is_tested ? 1 : 0.25);
  }
  return misfit + 1e-6 * static_cast<double>(formula.factors.size()) +
         (formula.addend > 0 ? 1e-5 : 0);
}

// With these factors: the least scale that covers every need, and the one that follows their slope.
std::vector<SizeFormula> candidates_of(const std::vector<Factor>& factors,
                                       const std::vector<Need>& needs) {
  const SizeFormula unit = {1, factors};
  std::map<double, double> by_product;
  double ratio = 1;
  for (const Need& need : needs) {
    const double product = unit.at(need.sample);
    by_product[product] = std::max(by_product[product], need.size);
    ratio = std::max(ratio, need.is_tested ? std::ceil(need.size / product) : 1);
  }
  const auto& [least, most] = std::tie(*by_product.begin(), *by_product.rbegin());
  const double slope = std::round((most.second - least.second) / (most.first - least.first));
  SizeFormula sloped = {slope > 1 ? slope : 1, factors};
  for (const Need& need : needs) {
    sloped.addend += need.is_tested ? std::max(need.size - sloped.at(need.sample), 0.0) : 0;
  }
  return {{ratio, factors}, sloped};
}

}  // namespace

double SizeFormula::at(const Sample& sample) const {
  double product = scale;
  for (const auto& [name, divisor] : factors) {
    product *= std::ceil(sample.at(name) / static_cast<double>(divisor));
  }
  return product + addend;
}

std::string SizeFormula::str() const {
  if (factors.empty()) {
    return fmt::format("{}", scale + addend);
  }
  Strings words = scale == 1 ? Strings() : Strings{fmt::format("{}", scale)};
  for (const auto& [name, divisor] : factors) {
    words.push_back(divisor == 1 ? name : fmt::format("div_up({}, {})", name, divisor));
  }
  return join(words, " * ") + (addend == 0 ? "" : fmt::format(" + {}", addend));
}

SizeFormula fit_size(const std::vector<Need>& needs, const std::vector<Factor>& factors) {
  SizeFormula best = candidates_of({}, needs).front();
  // Each list of places in `factors` is in order, and may repeat one.
  std::vector<std::vector<std::size_t>> products = {{}};
  for (std::size_t i = 0; i < products.size(); ++i) {
    const std::vector<std::size_t> places = products[i];
    std::vector<Factor> chosen(places.size());
    std::ranges::transform(places, chosen.begin(), [&](std::size_t one) { return factors[one]; });
    for (const SizeFormula& candidate : candidates_of(chosen, needs)) {
      best = misfit_of(candidate, needs) < misfit_of(best, needs) ? candidate : best;
    }
    for (std::size_t next = places.empty() ? 0 : places.back();
         next < factors.size() && places.size() < most_factors; ++next) {
      products.push_back(places);
      products.back().push_back(next);
    }
  }
  return best;
}

}  // namespace clvet::user_suite::init
