// Which files `#include MACRO` may name. A preprocessor can only put the name together from the
// words of the directive and of the macros that it leads to, and from numbers.
#pragma once

#include <filesystem>
#include <set>

#include "suites/user/includes.hpp"

namespace clvet::user_suite {

class ComputedNames {
 public:
  // `operands` is what follows the word `include` in such directives.
  ComputedNames(const std::string& operands, Macros macros);

  // The possible names that lead from `folder` to a file, or are absolute.
  std::set<std::string> find_in(const std::filesystem::path& folder) const;

 private:
  void learn(const std::string& text);
  bool can_spell(std::string_view name) const;
  bool can_spell_word(std::string_view word) const;

  std::string text_;  // of the operands and those macros
  std::set<std::string, std::less<>> words_;
};

}  // namespace clvet::user_suite
