// The trial of a call in which one argument is wrong.
#include "record/patterns.hpp"
#include "suites/blas/call_trial.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

// One way to break one argument, and the status that CLBlast and clBLAS document for it.
struct BadArgument {
  enum class Kind { null_buffer, short_buffer, bad_stride };

  std::string name;
  Kind kind;
  std::size_t operand;
  int status;
  int older_status;  // CLBlast before 1.7 gives z the statuses of y
};

struct Statuses {
  std::string_view name;
  int null_buffer;
  int bad_stride;
  int short_buffer;
};

constexpr std::array<Statuses, 7> operand_statuses = {{{"a", -1022, -1016, -1011},
                                                       {"b", -1021, -1015, -1010},
                                                       {"c", -1020, -1014, -1009},
                                                       {"x", -1019, -1013, -1008},
                                                       {"y", -1018, -1012, -1007},
                                                       {"z", -2038, -2037, -2036},
                                                       {"result", -2043, 0, -2042}}};

std::vector<BadArgument> bad_arguments(const Routine& routine) {
  using enum BadArgument::Kind;
  std::vector<BadArgument> all;
  // No library documents a status for the operands of rotg, rotmg or the image routines.
  if (routine.level == Level::scalars || routine.level == Level::images) {
    return all;
  }
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    const OperandSpec& operand = routine.operands[i];
    const Statuses* row = find_named(operand_statuses, operand.name);
    if (row == nullptr) {
      continue;
    }
    const Statuses& older = row_named(operand_statuses, operand.name == "z" ? "y" : operand.name);
    const auto add = [&](const char* prefix, BadArgument::Kind kind, int Statuses::*status) {
      all.push_back({prefix + operand.name, kind, i, row->*status, older.*status});
    };
    add("null_", null_buffer, &Statuses::null_buffer);
    if (has_stride(operand.form)) {
      add(operand.form == Form::vector ? "inc_" : "ld_", bad_stride, &Statuses::bad_stride);
    }
    add("short_", short_buffer, &Statuses::short_buffer);
  }
  return all;
}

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
                            ? c_unchanged(false)
                            : c_status_among({bad_argument_.status, bad_argument_.older_status}));
  }

 private:
  // The status, with that of an older CLBlast mapped to the current one.
  int current_status() const {
    return status() == bad_argument_.older_status ? bad_argument_.status : status();
  }

  void adjust(BlasCall& call) const override {
    const BlasArray& array = arrays()[bad_argument_.operand];
    Argument& argument = call.arguments[bad_argument_.operand];
    switch (bad_argument_.kind) {
      case BadArgument::Kind::null_buffer:
        argument.buffer = nullptr;
        break;
      case BadArgument::Kind::short_buffer:
        // A library need not require a band's unreferenced last corner, so cut a whole column.
        for (std::size_t& offset : argument.offsets) {
          offset += array.shape.tail + (array.spec->form == Form::band ? array.storage.leading : 1);
        }
        break;
      case BadArgument::Kind::bad_stride:
        argument.stride -= 1;
        break;
    }
  }

  Verdict judge_values(const Bytes* reference) const override {
    const int expected = reference != nullptr ? load<int>(reference->data()) : bad_argument_.status;
    if (current_status() == expected) {
      return judge_unchanged(status_bound);
    }
    const bool accepted = status() == success;
    return Failure(status_bound, accepted ? "a broken call was accepted" : "the status is wrong",
                   "", fmt::format("status {}", status()), fmt::format("status {}", expected),
                   accepted ? patterns::accepted : patterns::wrong_code);
  }

  BadArgument bad_argument_;
};

}  // namespace

Strings bad_argument_names(const Routine& routine) {
  return names_of(bad_arguments(routine));
}

void add_error_trial(Trials& trials, Case& context, const BlasProblem& problem) {
  const BadArgument bad = row_named(bad_arguments(*problem.routine), context.id.at("broken"));
  const Conventions conventions = context.subject<Library>().conventions();
  if (!contains(conventions.checked_operands, problem.routine->operands[bad.operand].name)) {
    throw Skip(conventions.no_status_reason);
  }
  add_trial<ErrorTrial>(trials, std::ref(context), problem, bad);
}

}  // namespace clvet::blas_suite
