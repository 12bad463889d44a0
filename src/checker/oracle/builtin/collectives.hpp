// The table of the functions that a work-group or a sub-group calls together.
#pragma once

#include "oracle/builtin/function.hpp"

namespace clvet::builtin {

struct Member {
  Exact x;
  std::uint32_t y;  // any bits, from which a function takes an index or a mask
  bool is_active;
};

// One work-item's call.
struct CollectiveCall {
  ScalarType type;
  std::span<const Member> members;  // of its work-group or sub-group, by their local ids
  std::size_t self;
  std::uint32_t common;  // any bits, which are the same in all work-items
  // For a sub-group. The work-group's are counted by the ids that its work-items report.
  std::size_t sub_group = 0;
  std::size_t sub_groups = 0;
  std::size_t largest_sub_group = 0;
  std::size_t reported_max_size = 0;
  std::size_t required_size = 0;  // that the kernel asks for, or 0
};

// What x must be like for the result to be exact in any order, and to depend on every member.
enum class CollectiveInputs {
  any,
  addends,
  factors,
  mostly_set,
  mostly_clear,
  predicates,
  mostly_equal
};

struct Collective {
  std::string name;
  // In OpenCL C, with x, y and `common`. "@" stands for the name. See also collectives.cl.
  std::string expression;
  // None where the result is undefined.
  std::function<std::optional<Allowed>(const CollectiveCall&)> reference;
  std::vector<ScalarType> types;
  std::string needs;  // an extension or a feature macro
  CollectiveInputs inputs = CollectiveInputs::any;
  bool returns_uint = false;  // or else the type of x
  bool may_diverge = false;   // it need not be called by all the members
  std::size_t most_dimensions = 3;
  std::string keys = {};

  bool is_of_sub_group() const { return !name.starts_with("work_group"); }
  // For one of its types, beyond `needs`.
  std::string_view also_needs(const ScalarType& type) const;
  Bound bound() const;
};

const std::vector<Collective>& all_collectives();

}  // namespace clvet::builtin
