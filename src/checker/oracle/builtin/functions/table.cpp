#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {

void add_rows(Table& table, const Types& types, const Bound& bound, Table rows) {
  for (Function& row : rows) {
    row.types = row.types.empty() ? types : row.types;
    row.bound = row.bound.rule.empty() ? bound : row.bound;
    table.push_back(std::move(row));
  }
}

Table with_scalar_form(Function function, std::string signature) {
  Function scalar_form = function;
  function.keys += "/broadcast=no";
  scalar_form.keys += "/broadcast=yes";
  scalar_form.signature = std::move(signature);
  std::erase(scalar_form.widths, 1);
  return {function, scalar_form};
}

Function without_zeros(Function function) {
  function.lacks.push_back(Promise::zero_sign);
  return function;
}

Reference undefined() {
  Reference reference = 0;
  reference.is_defined = false;
  return reference;
}

Reference within(Exact value, const Tolerance& tolerance, const Bound* bound) {
  Reference reference = unprescribed(value);
  reference.tolerance = tolerance;
  reference.bound = bound;
  return reference;
}

Reference prescribed(Exact value) {
  Reference reference = value;
  reference.is_prescribed = true;
  return reference;
}

Reference unprescribed(Exact value) {
  Reference reference = value;
  reference.is_prescribed = false;
  return reference;
}

Reference either(Exact value, Exact other) {
  Reference reference = value;
  reference.other = other;
  return reference;
}

Reference truth(const Arguments& arguments, bool holds) {
  const int when_true = arguments.overload.width == 1 ? 1 : -1;
  return holds ? when_true : 0;
}

Int128 integer(const Arguments& arguments, std::size_t operand) {
  const Bits bits = arguments.values.at(operand);
  return arguments.overload.operands[operand].kind == 'i' ? Int128{static_cast<std::int64_t>(bits)}
                                                          : Int128{bits};
}

Exact wrapped(const ScalarType& type, Int128 value) {
  std::array<std::byte, sizeof(Bits)> stored{};
  type.store_bits(stored.data(), static_cast<Bits>(value));
  return type.load_exact(stored.data());
}

}  // namespace clvet::builtin
