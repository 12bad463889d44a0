// The frame of a random kernel: its launch, structures, helpers, arguments and shared memory.
#include "suites/compiler/generator/generator.hpp"

#include <utility>

#include "suites/compiler/generator/statements.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

// What an output holds before the launch. A kernel seldom computes it.
constexpr int unwritten = 999;
constexpr Range small_argument = {0, 7};

Variable read_only(const std::string& name, Range range, bool is_uniform) {
  return {.text = name,
          .type = {scalar::i32},
          .range = range,
          .is_uniform = is_uniform,
          .is_writable = false,
          .is_observed = false};
}

Type in_space(Type type, Space space, const Extents& extents = {}) {
  type.space = space;
  type.extents = extents;
  return type;
}

Type pointer_to(const Type& array) {
  Type pointer = array.element();
  pointer.is_pointer = true;
  return pointer;
}

class KernelGenerator {
 public:
  explicit KernelGenerator(std::uint64_t seed) : choices_(seed), expressions_(choices_, scope_) {}

  std::string run() {
    choose_launch();
    for (int i = choices_.weight(Feature::structures, choices_.between(1, 2)); i > 0; --i) {
      add_structure();
    }
    if (choices_.has(Feature::constant_memory) && choices_.percent(60)) {
      add_constant_table();
    }
    for (int i = choices_.weight(Feature::local_memory, choices_.between(1, 2)); i > 0; --i) {
      choose_tile();
    }
    for (int i = choices_.weight(Feature::helpers, choices_.between(1, 3)); i > 0; --i) {
      add_helper();
    }
    const std::string kernel = make_kernel();
    Program program = parse("// launch: global 1, local 1\n" + arguments_ + definitions_ + kernel);
    program.launch = launch_;
    return print(program);
  }

 private:
  std::size_t work_items() const { return product(launch_.global); }
  std::size_t groups() const { return work_items() / scope_.group_size; }

  // Sizes just off a power of two leave a remainder in a vectorized loop or in a warp. No group has
  // more than 128 work-items.
  std::size_t choose_local_size(int dimensions, int dimension) {
    if (dimensions == 1) {
      return choices_.pick({1, 2, 3, 4, 5, 7, 8, 12, 15, 16, 16, 17, 19, 24, 31, 32, 33, 64, 97});
    }
    if (dimension == 0) {
      return choices_.pick({1, 2, 3, 4, 5, 8, 16, 17});
    }
    return choices_.between(1, product(launch_.local) > 16 ? 2 : 3);
  }

  void choose_launch() {
    const int dimensions = choices_.has(Feature::more_dimensions) ? choices_.between(2, 3) : 1;
    for (int i = 0; i < dimensions; ++i) {
      const std::size_t local = choose_local_size(dimensions, i);
      const bool is_large = product(launch_.global) * local > 32;
      launch_.local.push_back(local);
      launch_.global.push_back(local * (is_large ? (i == 0 ? 2 : 1) : choices_.between(1, 3)));
      if (choices_.has(Feature::global_offset)) {
        launch_.offset.push_back(choices_.between(0, 9));
      }
    }
    launch_.is_required = choices_.has(Feature::required_group_size);
    scope_.group_size = product(launch_.local);
    for (std::size_t i = 0; i < launch_.local.size(); ++i) {
      const Number local = launch_.local[i];
      const Number first = launch_.offset.empty() ? 0 : launch_.offset[i];
      const auto add = [&](const char* function, Range range, bool is_uniform) {
        scope_.ids.push_back(
            {fmt::format("((int){}({}))", function, i), {scalar::i32}, range, is_uniform});
      };
      add("get_local_id", {0, local - 1}, false);
      add("get_global_id", {first, first + launch_.global[i] - 1}, false);
      add("get_group_id", {0, launch_.global[i] / local - 1}, true);
      if (choices_.percent(30)) {
        add("get_local_size", {local, local}, true);
      }
    }
  }

  // "id(0) + size(0) * (id(1) + ...)".
  std::string linear_id(std::string_view id, std::string_view size, std::size_t from = 0) const {
    const bool has_offset = id == "get_global_id" && !launch_.offset.empty();
    const std::string own = fmt::format("{}({})", id, from) +
                            (has_offset ? fmt::format(" - get_global_offset({})", from) : "");
    return from + 1 == launch_.local.size()
               ? own
               : fmt::format("{} + {}({}) * ({})", own, size, from, linear_id(id, size, from + 1));
  }

  Type any_type(int percent_structures) {
    if (structure_types_.empty() || !choices_.percent(percent_structures)) {
      return choices_.numeric_type();
    }
    return choices_.pick(structure_types_);
  }

  void add_structure() {
    std::vector<Member> members(choices_.between(1, 4));
    const std::string name = scope_.new_name("Struct");
    definitions_ += "typedef struct {";
    for (std::size_t i = 0; i < members.size(); ++i) {
      members[i] = {std::string(1, static_cast<char>('a' + i)), any_type(25)};
      if (members[i].type.is_scalar() && choices_.percent(30)) {
        members[i].type.extents = {static_cast<std::size_t>(choices_.between(2, 4))};
      }
      definitions_ += print_declarator(members[i].type, members[i].name) + ";";
    }
    definitions_ += "} " + name + ";\n";
    scope_.structures[name] = members;
    structure_types_.push_back({.structure = name});
  }

  std::string constants_for(const Type& type) {
    return expressions_.initializer(type, {0, true, true});
  }

  Variable table_of(const std::string& name, Space space) {
    const Type element = any_type(25);
    const bool is_scalar = element.is_scalar();
    const auto length = static_cast<std::size_t>(choices_.between(2, is_scalar ? 12 : 3));
    return {.text = name,
            .type = in_space(element, space, {length}),
            .is_uniform = true,
            .is_writable = false,
            .is_observed = false};
  }

  void add_constant_table() {
    const Variable table = table_of("table", Space::constant);
    definitions_ +=
        print_declarator(table.type, table.text) + " = " + constants_for(table.type) + ";\n";
    scope_.variables.push_back(table);
  }

  void choose_tile() {
    const Type type = in_space(any_type(20), Space::local, {scope_.group_size});
    tiles_.push_back({.text = scope_.new_name("tile"),
                      .type = type,
                      .sharing = Sharing::by_element,
                      .own_element = choices_.percent(80)
                                         ? "lid"
                                         : fmt::format("({} - lid)", scope_.group_size - 1)});
  }

  std::vector<Variable> parameters_for(const Helper& helper) {
    std::vector<Variable> parameters;
    for (int i = choices_.between(1, 3); i > 0; --i) {
      Type type = any_type(55);
      if (choices_.has(Feature::pointers) && choices_.percent(45)) {
        type.is_pointer = true;
        if (choices_.has(Feature::private_arrays) && choices_.percent(30)) {
          type.extents = {2};
        }
      }
      parameters.push_back({scope_.new_name(type.is_pointer ? "p" : "x"), type});
    }
    if (helper.has_barriers) {
      parameters.push_back(read_only("n", small_argument, true));
    }
    if (helper.has_barriers && !tiles_.empty() && choices_.percent(60)) {
      parameters.push_back(choices_.pick(tiles_));
      parameters.back().type.is_pointer = true;
      parameters.push_back(read_only("lid", {0, scope_.group_size - 1}, false));
    }
    return parameters;
  }

  void add_helper() {
    Helper helper = {scope_.new_name("helper"), any_type(25)};
    helper.has_barriers = choices_.has(Feature::barriers) && choices_.percent(40);
    helper.parameters = parameters_for(helper);
    if (helper.has_effects() && choices_.percent(35)) {
      helper.result = {};
    }
    const std::size_t outer = scope_.variables.size();
    Strings declared;
    for (Variable parameter : helper.parameters) {
      const Type& type = parameter.type;
      declared.push_back(
          print_declarator(type.is_pointer ? pointer_to(type) : type, parameter.text));
      if (type.is_pointer && !type.is_array()) {
        parameter.text = "(*" + parameter.text + ")";
      }
      parameter.type.is_pointer = false;
      scope_.variables.push_back(parameter);
    }
    scope_.rounds = 0;
    StatementGenerator statements(choices_, scope_, helper, nullptr, choices_.between(1, 6));
    std::string body = helper.result.is_structure()
                           ? statements.declare(helper.result, {.is_uniform = false})
                           : "";
    body += statements.body();
    definitions_ += fmt::format("{}({}) {{\n{}}}\n", print_declarator(helper.result, helper.name),
                                join(declared, ", "), body);
    helper.rounds = scope_.rounds;
    scope_.variables.resize(outer);
    scope_.helpers.push_back(helper);
  }

  // A parameter that is an array is passed as a pointer. Local memory has no `value`.
  void add_argument(const std::string& name, const Type& type, const std::string& value) {
    parameters_.push_back(print_declarator(type.is_array() ? pointer_to(type) : type, name));
    arguments_ += fmt::format("// argument: {}{}{}\n", name,
                              type.is_array() ? fmt::format("[{}]", type.extents[0]) : "",
                              value.empty() ? "" : " = " + value);
  }

  void add_inputs() {
    add_argument("n", {scalar::i32}, std::to_string(choices_.between(1, 5)));
    scope_.variables.push_back(read_only("n", small_argument, true));
    add_argument("count", {scalar::i32}, std::to_string(work_items()));
    const bool is_constant = choices_.has(Feature::constant_memory) && choices_.percent(60);
    Variable input = table_of("in", is_constant ? Space::constant : Space::global);
    input.type.is_const = !is_constant;
    add_argument(input.text, input.type, constants_for(input.type));
    scope_.variables.push_back(input);
    for (int i = choices_.weight(Feature::aggregate_arguments, choices_.between(1, 3)); i > 0;
         --i) {
      // Each work-item has a copy of its own, which it may change.
      Variable given = {scope_.new_name("x"), any_type(60)};
      given.is_writable = choices_.percent(50);
      given.is_uniform = !given.is_writable;
      add_argument(given.text, given.type, constants_for(given.type));
      scope_.variables.push_back(given);
    }
  }

  // Each of these returns the statements with which the kernel must begin for it.
  std::string add_tile(const Variable& tile, StatementGenerator& statements) {
    std::string text;
    if (choices_.percent(30)) {
      add_argument(tile.text, tile.type, "");
    } else {
      text = print_declarator(tile.type, tile.text) + ";\n";
    }
    const Type element = in_space(tile.type, Space::private_memory);
    text += element.is_structure() ? statements.declare(element, {}) : "";
    text += fmt::format("{}[{}] = {};\n", tile.text, tile.own_element,
                        expressions_.storable(element, {1})->text);
    scope_.variables.push_back(tile);
    return text;
  }

  std::string add_exchange_buffer() {
    Variable row = {.text = "row",
                    .type = in_space(choices_.numeric_type(), Space::global, {work_items()}),
                    .sharing = Sharing::by_element,
                    .own_element = "lid"};
    add_argument("rows", row.type, constants_for(row.type.element()));
    row.type.extents = {scope_.group_size};
    scope_.variables.push_back(row);
    return fmt::format("{} = rows + group * {};\n",
                       print_declarator(pointer_to(row.type), row.text), scope_.group_size);
  }

  std::string add_local_scalar(Variable shared, const std::string& leader) {
    shared.type.space = Space::local;
    const std::string initial = expressions_.constant(shared.type).text;
    scope_.variables.push_back(shared);
    return fmt::format("{};\nif (lid == {}) {} = {};\n", print_declarator(shared.type, shared.text),
                       leader, shared.text, initial);
  }

  // Each group has a counter of its own, since these atomics have the scope of one group.
  std::string add_counter() {
    Variable counter = {.type = {scalar::u32}, .sharing = Sharing::by_atomics};
    counter.atomic = choices_.pick({"add", "add", "add", "sub", "min", "max", "and", "or", "xor"});
    if (counter.atomic != "add" && counter.atomic != "sub" && choices_.percent(40)) {
      counter.type = {scalar::i32};
    }
    const std::string name = scope_.new_name("total");
    if (choices_.has(Feature::barriers) && choices_.percent(50)) {
      counter.text = name;
      return add_local_scalar(counter, "0") + "barrier(CLK_LOCAL_MEM_FENCE);\n";
    }
    counter.text = name + "[group]";
    counter.type.space = Space::global;
    add_argument(name, in_space(counter.type, Space::global, {groups()}),
                 constants_for(counter.type));
    scope_.variables.push_back(counter);
    return "";
  }

  std::string add_shared_memory(StatementGenerator& statements) {
    std::string text;
    for (const Variable& tile : tiles_) {
      text += add_tile(tile, statements);
    }
    if (choices_.has(Feature::local_memory) && choices_.percent(40)) {
      const std::string leader = std::to_string(choices_.percent(70) ? 0 : scope_.group_size - 1);
      text += add_local_scalar({.text = "shared",
                                .type = choices_.numeric_type(),
                                .sharing = Sharing::by_leader,
                                .own_element = leader},
                               leader);
    }
    text += choices_.has(Feature::global_exchange) ? add_exchange_buffer() : "";
    const bool has_counters = choices_.has(Feature::atomics) || choices_.has(Feature::sub_groups);
    for (int i = has_counters ? choices_.between(1, 2) : 0; i > 0; --i) {
      text += add_counter();
    }
    return text;
  }

  std::string add_ids() {
    const auto add = [&](const char* name, std::size_t count, const std::string& value) {
      const Variable& id = scope_.variables.emplace_back(
          read_only(name, {0, count - 1}, std::string_view(name) == "group"));
      scope_.ids.push_back({id.text, id.type, *id.range, id.is_uniform});
      return fmt::format("const int {} = {};\n", name, value);
    };
    return join({add("gid", work_items(), linear_id("get_global_id", "get_global_size")),
                 add("lid", scope_.group_size, linear_id("get_local_id", "get_local_size")),
                 add("group", groups(), linear_id("get_group_id", "get_num_groups"))},
                "");
  }

  // A variable for each structure and each pointer that a helper takes, so that it can be called.
  std::string add_variables(StatementGenerator& statements) {
    std::string text;
    for (const Type& structure : structure_types_) {
      text += statements.declare(structure, {});
    }
    for (const Helper& helper : scope_.helpers) {
      for (const Variable& parameter : helper.parameters) {
        if (Type type = parameter.type;
            std::exchange(type.is_pointer, false) && parameter.sharing == Sharing::none) {
          text += statements.declare(type, {});
        }
      }
    }
    for (int i = choices_.between(1, 3); i > 0; --i) {
      text += statements.declare(choices_.numeric_type(), {});
    }
    return text;
  }

  std::string make_kernel() {
    Output output = {{choices_.has(Feature::long_integers) ? scalar::u64 : scalar::u32},
                     work_items(),
                     choices_.percent(25)};
    const bool is_id_linear = launch_.local.size() == 1 && launch_.offset.empty();
    output.id = is_id_linear && choices_.percent(40) ? "get_global_id(0)" : "gid";
    const Helper kernel = {"test"};
    scope_.rounds = 0;
    StatementGenerator statements(choices_, scope_, kernel, &output, choices_.between(8, 28));
    add_inputs();
    std::string body = add_ids();
    body += add_variables(statements);
    body += add_shared_memory(statements);
    body += statements.body();
    add_argument("out", in_space(output.element, Space::global, {output.size()}),
                 std::to_string(unwritten));
    return fmt::format("kernel void {}({}) {{\n{}}}\n", kernel.name, join(parameters_, ", "), body);
  }

  Choices choices_;
  Scope scope_;
  ExpressionGenerator expressions_;
  Launch launch_;
  std::vector<Type> structure_types_;
  std::vector<Variable> tiles_;
  std::string definitions_;
  std::string arguments_;
  Strings parameters_;
};

}  // namespace

std::string generate_kernel(std::uint64_t seed) {
  return KernelGenerator(seed).run();
}

}  // namespace clvet::compiler
