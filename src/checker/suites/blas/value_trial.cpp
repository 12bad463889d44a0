// The trial of a legal call.
#include "suites/blas/call_trial.hpp"
#include "suites/blas/judge.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

// With a zero size BLAS changes nothing, except that an empty sum is zero.
bool changes_nothing(const BlasProblem& problem) {
  const bool has_empty_sums = problem.routine->has(Parameter::result) ||
                              (problem.routine->has(Parameter::k) && problem.scalars.k == 0);
  return problem.inputs == Inputs::empty && !has_empty_sums;
}

double real_flops(const Formula& formula, const Outline& output) {
  const auto elements = static_cast<double>(output.count());
  double products = 0;
  double others = -elements;
  for (const blas_oracle::Term& term : formula) {
    if (term.is_product()) {
      products += 2 * elements * static_cast<double>(term.left.count()) /
                  static_cast<double>(term.left.rows) * static_cast<double>(term.right->count()) /
                  static_cast<double>(term.right->rows * term.right->columns);
    }
    others += elements * (1 + (term.scale != 1.0 ? 1 : 0) + (term.right ? 1 : 0));
  }
  // Published flop counts keep only the leading order, and so do we.
  return products > 0 ? products : others;
}

// In a reproducer, a complex element is a real part followed by an imaginary part.
std::string c_wrong_sum(const BlasArray& array, const WrongSum& wrong_sum,
                        std::size_t first_index) {
  const std::size_t parts = array.shape.element_size / array.type->part.size;
  Strings real;
  Strings imag;
  for (const auto& [i, j, weight] : wrong_sum.weights) {
    const std::size_t element =
        array.shape.offset + array.starts[wrong_sum.batch] + array.storage.index(i, j);
    const auto add = [&](Strings& terms, double factor, std::size_t part) {
      const std::string value = c_value(
          array.type->part, fmt::format("{}[{}]", array.spec->name, element * parts + part));
      if (factor != 0) {
        terms.push_back(factor == 1 ? value : fmt::format("(long double){} * {}", factor, value));
      }
    };
    add(real, weight.real(), 0);
    add(real, -weight.imag(), 1);
    add(imag, weight.imag(), 0);
    add(imag, weight.real(), 1);
  }
  Strings expressions = {join(real, " +\n    ")};
  if (array.type->is_complex) {
    expressions.push_back(join(imag, " +\n    "));
  }
  if (array.spec->form == Form::index_result && first_index > 0) {
    expressions.front() += fmt::format(" - {}.0", first_index);
  }
  return c_verdict(expressions, wrong_sum.alternatives);
}

class ValueTrial : public CallTrial {
 public:
  ValueTrial(Case& context, const BlasProblem& problem) : CallTrial(context, problem) {}

  void launch() override {
    CallTrial::launch();
    if (!contains(permitted_statuses(), status())) {
      throw Refusal(problem().routine->name, fmt::format("status {}", status()));
    }
  }

  // The outputs' elements, in an order that does not depend on how they are stored.
  Bytes outputs() const override {
    Bytes bytes;
    for (const BlasArray& array : arrays()) {
      if (array.spec->role != Role::input) {
        const std::byte* first = array.operand->result(0);
        array.for_each([&](std::size_t, std::size_t, std::size_t, std::size_t byte) {
          bytes.insert(bytes.end(), first + byte, first + byte + array.type->size());
        });
      }
    }
    return bytes;
  }

  std::string reproducer(bool has_result) const override {
    return program_with(has_result ? c_verdict_on_result() : c_status_among(permitted_statuses()));
  }

  Work work() const override {
    Work work = {.flops = flops_of_a_batch() * static_cast<double>(problem().scalars.batches) *
                          (problem().type->is_complex ? 4 : 1)};
    for (const BlasArray& array : arrays()) {
      const std::size_t bytes = array.storage.count() * array.starts.size() * array.type->size();
      work.bytes += static_cast<double>(array.spec->role == Role::in_out ? 2 * bytes : bytes);
    }
    return work;
  }

 private:
  double flops_of_a_batch() const {
    const Oracle& oracle = problem().routine->oracle;
    if (const auto* solve = std::get_if<System (*)(const View&)>(&oracle)) {
      const System system = (*solve)(view(0));
      return static_cast<double>((2 * system.triangle.count() - system.b.rows) * system.b.columns);
    }
    double flops = 0;
    if (const auto* formulas = std::get_if<Formulas (*)(const View&)>(&oracle)) {
      const auto output = std::ranges::find_if(
          arrays(), [](const BlasArray& array) { return array.spec->role != Role::input; });
      for (const Formula& formula : (*formulas)(view(0))) {
        flops += real_flops(formula, output->storage);
      }
    }
    return flops;
  }

  // Copies a reference's `outputs` into buffers that are laid out like the subject's.
  std::vector<Bytes> unpack(const Bytes& packed) const {
    std::vector<Bytes> buffers(arrays().size());
    const std::byte* next = packed.data();
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const BlasArray& array = arrays()[i];
      if (array.spec->role != Role::input) {
        buffers[i].resize(array.buffer_size());
        array.for_each([&](std::size_t, std::size_t, std::size_t, std::size_t byte) {
          std::memcpy(&buffers[i][byte], next, array.type->size());
          next += array.type->size();
        });
      }
    }
    return buffers;
  }

  Judge examine(const Bytes* reference) const {
    // Each library has its own convention for zero sizes, so the oracle judges those.
    const bool compares = reference != nullptr && problem().inputs != Inputs::empty;
    const std::vector<Bytes> buffers = compares ? unpack(*reference) : std::vector<Bytes>();
    Judge judge(problem());
    for (std::size_t batch = 0; batch < problem().scalars.batches; ++batch) {
      judge.examine(view(batch), batch, arrays(), buffers);
    }
    return judge;
  }

  Verdict judge_values(const Bytes* reference) const override {
    if (status() != success) {
      return judge_unchanged(status_bound);
    }
    for (const BlasArray& array : arrays()) {
      if (Verdict damage = array.find_stray_write()) {
        return damage;
      }
    }
    const Verdict verdict = changes_nothing(problem()) ? judge_unchanged(bound_of(Inputs::empty))
                                                       : examine(reference).verdict();
    return verdict ? verdict : judge_event();
  }

  std::vector<int> permitted_statuses() const {
    std::vector<int> statuses =
        problem().inputs == Inputs::empty ? conventions().empty_statuses : std::vector<int>();
    statuses.insert(statuses.begin(), success);
    return statuses;
  }

  std::string c_verdict_on_result() const {
    const bool computes = status() == success && !changes_nothing(problem());
    if (std::string damage = c_unchanged(computes); !damage.empty()) {
      return damage;
    }
    if (const auto wrong_sum = computes ? examine(nullptr).wrong_sum() : std::nullopt) {
      const std::size_t first_index = problem().scalars.n > 0 ? conventions().first_index : 0;
      return c_wrong_sum(arrays()[wrong_sum->operand], *wrong_sum, first_index);
    }
    return has_event() ? "" : c_verdict({"event != NULL"}, {{Allowed::exactly(1)}});
  }
};

}  // namespace

void add_value_trial(Trials& trials, Case& context, const BlasProblem& problem) {
  add_trial<ValueTrial>(trials, std::ref(context), problem);
}

}  // namespace clvet::blas_suite
