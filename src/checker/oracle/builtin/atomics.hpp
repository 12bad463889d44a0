// The table of the atomic functions.
#pragma once

#include "oracle/builtin/function.hpp"

namespace clvet::builtin {

// What the work-items that share a cell can do to it, so that some outcome is the same in any
// order.
enum class Sharing {
  none,
  same_operand,    // the cell goes through the same values, which are all returned
  own_operands,    // the last value is the same
  exchanges,       // each value is either returned or left in the cell
  add_by_retries,  // each adds 1 by a loop of compare-and-exchange
};

struct Atomic {
  std::string name;
  // In OpenCL C. It sets `old`, given the pointer p and the operands y and z. See also atomics.cl.
  std::string statement;
  // What the cell holds afterwards.
  Bits (*apply)(const ScalarType& type, Bits old, Bits y, Bits z);
  Sharing sharing;
  std::vector<ScalarType> types;
  bool is_c11 = false;
  bool is_extended = false;  // among the atom_ functions
  bool is_flag = false;      // the cell is an atomic_flag, whose states count as 0 and 1

  // The extensions and feature macros for one of its types, on memory that is local or global.
  Strings needs(const ScalarType& type, bool is_local) const;
  Bound bound() const;
};

const std::vector<Atomic>& all_atomics();

}  // namespace clvet::builtin
