#include "suites/compiler/generator/scope.hpp"

namespace clvet::compiler {

bool Helper::has_effects() const {
  return has_barriers || std::ranges::any_of(parameters, [](const Variable& parameter) {
           return parameter.type.is_pointer;
         });
}

// The limit is far below the 65,535 rounds after which Mesa's llvmpipe ends a loop.
bool Scope::afford(int more_rounds) {
  constexpr int most_in_a_function = 150;
  const bool is_affordable = rounds + repeats * more_rounds <= most_in_a_function;
  rounds += is_affordable ? repeats * more_rounds : 0;
  return is_affordable;
}

bool Scope::holds(const Type& type, const std::function<bool(const Type&)>& is_wanted) const {
  if (is_wanted(type)) {
    return true;
  }
  if (type.is_array()) {
    return holds(type.element(), is_wanted);
  }
  return type.is_structure() &&
         std::ranges::any_of(structures.at(type.structure),
                             [&](const Member& member) { return holds(member.type, is_wanted); });
}

}  // namespace clvet::compiler
