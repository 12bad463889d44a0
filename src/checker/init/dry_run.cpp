#include "init/dry_run.hpp"

#include <map>
#include <span>

#include "init/machine.hpp"
#include "text/format.hpp"

namespace clvet::user_suite::init {
namespace {

constexpr std::size_t most_steps = 20'000'000;
constexpr std::size_t most_steps_of_an_item = 1'000'000;
constexpr std::size_t most_calls_deep = 16;
constexpr std::size_t most_scalars = 1024;

struct OutOfSteps : std::exception {};

void add_scalars(std::vector<ScalarPlace>& all, const ScalarPlace& place, int depth = 0) {
  const Type& type = *place.type;
  const auto add = [&](const Type* part, std::size_t offset, const std::string& ending) {
    add_scalars(all, {place.variable, place.offset + offset, part, place.name + ending}, depth + 1);
  };
  constexpr int deepest = 16;
  const bool is_list = type.form == Type::Form::array || type.number.lanes > 1;
  if (all.size() >= most_scalars || depth > deepest) {
    return;
  }
  if (is_list) {
    const Type* part = type.target != nullptr ? type.target : &number_type(type.number);
    const std::size_t count = type.target != nullptr ? type.size / part->size : type.number.lanes;
    for (std::size_t i = 0; i < std::min(count, most_scalars) && all.size() < most_scalars; ++i) {
      add(part, i * part->size, fmt::format("[{}]", i));
    }
  } else if (type.form == Type::Form::record) {
    for (const Type::Member& member : type.members) {
      add(member.type, member.offset, "." + member.name);
    }
  } else {
    all.push_back(place);
  }
}

// The lanes that a name such as `xy` or `s01` picks. Beyond the fourth, none is followed.
std::vector<std::size_t> lanes_named(const std::string& name, std::size_t count) {
  std::vector<std::size_t> lanes;
  if (contains(std::array{"lo", "hi", "even", "odd"}, name)) {
    const std::size_t half = (count + 1) / 2;
    for (std::size_t i = 0; i < half; ++i) {
      lanes.push_back(name.size() == 2 ? i + (name == "hi" ? half : 0)
                                       : 2 * i + (name == "odd" ? 1 : 0));
    }
    return lanes;
  }
  const bool is_numbered = name.size() > 1 && (name[0] == 's' || name[0] == 'S');
  for (const char letter : lowercase(name.substr(is_numbered ? 1 : 0))) {
    lanes.push_back(is_numbered ? std::string_view("0123456789abcdef").find(letter) % 16
                                : std::string_view("xyzwrgba").find(letter) % 4);
  }
  return lanes;
}

class Interpreter {
 public:
  Interpreter(const Program& program, const Function& kernel, const DryLaunch& launch)
      : machine(program, kernel, launch), program_(program), kernel_(kernel) {
    for (const Function& function : program.functions) {
      functions_.emplace(function.name, &function);
    }
  }

  Machine machine;

  void run(const DryLaunch& launch) {
    last_step_ = most_steps_of_an_item;
    execute(program_.globals);
    std::array<std::size_t, 3> groups = {};
    std::ranges::transform(launch.global, launch.local, groups.begin(), std::divides());
    const auto coordinates = [](std::size_t index, const std::array<std::size_t, 3>& sizes) {
      return std::array{index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]};
    };
    for (std::size_t group = 0; group < groups[0] * groups[1] * groups[2]; ++group) {
      machine.group_id = coordinates(group, groups);
      for (std::size_t item = 0; item < launch.local[0] * launch.local[1] * launch.local[2];
           ++item) {
        machine.local_id = coordinates(item, launch.local);
        machine.who = {group, item};
        last_step_ = std::min(machine.trace.steps + most_steps_of_an_item, most_steps);
        machine.pass_arguments();
        execute(kernel_.body);
      }
      machine.shared.end_group();
    }
  }

 private:
  void count_step() {
    if (++machine.trace.steps > last_step_) {
      throw OutOfSteps();
    }
  }

  Exit execute_all(std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
      if (const Exit exit = execute(statement); exit != Exit::none) {
        return exit;
      }
    }
    return Exit::none;
  }

  bool holds(const std::optional<Term>& condition) {
    return !condition || machine.is_true(evaluate(*condition));
  }

  Exit execute_loop(const Statement& loop) {
    for (bool is_first = !loop.tests_first; is_first || holds(loop.term); is_first = false) {
      if (const Exit exit = execute(loop.body[0]); exit > Exit::next_round) {
        return exit == Exit::function ? exit : Exit::none;
      }
      execute(loop.body[1]);
    }
    return Exit::none;
  }

  Exit execute_choice(const Statement& choice) {
    const Value value = evaluate(*choice.term);
    const std::vector<Statement>& cases = choice.body[0].body;
    auto chosen = cases.end();
    for (auto one = cases.begin(); one != cases.end(); ++one) {
      if (one->form == Statement::Form::label && !one->term) {
        chosen = one;
      } else if (one->form == Statement::Form::label &&
                 machine.is_true(machine.apply(sign_of("=="), value, evaluate(*one->term)))) {
        chosen = one;
        break;
      }
    }
    const Exit exit = execute_all({chosen, cases.end()});
    return exit == Exit::innermost ? Exit::none : exit;
  }

  Exit execute(const Statement& statement) {
    using enum Statement::Form;
    count_step();
    switch (statement.form) {
      case block:
        return execute_all(statement.body);
      case branch:
        return execute(statement.body[holds(statement.term) ? 0 : 1]);
      case loop:
        return execute_loop(statement);
      case choice:
        return execute_choice(statement);
      case declaration:
        if (statement.term) {
          initialize(machine.place_of(statement.variable), *statement.term);
        }
        return Exit::none;
      default:
        returned_ = statement.term ? evaluate(*statement.term) : Value();
        return statement.exit;
    }
  }

  void initialize(Value place, const Term& term) {
    const Type& type = *place.type;
    const bool is_array = type.form == Type::Form::array;
    if (term.form != Term::Form::list || !(is_array || type.form == Type::Form::record)) {
      return store_by_lanes(place, term) ? void() : machine.store(place, evaluate(term));
    }
    const double start = place.lanes[0];
    const std::size_t count = is_array ? type.size / type.target->size : type.members.size();
    // What the list leaves out is zero. An array of unknown length seems huge, so there is a limit.
    constexpr std::size_t most_zeros = 64;
    const std::size_t given = term.operands.size();
    for (std::size_t i = 0; i < (count <= most_zeros ? count : std::min(count, given)); ++i) {
      place.type = is_array ? type.target : type.members[i].type;
      place.lanes[0] =
          start + static_cast<double>(is_array ? i * type.target->size : type.members[i].offset);
      if (i < given) {
        initialize(place, term.operands[i]);
      } else if (place.type->form == Type::Form::number) {
        machine.store(place, Value::of(0));
      }
    }
  }

  // Returns a pointer to what the term names, or one to nowhere.
  Value locate(const Term& term) {
    count_step();
    if (term.form == Term::Form::variable) {
      return machine.place_of(term.variable);
    }
    if (term.form == Term::Form::index) {
      const Value base = evaluate(term.operands[0]);
      return as_place(machine.apply(sign_of("+"), base, evaluate(term.operands[1])));
    }
    if (term.form == Term::Form::prefix && term.sign == sign_of("*")) {
      return as_place(evaluate(term.operands[0]));
    }
    if (term.form == Term::Form::member) {
      return member_of(locate(term.operands[0]), term.name);
    }
    Value value = evaluate(term);
    value.is_pointer = value.type->form == Type::Form::record;
    return as_place(value);
  }

  static Value as_place(const Value& value) {
    return value.is_pointer ? value : Value{.type = value.type, .is_pointer = true};
  }

  // Several lanes of a vector are taken to lie together from the first.
  static Value member_of(Value place, const std::string& name) {
    const Type& type = *place.type;
    if (const Type::Member* member = find_named(type.members, name)) {
      place.type = member->type;
      place.lanes[0] += static_cast<double>(member->offset);
      return place;
    }
    if (type.form != Type::Form::number) {
      return as_place({});
    }
    const std::vector<std::size_t> lanes = lanes_named(name, type.number.lanes);
    const bool fits = lanes.size() == 1 || lanes.front() % lanes.size() == 0;
    place.type = &number_type(type.number, lanes.size());
    place.lanes[0] += static_cast<double>(fits ? lanes.front() * type.number.size : 0);
    return place;
  }

  Value evaluate_member(const Term& term) {
    const Term& whole = term.operands[0];
    const bool is_stored = whole.form == Term::Form::variable || whole.form == Term::Form::index ||
                           whole.form == Term::Form::member || whole.form == Term::Form::prefix;
    const Value place = is_stored ? locate(whole) : Value();
    Value vector = is_stored ? Value{place.type} : evaluate(whole);
    if (vector.type->form != Type::Form::number) {
      vector.is_pointer = true;
      return machine.load(member_of(is_stored ? place : vector, term.name));
    }
    const std::vector<std::size_t> lanes = lanes_named(term.name, vector.type->number.lanes);
    if (is_stored && lanes.size() == 1) {
      return machine.load(member_of(place, term.name));
    }
    vector = is_stored ? machine.load(place) : vector;
    Value part = {&number_type(vector.type->number, lanes.size()), {}, vector.origins};
    for (std::size_t i = 0; i < part.lanes.size(); ++i) {
      const std::size_t lane = lanes[std::min(i, lanes.size() - 1)];
      part.lanes[i] = lane < vector.lanes.size() ? vector.lanes[lane] : NAN;
    }
    return part;
  }

  Value evaluate_list(const Term& term) {
    Value vector = {.type = term.type != nullptr ? term.type : &number_type(scalar::f32, 4)};
    std::size_t filled = 0;
    for (const Term& operand : term.operands) {
      const Value part = evaluate(operand);
      vector.origins |= part.origins;
      const std::size_t count = term.operands.size() == 1 ? 4 : part.type->number.lanes;
      for (std::size_t lane = 0; lane < count && filled < vector.lanes.size(); ++lane) {
        vector.lanes[filled++] = part.lanes[lane];
      }
    }
    return machine.convert(vector, *vector.type);
  }

  // The lanes of an (int2)(x, y) have origins of their own, which one Value cannot hold.
  bool store_by_lanes(const Value& place, const Term& term) {
    const std::size_t lanes = place.type->number.lanes;
    if (term.form != Term::Form::list || lanes == 1 || term.operands.size() != lanes) {
      return false;
    }
    Value lane = place;
    lane.type = &number_type(place.type->number);
    for (const Term& operand : term.operands) {
      machine.store(lane, evaluate(operand));
      lane.lanes[0] += static_cast<double>(lane.type->size);
    }
    return true;
  }

  Value evaluate_step(const Term& term) {
    const Value place = locate(term.operands[0]);
    const Value before = machine.load(place);
    const Value after =
        machine.apply(sign_of(term.sign == sign_of("++") ? "+" : "-"), before, Value::of(1));
    machine.store(place, after);
    return term.form == Term::Form::prefix ? after : before;
  }

  Value evaluate_prefix(const Term& term) {
    const Term& operand = term.operands[0];
    switch (term.sign) {
      case sign_of("*"):
        return machine.load(locate(term));
      case sign_of("&"):
        return locate(operand);
      case sign_of("!"):
        return Value::of(machine.is_true(evaluate(operand)) ? 0 : 1);
      case sign_of("~"):
        return machine.apply(sign_of("-"), Value::of(-1), evaluate(operand));
      case sign_of("+"):
      case sign_of("-"):
        return machine.apply(term.sign, Value::of(0), evaluate(operand));
      default:
        return evaluate_step(term);
    }
  }

  Value evaluate_binary(const Term& term) {
    const Value left = evaluate(term.operands[0]);
    if (term.sign == sign_of("&&") || term.sign == sign_of("||")) {
      const bool is_true = machine.is_true(left);
      const bool is_settled = is_true == (term.sign == sign_of("||"));
      return Value::of((is_settled ? is_true : machine.is_true(evaluate(term.operands[1]))) ? 1
                                                                                            : 0);
    }
    const Value right = evaluate(term.operands[1]);
    return term.sign == sign_of(",") ? right : machine.apply(term.sign, left, right);
  }

  Value evaluate_call(const Term& term) {
    std::vector<Value> arguments;
    arguments.reserve(term.operands.size());
    for (const Term& operand : term.operands) {
      arguments.push_back(evaluate(operand));
    }
    const auto found = functions_.find(term.name);
    if (found == functions_.end()) {
      return machine.call_built_in(term.name, arguments);
    }
    const Function& function = *found->second;
    if (++calls_deep_ > most_calls_deep) {
      throw OutOfSteps();
    }
    for (std::size_t i = 0; i < std::min(arguments.size(), function.parameters.size()); ++i) {
      machine.store(machine.place_of(function.parameters[i]), arguments[i]);
    }
    execute(function.body);
    --calls_deep_;
    return machine.convert(returned_, *function.result);
  }

  Value evaluate(const Term& term) {
    using enum Term::Form;
    count_step();
    switch (term.form) {
      case constant:
        return {term.type, {term.number, term.number, term.number, term.number}};
      case prefix:
        return evaluate_prefix(term);
      case postfix:
        return evaluate_step(term);
      case binary:
        return evaluate_binary(term);
      case assignment: {
        const Value right = evaluate(term.operands[1]);
        const Value place = locate(term.operands[0]);
        const Value value =
            term.sign == 0 ? right : machine.apply(term.sign, machine.load(place), right);
        machine.store(place, value);
        return value;
      }
      case conditional:
        return evaluate(term.operands[machine.is_true(evaluate(term.operands[0])) ? 1 : 2]);
      case call:
        return evaluate_call(term);
      case cast:
        return machine.convert(evaluate(term.operands[0]), *term.type);
      case member:
        return evaluate_member(term);
      case list:
        return evaluate_list(term);
      case size_of:
        return Value::of(static_cast<double>(locate(term.operands[0]).type->size), scalar::u64);
      default:
        return machine.load(locate(term));
    }
  }

  const Program& program_;
  const Function& kernel_;
  std::map<std::string, const Function*, std::less<>> functions_;
  Value returned_;
  std::size_t calls_deep_ = 0;
  std::size_t last_step_ = 0;
};

}  // namespace

std::vector<ScalarPlace> scalars_of(const Program& program, const Function& kernel) {
  std::vector<ScalarPlace> all;
  for (const std::size_t parameter : kernel.parameters) {
    const Variable& variable = program.variables[parameter];
    const Type::Form form = variable.type->form;
    if (form != Type::Form::pointer && form != Type::Form::image && form != Type::Form::sampler) {
      add_scalars(all, {parameter, 0, variable.type, variable.name});
    }
  }
  return all;
}

Trace dry_run(const Program& program, const Function& kernel, const DryLaunch& launch) {
  Interpreter interpreter(program, kernel, launch);
  try {
    interpreter.run(launch);
  } catch (const OutOfSteps&) {
    interpreter.machine.trace.faults.emplace(0, Fault::too_long);
  }
  return std::move(interpreter.machine.trace);
}

}  // namespace clvet::user_suite::init
