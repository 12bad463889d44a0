// The oracle of the compiler suite: it runs a kernel on the host, and refuses one that has no one
// right result. docs/compiler.md lists what it refuses.
#pragma once

#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {

struct ArgumentValues {
  Value before;  // both are empty for local memory
  Value after;
};

struct Execution {
  std::vector<ArgumentValues> arguments;
  // A loop with a barrier in it made a round with only a part of the group.
  bool is_disputed = false;
  std::size_t rounds = 0;  // of all loops together, in the group that made the most
};

constexpr std::size_t most_rounds = 200'000;

// Checks the program's types and runs it, which sets each node's profile. Throws Illegal, also if a
// group's loops make more than `round_limit` rounds.
Execution interpret(Program& program, std::size_t round_limit = most_rounds);

}  // namespace clvet::compiler
