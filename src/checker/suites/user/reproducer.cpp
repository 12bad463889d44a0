#include "suites/user/reproducer.hpp"

#include "suites/user/arrangement.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

using Form = Violation::Form;

constexpr std::size_t most_embedded_mebibytes = 16;
constexpr int tries_at_a_race = 200;

constexpr std::string_view row_order_definition = R"(
static size_t row_width;

static int compare_rows(const void* one, const void* other) {
  for (size_t i = 0; i < row_width; ++i) {
    const long double a = ((const long double*)one)[i], b = ((const long double*)other)[i];
    if (a != b && !(isnan(a) && isnan(b))) {
      return a < b || isnan(b) ? -1 : 1;
    }
  }
  return 0;
}
)";

// In C, the values of one result as they are compared, in a table that has a row for each element.
class ComparedTable {
 public:
  // Adds the statements that fill it, which follow the launch.
  ComparedTable(Script& script, const Launch& launch, const Violation& violation,
                std::size_t length)
      : slot_(launch.how().problem->slots[violation.slot]),
        name_(script.distinct("compared")),
        rows_(length) {
    const std::vector<Slot>& slots = launch.how().problem->slots;
    for (const std::size_t index : violation.sorted_with) {
      first_column_ = index == violation.slot ? width_ : first_column_;
      width_ += slots[index].type.lanes;
    }
    std::string text = fmt::format("static long double {}[{} * {}];\n", name_, rows_ + 1, width_);
    std::size_t column = 0;
    for (const std::size_t index : violation.sorted_with) {
      text += c_gather(slots[index], launch.arrays().at(launch.how().final_storage(index)), column);
      column += slots[index].type.lanes;
    }
    if (slot_.written->compare == Compare::any_order) {
      script.define(row_order_definition);
      text += fmt::format("row_width = {0};\nqsort({1}, {2}, {0} * sizeof {1}[0], compare_rows);\n",
                          width_, name_, rows_);
    } else if (slot_.written->compare == Compare::sum) {
      text += c_sum();
      rows_ = 1;
    }
    script.step(std::string(trim(text)), {});
  }

  std::size_t count() const { return rows_ * slot_.type.lanes; }

  std::string at(const std::string& index) const {
    return width_ == slot_.type.lanes ? fmt::format("{}[{}]", name_, index)
                                      : fmt::format("{0}[{1} / {2} * {3} + {4} + {1} % {2}]", name_,
                                                    index, slot_.type.lanes, width_, first_column_);
  }

 private:
  std::string c_gather(const Slot& part, const DeviceArray& array, std::size_t column) const {
    Strings offsets;
    for (const std::size_t offset : part.lane_offsets) {
      offsets.push_back(std::to_string(part.offset + offset));
    }
    return fmt::format(
        "for (size_t i = 0; i != {0}; ++i) {{\n  static const size_t offsets[] = {{{1}}};\n"
        "  {2} value;\n  memcpy(&value, {3} + i / {4} * {5} + offsets[i % {4}], sizeof value);\n"
        "  {6}[i / {4} * {7} + {8} + i % {4}] = {9};\n}}\n",
        rows_ * part.type.lanes, join(offsets, ", "), c_name(part.type), array.c_bytes(),
        part.type.lanes, part.stride, name_, width_, column, c_value(part.type, "value"));
  }

  // The sum of 64-bit integers wraps.
  std::string c_sum() const {
    const std::string type = c_name(sum_type(slot_.type));
    return fmt::format(
        "for (size_t lane = 0; lane < {0}; ++lane) {{\n  {1} sum = 0;\n"
        "  for (size_t i = 0; i != {2}; ++i) {{\n    sum += {3}{4}[i * {0} + lane];\n  }}\n"
        "  {4}[lane] = ({5})sum;\n}}\n",
        width_, slot_.type.is_real() ? "long double" : "cl_ulong", rows_,
        slot_.type.is_real() ? "" : "(cl_ulong)(" + type + ")", name_, type);
  }

  const Slot& slot_;
  std::string name_;
  std::size_t rows_;
  std::size_t width_ = 0;
  std::size_t first_column_ = 0;
};

// Statements that return 1 if the two tables differ in value `k`.
std::string c_difference(const Violation& violation, const ComparedTable& first,
                         const ComparedTable& second) {
  const Slot& slot = violation.run.problem->slots[violation.slot];
  return fmt::format(
      "const long double one = {0};\nconst long double other = {1};\n"
      "if ({4}(one != other && !(one - other <= {2} && other - one <= {2}) &&\n"
      "     !(isnan(one) && isnan(other)))) {{\n"
      "  printf(\"got      %.20Lg and %.20Lg for value %zu of {3}\\nexpected at most {2} "
      "apart\\n\",\n"
      "      one, other, k);\n  return 1;\n}}\n",
      first.at("k"), second.at("k"), c_number(violation.slack), slot.name(),
      slot.written->compare == Compare::bits ? "!signbit(one) != !signbit(other) ||\n    " : "");
}

// Adds the second launch.
std::string add_verdict_on_two(Script& script, const Violation& violation, const Launch& first,
                               Launch& second) {
  const ComparedTable ours(script, first, violation, violation.lengths[0]);
  const char* agreed = "puts(\"the results agree, as expected\");\nreturn 0;\n";
  const auto run_second = [&] {
    second.run();
    return ComparedTable(script, second, violation, violation.lengths[1]);
  };
  if (violation.form == Form::difference) {
    return fmt::format("const size_t k = {};\n{}{}", violation.index,
                       c_difference(violation, ours, run_second()), agreed);
  }
  script.repeat(tries_at_a_race, [&] {
    const std::string difference = c_difference(violation, ours, run_second());
    script.step(fmt::format("for (size_t k = 0; k < {}; ++k) {{\n{}\n}}", ours.count(),
                            indented(difference)),
                {});
  });
  return agreed;
}

std::string add_verdict(Script& script, const Violation& violation, const Launch& launch) {
  const Slot& slot = violation.run.problem->slots[violation.slot];
  const bool is_damage = violation.form == Form::overrun || violation.form == Form::changed_input;
  const DeviceArray& array =
      launch.arrays().at(is_damage ? slot.storage : violation.run.final_storage(violation.slot));
  const std::string value = fmt::format("value {} of {}", violation.index, slot.name());
  const auto equals = [&](const std::string& other) {
    return fmt::format("(memcmp({} + {}, {}, {}) == 0)", array.c_bytes(),
                       slot.byte_of(violation.index), other, slot.type.size);
  };
  const std::string is_unchanged =
      equals(fmt::format("{} + {}", array.c_bytes(true), slot.byte_of(violation.index)));
  switch (violation.form) {
    case Form::overrun:
      return array.c_verdict_on_overrun();
    case Form::changed_input:
      return slot.is_packed ? c_finding("!" + is_unchanged, "a change in " + value, "no change")
                            : array.c_verdict_on_change();
    case Form::unwritten:
      return c_finding(is_unchanged, value + " as it was before", "a value that the kernel wrote");
    case Form::wrong_length:
      throw Skip("no program shows a wrong length; give the result that holds it a reference");
    default:
      break;
  }
  if (!violation.bits.empty()) {
    return c_finding("!" + equals(script.block("right_bits", scalar::u8, violation.bits).name),
                     "other bits in " + value, "those of right_bits");
  }
  const std::string got =
      slot.is_packed || is_reordered(slot)
          ? ComparedTable(script, launch, violation, violation.lengths[0])
                .at(std::to_string(violation.index))
          : array.c_lane(std::to_string(slot.byte_of(violation.index) / slot.type.size));
  return c_verdict({got}, {{violation.allowed}});
}

}  // namespace

std::string write_reproducer(const LaunchSet& launches, const std::optional<Violation>& violation) {
  std::size_t size = 0;
  for (const std::optional<Array>& contents : launches.contents) {
    size += contents ? contents->bytes.size() : 0;
  }
  if (size > most_embedded_mebibytes << 20) {
    throw Skip("its inputs are too large to write out as a program; choose a smaller case");
  }
  std::deque<Launch> added;
  Script script(launches.context.device);
  const auto add = [&](const Run& run) -> Launch& { return added.emplace_back(script, run); };
  Launch& first = add(violation ? violation->run : launches.run());
  first.run();
  std::string verdict;
  if (violation) {
    verdict = violation->other
                  ? add_verdict_on_two(script, *violation, first, add(*violation->other))
                  : add_verdict(script, *violation, first);
  } else if (!is_simulator_case(launches.context.id)) {
    // After a crash, any of the case's launches may be the one.
    add(launches.run(Prefill::negative)).run();
    add(launches.run(Prefill::not_a_number)).run();
    if (launches.problem.reference) {
      add(launches.reference_run()).run();
    }
  }
  Reproducer program = script.as_c(false);
  program.id = launches.context.id.str();
  program.problem = launches.describe();
  program.verdict = verdict;
  return c_program(launches.context.device, program);
}

}  // namespace clvet::user_suite
