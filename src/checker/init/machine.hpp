// The values and the memory of a dry run, and the built-in functions that work on them.
#pragma once

#include "init/dry_run.hpp"
#include "numeric/random.hpp"

namespace clvet::user_suite::init {

// A number, the first four lanes of a vector, or a place in a variable.
struct Value {
  static constexpr std::size_t nowhere = SIZE_MAX;

  const Type* type = &number_type(scalar::i32);        // of a pointer, that of its target
  std::array<double, 4> lanes = {NAN, NAN, NAN, NAN};  // of a place, the first is its byte offset
  Origins origins = 0;
  bool is_pointer = false;
  std::size_t variable = nowhere;  // the one that a pointer, a structure or an image is in

  static Value of(double number, const ScalarType& type = scalar::i32, Origins origins = 0) {
    return {&number_type(type), {number, number, number, number}, origins};
  }
  bool is_integer() const { return type->form == Type::Form::number && !type->number.is_real(); }
};

class Machine {
 public:
  Machine(const Program& program, const Function& kernel, const DryLaunch& launch);

  Trace trace;
  SharedMemory shared;
  Accessor who;
  std::array<std::size_t, 3> group_id = {};
  std::array<std::size_t, 3> local_id = {};

  // Gives the kernel's parameters their values, which the last work-item may have changed.
  void pass_arguments();

  // A place is a pointer to it.
  Value place_of(std::size_t variable) const;
  Value load(const Value& place);
  void store(const Value& place, const Value& value);

  Value convert(Value value, const Type& type) const;
  Value apply(int sign, const Value& a, const Value& b);
  bool is_true(const Value& value);
  Value call_built_in(std::string_view name, const std::vector<Value>& arguments);

 private:
  struct Cell {
    double number = NAN;
    Origins origins = 0;
    std::size_t variable = Value::nowhere;
  };

  // The variable that stands for what the kernel's parameter `variable` points to.
  std::size_t buffer_of(std::size_t variable) const { return variable + program_.variables.size(); }
  bool is_buffer(std::size_t variable) const { return variable >= program_.variables.size(); }
  Cell* cell_at(const Value& place, std::size_t more_bytes);
  // Returns false for memory whose contents are not kept.
  bool access(const Value& place, bool is_write, bool is_atomic = false);
  void note_usage(const Value& place, bool is_write);
  Value data_at(const Value& place);
  void note_limit(int sign, const Value& a, const Value& b);

  std::optional<Value> work_item_function(std::string_view name,
                                          const std::vector<Value>& arguments);
  std::optional<Value> arithmetic(std::string_view name, const std::vector<Value>& arguments);
  Value pick(bool wants_least, const Value& a, const Value& b);
  Value vector_access(std::string_view name, const std::vector<Value>& arguments);
  Value atomic(std::string_view name, const std::vector<Value>& arguments);
  Value image_function(std::string_view name, const std::vector<Value>& arguments);
  void copy_in_group(const std::vector<Value>& arguments);

  const Program& program_;
  const Function& kernel_;
  const DryLaunch& launch_;
  std::vector<ScalarPlace> scalars_;
  std::vector<std::vector<Cell>> cells_;  // by variable and byte
  std::vector<bool> is_local_;            // by variable
  std::set<Limit> limits_;
  std::unordered_map<std::size_t, std::unordered_map<double, double>> counters_;  // of atomics
  Random random_ = Random(1);
};

}  // namespace clvet::user_suite::init
