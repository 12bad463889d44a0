#include "oracle/compiler/builtins.hpp"

namespace clvet::compiler {
namespace {

constexpr auto work_item_functions = std::to_array<std::string_view>(
    {"get_global_id", "get_local_id", "get_group_id", "get_global_size", "get_local_size",
     "get_num_groups", "get_global_offset"});

struct Signature {
  std::string_view name;
  std::size_t arity;
  std::string_view combines_with = {};
};

constexpr auto atomic_functions = std::to_array<Signature>({
    {"atomic_add", 2, "+"},
    {"atomic_sub", 2, "-"},
    {"atomic_inc", 1, "+"},
    {"atomic_dec", 1, "-"},
    {"atomic_min", 2, "min"},
    {"atomic_max", 2, "max"},
    {"atomic_and", 2, "&"},
    {"atomic_or", 2, "|"},
    {"atomic_xor", 2, "^"},
    {"atomic_xchg", 2},
});

constexpr auto sub_group_functions = std::to_array<Signature>({
    {"sub_group_all", 1, "&&"},
    {"sub_group_any", 1, "||"},
    {"sub_group_broadcast", 2},
    {"sub_group_reduce_add", 1, "+"},
    {"sub_group_reduce_min", 1, "min"},
    {"sub_group_reduce_max", 1, "max"},
    {"sub_group_scan_inclusive_add", 1, "+"},
    {"sub_group_scan_inclusive_min", 1, "min"},
    {"sub_group_scan_inclusive_max", 1, "max"},
    {"sub_group_scan_exclusive_add", 1, "+"},
});

// A number or a vector of the types that built-in functions are overloaded for.
bool is_generic_type(const Type& type) {
  return type.is_numeric() && type.scalar != bool_type && type.scalar != size_type;
}

const Type& argument_type(const Node& call, std::size_t index) {
  return call.children[index].type;
}

void require_arity(const Node& call, std::size_t arity) {
  require(call.children.size() == arity, "a call has the wrong number of arguments");
}

void require_argument(const Node& call, std::size_t index, const ScalarType& scalar,
                      std::size_t lanes) {
  const Type& given = argument_type(call, index);
  require(given.is_numeric() && given.scalar == scalar && given.lanes == lanes,
          "an argument of a built-in function has the wrong type");
}

// Returns the type of the first argument.
Type require_generic(const Node& call, std::size_t arity) {
  require_arity(call, arity);
  const Type& first = argument_type(call, 0);
  require(is_generic_type(first), "a built-in function has no form for this type");
  return {first.scalar, first.lanes};
}

void check_lanewise(Node& call, const Operation& operation) {
  const Type first = require_generic(call, operation.arity);
  require(operation.takes(first.scalar), "a built-in function has no form for this type");
  for (std::size_t i = 1; i < operation.arity; ++i) {
    const bool is_unsigned = operation.yields == Yields::twice_as_wide;
    require_argument(call, i, is_unsigned ? integer_type(false, first.scalar.size) : first.scalar,
                     first.lanes);
  }
  call.operation = &operation;
  call.operand_type = first.scalar;
  call.type = result_type(operation, first.scalar, first.lanes);
}

void check_conversion(Node& call, const Conversion& conversion) {
  require(require_generic(call, 1).lanes == conversion.type.lanes, "a conversion changes lanes");
  require(!(conversion.saturates && conversion.type.scalar.is_real()), "reals do not saturate");
  call.type = conversion.type;
}

// With another number of lanes the result is the implementation's choice. The bits of a real would
// show the sign of a zero, which the interpreter does not keep.
void check_reinterpretation(Node& call, const Type& to) {
  const Type from = require_generic(call, 1);
  require(is_generic_type(to) && from.lanes == to.lanes && from.scalar.size == to.scalar.size &&
              !from.scalar.is_real() && !to.scalar.is_real(),
          "as_TYPE is not between integers of one shape");
  call.type = to;
}

void check_select(Node& call) {
  call.type = require_generic(call, 3);
  require_argument(call, 1, call.type.scalar, call.type.lanes);
  const bool is_signed = argument_type(call, 2).scalar.kind == 'i';
  require_argument(call, 2, integer_type(is_signed, call.type.scalar.size), call.type.lanes);
}

void check_any_or_all(Node& call) {
  const Type tested = require_generic(call, 1);
  require(tested.is_vector() && tested.scalar.kind == 'i', "any and all need a signed vector");
  call.type = {scalar::i32};
}

// vloadN(offset, pointer) and vstoreN(vector, offset, pointer).
void check_transfer(Node& call, bool stores, std::string_view width) {
  require_arity(call, stores ? 3 : 2);
  const Type pointer = decayed(call.children.back().type);
  const auto vector = numeric_type_named(pointer.name() + std::string(width));
  require(pointer.is_pointer && pointer.lanes == 1 && !pointer.is_volatile && vector &&
              vector->is_vector() && argument_type(call, stores ? 1 : 0).is_integer(),
          "vload and vstore need an offset and a pointer to numbers");
  if (stores) {
    require(!pointer.is_read_only(), "vstore writes to a constant");
    require_argument(call, 0, vector->scalar, vector->lanes);
  }
  call.type = stores ? Type() : *vector;
  call.has_effects = stores;
}

void check_atomic(Node& call, const Signature& signature) {
  require_arity(call, signature.arity);
  const Type pointer = decayed(argument_type(call, 0));
  require(pointer.is_pointer && pointer.element().is_integer() && pointer.scalar.size == 4 &&
              !pointer.is_read_only() && pointer.space != Space::private_memory,
          "an atomic needs a pointer to a shared int or uint");
  if (signature.arity == 2) {
    require_argument(call, 1, pointer.scalar, 1);
  }
  call.type = {pointer.scalar};
}

// A sum of signed numbers could overflow in another order than the interpreter's.
void check_sub_group(Node& call, const Signature& signature) {
  call.type = require_generic(call, signature.arity);
  require(call.type.is_integer() && call.type.scalar.size >= 4 &&
              (signature.combines_with != "+" || call.type.scalar.kind == 'u'),
          "a sub-group function has no such form");
  if (call.operation == nullptr) {
    require_argument(call, 1, scalar::u32, 1);
  } else if (call.operation->is_logical()) {
    require_argument(call, 0, scalar::i32, 1);
  }
}

std::optional<Callee> check_query(Node& call) {
  if (contains(work_item_functions, call.text)) {
    require_arity(call, 1);
    require(argument_type(call, 0).is_integer(), "a dimension is no integer");
    call.type = {size_type};
    return Callee::work_item;
  }
  if (call.text == "get_sub_group_local_id" || call.text == "get_sub_group_size") {
    require_arity(call, 0);
    call.type = {scalar::u32};
    return Callee::work_item;
  }
  return std::nullopt;
}

std::optional<Callee> check_cooperative(Node& call) {
  const Signature* atomic = find_named(atomic_functions, call.text);
  const Signature* collective = find_named(sub_group_functions, call.text);
  if (atomic == nullptr && collective == nullptr) {
    return std::nullopt;
  }
  call.has_effects = true;
  call.has_barrier = collective != nullptr;
  call.operation = combining_operation(call.text);
  atomic != nullptr ? check_atomic(call, *atomic) : check_sub_group(call, *collective);
  return atomic != nullptr ? Callee::atomic : Callee::sub_group;
}

Callee check_call_by_name(Node& call) {
  const std::string_view name = call.text;
  if (const Operation* operation = find_named(lanewise_functions(), name)) {
    check_lanewise(call, *operation);
    return Callee::lanewise;
  }
  if (const auto conversion = Conversion::named(name)) {
    check_conversion(call, *conversion);
    return Callee::convert;
  }
  if (const auto to = name.starts_with("as_") ? numeric_type_named(name.substr(3)) : std::nullopt) {
    check_reinterpretation(call, *to);
    return Callee::reinterpret;
  }
  if (name == "select") {
    check_select(call);
    return Callee::select;
  }
  if (name == "any" || name == "all") {
    check_any_or_all(call);
    return Callee::any_or_all;
  }
  if (const bool stores = name.starts_with("vstore"); stores || name.starts_with("vload")) {
    check_transfer(call, stores, name.substr(stores ? 6 : 5));
    return stores ? Callee::vector_store : Callee::vector_load;
  }
  std::optional<Callee> callee = check_query(call);
  if (!callee && !(callee = check_cooperative(call))) {
    throw Illegal("there is no function " + call.text);
  }
  return *callee;
}

}  // namespace

std::optional<Conversion> Conversion::named(std::string_view name) {
  constexpr std::array<std::string_view, 4> modes = {"rte", "rtz", "rtp", "rtn"};
  if (!name.starts_with("convert_")) {
    return std::nullopt;
  }
  Strings words = split(name, '_');
  const auto type = numeric_type_named(words[1]);
  if (!type || !is_generic_type(*type)) {
    return std::nullopt;
  }
  Conversion conversion = {*type};
  if (const auto* mode = std::ranges::find(modes, words.back()); mode != modes.end()) {
    conversion.rounding = static_cast<Rounding>(mode - modes.begin());
    words.pop_back();
  }
  conversion.saturates = words.back() == "sat";
  return words.size() == (conversion.saturates ? 3 : 2) ? std::optional(conversion) : std::nullopt;
}

const Operation* combining_operation(std::string_view name) {
  const Signature* atomic = find_named(atomic_functions, name);
  const std::string_view sign =
      (atomic != nullptr ? *atomic : row_named(sub_group_functions, name)).combines_with;
  const Operation* infix = find_named(binary_operators(), sign);
  return infix != nullptr ? infix : find_named(lanewise_functions(), sign);
}

void check_builtin_call(Node& call) {
  call.callee = check_call_by_name(call);
}

Type result_type(const Operation& operation, const ScalarType& operands, std::size_t lanes) {
  switch (operation.yields) {
    case Yields::unsigned_type:
      return {integer_type(false, operands.size), lanes};
    case Yields::twice_as_wide:
      return {integer_type(operands.kind == 'i', 2 * operands.size), lanes};
    case Yields::truth:
      return {lanes == 1 ? scalar::i32 : integer_type(true, operands.size), lanes};
    default:
      return {operands, lanes};
  }
}

Type decayed(const Type& type) {
  if (type.extents.size() != 1) {
    return type;
  }
  Type pointer = type.element();
  pointer.is_pointer = true;
  return pointer;
}

}  // namespace clvet::compiler
