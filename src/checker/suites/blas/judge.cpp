#include "suites/blas/judge.hpp"

#include <set>
#include <utility>

#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

using blas_oracle::Expected;
using blas_oracle::is_finite;
using blas_oracle::Range;
using blas_oracle::Sum;
using blas_oracle::Wanted;

// Beyond this many products, judging every element would take longer than computing it.
constexpr double most_products = 0x1p24;

constexpr Bound solve_bound = {Basis::policy, "docs/blas-bounds.md, \"Triangular solves\""};
constexpr Bound norm_bound = {Basis::policy, "docs/blas-bounds.md, \"Norms and rotations\""};
constexpr Bound search_bound = {Basis::spec, "the library's definition of the routine"};
constexpr Bound extension_bound = {Basis::policy, "docs/blas-bounds.md, \"What is not read\""};

// The rows that hold an element with a part that fails `is_sound`.
template <class Test>
std::vector<std::size_t> unsound_rows(const Matrix& matrix, Test is_sound) {
  std::set<std::size_t> rows;
  for (std::size_t j = 0; j < matrix.columns; ++j) {
    for (std::size_t i = 0; i < matrix.rows; ++i) {
      const Number value = matrix.at(i, j);
      if (!is_finite(value) || !is_sound(value.real()) || !is_sound(value.imag())) {
        rows.insert(i);
      }
    }
  }
  return {rows.begin(), rows.end()};
}

// The rows that hold something other than small integers, or else those that fail Freivalds' test.
std::vector<std::size_t> suspect_rows(const Formula& residual, const Matrix& got) {
  std::vector<std::size_t> rows = unsound_rows(got, [](double part) {
    return std::abs(part) < 0x1p25 && static_cast<double>(static_cast<std::int32_t>(part)) == part;
  });
  Random random(got.rows);
  std::vector<double> probe(got.columns);
  std::ranges::generate(probe, [&] { return 1 + random.bits() % 4095; });
  return rows.empty() ? nonzero_rows(residual, got.rows, probe) : rows;
}

// The test of equation (i, j) of a system. If unknown (i, j) should be NaN, it tests only that.
WrongSum equation(const System& system, std::size_t i, std::size_t j, bool needs_nan, bool on_right,
                  Expected expected) {
  WrongSum wrong_sum = {};
  const Range range = needs_nan ? Range{i, i + 1} : system.triangle.row(i);
  for (std::size_t l = range.first; l < range.end; ++l) {
    wrong_sum.weights.push_back(
        {on_right ? j : l, on_right ? l : j, needs_nan ? 1 : system.triangle.at(i, l)});
  }
  const Number target = needs_nan ? NAN : system.alpha * system.b.at(i, j);
  expected.real = target.real();
  expected.imag = target.imag();
  wrong_sum.alternatives = expected.alternatives();
  return wrong_sum;
}

}  // namespace

Bound bound_of(Inputs inputs) {
  switch (inputs) {
    case Inputs::random:
      return {Basis::derived, "docs/blas-bounds.md, \"Random inputs\""};
    case Inputs::long_sum:
      return {Basis::policy, "docs/blas-bounds.md, \"Long sums\""};
    case Inputs::extreme:
      return {Basis::policy, "docs/blas-bounds.md, \"Extreme inputs\""};
    case Inputs::nonfinite:
      return {Basis::policy, "docs/blas-bounds.md, \"Infinities and NaN\""};
    case Inputs::alpha_zero:
      return {Basis::spec, "reference BLAS: when alpha is zero, its factors are not referenced"};
    case Inputs::beta_zero:
      return {Basis::spec,
              "reference BLAS: when beta is zero, the output need not be set on input"};
    case Inputs::unreferenced:
      return {Basis::spec, "reference BLAS: the parts of each array that are not referenced"};
    case Inputs::empty:
      return {Basis::spec, "reference BLAS: the quick returns"};
    default:
      return {Basis::derived, "docs/blas-bounds.md, \"Exact inputs\""};
  }
}

Bound Judge::bound() const {
  const Routine& routine = *problem_.routine;
  const Bound usual = bound_of(problem_.inputs);
  if (usual.basis == Basis::spec) {
    return routine.in_reference_blas ? usual : extension_bound;
  }
  if (usual.basis == Basis::policy || routine.oracle.index() == 0) {
    return usual;
  }
  if (routine.is_solve()) {
    return problem_.integers && problem_.scalars.unit_diagonal ? usual : solve_bound;
  }
  return routine.operands.back().form == Form::index_result ? search_bound : norm_bound;
}

std::string Judge::describe_place(const Output& output, std::size_t i, std::size_t j) const {
  std::string text = output.spec.name;
  if (output.got.columns > 1) {
    text += fmt::format("({}, {})", i, j);
  } else if (output.got.rows > 1) {
    text += fmt::format("({})", i);
  }
  return text + (problem_.scalars.batches > 1 ? fmt::format(" of batch {}", output.batch) : "");
}

Strings Judge::explain(Number got, Number before, const Alternatives& alternatives) const {
  const auto has_nan = [](Number value) {
    return std::isnan(value.real()) || std::isnan(value.imag());
  };
  Strings found;
  if (has_nan(got) && has_nan(before)) {
    found.emplace_back(patterns::nan_kept);
  }
  if (has_nan(got) &&
      contains(std::array{Inputs::alpha_zero, Inputs::unreferenced}, problem_.inputs)) {
    found.emplace_back("NaN from inputs that must not be read");
  }
  if (got == before) {
    found.emplace_back(patterns::not_written);
  }
  const std::array parts = {got.real(), got.imag()};
  const std::size_t count = alternatives.front().size();
  if (count == 2 && is_among(std::array{parts[0], -parts[1]}, alternatives)) {
    found.emplace_back("the conjugate");
  }
  explain_number(found, std::span(parts).first(count), alternatives);
  return found;
}

void Judge::illustrate(const WrongMap& map) {
  if (tally_.has_wrong() && !std::exchange(illustrated_, true) &&
      map.error_map().cells.size() > 1) {
    tally_.illustrate(map.error_map());
  }
}

Wanted Judge::choose_sample(const Formula& formula, const Formula& residual, const Output& output,
                            const Arithmetic& arithmetic) {
  const Matrix& got = output.got;
  const std::size_t narrow = std::min(got.rows, got.columns);
  const std::size_t length = blas_oracle::longest_sum(formula);
  const bool is_large =
      static_cast<double>(got.rows * got.columns) * static_cast<double>(length) > most_products;
  const bool by_probe = arithmetic.quantum == 1 && !problem_.nonfinite_element;
  if (narrow < 16 || length < 16 || !(by_probe || is_large)) {
    return nullptr;
  }
  std::vector<std::size_t> suspects =
      by_probe ? suspect_rows(residual, got) : unsound_rows(got, [](double) { return true; });
  if (by_probe && !suspects.empty() && !is_large) {
    return nullptr;
  }
  sampled_ = true;
  suspects.resize(std::min<std::size_t>(suspects.size(), 8));
  // Without the probe, sample four wrapped diagonals, which cross every row and every column.
  const std::size_t period = by_probe ? 0 : narrow / 4;
  const bool is_triangle = output.spec.structure != Structure::general;
  return [=](std::size_t i, std::size_t j) {
    return contains(suspects, i) || (is_triangle && contains(suspects, j)) ||
           (period > 0 && (i + j) % period == 0);
  };
}

void Judge::examine_sums(const Formula& formula, const Output& output,
                         const Arithmetic& arithmetic) {
  WrongMap map(output.spec.name, output.got.rows, output.got.columns);
  const auto judge_one = [&](std::size_t i, std::size_t j, const Sum& sum) {
    Expected expected = arithmetic.expect(sum);
    if (output.reference && std::isfinite(sum.magnitude)) {
      const Number theirs = output.reference->at(i, j);
      expected = {theirs.real(), theirs.imag(), 2 * expected.radius, expected.is_complex};
    }
    const Number got = output.got.at(i, j);
    const bool must_be_real =
        i == j && output.spec.structure == Structure::hermitian && std::isfinite(sum.magnitude);
    const bool right = expected.contains(got) && (!must_be_real || got.imag() == 0);
    map.mark(i, j, right);
    tally_.note(right, [&] {
      Alternatives alternatives = expected.alternatives();
      if (must_be_real) {
        alternatives[0][1] = Allowed::exactly(0);
      }
      wrong_sum_ =
          wrong_sum_.value_or(WrongSum{output.operand, output.batch, {{i, j, 1}}, alternatives});
      return Tally::Evidence{
          bound(), describe_place(output, i, j),
          blas_oracle::describe(got, expected.is_complex) +
              (got == output.before.at(i, j) ? ", as before the call" : ""),
          expected.describe() + (must_be_real ? ", and real on the diagonal" : ""),
          explain(got, output.before.at(i, j), alternatives)};
    });
  };
  Formula residual = formula;
  residual.push_back({-1, output.got});
  for_each_sum(formula, output.stored, choose_sample(formula, residual, output, arithmetic),
               judge_one);
  illustrate(map);
}

void Judge::examine_solution(const System& system, const Output& output,
                             const Arithmetic& arithmetic) {
  const bool on_right = problem_.scalars.on_right;
  const auto oriented = [&](const Matrix& matrix) {
    return on_right ? matrix.transposed() : matrix;
  };
  const Matrix x = oriented(output.got);
  Formula residual = {{1, system.triangle, x}, {-system.alpha, system.b}};
  if (output.reference) {
    residual.back() = {-1, system.triangle, oriented(*output.reference)};
  }
  const std::vector<double> radii =
      problem_.integers ? std::vector<double>(x.columns) : system.residual_bounds(arithmetic);
  const std::vector<bool> nan_dependents =
      problem_.nonfinite_element ? system.nan_dependents() : std::vector<bool>();
  const bool is_complex = arithmetic.type->is_complex;
  const double inexact_results = output.reference ? 2 : 1;
  WrongMap map(output.spec.name, output.got.rows, output.got.columns);
  const auto judge_one = [&](std::size_t i, std::size_t j, const Sum& sum) {
    const bool needs_nan = !nan_dependents.empty() && nan_dependents[j * x.rows + i];
    const Expected expected = {0, 0, radii[j] * inexact_results, is_complex};
    const Number error(static_cast<double>(sum.real), static_cast<double>(sum.imag));
    const bool right = needs_nan ? !is_finite(x.at(i, j)) : expected.contains(error);
    const auto place = on_right ? std::pair(j, i) : std::pair(i, j);
    map.mark(place.first, place.second, right);
    tally_.note(right, [&] {
      if (!wrong_sum_) {
        wrong_sum_ = equation(system, i, j, needs_nan, on_right, expected);
        wrong_sum_->operand = output.operand;
      }
      // A residual does not say what the unknown should be, but only that it is a number.
      const Alternatives a_number = {{Allowed()}};
      return Tally::Evidence{
          bound(), describe_place(output, place.first, place.second),
          fmt::format("{}, with a residual of {}", blas_oracle::describe(x.at(i, j), is_complex),
                      blas_oracle::describe(error, is_complex)),
          needs_nan ? "nan" : "a residual of " + expected.describe(),
          needs_nan ? Strings{}
                    : explain(x.at(i, j), output.before.at(place.first, place.second), a_number)};
    });
  };
  const Output unknown = {output.operand, output.spec, x, x, x};
  for_each_sum(residual, x, choose_sample(residual, residual, unknown, arithmetic), judge_one);
  illustrate(map);
}

void Judge::examine_scalars(const ScalarChecks& checks, const View& view) {
  for (const blas_oracle::ScalarCheck& check : checks) {
    tally_.note(check.allowed.contains(check.got), [&] {
      Strings inputs;
      for (std::size_t i = 0; i < view.before.size(); ++i) {
        const OperandSpec& spec = problem_.routine->operands[i];
        Strings values;
        for (std::size_t l = 0; l < view[i].rows && view[i].rows <= 8; ++l) {
          values.push_back(blas_oracle::describe(view[i].at(l), problem_.type->is_complex));
        }
        if (spec.role != Role::output && !values.empty()) {
          inputs.push_back(fmt::format("{} = [{}]", spec.name, join(values, ", ")));
        }
      }
      inputs.push_back(check.name);
      if (problem_.routine->has(Parameter::result) && !wrong_sum_) {
        wrong_sum_ = WrongSum{view.before.size() - 1, 0, {{0, 0, 1}}, {{check.allowed}}};
      }
      Strings found;
      // How far a wrong index is from the right one means nothing, so no pattern is sought.
      if (problem_.routine->operands.back().form != Form::index_result) {
        explain_number(found, std::array{check.got}, {{check.allowed}});
      }
      return Tally::Evidence{bound(), join(inputs, "; "), describe_number(check.got),
                             check.allowed.describe(), found};
    });
  }
}

void Judge::examine(const View& view, std::size_t batch, std::span<const BlasArray> arrays,
                    const std::vector<Bytes>& reference) {
  const Routine& routine = *problem_.routine;
  // These have several right answers, so the oracle judges them even beside a reference.
  if (const auto* checks = std::get_if<ScalarChecks (*)(const View&)>(&routine.oracle)) {
    return examine_scalars((*checks)(view), view);
  }
  const auto* formulas = std::get_if<Formulas (*)(const View&)>(&routine.oracle);
  std::size_t outputs = 0;
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    const OperandSpec& spec = routine.operands[i];
    if (spec.role == Role::input) {
      continue;
    }
    Output output = {i, spec, arrays[i].storage, view[i], view.after[i], {}, batch};
    if (!reference.empty()) {
      output.reference = arrays[i].inspect(reference[i].data(), batch);
    }
    Arithmetic arithmetic = view.arithmetic;
    arithmetic.type = arrays[i].type;
    if (formulas != nullptr) {
      examine_sums((*formulas)(view).at(outputs++), output, arithmetic);
    } else if (view.alpha == 0.0) {
      examine_sums({}, output, arithmetic);
    } else {
      examine_solution(std::get<System (*)(const View&)>(routine.oracle)(view), output, arithmetic);
    }
  }
}

}  // namespace clvet::blas_suite
