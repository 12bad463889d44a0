#include "suites/blas/trials.hpp"

#include <fmt/core.h>

#include "suites/blas/libraries.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Bound status_bound = {Basis::spec, "the status codes in clblast_c.h and clBLAS.h"};

// A signalling NaN: reading it spoils a result, and adding to it changes its bits.
constexpr std::uint32_t poison = 0x7FA0'0BAD;

// A call's operands, filled and placed.
class CallTrial : public OperandTrial {
 public:
  std::string describe() const override {
    Words parts;
    const std::array<std::pair<Parameter, std::string>, 5> scalars = {
        {{Parameter::m, fmt::format("m={}", problem_.scalars.m)},
         {Parameter::n, fmt::format("n={}", problem_.scalars.n)},
         {Parameter::k, fmt::format("k={}", problem_.scalars.k)},
         {Parameter::alpha, "alpha=" + describe_number(problem_.scalars.alpha)},
         {Parameter::beta, "beta=" + describe_number(problem_.scalars.beta)}}};
    for (const auto& [parameter, text] : scalars) {
      if (routine().count(parameter) > 0) {
        parts.push_back(text);
      }
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      parts.push_back(fmt::format("off{0}={1} {2}{0}={3}", spec(i).name, argument(i).offset,
                                  spec(i).is_vector() ? "inc" : "ld", argument(i).stride));
    }
    return join(parts, " ");
  }

 protected:
  struct Slot {
    Operand* operand;
    bool rows_are_contiguous;
    std::size_t stride;
  };

  // With `read_only` every operand counts as an input, so any change is damage.
  CallTrial(Case& context, Problem problem, bool read_only)
      : library_(context.subject<Library>()), problem_(std::move(problem)) {
    for (std::size_t i = 0; i < routine().operands.size(); ++i) {
      place(context, i, read_only ? Role::input : spec(i).role);
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      fill(i, context.random);
    }
  }

  const Problem& problem() const { return problem_; }
  const Routine& routine() const { return *problem_.routine; }
  const OperandSpec& spec(std::size_t i) const { return routine().operands[i]; }
  const std::vector<Slot>& slots() const { return slots_; }
  const std::vector<Matrix>& values() const { return values_; }

  virtual Argument argument(std::size_t i) const {
    Operand& operand = *slots_[i].operand;
    return {operand.buffer(), operand.host(), operand.shape().offset, slots_[i].stride};
  }

  int call() {
    std::vector<Argument> arguments;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      arguments.push_back(argument(i));
    }
    const int status = library_.call(routine(), problem_.scalars, arguments);
    if (status == not_implemented) {
      throw Skip("the library does not implement the routine");
    }
    return status;
  }

  // The operand's own indices of element (i, j).
  static std::pair<std::size_t, std::size_t> stored(const Slot& slot, std::size_t i,
                                                    std::size_t j) {
    return slot.rows_are_contiguous ? std::pair(j, i) : std::pair(i, j);
  }

 private:
  void place(Case& context, std::size_t i, Role role) {
    const Scalars& scalars = problem_.scalars;
    const Placement& placement = problem_.placements[i];
    const bool is_vector = spec(i).is_vector();
    const bool transposed =
        spec(i).transpose >= 0 && scalars.transposes.at(spec(i).transpose) != Transpose::n;
    Matrix matrix = {scalars.*spec(i).rows, is_vector ? 1 : scalars.*spec(i).columns};
    Slot slot = {nullptr, !is_vector && (scalars.layout == Layout::row) != transposed};
    const auto [run, runs] = stored(slot, matrix.rows, matrix.columns);
    slot.stride = (is_vector ? 1 : run) + placement.gap;
    const Shape shape = {sizeof(float),
                         placement.offset,
                         {run, runs, 1},
                         {is_vector ? slot.stride : 1, slot.stride, 0},
                         placement.tail};
    slot.operand = &add({spec(i).name, role, shape, context.memory(), bytes_of(poison)});
    slots_.push_back(slot);
    values_.push_back(std::move(matrix));
  }

  void fill(std::size_t index, Random& random) {
    Matrix& matrix = values_[index];
    matrix.by_rows.resize(matrix.rows * matrix.columns);
    matrix.by_columns.resize(matrix.by_rows.size());
    for (std::size_t i = 0; i < matrix.rows; ++i) {
      for (std::size_t j = 0; j < matrix.columns; ++j) {
        const double value = draw_value(problem_.inputs, random);
        matrix.by_rows[i * matrix.columns + j] = matrix.by_columns[j * matrix.rows + i] = value;
        const auto [along, across] = stored(slots_[index], i, j);
        store(slots_[index].operand->initial(along, across), static_cast<float>(value));
      }
    }
  }

  Library& library_;
  Problem problem_;
  std::vector<Slot> slots_;
  std::vector<Matrix> values_;
};

class ValueTrial : public CallTrial {
 public:
  ValueTrial(Case& context, const Problem& problem, Coverage coverage)
      : CallTrial(context, problem, false), coverage_(coverage) {
    // Directed rounding errs by a whole ulp, where rounding to nearest errs by half.
    const bool to_nearest =
        context.on_host || (context.device.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
                            CL_FP_ROUND_TO_NEAREST) != 0;
    unit_roundoff_ = binary32.unit_roundoff() * (to_nearest ? 1 : 2);
  }

  void launch() override {
    if (const int status = call(); status != success) {
      throw Refusal(routine().name, fmt::format("status {}", status));
    }
  }

  Work work() const override {
    Work work = {.flops = routine().flops(problem().scalars)};
    for (const Slot& slot : slots()) {
      work.bytes += static_cast<double>(slot.operand->shape().count() * sizeof(float) *
                                        (slot.operand->role() == Role::in_out ? 2 : 1));
    }
    return work;
  }

 private:
  // Four wrapped diagonals, which cross every row and every column.
  bool is_judged(std::size_t i, std::size_t j) const {
    const Matrix& output = values().back();
    const std::size_t period = std::max<std::size_t>(std::min(output.rows, output.columns) / 4, 1);
    return coverage_ == Coverage::every_element || (i + j) % period == 0;
  }

  Allowed allowed(std::size_t i, std::size_t j, const std::byte* reference) const {
    if (!is_judged(i, j)) {
      return Allowed::near(0, std::numeric_limits<float>::max());
    }
    const oracle::Sum sum = routine().element(problem().scalars, values(), i, j);
    const bool exact = problem().inputs == Inputs::exact && sum.is_exact_in(binary32);
    const double error = exact ? 0 : sum.error(unit_roundoff_);
    return reference == nullptr ? Allowed::near(sum.value, error)
                                : Allowed::near(load<float>(reference), 2 * error);
  }

  Verdict judge_values(const Bytes* reference) const override {
    const Slot& output = slots().back();
    const auto [run, runs, unused] = output.operand->shape().extents;
    Tally tally;
    for (std::size_t across = 0; across < runs; ++across) {
      for (std::size_t along = 0; along < run; ++along) {
        const auto at = stored(output, along, across);
        const std::size_t packed = (across * run + along) * sizeof(float);
        const Allowed permitted =
            allowed(at.first, at.second, reference != nullptr ? &reference->at(packed) : nullptr);
        const auto got = load<float>(output.operand->result(along, across));
        tally.note(permitted.contains(got), [&] {
          const bool unwritten = got == values().back().at(at.first, at.second);
          return Tally::Evidence{
              problem().inputs == Inputs::exact ? oracle::blas_exact_bound
                                                : oracle::blas_random_bound,
              fmt::format("element {}({}, {})", output.operand->name(), at.first, at.second),
              describe_number(got) + (unwritten ? ", as before the call" : ""),
              permitted.describe()};
        });
      }
    }
    return tally.verdict("element");
  }

  Coverage coverage_;
  double unit_roundoff_ = 0;
};

class ErrorTrial : public CallTrial {
 public:
  ErrorTrial(Case& context, const Problem& problem, Breakage breakage)
      : CallTrial(context, problem, true), breakage_(std::move(breakage)) {}

  void launch() override { status_ = call(); }
  Bytes outputs() const override { return bytes_of(status_); }

 private:
  Argument argument(std::size_t i) const override {
    Argument argument = CallTrial::argument(i);
    if (i != breakage_.operand) {
      return argument;
    }
    switch (breakage_.kind) {
      case Breakage::Kind::null_buffer:
        argument.buffer = nullptr;
        break;
      case Breakage::Kind::short_buffer:
        argument.offset += problem().placements[i].tail + 1;
        break;
      case Breakage::Kind::bad_stride:
        argument.stride -= 1;
        break;
    }
    return argument;
  }

  Verdict judge_values(const Bytes* reference) const override {
    const int expected = reference != nullptr ? load<int>(reference->data()) : breakage_.status;
    if (status_ == expected) {
      return std::nullopt;
    }
    return Failure(status_bound,
                   status_ == success ? "a broken call was accepted" : "the status is wrong", "",
                   fmt::format("status {}", status_), fmt::format("status {}", expected));
  }

  Breakage breakage_;
  int status_ = success;
};

}  // namespace

void add_value_trial(Trials& trials, Case& context, const Problem& problem, Coverage coverage) {
  add_trial<ValueTrial>(trials, std::ref(context), problem, coverage);
}

void add_error_trial(Trials& trials, Case& context, const Problem& problem,
                     const Breakage& breakage) {
  if (!context.subject<Library>().has_status_codes()) {
    throw Skip("CBLAS has no status codes");
  }
  add_trial<ErrorTrial>(trials, std::ref(context), problem, breakage);
}

}  // namespace clvet::blas_suite
