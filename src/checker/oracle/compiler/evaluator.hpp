// Evaluates expressions for one work-item at a time.
#pragma once

#include "oracle/compiler/memory.hpp"

namespace clvet::compiler {

// One way in which an implementation might divide a work-group into sub-groups.
struct SubGroups {
  std::size_t size;
  bool is_reversed = false;  // the last work-item comes first

  // The work-item's place in the order of the sub-groups; or, for a place, the work-item.
  std::size_t place(std::size_t item, std::size_t group_size) const {
    return is_reversed ? group_size - 1 - item : item;
  }
};

class Evaluator {
 public:
  // Runs a helper that has no effects, and returns its result.
  using HelperCall = std::function<Value(Node& call, std::size_t item)>;

  Evaluator(const Launch& launch, SubGroups sub_groups, Memory& memory, HelperCall call_helper);

  // The linear index of the group whose work-items are meant from here on.
  void set_group(std::size_t group) { group_ = group; }

  Value evaluate(Node& node, std::size_t item);
  Number scalar(Node& node, std::size_t item) { return evaluate(node, item).front(); }
  // An expression or a list, as the value of an object of that type.
  Value initial_value(Node& node, const Type& type, std::size_t item);

  // `value` is that of the assignment's right side.
  void assign(Node& assignment, Value value, std::size_t item);
  // Call vstoreN or an atomic. An atomic whose result is used must not share its cell.
  void store_vector(Node& call, std::size_t item);
  Value atomic(Node& call, bool is_result_used, std::size_t item);

  // A value of type `from`, as an implicit conversion to `to` leaves it.
  static Value convert(Value value, const Type& from, const Type& to);

 private:
  Value compute(Node& node, std::size_t item);
  Address address_of(Node& object, std::size_t item);
  // What a pointer holds, or the first element of an array.
  Address pointed_at(Node& node, std::size_t item);
  Value member(Node& node, std::size_t item);
  Value vector_literal(Node& node, std::size_t item);
  Value operate(Node& node, std::size_t item);
  Value call(Node& node, std::size_t item);
  Value select(Node& node, std::size_t item);
  Address transferred(Node& call, std::size_t lanes, std::size_t item);
  Number work_item_function(Node& node, std::size_t item);

  const Launch& launch_;
  SubGroups sub_groups_;
  Memory& memory_;
  HelperCall call_helper_;
  std::size_t group_ = 0;
};

}  // namespace clvet::compiler
