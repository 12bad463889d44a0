// The work-items of a group run each statement together, under a mask. That is one legal order, and
// since Memory refuses races, every other order gives the same result.
#include "oracle/compiler/interpreter.hpp"

#include <bitset>
#include <utility>

#include "oracle/compiler/evaluator.hpp"

namespace clvet::compiler {
namespace {

constexpr std::size_t largest_group = 256;
using Mask = std::bitset<largest_group>;

// The work-items that have left the innermost loop or switch, or gone on to the loop's next round.
struct Jumps {
  Mask broke;
  Mask continued;
};

void require_valid(const Launch& launch) {
  const std::size_t dimensions = launch.global.size();
  require(dimensions >= 1 && dimensions <= 3 && launch.local.size() == dimensions &&
              (launch.offset.empty() || launch.offset.size() == dimensions) &&
              product(launch.global) > 0 && product(launch.local) > 0 &&
              product(launch.local) <= largest_group,
          "the launch has wrong sizes");
  for (std::size_t i = 0; i < dimensions; ++i) {
    require(launch.global[i] % launch.local[i] == 0, "the groups do not fill the global size");
  }
}

// The results of a collective function for the values of one sub-group. Its second argument, if it
// has one, is `chosen`.
Value sub_group_results(const Node& call, Value values, const Value& chosen,
                        bool true_is_negative) {
  if (call.operation == nullptr) {
    require(chosen.front() < values.size() &&
                std::ranges::count(chosen, chosen.front()) == std::ssize(chosen),
            "a broadcast has no one source");
    return Value(values.size(), values[static_cast<std::size_t>(chosen.front())]);
  }
  const ScalarType& type = call.type.scalar;
  for (std::size_t i = 1; i < values.size(); ++i) {
    values[i] = represented(type, call.operation->exact({type, values[i - 1], values[i]}));
  }
  if (call.text.starts_with("sub_group_scan_exclusive")) {
    values.insert(values.begin(), 0);
    values.pop_back();
  } else if (!call.text.starts_with("sub_group_scan")) {
    // sub_group_any and sub_group_all may give any value but zero for true.
    const bool is_true = call.operation->is_logical() && values.back() != 0;
    std::ranges::fill(values, is_true ? (true_is_negative ? -1 : 1) : Number{values.back()});
  }
  return values;
}

class Interpreter {
 public:
  Interpreter(Program& program, SubGroups sub_groups, std::size_t round_limit)
      : program_(program),
        group_size_(product(program.launch.local)),
        whole_group_(~Mask() >> (largest_group - group_size_)),
        sub_groups_(sub_groups),
        round_limit_(round_limit),
        memory_(program, group_size_),
        evaluator_(program.launch, sub_groups, memory_, [this](Node& call, std::size_t item) {
          return std::move(call_helper(call, Mask().set(item)).front());
        }) {}

  Execution run() {
    for (Node& definition : program_.definitions.children) {
      if (definition.kind == Kind::declaration) {
        memory_.fill(Space::constant, definition.cell,
                     evaluator_.initial_value(definition.children[0], definition.type, 0));
      }
    }
    std::vector<Node>& arguments = program_.arguments.children;
    for (Node& argument : arguments) {
      const Value before = value_of_argument(argument);
      execution_.arguments.push_back({before, before});
      memory_.fill(argument.type.space, argument.cell, before);
    }
    for (std::size_t group = 0; group < product(program_.launch.global) / group_size_; ++group) {
      run_group(group);
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (const Node& argument = arguments[i]; argument.type.space == Space::global) {
        execution_.arguments[i].after =
            memory_.contents(Space::global, argument.cell, argument.type.cells());
      }
    }
    return std::move(execution_);
  }

 private:
  template <class Action>
  void for_each_item(const Mask& mask, Action action) const {
    for (std::size_t item = 0; item < group_size_; ++item) {
      if (mask[item]) {
        action(item);
      }
    }
  }

  Value value_of_argument(Node& argument) {
    Value value;
    for (Node& given : argument.children) {
      const bool is_whole = given.kind == Kind::list;
      const Value part =
          evaluator_.initial_value(given, is_whole ? argument.type : argument.type.element(), 0);
      while (value.size() < argument.type.cells()) {
        value.insert(value.end(), part.begin(), part.end());
      }
    }
    return value;
  }

  void define(const Node& variable, std::size_t item, const Value& value) {
    memory_.store(item, Space::private_memory, Address::of_object(variable.cell, value.size()),
                  value);
  }

  void run_group(std::size_t group) {
    memory_.begin_group();
    evaluator_.set_group(group);
    Node& kernel = program_.kernel();
    for (std::size_t i = 0; i < execution_.arguments.size(); ++i) {
      const Node& argument = program_.arguments.children[i];
      const Value value =
          argument.type.is_array()
              ? Value{Address::of_object(argument.cell, argument.type.cells()).packed()}
              : execution_.arguments[i].before;
      for_each_item(whole_group_,
                    [&](std::size_t item) { define(kernel.children[i], item, value); });
    }
    rounds_ = 0;
    run_function(kernel, whole_group_);
    execution_.rounds = std::max(execution_.rounds, rounds_);
  }

  void run_function(Node& function, const Mask& mask) {
    Node* const caller = std::exchange(function_, &function);
    Jumps none;
    execute(function.children.back(), mask, none);
    function_ = caller;
  }

  // Each of these three returns a value for each work-item of the mask, in their order.
  std::vector<Value> call_helper(Node& call, const Mask& mask) {
    Node& helper = *call.definition;
    for_each_item(mask, [&](std::size_t item) {
      // An argument may call the same helper, so none is stored before all are known.
      std::vector<Value> arguments(call.children.size());
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        arguments[i] = evaluator_.initial_value(call.children[i], helper.children[i].type, item);
      }
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        define(helper.children[i], item, arguments[i]);
      }
    });
    run_function(helper, mask);
    std::vector<Value> results;
    const std::size_t cells = helper.type.is_void() ? 0 : helper.type.cells();
    for_each_item(mask, [&](std::size_t item) {
      results.push_back(
          memory_.load(item, Space::private_memory, Address::of_object(helper.cell, cells), cells));
    });
    return results;
  }

  // With only a part of the group, whether the call is legal would depend on the sub-groups.
  std::vector<Value> call_collective(Node& call, const Mask& mask) {
    require(mask == whole_group_, "a part of a group calls a sub-group function");
    ++barriers_passed_;
    std::vector<Value> results(group_size_);
    for (std::size_t first = 0; first < group_size_; first += sub_groups_.size) {
      const std::size_t count = std::min(sub_groups_.size, group_size_ - first);
      const auto item_at = [&](std::size_t i) { return sub_groups_.place(first + i, group_size_); };
      std::array<Value, 2> arguments;
      for (std::size_t argument = 0; argument < call.children.size(); ++argument) {
        for (std::size_t i = 0; i < count; ++i) {
          arguments[argument].push_back(evaluator_.scalar(call.children[argument], item_at(i)));
        }
      }
      const Value own =
          sub_group_results(call, arguments[0], arguments[1], sub_groups_.is_reversed);
      for (std::size_t i = 0; i < count; ++i) {
        results[item_at(i)] = {own[i]};
      }
    }
    return results;
  }

  // The outermost expression of a statement, as the value of an object of `type`.
  std::vector<Value> evaluate_all(Node& node, const Type& type, const Mask& mask,
                                  bool is_used = true) {
    std::vector<Value> values;
    if (!node.has_effects) {
      for_each_item(mask, [&](std::size_t item) {
        values.push_back(evaluator_.initial_value(node, type, item));
      });
      return values;
    }
    if (node.callee == Callee::helper) {
      values = call_helper(node, mask);
    } else if (node.callee == Callee::sub_group) {
      values = call_collective(node, mask);
    } else if (node.callee == Callee::atomic) {
      for_each_item(mask,
                    [&](auto item) { values.push_back(evaluator_.atomic(node, is_used, item)); });
    } else {
      for_each_item(mask, [&](std::size_t item) { evaluator_.store_vector(node, item); });
    }
    for (std::size_t i = 0; is_used && i < values.size(); ++i) {
      values[i] = Evaluator::convert(std::move(values[i]), node.type, type);
    }
    return values;
  }

  // Gives a variable, or a function's result, the value of the statement's expression.
  void initialize(const Node& variable, Node& statement, const Mask& mask) {
    const std::vector<Value> values = evaluate_all(statement.children[0], variable.type, mask);
    auto value = values.begin();
    for_each_item(mask, [&](std::size_t item) { define(variable, item, *value++); });
  }

  void declare(Node& variable, const Mask& mask) {
    if (!variable.children.empty()) {
      initialize(variable, variable, mask);
    } else if (variable.type.space == Space::private_memory) {
      for_each_item(mask, [&](std::size_t item) {
        memory_.forget(item, variable.cell, variable.type.cells());
      });
    }
  }

  void assign(Node& assignment, const Mask& mask) {
    Node& source = assignment.children[1];
    std::vector<Value> values = evaluate_all(source, source.type, mask);
    auto value = values.begin();
    for_each_item(
        mask, [&](std::size_t item) { evaluator_.assign(assignment, std::move(*value++), item); });
  }

  // The work-items for which the statement's condition holds.
  Mask test(Node& statement, const Mask& mask) {
    Mask passed;
    for_each_item(mask, [&](std::size_t item) {
      passed[item] = evaluator_.scalar(statement.condition(), item) != 0;
    });
    statement.profile.diverges = statement.profile.diverges || (passed.any() && passed != mask);
    return passed;
  }

  Mask run_loop(Node& loop, Mask mask) {
    if (loop.kind == Kind::for_loop) {
      execute_simple(loop.children[0], mask);
    }
    Mask finished;
    for (bool is_first = true;; is_first = false) {
      const Mask running = is_first && loop.kind == Kind::do_loop ? mask : test(loop, mask);
      finished |= mask & ~running;
      if (running.none()) {
        return finished;
      }
      require(++rounds_ <= round_limit_, "the loops make too many rounds");
      execution_.is_disputed |= loop.has_barrier && running != whole_group_;
      Jumps jumps;
      mask = execute(loop.children.back(), running, jumps);
      mask |= jumps.continued;
      finished |= jumps.broke;
      if (loop.kind == Kind::for_loop) {
        execute_simple(loop.children[2], mask);
      }
    }
  }

  Mask run_switch(Node& node, const Mask& mask, Jumps& outer) {
    std::vector<Node>& statements = node.children[1].children;
    // The work-items that enter at each statement; the last is for those that match no label.
    std::vector<Mask> entering(statements.size() + 1);
    for_each_item(mask, [&](std::size_t item) {
      const Number selector = evaluator_.scalar(node.children[0], item);
      std::size_t target = statements.size();
      for (std::size_t i = 0; i < statements.size(); ++i) {
        const Node& label = statements[i];
        if (label.kind == Kind::label &&
            (label.children.empty() ? target == statements.size() : label.constant == selector)) {
          target = i;
        }
      }
      entering[target].set(item);
    });
    const bool diverges = !contains(entering, mask);
    node.profile.diverges = node.profile.diverges || diverges;
    Jumps jumps;
    Mask running;
    for (std::size_t i = 0; i < statements.size(); ++i) {
      const std::size_t passed_before = barriers_passed_;
      running = execute(statements[i], running | entering[i], jumps);
      // Work-items that entered at different labels have not entered one conditional together.
      require(!diverges || barriers_passed_ == passed_before,
              "work-items come to a barrier from different cases");
    }
    outer.continued |= jumps.continued;
    return running | jumps.broke | entering.back();
  }

  void pass_barrier(const Node& barrier, const Mask& mask) {
    require(mask == whole_group_, "only a part of a group comes to a barrier");
    ++barriers_passed_;
    // A sub-group's barrier orders nothing that holds for sub-groups of every size.
    for (const Node& flag : barrier.children) {
      if (barrier.text == "barrier") {
        memory_.fence(flag.text == "CLK_LOCAL_MEM_FENCE" ? Space::local : Space::global);
      }
    }
  }

  void jump(Node& node, const Mask& mask, Jumps& jumps) {
    if (node.text != "return") {
      (node.text == "break" ? jumps.broke : jumps.continued) |= mask;
    } else if (!node.children.empty()) {
      initialize(*function_, node, mask);
    }
  }

  void execute_simple(Node& statement, const Mask& mask) {
    Jumps none;
    execute(statement, mask, none);
  }

  // Returns the work-items that go on to the next statement.
  Mask execute(Node& node, Mask mask, Jumps& jumps) {
    if (mask.none()) {
      return mask;
    }
    node.profile.is_reached = true;
    switch (node.kind) {
      case Kind::block:
        for (Node& statement : node.children) {
          mask = execute(statement, mask, jumps);
        }
        break;
      case Kind::declaration:
        declare(node, mask);
        break;
      case Kind::assignment:
        assign(node, mask);
        break;
      case Kind::call:
        evaluate_all(node, node.type, mask, false);
        break;
      case Kind::barrier:
        pass_barrier(node, mask);
        break;
      case Kind::branch: {
        const Mask taken = test(node, mask);
        const Mask after_first = execute(node.children[1], taken, jumps);
        return after_first | execute(node.children[2], mask & ~taken, jumps);
      }
      case Kind::switch_on:
        return run_switch(node, mask, jumps);
      case Kind::jump:
        jump(node, mask, jumps);
        return {};
      case Kind::label:
        break;
      default:
        return run_loop(node, mask);
    }
    return mask;
  }

  Program& program_;
  std::size_t group_size_;
  Mask whole_group_;
  SubGroups sub_groups_;
  std::size_t round_limit_;
  Memory memory_;
  Evaluator evaluator_;
  Execution execution_;
  Node* function_ = nullptr;
  std::size_t barriers_passed_ = 0;  // with the calls of sub-group functions
  std::size_t rounds_ = 0;           // in the current group
};

}  // namespace

Execution interpret(Program& program, std::size_t round_limit) {
  require_valid(program.launch);
  check_types(program);
  for_each_node(program.definitions, [](Node& node) { node.profile = {}; });
  Execution execution = Interpreter(program, {largest_group}, round_limit).run();
  if (!program.uses_sub_groups()) {
    return execution;
  }
  // The implementation chooses the sub-groups, so the result must be the same for any choice.
  for (const SubGroups other :
       {SubGroups{1}, {2}, {3, true}, {4}, {8}, {16}, {32}, {largest_group, true}}) {
    require(
        std::ranges::equal(Interpreter(program, other, round_limit).run().arguments,
                           execution.arguments, {}, &ArgumentValues::after, &ArgumentValues::after),
        "the result depends on the sub-groups");
  }
  return execution;
}

}  // namespace clvet::compiler
