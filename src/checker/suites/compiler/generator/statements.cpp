#include "suites/compiler/generator/statements.hpp"

#include "text/format.hpp"

namespace clvet::compiler {
namespace {

constexpr int deepest_nesting = 3;

bool may_assign(const Variable& variable, Flow flow) {
  return variable.is_writable && !variable.is_published &&
         (flow.is_uniform || !variable.is_uniform);
}

}  // namespace

Flow Flow::inside(bool stays_uniform) const {
  Flow inner = *this;
  ++inner.depth;
  inner.is_uniform = is_uniform && stays_uniform;
  return inner;
}

Flow Flow::without_jumps() const {
  Flow inner = *this;
  inner.breaks = inner.continues = inner.returns = Leave::never;
  return inner;
}

std::string Output::element_in(std::size_t row) const {
  const std::size_t offset = is_interleaved ? row : row * work_items;
  return fmt::format("out[{}{}{}]", is_interleaved ? fmt::format("{} * ", most_rows) : "", id,
                     offset == 0 ? "" : fmt::format(" + {}", offset));
}

StatementGenerator::StatementGenerator(Choices& choices, Scope& scope, const Helper& function,
                                       Output* output, int budget)
    : choices_(choices),
      scope_(scope),
      expressions_(choices, scope),
      function_(function),
      output_(output),
      budget_(budget) {}

Wanted StatementGenerator::wanted(bool is_uniform) {
  return {choices_.pick({0, 1, 1, 1, 2, 2}), is_uniform};
}

std::string StatementGenerator::body() {
  // Any work-items may call a helper that has no barrier.
  const bool is_uniform = output_ != nullptr || function_.has_barriers;
  const Flow flow = {.is_uniform = is_uniform,
                     .returns = is_uniform ? Leave::all_together : Leave::one_by_one};
  std::string text = function_.has_barriers && choices_.percent(50) ? barrier() : "";
  while (budget_ > 0) {
    text += statement(flow);
  }
  if (choices_.has(Feature::early_returns) && choices_.percent(60)) {
    text += divergent_tail(flow, &Flow::returns);
  }
  return text + ending(true);
}

std::string StatementGenerator::statements(Flow flow, int count) {
  std::string text;
  for (int i = 0; i < count && (i == 0 || budget_ > 0); ++i) {
    text += statement(flow);
  }
  return text;
}

std::string StatementGenerator::scoped(const std::function<std::string()>& make) {
  const std::size_t outer = scope_.variables.size();
  const std::string text = make();
  scope_.variables.resize(outer);
  return "{\n" + text + "}\n";
}

std::string StatementGenerator::block(Flow flow) {
  return scoped([&] { return statements(flow, choices_.between(1, 3)); });
}

std::string StatementGenerator::statement(Flow flow) {
  using enum Feature;
  --budget_;
  const auto nested = [&](Feature feature, int weight) {
    return flow.depth < deepest_nesting && budget_ > 0 ? choices_.weight(feature, weight) : 0;
  };
  const int together = flow.is_uniform ? 1 : 0;
  const int in_kernel = output_ != nullptr ? 1 : 0;
  const int may_synchronize = output_ != nullptr || function_.has_barriers ? 1 : 0;
  return choices_.one_of<std::string>({
      {flow.depth == 0 ? 6 : 2, [&] { return declaration(flow); }},
      {12, [&] { return assignment(flow); }},
      {2 * in_kernel, [&] { return observation(); }},
      {choices_.weight(builtins, 6 * in_kernel), [&] { return builtin_observation(); }},
      {choices_.weight(pointers, 2), [&] { return pointer_declaration(); }},
      {choices_.weight(structures, 3), [&] { return structure_assignment(); }},
      {choices_.weight(vector_loads, 2), [&] { return vector_store(); }},
      {choices_.weight(helpers, 6), [&] { return helper_call(flow); }},
      {nested(branches, 8), [&] { return branch(flow); }},
      {nested(switches, 5), [&] { return switch_statement(flow); }},
      {nested(loops, 6), [&] { return loop(flow); }},
      {choices_.weight(loop_jumps, 5), [&] { return guarded_jump(flow); }},
      {nested(early_returns, 3), [&] { return returning_branch(flow); }},
      {choices_.weight(barriers, together * (flow.depth == 0 ? 2 : 20)), [&] { return barrier(); }},
      {choices_.weight(barriers, 5 * together * in_kernel),
       [&] { return values_across_barrier(); }},
      {nested(unreached_barriers, 4 * may_synchronize), [&] { return unreached_barrier(flow); }},
      {nested(disputed_loops, 5 * together * in_kernel), [&] { return disputed_loop(flow); }},
      {nested(barriers, 6 * together), [&] { return publication(flow); }},
      {nested(local_memory, together), [&] { return tree_reduction(); }},
      {choices_.weight(local_memory, 3), [&] { return leader_write(); }},
      {choices_.weight(atomics, 5), [&] { return atomic_update(); }},
      {choices_.weight(sub_groups, 5 * together), [&] { return sub_group_idiom(); }},
  });
}

std::string StatementGenerator::declare(const Type& type, Flow flow) {
  const char* stem = type.is_array() ? "array" : (type.is_structure() ? "s" : "a");
  Variable variable = {scope_.new_name(type.is_vector() ? "v" : stem), type};
  variable.is_uniform = flow.is_uniform && type.is_numeric() && choices_.percent(25);
  variable.type.is_volatile =
      type.is_scalar() && choices_.has(Feature::volatiles) && choices_.percent(30);
  std::string initial;
  if (type.is_numeric()) {
    Snippet value = *expressions_.storable(type, wanted(variable.is_uniform));
    // Arithmetic on a variable with a narrow range needs no guards, as in real kernels.
    if (choices_.percent(25)) {
      variable.is_writable = false;
      variable.range = value.range;
    } else if (type.scalar.kind == 'i' && type.scalar.size >= 4 && choices_.percent(40)) {
      variable.range = {-1023, 1023};
      value = confined(value, *variable.range);
    }
    initial = value.text;
  } else {
    initial = expressions_.initializer(type, wanted());
  }
  scope_.variables.push_back(variable);
  return fmt::format("{} = {};\n", print_declarator(variable.type, variable.text), initial);
}

std::string StatementGenerator::declaration(Flow flow) {
  Type type = choices_.numeric_type();
  if (!scope_.structures.empty() && choices_.percent(25)) {
    const int place = choices_.between(0, static_cast<int>(scope_.structures.size()) - 1);
    type = {.structure = std::next(scope_.structures.begin(), place)->first};
  }
  if (choices_.has(Feature::private_arrays) && choices_.percent(30)) {
    const bool is_large = type.is_structure() || type.lanes > 4;
    type.extents = {static_cast<std::size_t>(choices_.between(2, is_large ? 3 : 8))};
    if (!is_large && type.extents[0] <= 3 && choices_.percent(40)) {
      type.extents.push_back(2);
    }
  }
  return declare(type, flow);
}

// The pointer is to one of two objects, so that a compiler cannot simply replace it.
StatementGenerator::Text StatementGenerator::pointer_declaration() {
  const std::optional<Snippet> first = expressions_.object(
      &Variable::is_addressable, [](const Type& type) { return !type.is_array(); }, wanted());
  if (!first) {
    return std::nullopt;
  }
  const std::optional<Snippet> second = expressions_.object(
      &Variable::is_addressable,
      [&](const Type& type) { return !type.is_array() && type.name() == first->type.name(); },
      wanted());
  const std::string target =
      choices_.percent(40)
          ? "&" + first->text
          : compose("{} ? &{} : &{}", {expressions_.condition({1}), *first, *second}, {}, {}).text;
  const std::string name = scope_.new_name("p");
  scope_.variables.push_back({"(*" + name + ")", first->type});
  return fmt::format("{}* {} = {};\n", first->type.name(), name, target);
}

StatementGenerator::Text StatementGenerator::assignment(Flow flow) {
  const bool is_uniform = flow.is_uniform && choices_.percent(20);
  std::optional<Snippet> target = expressions_.object(
      [&](const Variable& one) { return may_assign(one, flow) && one.is_uniform == is_uniform; },
      &Type::is_numeric, {1, is_uniform});
  if (!target) {
    return std::nullopt;
  }
  if (target->type.is_vector() && choices_.percent(35)) {
    target = expressions_.swizzle(*target, target->type.lanes > 2 && choices_.percent(40) ? 2 : 1);
  }
  const Type& type = target->type;
  Snippet value = expressions_.value(type, wanted(is_uniform));
  // Most assignments keep a trace of the old value, so that an earlier error is still seen.
  const bool is_unbounded =
      !type.scalar.is_real() && target->range.holds(widest_range(type.scalar));
  if (is_unbounded && choices_.percent(50)) {
    const bool wraps = type.scalar.kind == 'u';
    return fmt::format("{} {}= {};\n", target->text, wraps ? choices_.pick({"+", "-", "^"}) : "^",
                       value.text);
  }
  if (choices_.percent(60)) {
    value = arithmetic(*target, choices_.pick({'+', '-'}), value, true);
  }
  return fmt::format("{} = {};\n", target->text, confined(value, target->range).text);
}

StatementGenerator::Text StatementGenerator::structure_assignment() {
  const std::optional<Snippet> target = expressions_.object(
      [](const Variable& variable) { return may_assign(variable, {.is_uniform = false}); },
      &Type::is_structure, {1});
  if (!target) {
    return std::nullopt;
  }
  return fmt::format("{} = {};\n", target->text, expressions_.storable(target->type, {2})->text);
}

StatementGenerator::Text StatementGenerator::vector_store() {
  const auto lanes = choices_.pick<std::size_t>({2, 3, 4});
  const std::optional<Snippet> array = expressions_.object(
      &Variable::is_addressable,
      [&](const Type& type) {
        return type.extents.size() == 1 && type.element().is_scalar() && type.extents[0] >= lanes;
      },
      {1});
  if (!array) {
    return std::nullopt;
  }
  const Snippets operands = {*expressions_.storable({array->type.scalar, lanes}, wanted()), *array,
                             expressions_.index(array->type.extents[0] - lanes + 1, {0})};
  return compose("vstore" + std::to_string(lanes) + "({}, 0, {} + {});\n", operands, {}, {}).text;
}

StatementGenerator::Text StatementGenerator::helper_call(Flow flow) {
  if (scope_.helpers.empty()) {
    return std::nullopt;
  }
  const Helper helper = choices_.pick(scope_.helpers);
  const std::optional<std::string> arguments =
      flow.is_uniform || !helper.has_barriers ? expressions_.arguments(helper, {1}) : std::nullopt;
  if (!arguments || helper.result.is_void()) {
    return arguments ? helper.name + *arguments + ";\n" : arguments;
  }
  const Variable& result =
      scope_.variables.emplace_back(Variable{scope_.new_name("r"), helper.result});
  return fmt::format("{} = {}{};\n", print_declarator(result.type, result.text), helper.name,
                     *arguments);
}

std::string StatementGenerator::output_statement(const Snippet& value) {
  const bool is_new = output_->rows < Output::most_rows;
  const std::size_t row = is_new ? output_->rows++ : choices_.between(0, Output::most_rows - 1);
  return fmt::format("{} {}= {};\n", output_->element_in(row),
                     is_new && scope_.repeats == 1 ? "" : "+", value.text);
}

StatementGenerator::Text StatementGenerator::observation() {
  const Type type = {choices_.scalar()};
  const Snippet value = expressions_.value(type, wanted());
  return output_statement(convert(value, output_->element.scalar));
}

std::pair<std::string, std::string> StatementGenerator::keep_and_observe(const Snippet& value) {
  const Variable kept = {.text = scope_.new_name(value.type.is_vector() ? "v" : "a"),
                         .type = with_scalar(value.type, value.type.scalar),
                         .range = value.range,
                         .is_writable = false,
                         .is_observed = false};
  scope_.variables.push_back(kept);
  return {fmt::format("{} = {};\n", print_declarator(kept.type, kept.text), value.text),
          output_statement(checksum(kept, output_->element.scalar))};
}

StatementGenerator::Text StatementGenerator::builtin_observation() {
  const std::optional<Snippet> result = expressions_.builtin_call(choices_.numeric_type(), {0});
  if (!result) {
    return std::nullopt;
  }
  const auto [declaration, store] = keep_and_observe(*result);
  return declaration + store;
}

void StatementGenerator::add_numbers_in(const Snippet& object, Snippets& numbers) {
  const Type& type = object.type;
  if (type.is_array()) {
    for (std::size_t i = 0; i < type.extents[0]; ++i) {
      add_numbers_in({fmt::format("{}[{}]", object.text, i), type.element()}, numbers);
    }
  } else if (type.is_structure()) {
    for (const Member& member : scope_.structures.at(type.structure)) {
      add_numbers_in({object.text + "." + member.name, member.type}, numbers);
    }
  } else {
    for (std::size_t lane = 0; lane < type.lanes; ++lane) {
      numbers.push_back(
          {type.is_vector() ? fmt::format("{}.s{:x}", object.text, lane) : object.text,
           {type.scalar},
           widest_range(type.scalar)});
    }
  }
}

// A sum of up to eight of the variable's numbers, each with an odd weight of its own.
Snippet StatementGenerator::checksum(const Variable& variable, const ScalarType& type) {
  constexpr int most_terms = 8;
  Snippets numbers;
  const bool is_shared = variable.sharing == Sharing::by_element;
  add_numbers_in(
      is_shared ? Snippet{variable.text + "[" + variable.own_element + "]", variable.type.element()}
                : Snippet{variable.text, variable.type},
      numbers);
  while (numbers.size() > most_terms) {
    numbers.erase(numbers.begin() + choices_.between(0, static_cast<int>(numbers.size()) - 1));
  }
  Snippet sum = convert(numbers[0], type);
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    const Snippet term =
        arithmetic(convert(numbers[i], type), '*', literal({type}, 2 * i + 1), true);
    sum = arithmetic(sum, '+', term, true);
  }
  return sum;
}

// What a function does as it returns. The kernel stores its variables, or a few if it leaves early.
std::string StatementGenerator::ending(bool is_last) {
  std::vector<Variable> live = scope_.variables;
  std::erase_if(live, [](const Variable& variable) {
    return !variable.is_observed ||
           (variable.sharing != Sharing::none && variable.sharing != Sharing::by_element);
  });
  const std::size_t most = is_last ? (output_ != nullptr ? 10 : 3) : choices_.between(0, 1);
  while (live.size() > most) {
    live.erase(live.begin() + choices_.between(0, static_cast<int>(live.size()) - 1));
  }
  std::string text;
  if (output_ != nullptr) {
    for (const Variable& variable : live) {
      text += output_statement(checksum(variable, output_->element.scalar));
    }
    return text + (is_last ? "" : "return;\n");
  }
  const Type& type = function_.result;
  if (!type.is_numeric()) {
    const std::string value = type.is_void() ? "" : " " + expressions_.storable(type, {0})->text;
    return type.is_void() && is_last ? "" : "return" + value + ";\n";
  }
  Snippet value = expressions_.value(type, wanted());
  for (const Variable& variable : live) {
    value =
        arithmetic(value, '+', expressions_.reshaped(checksum(variable, scalar::u32), type), true);
  }
  return "return " + confined(value, usual_range(type.scalar)).text + ";\n";
}

}  // namespace clvet::compiler
