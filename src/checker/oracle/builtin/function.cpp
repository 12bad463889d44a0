#include "oracle/builtin/function.hpp"

#include <bit>

#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

ScalarType type_named(std::string_view name, const ScalarType& type, std::size_t width) {
  if (name == "T") {
    return type;
  }
  if (name == "signed" || name == "unsigned") {
    return *scalar::find(name == "signed" ? 'i' : 'u', type.size);
  }
  if (name == "wide") {
    return *scalar::find(type.kind, 2 * type.size);
  }
  if (name == "promoted") {
    return width == 1 && !type.is_real() && type.size < 4 ? scalar::i32 : type;
  }
  if (name == "bool") {
    return width == 1 ? scalar::i32 : *scalar::find('i', type.size);
  }
  return name == "index" ? scalar::u32 : row_named(scalar::all, name);
}

// `word` is one type of a signature.
Parameter parse_parameter(std::string_view word, const ScalarType& type, std::size_t width) {
  const std::size_t end = std::min(word.find_first_of(":[*"), word.size());
  const std::string_view name = word.substr(0, end);
  const std::string_view ending = word.substr(end);
  Parameter parameter = {ElementType(type_named(name, type, width), width), ending.starts_with('['),
                         name == "index"};
  if (parameter.is_array) {
    parameter.lanes = array_vectors * parameter.stored_lanes();
  } else if (parameter.is_index) {
    parameter.lanes = 1;
  } else if (ending.starts_with(':')) {
    parameter.lanes = parse_unsigned(ending.substr(1)).value();
  }
  return parameter;
}

}  // namespace

Exact number_of(const ScalarType& type, Bits bits) {
  if (!type.is_real()) {
    return type.kind == 'i' ? static_cast<Exact>(static_cast<std::int64_t>(bits)) : bits;
  }
  if (type.size == 2) {
    return from_half(static_cast<std::uint16_t>(bits));
  }
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                        : std::bit_cast<double>(bits);
}

Bits bits_of(const ScalarType& type, Exact number) {
  if (!type.is_real()) {
    return number < 0 ? static_cast<Bits>(static_cast<std::int64_t>(number))
                      : static_cast<Bits>(number);
  }
  if (type.size == 2) {
    return to_half(static_cast<double>(number));
  }
  return type.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                        : std::bit_cast<Bits>(static_cast<double>(number));
}

Overload::Overload(const Function& its_function, const ScalarType& its_type, std::size_t its_width)
    : function(&its_function), type(its_type), width(its_width) {
  const std::string_view signature = function->signature;
  const std::size_t open = signature.find('(');
  if (const std::string_view word = signature.substr(0, open); word != "void") {
    returned = parse_parameter(word, type, width);
  }
  for (const std::string& word :
       split(signature.substr(open + 1, signature.size() - open - 2), ',')) {
    Parameter parameter = parse_parameter(trim(word), type, width);
    if (word.ends_with('*')) {
      stored = parameter;
      continue;
    }
    parameter.first_lane = operand_lanes;
    operand_lanes += parameter.lanes;
    operands.push_back(parameter);
  }
}

std::vector<Promise> Overload::promises() const {
  if (function->only_moves_bits || function->math != Math::strict ||
      std::ranges::none_of(operands, &ScalarType::is_real)) {
    return {Promise::accuracy};
  }
  std::vector<Promise> all = {Promise::accuracy, Promise::special, Promise::subnormal};
  if (result().is_real()) {
    all.push_back(Promise::zero_sign);
  }
  std::erase_if(all, [&](Promise promise) { return contains(function->lacks, promise); });
  return all;
}

std::vector<ScalarType> Overload::arithmetic_types() const {
  std::vector<ScalarType> types = {type};
  for (const Parameter& operand : operands) {
    if (!operand.is_array) {
      types.push_back(operand);
    }
  }
  if (returned) {
    types.push_back(*returned);
  }
  return types;
}

std::string Overload::expression() const {
  if (!function->expression.empty()) {
    return join(split(function->expression, '$'), width == 1 ? "" : std::to_string(width));
  }
  Strings arguments;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    arguments.emplace_back(1, operand_names.at(i));
  }
  if (stored) {
    arguments.emplace_back("p");
  }
  return function->name + "(" + join(arguments, ", ") + ")";
}

bool Arguments::may_flush(const ScalarType& type) const {
  const Function& function = *overload.function;
  return type.is_real() && !function.only_moves_bits &&
         (function.always_may_flush || !profile.of(type).has_subnormals);
}

const std::vector<Function>& all_functions() {
  static const std::vector<Function> all = [] {
    Table table;
    for (const auto add_family :
         {add_math_functions, add_operators, add_relaxed_functions, add_common_functions,
          add_geometric_functions, add_integer_functions, add_relational_functions, add_conversions,
          add_loads_and_stores}) {
      add_family(table);
    }
    return table;
  }();
  return all;
}

}  // namespace clvet::builtin
