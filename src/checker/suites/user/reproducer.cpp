#include "suites/user/reproducer.hpp"

#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

using Form = Violation::Form;

constexpr std::size_t most_embedded_mebibytes = 16;
constexpr int tries_at_a_race = 200;

// Statements that return 1 if the two launches differ in stored lane `k`.
std::string c_difference(const Violation& violation, const DeviceArray& first,
                         const DeviceArray& second) {
  return fmt::format(
      "const long double one = {0};\nconst long double other = {1};\n"
      "if (one != other && !(one - other <= {2} && other - one <= {2}) && !(isnan(one) && "
      "isnan(other))) {{\n"
      "  printf(\"got      %.20Lg and %.20Lg for value %zu of {3}\\nexpected at most {2} "
      "apart\\n\",\n"
      "      one, other, k);\n  return 1;\n}}\n",
      first.c_lane("k"), second.c_lane("k"), c_number(violation.slack), first.name());
}

// Adds the second launch, if the violation has one, and returns the verdict.
std::string add_verdict(Script& script, const Violation& violation, const Launch& first,
                        Launch& second) {
  const DeviceArray& array = first.array(violation.slot);
  const ElementType& type = array.type;
  const std::size_t lane =
      violation.index / type.lanes * type.stored_lanes() + violation.index % type.lanes;
  const std::string difference = c_difference(violation, array, second.array(violation.slot));
  const char* agreed = "puts(\"the results agree, as expected\");\nreturn 0;\n";
  switch (violation.form) {
    case Form::overrun:
      return array.c_verdict_on_overrun();
    case Form::changed_input:
      return array.c_verdict_on_change();
    case Form::unwritten:
      return c_finding(array.c_unchanged(lane * type.size, type.size),
                       fmt::format("value {} of {} as it was before", lane, array.name()),
                       "a value that the kernel wrote");
    case Form::wrong_value:
      return c_verdict({array.c_lane(std::to_string(lane))}, {{violation.allowed}});
    case Form::difference:
      second.run();
      return fmt::format("const size_t k = {};\n{}{}", lane, difference, agreed);
    default:
      script.repeat(tries_at_a_race, [&] {
        second.run();
        script.step(
            fmt::format("for (size_t k = 0; k < {}; {}) {{\n{}\n}}", array.size / type.size,
                        type.lanes == 3 ? "k += k % 4 == 2 ? 2 : 1" : "++k", indented(difference)),
            {});
      });
      return agreed;
  }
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
  const auto add = [&](const Run& run) -> Launch& {
    return added.emplace_back(script, run, launches.contents);
  };
  Launch& first = add(violation ? violation->run : launches.run());
  first.run();
  std::string verdict;
  if (violation) {
    verdict =
        add_verdict(script, *violation, first, violation->other ? add(*violation->other) : first);
  } else {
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
