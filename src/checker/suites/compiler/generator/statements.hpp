// Random statements for the body of one function. A barrier is put only where every work-item of a
// group comes in step, and a jump only where it cannot take one away from a later barrier.
#pragma once

#include "suites/compiler/generator/expressions.hpp"

namespace clvet::compiler {

// Whether work-items may break, continue or return at some place.
enum class Leave { never, all_together, one_by_one };

// What holds at some place in a function.
struct Flow {
  int depth = 0;
  bool is_uniform = true;  // if any work-item of a group is here, all are
  bool is_in_divergent_loop = false;
  Leave breaks = Leave::never;
  Leave continues = Leave::never;
  Leave returns = Leave::all_together;

  bool allows(Leave leave) const {
    return leave == Leave::one_by_one || (leave == Leave::all_together && is_uniform);
  }
  // Within a statement that this place holds.
  Flow inside(bool stays_uniform) const;
  // Within a statement that must run to its end.
  Flow without_jumps() const;
};

// The buffer `out`, which has a row of one element a work-item for each value that is observed.
struct Output {
  Type element;
  std::size_t work_items;
  bool is_interleaved;  // a work-item's own elements are next to each other instead
  std::string id = {};  // the work-item's linear id
  std::size_t rows = 0;

  static constexpr int most_rows = 14;

  std::size_t size() const { return work_items * (is_interleaved ? most_rows : rows); }
  std::string element_in(std::size_t row) const;
};

class StatementGenerator {
 public:
  // Only the kernel has an `output`. It stops nesting after about `budget` statements.
  StatementGenerator(Choices& choices, Scope& scope, const Helper& function, Output* output,
                     int budget);

  // Statements that use up the budget, and end with the function's result or its outputs.
  std::string body();
  // Declares a private variable of this type.
  std::string declare(const Type& type, Flow flow);

 private:
  using Text = std::optional<std::string>;

  Wanted wanted(bool is_uniform = false);
  std::string statements(Flow flow, int count);
  std::string block(Flow flow);
  std::string scoped(const std::function<std::string()>& make);
  std::string statement(Flow flow);

  std::string declaration(Flow flow);
  Text pointer_declaration();
  Text assignment(Flow flow);
  Text structure_assignment();
  Text vector_store();
  Text helper_call(Flow flow);
  Text observation();
  std::string output_statement(const Snippet& value);
  // A declaration that holds the value as it is, and a statement that writes that to the output.
  std::pair<std::string, std::string> keep_and_observe(const Snippet& value);
  Text builtin_observation();
  void add_numbers_in(const Snippet& object, Snippets& numbers);
  Snippet checksum(const Variable& variable, const ScalarType& type);
  std::string ending(bool is_last);

  // These are in control_flow.cpp.
  Snippet branch_condition(Flow flow);
  std::string branch(Flow flow);
  std::string switch_statement(Flow flow);
  Text loop(Flow flow);
  std::string loop_body(Flow flow, const Variable& counter, int trips);
  Text guarded_jump(Flow flow);
  Text returning_branch(Flow flow);
  std::string divergent_tail(Flow flow, Leave Flow::*leave);

  // These are in synchronization.cpp.
  std::string barrier(std::optional<Space> fenced = {});
  std::string values_across_barrier();
  Text unreached_barrier(Flow flow);
  Text disputed_loop(Flow flow);
  std::optional<std::size_t> unpublished(std::optional<Sharing> sharing = {});
  Text publication(Flow flow);
  Text tree_reduction();
  Text atomic_update();
  Text leader_write();
  std::string sub_group_idiom();

  Choices& choices_;
  Scope& scope_;
  ExpressionGenerator expressions_;
  const Helper& function_;
  Output* output_;
  int budget_;
};

}  // namespace clvet::compiler
