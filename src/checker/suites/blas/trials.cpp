#include "suites/blas/trials.hpp"

#include "record/patterns.hpp"
#include "suites/blas/call_trial.hpp"
#include "suites/blas/reproducer.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Bound status_bound = {Basis::spec, "the status codes in clblast_c.h and clBLAS.h"};

Failure wrong_status(int got, int expected) {
  return {status_bound,
          got == success ? "a broken call was accepted" : "the status is wrong",
          "",
          fmt::format("status {}", got),
          fmt::format("status {}", expected),
          got == success ? patterns::accepted : patterns::wrong_code};
}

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
  // By custom, only the leading order counts.
  return products > 0 ? products : others;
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
    for (const Slot& slot : slots()) {
      if (slot.spec->role != Role::input) {
        const std::byte* first = slot.operand->result(0);
        slot.for_each([&](std::size_t, std::size_t, std::size_t, std::size_t byte) {
          bytes.insert(bytes.end(), first + byte, first + byte + slot.type->size());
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
    for (const Slot& slot : slots()) {
      work.bytes +=
          static_cast<double>(slot.storage.count() * slot.starts.size() * slot.type->size() *
                              (slot.spec->role == Role::in_out ? 2 : 1));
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
      const auto output = std::find_if(slots().begin(), slots().end(), [](const Slot& slot) {
        return slot.spec->role != Role::input;
      });
      for (const Formula& formula : (*formulas)(view(0))) {
        flops += real_flops(formula, output->storage);
      }
    }
    return flops;
  }

  // A reference's `outputs`, stored as ours are.
  std::vector<Bytes> unpack(const Bytes& packed) const {
    std::vector<Bytes> buffers(slots().size());
    const std::byte* next = packed.data();
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const Slot& slot = slots()[i];
      if (slot.spec->role != Role::input) {
        buffers[i].resize(slot.buffer_size());
        slot.for_each([&](std::size_t, std::size_t, std::size_t, std::size_t byte) {
          std::memcpy(&buffers[i][byte], next, slot.type->size());
          next += slot.type->size();
        });
      }
    }
    return buffers;
  }

  Judge examine(const Bytes* reference) const {
    std::vector<Outline> stored;
    for (const Slot& slot : slots()) {
      stored.push_back(slot.storage);
    }
    // Each library has its own convention for zero sizes, so those are the oracle's to judge.
    const bool compares = reference != nullptr && problem().inputs != Inputs::empty;
    const std::vector<Bytes> buffers = compares ? unpack(*reference) : std::vector<Bytes>();
    Judge judge(problem());
    for (std::size_t batch = 0; batch < problem().scalars.batches; ++batch) {
      std::vector<Matrix> theirs;
      theirs.reserve(buffers.size());
      for (std::size_t i = 0; i < buffers.size(); ++i) {
        theirs.push_back(buffers[i].empty() ? Matrix()
                                            : slots()[i].inspect(buffers[i].data(), batch));
      }
      judge.examine(view(batch), batch, stored, theirs);
    }
    return judge;
  }

  Verdict judge_values(const Bytes* reference) const override {
    if (status() != success) {
      return judge_unchanged(status_bound);
    }
    for (const Slot& slot : slots()) {
      if (Verdict damage = slot.find_stray_write()) {
        return damage;
      }
    }
    const Verdict verdict = changes_nothing(problem()) ? judge_unchanged(bound_of(Inputs::empty))
                                                       : examine(reference).verdict();
    return verdict ? verdict : judge_event();
  }

  std::vector<int> permitted_statuses() const {
    std::vector<int> statuses = {success};
    if (problem().inputs == Inputs::empty) {
      const std::vector<int>& refusals = conventions().empty_statuses;
      statuses.insert(statuses.end(), refusals.begin(), refusals.end());
    }
    return statuses;
  }

  std::string c_verdict_on_result() const {
    const bool computes = status() == success && !changes_nothing(problem());
    if (std::string damage = c_unchanged(slots(), computes); !damage.empty()) {
      return damage;
    }
    if (const auto wrong_sum = computes ? examine(nullptr).wrong_sum() : std::nullopt) {
      const std::size_t first_index = problem().scalars.n > 0 ? conventions().first_index : 0;
      return c_wrong_sum(slots()[wrong_sum->operand], *wrong_sum, first_index);
    }
    return has_event() ? "" : c_has_event();
  }
};

class ErrorTrial : public CallTrial {
 public:
  ErrorTrial(Case& context, const BlasProblem& problem, BadArgument bad_argument)
      : CallTrial(context, problem), bad_argument_(std::move(bad_argument)) {}

  std::string describe() const override {
    return CallTrial::describe() + "; then broken as " + bad_argument_.name;
  }
  Bytes outputs() const override { return bytes_of(current_status()); }

  std::string reproducer(bool has_result) const override {
    return program_with(has_result && current_status() == bad_argument_.status
                            ? c_unchanged(slots(), false)
                            : c_status_among({bad_argument_.status, bad_argument_.older_status}));
  }

 private:
  int current_status() const {
    return status() == bad_argument_.older_status ? bad_argument_.status : status();
  }

  void amend(BlasCall& call) const override {
    const Slot& slot = slots()[bad_argument_.operand];
    Argument& argument = call.arguments[bad_argument_.operand];
    switch (bad_argument_.kind) {
      case BadArgument::Kind::null_buffer:
        argument.buffer = nullptr;
        break;
      case BadArgument::Kind::short_buffer:
        // A band ends in a corner that is not referenced, so a library need not ask for that.
        for (std::size_t& offset : argument.offsets) {
          offset += slot.shape.tail + (slot.spec->form == Form::band ? slot.storage.leading : 1);
        }
        break;
      case BadArgument::Kind::bad_stride:
        argument.stride -= 1;
        break;
    }
  }

  Verdict judge_values(const Bytes* reference) const override {
    const int expected = reference != nullptr ? load<int>(reference->data()) : bad_argument_.status;
    return current_status() == expected ? judge_unchanged(status_bound)
                                        : wrong_status(status(), expected);
  }

  BadArgument bad_argument_;
};

}  // namespace

void add_value_trial(Trials& trials, Case& context, const BlasProblem& problem) {
  add_trial<ValueTrial>(trials, std::ref(context), problem);
}

void add_error_trial(Trials& trials, Case& context, const BlasProblem& problem,
                     const BadArgument& bad_argument) {
  const Conventions conventions = context.subject<Library>().conventions();
  if (!contains(conventions.checked_operands,
                problem.routine->operands[bad_argument.operand].name)) {
    throw Skip(conventions.no_status_reason);
  }
  add_trial<ErrorTrial>(trials, std::ref(context), problem, bad_argument);
}

}  // namespace clvet::blas_suite
