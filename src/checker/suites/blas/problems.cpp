#include "suites/blas/problems.hpp"

#include "suites/blas/sizes.hpp"
#include "suites/blas/values.hpp"
#include "suites/blas/variants.hpp"

namespace clvet::blas_suite {
namespace {

using BlasProblems = std::vector<BlasProblem>;
using Scaling = std::array<double, 2>;

bool has_alpha(const Routine& routine) {
  return routine.has_any({Parameter::alpha, Parameter::real_alpha, Parameter::alphas});
}

bool has_beta(const Routine& routine) {
  return routine.has_any({Parameter::beta, Parameter::real_beta, Parameter::betas});
}

std::vector<Scaling> scalings(Degree degree) {
  switch (degree) {
    case Degree::linear:
      return {{1, 1}, {-1, -1}};
    case Degree::square:
      return {{0.5, 0.5}, {-0.5, -0.5}};
    case Degree::bilinear:
      return {{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {0.5, 0.5}, {-0.5, -0.5}, {1, -1}, {-1, 1}};
    case Degree::quotient:
      return {{0, 1}, {0, -1}, {1, 1}, {-1, -1}};
    default:
      return {{1, 1}, {-1, -1}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, -1}, {-1, 1}};
  }
}

class ProblemGenerator {
 public:
  ProblemGenerator(const Routine& routine, Case& context, Inputs inputs)
      : routine_(routine),
        type_(row_named(blas_oracle::types, context.id.at("type"))),
        inputs_(inputs),
        context_(context),
        random_(context.random) {}

  // One variant, at many sizes.
  BlasProblems many_sizes() {
    const bool integers = inputs_ == Inputs::exact;
    BlasProblems problems;
    for (const Size& size : edge_sizes(routine_, context_.full, random_)) {
      problems.push_back(at_size(context_.id, size, integers));
      problems.push_back(scattered(at_size(context_.id, size, integers)));
    }
    if (integers && has_alpha(routine_)) {
      add_common_scalars(problems);
    }
    // Large sizes cost more than all the rest, so two opposite variants stand for the others.
    const std::vector<CaseId> all = variants(CaseId("blas", routine_.name)
                                                 .with("type", type_.name)
                                                 .with("inputs", context_.id.at("inputs")));
    if (context_.full || context_.id == all.front() || context_.id == all.back()) {
      add_large(problems, integers);
    }
    return problems;
  }

  // One variant, adding up equal terms. docs/blas-bounds.md explains the choice of terms.
  BlasProblems long_sums() {
    BlasProblems problems;
    if (type_.part.size == 2 && long_sum_length(routine_) > 1U << type_.part.format().precision) {
      // Five rows and columns make the product large enough for CLBlast's second GEMM kernel.
      problems.push_back(sum_of(1.0 / 4, 5));
    }
    problems.push_back(scattered(sum_of(9.0 / 32, 2)));
    return problems;
  }

  // Every variant, at a few sizes.
  BlasProblems every_variant() {
    const std::vector<CaseId> all = variants(context_.id);
    const Sizes& sizes = ladder_.probes;
    const std::size_t size_count = inputs_ >= Inputs::empty ? 1 : sizes.size();
    // Zeros in a triangular system would leave it open how far a NaN must spread.
    const bool integers = inputs_ != Inputs::nonfinite || !routine_.is_solve();
    BlasProblems problems;
    for (std::size_t s = 0; s < size_count; ++s) {
      for (const CaseId& variant : all) {
        const BlasProblem plain = at_size(variant, sizes[s], integers);
        const BlasProblems varied = variations(s == 2 ? scattered(plain) : plain);
        if (s == 0 || all.size() <= 4 || context_.full) {
          problems.insert(problems.end(), varied.begin(), varied.end());
        } else {
          problems.push_back(random_.pick(varied));
        }
      }
    }
    return problems;
  }

  // Integers are checked first, since at these sizes the bound on reals would hide a lost term.
  BlasProblems benchmark() {
    Scalars scalars = variant_of(context_.id);
    set_timed_size(scalars, routine_, context_.size);
    scalars.batches = parse_unsigned(context_.id.find("batches").value_or("1")).value_or(1);
    const BlasProblem exact = with_numbers(scalars, true);
    BlasProblem timed = with_numbers(scalars, false);
    timed.inputs = Inputs::random;
    timed.timed = true;
    const bool rotates = routine_.has(Parameter::cosine);
    std::ranges::fill(timed.scalars.alphas, type_.round(rotates ? 0.6 : -1));
    const auto beta = parse_unsigned(context_.id.find("beta").value_or(""));
    std::ranges::fill(timed.scalars.betas,
                      beta ? static_cast<double>(*beta) : type_.round(rotates ? 0.8 : 0.5));
    return {exact, timed};
  }

 private:
  std::vector<CaseId> variants(const CaseId& stem) const {
    return combinations(stem, variant_axes(routine_, type_.is_complex));
  }

  BlasProblem with_numbers(Scalars scalars, bool integers) {
    const auto draw = [&](std::vector<Number>& values, Parameter real, Parameter listed) {
      const Type& type = routine_.has(real) ? type_.real() : type_;
      for (std::size_t i = 0; i < scalars.batches; ++i) {
        const bool is_new = i == 0 || routine_.has(listed);
        values.push_back(is_new ? draw_scalar(type, integers, random_) : values.front());
      }
    };
    draw(scalars.alphas, Parameter::real_alpha, Parameter::alphas);
    draw(scalars.betas, Parameter::real_beta, Parameter::betas);
    // Some solvers divide by alpha, which must then be exact too.
    if (integers && routine_.is_solve()) {
      Number& alpha = scalars.alphas.front();
      const double size = std::min(std::abs(alpha.real()), 2.0);
      alpha = type_.round({std::copysign(size, alpha.real()), std::copysign(size, alpha.imag())});
    }
    // A simulator checks each access itself, and a tail would hide a stray read from it.
    const Placement placement = context_.device.is_simulator() ? Placement{.tail = 0} : Placement{};
    const std::vector placements(routine_.operands.size(), placement);
    return {&routine_, &type_, inputs_, scalars, placements, integers};
  }

  BlasProblem at_size(const CaseId& variant, const Size& size, bool integers) {
    Scalars scalars = variant_of(variant);
    set_size(scalars, routine_, size, random_);
    // Only `exact` dilates, so that a defect in dilation does not fail the other cases too.
    if (inputs_ != Inputs::exact) {
      scalars.window.down.dilation = scalars.window.across.dilation = 1;
    }
    return with_numbers(scalars, integers);
  }

  BlasProblem sum_of(double repeated, std::size_t breadth) {
    Scalars scalars = variant_of(context_.id);
    set_long_sum_size(scalars, routine_, breadth);
    BlasProblem problem = with_numbers(scalars, true);
    problem.repeated = repeated;
    std::ranges::fill(problem.scalars.alphas, 1);
    std::ranges::fill(problem.scalars.betas, 0);
    return problem;
  }

  // Gives the operands random offsets, strides and directions.
  BlasProblem scattered(BlasProblem problem) {
    // On a single vector, BLAS gives a negative increment no useful meaning.
    const bool may_reverse = routine_.operands.size() > (routine_.has(Parameter::result) ? 2 : 1);
    for (Placement& placement : problem.placements) {
      placement.offset = random_.between(0, 19);
      placement.gap = random_.between(0, 3);
      placement.reversed = random_.bits() % 3 == 0 && may_reverse;
    }
    // For real numbers the conjugate transpose is another name of the plain one.
    for (Transpose& transpose : problem.scalars.transposes) {
      if (random_.bits() % 3 == 0 && transpose == Transpose::t && !type_.is_complex) {
        transpose = Transpose::c;
      }
    }
    return problem;
  }

  // Libraries have special paths for an alpha of 1 and a beta of 0 or 1.
  void add_common_scalars(BlasProblems& problems) {
    for (const Size& size : ladder_.probes) {
      for (int beta = has_beta(routine_) ? 0 : 1; beta <= 1; ++beta) {
        Scalars& scalars = problems.emplace_back(at_size(context_.id, size, true)).scalars;
        std::ranges::fill(scalars.alphas, 1);
        std::ranges::fill(scalars.betas, beta);
      }
    }
  }

  void add_large(BlasProblems& problems, bool integers) {
    for (const Size& size : integers ? long_sizes(routine_) : Sizes{}) {
      problems.push_back(at_size(context_.id, size, true));
      problems.push_back(scattered(at_size(context_.id, size, true)));
    }
    for (const Size& size : integers ? product_shapes(routine_, type_, context_.full) : Sizes{}) {
      problems.push_back(at_size(context_.id, size, true));
    }
    for (const Sizes& sizes : {ladder_.large, context_.full ? ladder_.larger : Sizes{}}) {
      for (const Size& size : sizes) {
        problems.emplace_back(at_size(context_.id, size, integers)).sparse = !integers;
      }
    }
  }

  // Derives the problems of this class of inputs from one ordinary problem.
  BlasProblems variations(const BlasProblem& plain) {
    switch (inputs_) {
      case Inputs::extreme:
        return with_extreme_scales(plain);
      case Inputs::nonfinite:
        return with_nonfinite(plain);
      case Inputs::alpha_zero:
      case Inputs::beta_zero:
        return with_zero_scalars(plain);
      case Inputs::unreferenced:
        return {plain, scattered(plain)};
      case Inputs::minimal:
        return with_minimal_buffers(plain);
      case Inputs::empty:
        return with_zero_sizes(plain);
      default:
        return {plain};
    }
  }

  BlasProblems with_extreme_scales(const BlasProblem& plain) const {
    BlasProblems problems;
    for (const Scaling& scaling : scalings(routine_.degree)) {
      // A unit diagonal cannot be scaled with the rest of its matrix.
      if (!plain.scalars.unit_diagonal || scaling[0] == 0) {
        problems.emplace_back(plain).scaling = scaling;
      }
    }
    return problems;
  }

  BlasProblems with_nonfinite(const BlasProblem& plain) const {
    BlasProblems problems;
    for (std::size_t i = 0; i < routine_.operands.size(); ++i) {
      const OperandSpec& operand = routine_.operands[i];
      if (operand.role == Role::output || operand.content == Content::rotation) {
        continue;
      }
      // Libraries disagree on where a NaN ranks, and on what dividing by a complex infinity gives.
      if (operand.content != Content::ranked && operand.content != Content::ordered) {
        problems.emplace_back(plain).nonfinite_element = {i, std::nan("")};
      }
      if (!routine_.is_solve()) {
        problems.emplace_back(plain).nonfinite_element = {i, HUGE_VAL};
      }
    }
    return problems;
  }

  BlasProblems with_zero_scalars(BlasProblem problem) const {
    const bool of_alpha = inputs_ == Inputs::alpha_zero;
    std::ranges::fill(of_alpha ? problem.scalars.alphas : problem.scalars.betas, 0);
    BlasProblems problems = {problem};
    if (has_beta(routine_)) {
      Scalars& scalars = problems.emplace_back(problem).scalars;
      std::ranges::fill(of_alpha ? scalars.betas : scalars.alphas, 1);
    }
    if (has_beta(routine_) && of_alpha) {
      std::ranges::fill(problems.emplace_back(problem).scalars.betas, 0);
    }
    return problems;
  }

  BlasProblems with_minimal_buffers(const BlasProblem& plain) {
    BlasProblems problems = {plain, scattered(plain)};
    if (routine_.has_any({Parameter::bandwidth, Parameter::kl})) {
      BlasProblem& diagonal = problems.emplace_back(plain);
      diagonal.scalars.k = diagonal.scalars.kl = diagonal.scalars.ku = 0;
      diagonal.placements.assign(plain.placements.size(), {});
    }
    for (BlasProblem& problem : problems) {
      for (Placement& placement : problem.placements) {
        placement.tail = 0;
      }
    }
    return problems;
  }

  BlasProblems with_zero_sizes(BlasProblem plain) const {
    plain.scalars.window.down = {plain.scalars.m};
    plain.scalars.window.across = {plain.scalars.n};
    std::vector<std::size_t Scalars::*> dimensions = routine_.dimensions();
    if (routine_.has(Parameter::batches)) {
      dimensions.push_back(&Scalars::batches);
    }
    BlasProblems problems;
    for (const auto dimension : dimensions) {
      Scalars& scalars = problems.emplace_back(plain).scalars;
      scalars.*dimension = 0;
      scalars.window.down.pixels = scalars.m;
      scalars.window.across.pixels = scalars.n;
    }
    return problems;
  }

  const Routine& routine_;
  const Type& type_;
  Inputs inputs_;
  const Case& context_;
  Random& random_;
  Ladder ladder_ = ladder_of(routine_);
};

}  // namespace

bool applies(Inputs inputs, const Routine& routine) {
  switch (inputs) {
    case Inputs::long_sum:
      return routine.sums();
    case Inputs::alpha_zero:
      return has_alpha(routine);
    case Inputs::beta_zero:
      return has_beta(routine);
    case Inputs::nonfinite:
    case Inputs::empty:
      return routine.level != Level::scalars;
    default:
      return true;
  }
}

BlasProblems checked_problems(const Routine& routine, Case& context) {
  const auto* name = std::ranges::find(inputs_names, context.id.at("inputs"));
  const auto inputs = static_cast<Inputs>(name - inputs_names.begin());
  ProblemGenerator generator(routine, context, inputs);
  if (inputs == Inputs::long_sum) {
    return generator.long_sums();
  }
  BlasProblems problems =
      inputs <= Inputs::random ? generator.many_sizes() : generator.every_variant();
  for (std::size_t i = 0; i < problems.size(); ++i) {
    problems[i].ordinal = i;
  }
  return problems;
}

BlasProblems timed_problems(const Routine& routine, Case& context) {
  return ProblemGenerator(routine, context, Inputs::exact).benchmark();
}

}  // namespace clvet::blas_suite
