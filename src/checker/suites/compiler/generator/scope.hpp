// What the generator may refer to at one place in a kernel.
#pragma once

#include <map>

#include "suites/compiler/generator/snippet.hpp"

namespace clvet::compiler {

// Memory that a group shares is free of races because it is always in one of two states, and only a
// barrier changes that. While it is published, all may read it and none may write. Otherwise:
enum class Sharing {
  none,
  by_element,  // each work-item reads and writes one element
  by_leader,   // one work-item writes it
  by_atomics,  // all update it with one atomic function, and ignore the result
};

struct Variable {
  std::string text;                 // "a", "(*p)"
  Type type;                        // a pointer to several elements is taken for an array
  std::optional<Range> range = {};  // if it is narrower than the usual one
  bool is_uniform = false;
  bool is_writable = true;
  bool is_observed = true;  // its last value goes into the function's result or the output

  Sharing sharing = Sharing::none;
  bool is_published = false;
  std::string own_element = {};  // the index of the work-item's element, or the leader's id
  std::string atomic = {};       // by_atomics: "add"

  // Whether a pointer to it may be made, through which any usual value could be stored.
  bool is_addressable() const {
    return is_writable && !is_uniform && !range && sharing == Sharing::none && !type.is_volatile;
  }
};

struct Member {
  std::string name;
  Type type;
};

// A parameter that is a pointer has the extent of the array that it needs, if it needs one.
struct Helper {
  std::string name;
  Type result;
  std::vector<Variable> parameters = {};
  bool has_barriers = false;
  int rounds = 0;  // the most that its loops make

  bool has_effects() const;
};

struct Scope {
  std::size_t group_size = 0;
  std::map<std::string, std::vector<Member>> structures;
  std::vector<Helper> helpers;
  Snippets ids;  // the work-item functions that tell this launch's work-items or groups apart
  std::vector<Variable> variables;

  // How often the current statement can run, and the most rounds of the function's loops so far.
  int repeats = 1;
  int rounds = 0;

  // "a1", "a2": a name that is new in the program.
  std::string new_name(const std::string& stem) {
    return stem + std::to_string(++name_counts_[stem]);
  }
  // Counts the rounds of a loop or a call here, unless they would make the kernel slow.
  bool afford(int more_rounds);
  // Whether an object of `type` is, or has within it, one that `is_wanted` accepts.
  bool holds(const Type& type, const std::function<bool(const Type&)>& is_wanted) const;

 private:
  std::map<std::string, int> name_counts_;
};

}  // namespace clvet::compiler
