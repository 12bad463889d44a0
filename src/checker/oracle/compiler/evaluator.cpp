#include "oracle/compiler/evaluator.hpp"

#include "oracle/compiler/builtins.hpp"

namespace clvet::compiler {
namespace {

using OperandValues = std::array<Value, 3>;

// A pointer is a private object, whatever it points to.
Space space_of_object(const Type& type) {
  return type.is_pointer ? Space::private_memory : type.space;
}

// The operation of an operator, a compound assignment or a lanewise call.
Value apply_operation(const Node& node, const OperandValues& operands) {
  const Operation& operation = *node.operation;
  if (node.type.is_pointer) {
    const Number cells = operands[1][0] * node.type.element().cells();
    return {Address::unpack(operands[0][0]).moved(node.text == "-" ? -cells : cells).packed()};
  }
  Value result(node.type.lanes);
  for (std::size_t lane = 0; lane < result.size(); ++lane) {
    std::array<Number, 3> in = {};
    for (std::size_t i = 0; i < operation.arity; ++i) {
      in[i] = operands[i][operands[i].size() == 1 ? 0 : lane];
      // These operands keep their own types.
      if (node.kind != Kind::call && !operation.is_logical() && !(i == 1 && operation.is_shift())) {
        in[i] = converted(node.children[i].type.scalar, node.operand_type, in[i]);
      }
    }
    const Number exact = operation.exact({node.operand_type, in[0], in[1], in[2]});
    const bool is_mask = operation.yields == Yields::truth && result.size() > 1;
    result[lane] = represented(node.type.scalar, is_mask ? -exact : exact);
  }
  return result;
}

Number apply_conversion(const Conversion& conversion, const ScalarType& from, Number number) {
  const ScalarType& to = conversion.type.scalar;
  if (from.is_real() && !to.is_real()) {
    number = rounded(number, conversion.rounding);
    return conversion.saturates ? saturated(to, number) : converted(from, to, number * real_unit);
  }
  return conversion.saturates ? saturated(to, number) : converted(from, to, number);
}

// The coordinate of a linear index within `extents`, of which the first varies fastest.
std::size_t coordinate(std::size_t index, const Extents& extents, std::size_t dimension) {
  for (std::size_t i = 0; i < dimension; ++i) {
    index /= extents[i];
  }
  return index % extents[dimension];
}

}  // namespace

Evaluator::Evaluator(const Launch& launch, SubGroups sub_groups, Memory& memory,
                     HelperCall call_helper)
    : launch_(launch),
      sub_groups_(sub_groups),
      memory_(memory),
      call_helper_(std::move(call_helper)) {}

Value Evaluator::convert(Value value, const Type& from, const Type& to) {
  if (from.is_scalar() && to.is_numeric()) {
    value.front() = converted(from.scalar, to.scalar, value.front());
  }
  return value;
}

Value Evaluator::evaluate(Node& node, std::size_t item) {
  Value value = compute(node, item);
  if (!node.profile.is_reached) {
    node.profile = {.is_reached = true, .first_value = value};
  }
  return value;
}

Value Evaluator::initial_value(Node& node, const Type& type, std::size_t item) {
  if (node.kind != Kind::list) {
    return convert(evaluate(node, item), node.type, type);
  }
  Value all;
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const Value part =
        initial_value(node.children[i],
                      type.is_array() ? type.element() : node.definition->children[i].type, item);
    all.insert(all.end(), part.begin(), part.end());
  }
  // C99 6.7.8: what a list leaves out is zero.
  all.resize(type.cells());
  return all;
}

Value Evaluator::compute(Node& node, std::size_t item) {
  std::vector<Node>& parts = node.children;
  if (node.is_object()) {
    const Address address = address_of(node, item);
    if (node.type.is_array()) {
      return {Address::of_object(address.cell, node.type.cells()).packed()};
    }
    return memory_.load(item, space_of_object(node.type), address, node.type.cells());
  }
  switch (node.kind) {
    case Kind::literal:
      return {node.constant};
    case Kind::conditional:
      return initial_value(parts[scalar(parts[0], item) != 0 ? 1 : 2], node.type, item);
    case Kind::cast:
      return initial_value(parts[0], node.type, item);
    case Kind::vector:
      return vector_literal(node, item);
    case Kind::member:
      return member(node, item);
    case Kind::call:
      return call(node, item);
    default:
      return node.kind == Kind::unary && node.text == "&"
                 ? Value{address_of(parts[0], item).packed()}
                 : operate(node, item);
  }
}

Address Evaluator::pointed_at(Node& node, std::size_t item) {
  return Address::unpack(scalar(node, item));
}

Address Evaluator::address_of(Node& object, std::size_t item) {
  std::vector<Node>& parts = object.children;
  const std::size_t cells = object.type.cells();
  if (object.kind == Kind::name) {
    return Address::of_object(object.definition->cell, cells);
  }
  if (object.kind == Kind::member) {
    return Address::of_object(address_of(parts[0], item).cell + object.cell, cells);
  }
  const Address first = pointed_at(parts[0], item);
  const Address address =
      object.kind == Kind::index ? first.moved(scalar(parts[1], item) * cells) : first;
  require(address.cell < address.end, "an element is outside its array");
  return address;
}

Value Evaluator::member(Node& node, std::size_t item) {
  const Value whole = evaluate(node.children[0], item);
  Value part(node.type.cells());
  for (std::size_t i = 0; i < part.size(); ++i) {
    part[i] = whole[node.swizzle.empty() ? node.cell + i : node.swizzle[i]];
  }
  return part;
}

Value Evaluator::vector_literal(Node& node, std::size_t item) {
  Value lanes;
  for (Node& part : node.children) {
    const Value value = initial_value(part, node.type, item);
    lanes.insert(lanes.end(), value.begin(), value.end());
  }
  lanes.resize(node.type.lanes, Number{lanes.front()});
  return lanes;
}

Value Evaluator::operate(Node& node, std::size_t item) {
  OperandValues operands;
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    operands[i] = evaluate(node.children[i], item);
    if (node.operation->is_logical() && (operands[i][0] != 0) == (node.text == "||")) {
      return {operands[i][0] != 0 ? 1 : 0};
    }
  }
  return apply_operation(node, operands);
}

void Evaluator::assign(Node& assignment, Value value, std::size_t item) {
  Node& target = assignment.children[0];
  if (assignment.operation != nullptr) {
    value = apply_operation(assignment, {evaluate(target, item), std::move(value)});
  }
  value = convert(std::move(value), assignment.type, target.type);
  Node& object = target.swizzle.empty() ? target : target.children[0];
  // A compiler may write some lanes by writing the whole vector.
  if (!target.swizzle.empty()) {
    Value whole = evaluate(object, item);
    for (std::size_t i = 0; i < value.size(); ++i) {
      whole[target.swizzle[i]] = value[i];
    }
    value = std::move(whole);
  }
  memory_.store(item, space_of_object(object.type), address_of(object, item), value);
}

Value Evaluator::select(Node& node, std::size_t item) {
  Value result = evaluate(node.children[0], item);
  const Value others = evaluate(node.children[1], item);
  const Value tests = evaluate(node.children[2], item);
  for (std::size_t lane = 0; lane < result.size(); ++lane) {
    const Number top_bit = tests[lane] >> (bits_of(node.type.scalar) - 1);
    if ((result.size() == 1 ? tests[lane] : top_bit) != 0) {
      result[lane] = others[lane];
    }
  }
  return result;
}

// The last two arguments of vloadN and vstoreN are an offset in vectors and a pointer.
Address Evaluator::transferred(Node& call, std::size_t lanes, std::size_t item) {
  const Number offset = initial_value(call.children.end()[-2], {size_type}, item).front();
  return pointed_at(call.children.back(), item).moved(offset * lanes);
}

void Evaluator::store_vector(Node& call, std::size_t item) {
  const Value value = evaluate(call.children[0], item);
  memory_.store(item, call.children.back().type.space, transferred(call, value.size(), item),
                value);
}

Value Evaluator::atomic(Node& call, bool is_result_used, std::size_t item) {
  const Address address = pointed_at(call.children[0], item);
  const Space space = call.children[0].type.space;
  const ScalarType& type = call.type.scalar;
  const Number operand = call.children.size() > 1 ? scalar(call.children[1], item) : 1;
  if (call.operation != nullptr && !is_result_used) {
    memory_.update(item, space, address, *call.operation, type, operand);
    return {};
  }
  Value old = memory_.load(item, space, address, 1);
  const Number exact =
      call.operation != nullptr ? call.operation->exact({type, old.front(), operand}) : operand;
  memory_.store(item, space, address, {represented(type, exact)});
  return old;
}

Number Evaluator::work_item_function(Node& node, std::size_t item) {
  const std::string& name = node.text;
  if (node.children.empty()) {
    const std::size_t group_size = product(launch_.local);
    const std::size_t place = sub_groups_.place(item, group_size);
    const std::size_t id = place % sub_groups_.size;
    return name == "get_sub_group_size" ? std::min(sub_groups_.size, group_size - (place - id))
                                        : id;
  }
  const Number asked = scalar(node.children[0], item);
  require(asked >= 0 && asked < 3, "there is no such dimension");
  const auto dimension = static_cast<std::size_t>(asked);
  if (dimension >= launch_.global.size()) {
    return name.ends_with("_size") || name == "get_num_groups" ? 1 : 0;
  }
  Extents groups = launch_.global;
  std::ranges::transform(groups, launch_.local, groups.begin(), std::divides());
  const std::size_t local_id = coordinate(item, launch_.local, dimension);
  const std::size_t group_id = coordinate(group_, groups, dimension);
  const std::size_t offset = launch_.offset.empty() ? 0 : launch_.offset[dimension];
  const std::array<std::pair<std::string_view, std::size_t>, 7> answers = {{
      {"get_global_id", offset + group_id * launch_.local[dimension] + local_id},
      {"get_local_id", local_id},
      {"get_group_id", group_id},
      {"get_global_size", launch_.global[dimension]},
      {"get_local_size", launch_.local[dimension]},
      {"get_num_groups", groups[dimension]},
      {"get_global_offset", offset},
  }};
  return std::ranges::find_if(answers, [&](auto& one) { return one.first == name; })->second;
}

Value Evaluator::call(Node& node, std::size_t item) {
  switch (node.callee) {
    case Callee::helper:
      return call_helper_(node, item);
    case Callee::lanewise:
      return operate(node, item);
    case Callee::work_item:
      return {work_item_function(node, item)};
    case Callee::select:
      return select(node, item);
    case Callee::vector_load:
      return memory_.load(item, node.children.back().type.space,
                          transferred(node, node.type.lanes, item), node.type.lanes);
    default:
      break;
  }
  Value value = evaluate(node.children[0], item);
  if (node.callee == Callee::any_or_all) {
    const auto set = std::ranges::count_if(value, [](Number lane) { return lane < 0; });
    return {(node.text == "any" ? set > 0 : set == std::ssize(value)) ? 1 : 0};
  }
  const std::optional<Conversion> conversion = Conversion::named(node.text);
  for (Number& lane : value) {
    lane = conversion ? apply_conversion(*conversion, node.children[0].type.scalar, lane)
                      : wrapped(node.type.scalar, lane);
  }
  return value;
}

}  // namespace clvet::compiler
