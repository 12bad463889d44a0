// Barriers, and the statements that share values between work-items. See Sharing for why they do
// not race.
#include <bit>

#include "suites/compiler/generator/statements.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

// An implementation chooses its sub-groups, so each of these gives a result that does not depend on
// them. {0} is a uint, {1} and {2} are free names, {3} is the result, and {4} is a uniform uint.
constexpr auto sub_group_forms = std::to_array<std::string_view>({
    "uint {1} = sub_group_scan_inclusive_add({0});\nuint {2} = sub_group_scan_exclusive_add({0});\n"
    "uint {3} = {1} - {2};\n",
    "uint {1} = sub_group_reduce_max({0});\nuint {3} = min({1}, {0});\n",
    "uint {1} = sub_group_scan_inclusive_min({0});\nuint {3} = max({1}, {0});\n",
    "uint {1} = sub_group_reduce_add({4});\nuint {3} = {1} - {4} * get_sub_group_size() + {0};\n",
    "uint {1} = sub_group_broadcast({4} + get_sub_group_local_id(), 0u);\nuint {3} = {1} + {0};\n",
    "int {1} = sub_group_any(({0} & 1u) == 0u);\nuint {3} = {1} ? {0} : {0} | 1u;\n",
    "int {1} = sub_group_all(({0} & 1u) == 0u);\nuint {3} = {1} ? {0} & ~1u : {0};\n",
    "sub_group_barrier(CLK_LOCAL_MEM_FENCE);\nuint {3} = {0};\n",
});

}  // namespace

std::string StatementGenerator::barrier(std::optional<Space> fenced) {
  if (choices_.percent(15)) {
    return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n";
  }
  const bool is_global = fenced ? fenced == Space::global : choices_.percent(15);
  return is_global ? "barrier(CLK_GLOBAL_MEM_FENCE);\n" : "barrier(CLK_LOCAL_MEM_FENCE);\n";
}

// A CPU's compiler must find out which values differ between the work-items, whatever operation
// gave them, and keep a copy of each for every work-item until after the barrier.
std::string StatementGenerator::values_across_barrier() {
  std::string before;
  std::string after;
  for (int count = choices_.between(1, 3); count > 0; --count) {
    const Type type = choices_.numeric_type();
    Snippet value = expressions_.value(type, {1});
    for (int tries = 0; tries < 4 && value.is_uniform; ++tries) {
      value = expressions_.value(type, {1});
    }
    const auto [declaration, store] = keep_and_observe(value);
    before += declaration;
    after += store;
  }
  return before + barrier() + after;
}

// OpenCL C binds the work-items to a conditional only if one of them executes its barrier.
StatementGenerator::Text StatementGenerator::unreached_barrier(Flow flow) {
  const std::optional<Snippet> condition =
      flow.is_in_divergent_loop ? std::nullopt : expressions_.never();
  if (!condition) {
    return std::nullopt;
  }
  const std::string inner = "if (" + condition->text + ") " + barrier();
  return flow.is_uniform
             ? fmt::format("if ({}) {{\n{}}}\n", expressions_.condition({0}).text, inner)
             : inner;
}

// Every work-item passes the barrier in the first rounds, and some go on without it.
StatementGenerator::Text StatementGenerator::disputed_loop(Flow flow) {
  constexpr int trips = 4;
  if (!scope_.afford(trips)) {
    return std::nullopt;
  }
  const Variable counter = {.text = scope_.new_name("i"),
                            .type = {scalar::i32},
                            .range = Range{0, trips},
                            .is_writable = false};
  Flow inner = flow.inside(false).without_jumps();
  inner.is_in_divergent_loop = true;
  const Strings parts = {loop_body(inner, counter, trips), barrier(),
                         loop_body(inner, counter, trips)};
  return fmt::format(
      "for (int {0} = 0; {0} < {1} + lid % 3; {0}++) {{\n{2}if ({0} < {1}) {3}{4}}}\n",
      counter.text, choices_.between(1, 2), parts[0], parts[1], parts[2]);
}

// The place in the scope of a shared variable that may be written.
std::optional<std::size_t> StatementGenerator::unpublished(std::optional<Sharing> sharing) {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < scope_.variables.size(); ++i) {
    const Variable& variable = scope_.variables[i];
    if (variable.sharing != Sharing::none && !variable.is_published &&
        variable.sharing == sharing.value_or(variable.sharing)) {
      places.push_back(i);
    }
  }
  return places.empty() ? std::nullopt : std::optional(choices_.pick(places));
}

// A barrier, statements that may read all of a shared variable, and a barrier. In the kernel's
// outermost block it may instead stay published for good.
StatementGenerator::Text StatementGenerator::publication(Flow flow) {
  const std::optional<std::size_t> place = unpublished();
  if (!place) {
    return std::nullopt;
  }
  const Variable shared = scope_.variables[*place];
  std::string text = barrier(shared.type.space);
  scope_.variables[*place].is_published = true;
  const Snippet read =
      *expressions_.object([&](const Variable& variable) { return variable.text == shared.text; },
                           &Type::is_numeric, {2});
  const Variable copy = {.text = scope_.new_name("a"),
                         .type = with_scalar(read.type, read.type.scalar),
                         .is_uniform = read.is_uniform};
  scope_.variables.push_back(copy);
  text += fmt::format("{} = {};\n", print_declarator(copy.type, copy.text), read.text);
  if (output_ != nullptr && flow.depth == 0 && choices_.percent(30)) {
    return text;
  }
  text += statements(flow.inside(true).without_jumps(), choices_.between(1, 2));
  scope_.variables[*place].is_published = false;
  return text + barrier(shared.type.space);
}

StatementGenerator::Text StatementGenerator::tree_reduction() {
  const std::optional<std::size_t> place = unpublished(Sharing::by_element);
  const std::size_t size = scope_.group_size;
  if (!place || size == 1) {
    return std::nullopt;
  }
  const Variable tile = scope_.variables[*place];
  if (!tile.type.element().is_numeric() || tile.type.scalar.is_real() ||
      !scope_.afford(static_cast<int>(std::bit_width(size)))) {
    return std::nullopt;
  }
  return fmt::format(
      "{0}for (int {1} = {2}; {1} > 0; {1} >>= 1) {{\n"
      "if (lid < {1} && lid + {1} < {3}) {4}[lid] {5}= {4}[lid + {1}];\n{0}}}\n",
      barrier(tile.type.space), scope_.new_name("i"), std::bit_ceil(size) / 2, size, tile.text,
      tile.type.scalar.kind == 'u' ? "+" : "^");
}

StatementGenerator::Text StatementGenerator::atomic_update() {
  const std::optional<std::size_t> place = unpublished(Sharing::by_atomics);
  if (!place) {
    return std::nullopt;
  }
  const Variable counter = scope_.variables[*place];
  if (counter.atomic == "add" && choices_.percent(25)) {
    return "atomic_inc(&" + counter.text + ");\n";
  }
  return fmt::format("atomic_{}(&{}, {});\n", counter.atomic, counter.text,
                     expressions_.value({counter.type.scalar}, wanted()).text);
}

StatementGenerator::Text StatementGenerator::leader_write() {
  const std::optional<std::size_t> place = unpublished(Sharing::by_leader);
  if (!place) {
    return std::nullopt;
  }
  const Variable shared = scope_.variables[*place];
  return fmt::format("if (lid == {}) {} = {};\n", shared.own_element, shared.text,
                     expressions_.storable(shared.type, wanted())->text);
}

std::string StatementGenerator::sub_group_idiom() {
  const Type type = {scalar::u32};
  const Strings names = {scope_.new_name("a"), scope_.new_name("part"), scope_.new_name("part"),
                         scope_.new_name("a")};
  const std::string text =
      fmt::format("uint {} = {};\n", names[0], expressions_.value(type, wanted()).text);
  // One work-item of each sub-group passes its result on, as in a real reduction.
  if (const auto place = unpublished(Sharing::by_atomics); place && choices_.percent(60)) {
    const Variable& counter = scope_.variables[*place];
    if (counter.type.scalar == type.scalar &&
        contains(Strings{"add", "min", "max"}, counter.atomic)) {
      return text + fmt::format(
                        "uint {0} = sub_group_reduce_{1}({2});\n"
                        "if (get_sub_group_local_id() == 0u) atomic_{1}(&{3}, {0});\n",
                        names[1], counter.atomic, names[0], counter.text);
    }
  }
  const Snippet uniform = expressions_.value(type, {0, true});
  scope_.variables.push_back({names[3], type});
  return text + fmt::format(fmt::runtime(choices_.pick(sub_group_forms)), names[0], names[1],
                            names[2], names[3], uniform.text);
}

}  // namespace clvet::compiler
