#include "suites/blas/bad_arguments.hpp"

#include "text/strings.hpp"

namespace clvet::blas_suite {
namespace {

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

}  // namespace

std::vector<BadArgument> bad_arguments(const Routine& routine) {
  using enum BadArgument::Kind;
  std::vector<BadArgument> all;
  // No status is documented for the operands of these.
  if (routine.level == Level::scalars || routine.level == Level::images) {
    return all;
  }
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    const OperandSpec& operand = routine.operands[i];
    if (find_named(operand_statuses, operand.name) == nullptr) {
      continue;
    }
    const Statuses& row = row_named(operand_statuses, operand.name);
    const Statuses& older = row_named(operand_statuses, operand.name == "z" ? "y" : operand.name);
    const auto add = [&](const char* prefix, BadArgument::Kind kind, int Statuses::*status) {
      all.push_back({prefix + operand.name, kind, i, row.*status, older.*status});
    };
    add("null_", null_buffer, &Statuses::null_buffer);
    if (operand.form == Form::vector || operand.form == Form::dense || operand.form == Form::band) {
      add(operand.form == Form::vector ? "inc_" : "ld_", bad_stride, &Statuses::bad_stride);
    }
    add("short_", short_buffer, &Statuses::short_buffer);
  }
  return all;
}

}  // namespace clvet::blas_suite
