// Branches, switches, loops and jumps.
#include "suites/compiler/generator/statements.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

constexpr int most_trips = 4;

// {0} is the counter, {1} an int from 0 to most_trips, and {2} the statements. Each form makes at
// most most_trips rounds, in which the counter lies from 0 to 15, whatever `continue` skips.
constexpr auto loop_forms = std::to_array<std::string_view>({
    "for (int {0} = 0; {0} < {1}; {0}++) {{\n{2}}}\n",
    "for (int {0} = 0; {0} < {1}; {0}++) {{\n{2}}}\n",
    "for (int {0} = 0; {0} < {1}; {0}++) {{\n{2}}}\n",
    "for (int {0} = {1}; {0} > 0; {0}--) {{\n{2}}}\n",
    "for (int {0} = {1}; {0} < 12; {0} += 3) {{\n{2}}}\n",
    "for (int {0} = {1} + 4; {0} > 0; {0} >>= 1) {{\n{2}}}\n",
    "int {0} = 0;\nwhile ({0} < {1}) {{\n{0} += 1;\n{2}}}\n",
    "int {0} = 0;\ndo {{\n{0} += 1;\n{2}}} while ({0} < {1});\n",
    "int {0} = 0;\nwhile (1) {{\nif ({0} >= {1}) break;\n{0} += 1;\n{2}}}\n",
});

}  // namespace

// A real kernel's bounds check depends on the id, and yet often holds for the whole group.
Snippet StatementGenerator::branch_condition(Flow flow) {
  const int together = flow.is_uniform ? 1 : 0;
  return choices_.one_of<Snippet>({
      {6, [&] { return expressions_.condition({1}); }},
      {8 * together,
       [&] {
         return expressions_.condition({1, true});
       }},
      {2 * together, [&] { return expressions_.never(); }},
      {output_ != nullptr ? 1 : 0, [] { return Snippet{"(gid < count)"}; }},
  });
}

std::string StatementGenerator::branch(Flow flow) {
  const Snippet condition = branch_condition(flow);
  const Flow inner = flow.inside(condition.is_uniform);
  const std::string text = "if (" + condition.text + ") " + block(inner);
  return choices_.percent(40) ? text + "else " + block(inner) : text;
}

std::string StatementGenerator::switch_statement(Flow flow) {
  const Wanted selection = {1, flow.is_uniform && choices_.percent(70)};
  const Snippet any = expressions_.varying({choices_.integer()}, selection);
  const Snippet selector = confined(any, {0, choices_.pick({2, 3, 3, 3, 4, 7})});
  Flow inner = flow.inside(selector.is_uniform);
  inner.breaks = inner.is_uniform ? Leave::all_together : Leave::one_by_one;
  Strings labels = {"default"};
  for (int value = 0; value <= std::max<Number>(selector.range.high, 2); ++value) {
    labels.push_back(fmt::format("case {}", value));
  }
  std::string text;
  for (int arms = choices_.between(1, 3); arms > 0 && !labels.empty(); --arms) {
    for (int count = choices_.pick({1, 1, 2}); count > 0 && !labels.empty(); --count) {
      const std::string label = choices_.pick(labels);
      std::erase(labels, label);
      text += label + ":\n";
    }
    text += block(inner);
    text += choices_.percent(70) ? "break;\n" : "";
  }
  return fmt::format("switch ({}) {{\n{}}}\n", selector.text, text);
}

// From here to the end of the loop's body or of the function, work-items may leave one by one.
std::string StatementGenerator::divergent_tail(Flow flow, Leave Flow::*leave) {
  flow.is_uniform = false;
  flow.*leave = Leave::one_by_one;
  const std::string condition = expressions_.condition({1}).text;
  const std::string jump = leave == &Flow::returns ? ending(false) : "continue;\n";
  return fmt::format("if ({}) {{\n{}}}\n", condition, jump) + statement(flow);
}

std::string StatementGenerator::loop_body(Flow flow, const Variable& counter, int trips) {
  const std::size_t outer = scope_.variables.size();
  scope_.variables.push_back(counter);
  scope_.repeats *= trips;
  std::string text = statements(flow, choices_.between(1, 4));
  if (flow.continues != Leave::never && choices_.has(Feature::loop_jumps) && choices_.percent(25)) {
    text += divergent_tail(flow, &Flow::continues);
  }
  scope_.repeats /= trips;
  scope_.variables.resize(outer);
  return text;
}

// A loop is divergent from its start if any work-item may ever leave it alone.
StatementGenerator::Text StatementGenerator::loop(Flow flow) {
  if (!scope_.afford(most_trips)) {
    return std::nullopt;
  }
  Flow inner = flow.inside(choices_.percent(65));
  inner.is_in_divergent_loop = !inner.is_uniform;
  inner.breaks = inner.continues = inner.is_uniform ? Leave::all_together : Leave::one_by_one;
  const Snippet bound =
      choices_.percent(30)
          ? literal({scalar::i32}, choices_.between(1, most_trips))
          : compose("({} + 1)", {expressions_.index(most_trips, {0, inner.is_uniform})}, {}, {});
  const Variable counter = {.text = scope_.new_name("i"),
                            .type = {scalar::i32},
                            .range = Range{0, 15},
                            .is_uniform = inner.is_uniform,
                            .is_writable = false};
  const std::string_view form = choices_.pick(loop_forms);
  return fmt::format(fmt::runtime(form), counter.text, bound.text,
                     loop_body(inner, counter, most_trips));
}

StatementGenerator::Text StatementGenerator::guarded_jump(Flow flow) {
  const bool breaks = choices_.percent(60);
  const Leave leave = breaks ? flow.breaks : flow.continues;
  if (!flow.allows(leave)) {
    return std::nullopt;
  }
  const Snippet condition = expressions_.condition({1, leave == Leave::all_together});
  const std::string before = choices_.percent(30) ? block(flow.inside(condition.is_uniform)) : "";
  return fmt::format("if ({}) {{\n{}{};\n}}\n", condition.text, before,
                     breaks ? "break" : "continue");
}

StatementGenerator::Text StatementGenerator::returning_branch(Flow flow) {
  if (!flow.allows(flow.returns)) {
    return std::nullopt;
  }
  const Snippet condition = expressions_.condition({1, flow.returns == Leave::all_together});
  const Flow inner = flow.inside(condition.is_uniform);
  return "if (" + condition.text + ") " + scoped([&] {
           std::string text = choices_.percent(50) ? statements(inner, 2) : "";
           text += choices_.percent(20) ? divergent_tail(inner, &Flow::returns) : "";
           return text + ending(false);
         });
}

}  // namespace clvet::compiler
