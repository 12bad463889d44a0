#include "oracle/blas/sums.hpp"

#include <utility>

namespace clvet::blas_oracle {
namespace {

// This replaces std::complex, whose multiplication is a library call that tries to recover
// infinities from NaN.
struct WideNumber {
  Wide real = 0;
  Wide imag = 0;

  void add_product(Number factor, const WideNumber& other) {
    // Multiply real numbers as reals: Inf times a zero imaginary part would give NaN.
    if (factor.imag() == 0 && other.imag == 0) {
      real += factor.real() * other.real;
      return;
    }
    real += factor.real() * other.real - factor.imag() * other.imag;
    imag += factor.real() * other.imag + factor.imag() * other.real;
  }
};

// A row or a column, copied out of its view.
struct Line {
  Range range{};
  std::vector<double> real;
  std::vector<double> imag;  // empty if all are zero
  std::size_t nonzeros = 0;

  void read_row(const Matrix& matrix, std::size_t i) {
    range = matrix.row(i);
    real.resize(range.size());
    imag.clear();
    nonzeros = 0;
    for (std::size_t l = 0; l < real.size(); ++l) {
      const Number value = matrix.at(i, range.first + l);
      real[l] = value.real();
      if (value.imag() != 0) {
        imag.resize(real.size());
        imag[l] = value.imag();
      }
      nonzeros += value != 0.0 ? 1 : 0;
    }
  }

  Number at(std::size_t l) const {
    return {real[l - range.first], imag.empty() ? 0 : imag[l - range.first]};
  }
};

// What one term adds to one element, before the term's scale is applied.
struct TermValue {
  WideNumber value;
  double magnitude = 0;
  std::size_t products = 1;
};

TermValue dot(const Line& a, const Line& b) {
  const Range range = {std::max(a.range.first, b.range.first), std::min(a.range.end, b.range.end)};
  Wide real = 0;
  Wide imag = 0;
  double size = 0;
  if (a.imag.empty() && b.imag.empty()) {
    for (std::size_t l = range.first; l < range.end; ++l) {
      const double x = a.real[l - a.range.first];
      const double y = b.real[l - b.range.first];
      real += Wide{x} * y;
      size += std::abs(x * y);
    }
  } else {
    for (std::size_t l = range.first; l < range.end; ++l) {
      const Number x = a.at(l);
      const Number y = b.at(l);
      real += Wide{x.real()} * y.real() - Wide{x.imag()} * y.imag();
      imag += Wide{x.real()} * y.imag() + Wide{x.imag()} * y.real();
      size += magnitude(x) * magnitude(y);
    }
  }
  // Only nonzero products count, since adding a zero causes no rounding error.
  return {{real, imag}, size, std::min({range.size(), a.nonzeros, b.nonzeros})};
}

class TermEvaluator {
 public:
  explicit TermEvaluator(Term term) : term_(std::move(term)) {
    if (term_.is_product()) {
      const Matrix flipped = term_.right->transposed();
      columns_.resize(flipped.rows);
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        columns_[j].read_row(flipped, j);
      }
    }
  }

  const Term& term() const { return term_; }

  TermValue at(std::size_t i, std::size_t j) {
    if (term_.is_product()) {
      if (std::exchange(row_index_, i) != i) {
        row_.read_row(term_.left, i);
      }
      return dot(row_, columns_[j]);
    }
    const Number left = term_.left.at(i, j);
    if (!term_.right) {
      return {{left.real(), left.imag()}, magnitude(left)};
    }
    const Number right = term_.right->at(i, j);
    TermValue term_value = {{}, magnitude(left) * magnitude(right)};
    term_value.value.add_product(right, {left.real(), left.imag()});
    return term_value;
  }

 private:
  Term term_;
  std::vector<Line> columns_;
  Line row_;
  std::size_t row_index_ = std::numeric_limits<std::size_t>::max();
};

Term transposed(const Term& term) {
  const Matrix left = term.left.transposed();
  return term.right ? Term{term.scale, term.right->transposed(), left, term.elementwise}
                    : Term{term.scale, left};
}

Sum evaluate(std::vector<TermEvaluator>& evaluators, std::size_t i, std::size_t j) {
  WideNumber value;
  double size = 0;
  std::size_t products = 0;
  std::size_t multiplications = 0;
  for (TermEvaluator& evaluator : evaluators) {
    const Term& term = evaluator.term();
    const TermValue term_value = evaluator.at(i, j);
    value.add_product(term.scale, term_value.value);
    size += magnitude(term.scale) * term_value.magnitude;
    products += term_value.products;
    multiplications =
        std::max<std::size_t>(multiplications, (term.scale != 1.0 ? 1 : 0) + (term.right ? 1 : 0));
  }
  return {value.real, value.imag, size, products == 0 ? 0 : products - 1 + multiplications};
}

std::vector<WideNumber> times(const Matrix& matrix, const std::vector<WideNumber>& vector) {
  // A few columns at a time, which suits the cache whichever way the matrix is stored.
  constexpr std::size_t strip = 8;
  std::vector<WideNumber> result(matrix.rows);
  for (std::size_t first = 0; first < matrix.columns; first += strip) {
    for (std::size_t i = 0; i < matrix.rows; ++i) {
      const Range range = matrix.row(i);
      const std::size_t end = std::min(first + strip, range.end);
      for (std::size_t j = std::max(first, range.first); j < end; ++j) {
        result[i].add_product(matrix.at(i, j), vector[j]);
      }
    }
  }
  return result;
}

}  // namespace

std::size_t longest_sum(const Formula& formula) {
  std::size_t length = 0;
  for (const Term& term : formula) {
    length += term.is_product() ? term.left.widest_row() : 1;
  }
  return length;
}

void for_each_sum(const Formula& formula, const Outline& outline, const Wanted& wanted,
                  const SumVisitor& visit) {
  const bool flip = outline.columns >= outline.rows;
  const Outline walked = flip ? outline.flipped() : outline;
  std::vector<TermEvaluator> evaluators;
  for (const Term& term : formula) {
    if (term.scale != 0.0) {
      evaluators.emplace_back(flip ? transposed(term) : term);
    }
  }
  for (std::size_t outer = 0; outer < walked.rows; ++outer) {
    const Range range = walked.row(outer);
    for (std::size_t inner = range.first; inner < range.end; ++inner) {
      const auto [i, j] = flip ? std::pair(inner, outer) : std::pair(outer, inner);
      if (!wanted || wanted(i, j)) {
        visit(i, j, evaluate(evaluators, outer, inner));
      }
    }
  }
}

std::vector<std::size_t> nonzero_rows(const Formula& formula, std::size_t rows,
                                      const std::vector<double>& probe) {
  std::vector<WideNumber> wide_probe(probe.size());
  std::ranges::transform(probe, wide_probe.begin(), [](double value) { return WideNumber{value}; });
  std::vector<WideNumber> total(rows);
  for (const Term& term : formula) {
    if (term.scale != 0.0) {
      const auto part = times(term.left, term.right ? times(*term.right, wide_probe) : wide_probe);
      for (std::size_t i = 0; i < rows; ++i) {
        total[i].add_product(term.scale, part[i]);
      }
    }
  }
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < rows; ++i) {
    if (total[i].real != 0 || total[i].imag != 0) {
      found.push_back(i);
    }
  }
  return found;
}

bool Expected::contains(Number got) const {
  if (std::abs(got.real() - real) <= radius && std::abs(got.imag() - imag) <= radius) {
    return true;
  }
  if (std::isfinite(real) && std::isfinite(imag)) {
    return std::isinf(radius);
  }
  // Which part of a complex product turns to NaN depends on how it is multiplied out.
  if (is_complex) {
    return !is_finite(got);
  }
  return std::isnan(real) ? std::isnan(got.real()) : got.real() == real;
}

std::vector<std::vector<Allowed>> Expected::alternatives() const {
  if (!is_complex) {
    return {{within(real, radius)}};
  }
  if (std::isfinite(real) && std::isfinite(imag)) {
    return {{within(real, radius), within(imag, radius)}};
  }
  const Allowed not_finite = Allowed::exactly(NAN).or_exactly(HUGE_VAL).or_exactly(-HUGE_VAL);
  const Allowed anything = Allowed::between(-HUGE_VAL, HUGE_VAL).or_exactly(NAN);
  return {{not_finite, anything}, {anything, not_finite}};
}

std::string Expected::describe() const {
  const auto choices = alternatives();
  if (choices.size() > 1) {
    return "inf or nan in either part";
  }
  const std::string first = choices[0][0].describe();
  return is_complex ? "(" + first + ", " + choices[0][1].describe() + ")" : first;
}

Expected Arithmetic::expect(const Sum& sum) const {
  Expected expected = {sum.real, sum.imag, 0, type->is_complex};
  const auto integers = static_cast<double>(std::uint64_t{1} << type->part.format().precision);
  if (!std::isfinite(sum.magnitude) || sum.magnitude <= quantum * integers) {
    return expected;
  }
  constexpr double own_unit = std::numeric_limits<Wide>::epsilon() / 2;
  const std::size_t roundings =
      std::min(sum.operations, most_roundings) * (type->is_complex ? 2 : 1);
  const double size = sum.magnitude * (1 + gamma(roundings + 8, 0x1p-53));
  const double flushed = 8 * static_cast<double>(roundings) * type->part.format().min_normal();
  const double relative = gamma(roundings, unit_roundoff);
  expected.radius = (relative + gamma(roundings, own_unit)) * size + (1 + relative) * flushed;
  // If a sum of halves can pass the largest half, some order of summation overflows, so any result
  // is accepted. No other type's inputs come near its limit.
  if (type->part.size == 2 && size + expected.radius > 65504) {
    expected.radius = std::numeric_limits<double>::infinity();
  }
  return expected;
}

std::size_t long_sum_roundings(const Type& type) {
  // The reference BLAS adds term by term, so only half, which it lacks, can be held to a limit.
  return type.part.size == 2 ? 64 : std::numeric_limits<std::size_t>::max();
}

}  // namespace clvet::blas_oracle
