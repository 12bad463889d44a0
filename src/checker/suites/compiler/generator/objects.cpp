// The expressions that designate objects, and the values that objects are given.
#include "suites/compiler/generator/expressions.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

bool is_readable(const Variable& variable, bool must_be_uniform) {
  if (variable.is_published) {
    return true;
  }
  return must_be_uniform
             ? variable.is_uniform
             : variable.sharing == Sharing::none || variable.sharing == Sharing::by_element;
}

// A work-item sees one element of a shared array at a time.
Type visible_type(const Variable& variable) {
  return variable.sharing == Sharing::by_element ? variable.type.element() : variable.type;
}

}  // namespace

Snippet ExpressionGenerator::index(std::size_t count, Wanted wanted) {
  const Type type = {scalar::i32};
  if (count == 1 || wanted.depth < 0 || choices_.percent(25)) {
    return literal(type, choices_.between(0, static_cast<int>(count) - 1));
  }
  const Range range = {0, count - 1};
  const Snippet any = varying(type, wanted);
  // A remainder reaches every element, where a mask may not.
  const bool is_natural = any.range.low >= 0;
  return convert(confined(is_natural ? any : convert(any, scalar::u32), range), scalar::i32);
}

Snippet ExpressionGenerator::whole_object(const Variable& variable, Wanted wanted) {
  Snippet whole = {variable.text, variable.type, {}, variable.is_uniform || variable.is_published};
  if (variable.sharing != Sharing::by_element) {
    return whole;
  }
  const Snippet element = variable.is_published ? index(scope_.group_size, wanted.deeper())
                                                : Snippet{variable.own_element, {}, {}, false};
  return compose("{}[{}]", {whole, element}, variable.type.element(), {});
}

Snippet ExpressionGenerator::part_of(Snippet whole, const TypeFilter& is_wanted, Wanted wanted) {
  while (!is_wanted(whole.type)) {
    if (whole.type.is_array()) {
      const Snippet element = index(whole.type.extents[0], wanted.deeper());
      whole = compose("{}[{}]", {whole, element}, whole.type.element(), {});
      continue;
    }
    std::vector<Member> members = scope_.structures.at(whole.type.structure);
    std::erase_if(members, [&](const Member& one) { return !scope_.holds(one.type, is_wanted); });
    const Member member = choices_.pick(members);
    whole = compose("{}." + member.name, {whole}, member.type, {});
  }
  whole.range = whole.type.scalar.name.empty() ? Range() : usual_range(whole.type.scalar);
  return whole;
}

std::optional<Snippet> ExpressionGenerator::object(const VariableFilter& accepts,
                                                   const TypeFilter& is_wanted, Wanted wanted) {
  std::vector<const Variable*> candidates;
  for (const Variable& variable : scope_.variables) {
    if (is_readable(variable, wanted.is_uniform) && accepts(variable) &&
        scope_.holds(visible_type(variable), is_wanted)) {
      // What has been published should be read before it is taken back.
      candidates.insert(candidates.end(), variable.is_published ? 3 : 1, &variable);
    }
  }
  if (candidates.empty() || wanted.is_constant) {
    return std::nullopt;
  }
  const Variable& variable = *choices_.pick(candidates);
  Snippet part = part_of(whole_object(variable, wanted), is_wanted, wanted);
  part.range = variable.range.value_or(part.range);
  return part;
}

Snippet ExpressionGenerator::swizzle(const Snippet& vector, std::size_t lanes) {
  const std::size_t width = vector.type.lanes;
  std::string name = width <= 4 && choices_.percent(70) ? "" : "s";
  std::string letters = std::string(name.empty() ? "xyzw" : "0123456789abcdef").substr(0, width);
  if (2 * lanes == width && choices_.percent(50)) {
    name = choices_.pick({"lo", "hi", "even", "odd"});
  } else {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      name += choices_.pick(letters);
      std::erase(letters, name.back());
    }
  }
  return compose("{}." + name, {vector}, {vector.type.scalar, lanes}, vector.range);
}

std::optional<Snippet> ExpressionGenerator::storable(const Type& type, Wanted wanted) {
  if (type.is_numeric()) {
    return confined(value(type, wanted), usual_range(type.scalar));
  }
  const auto is_same = [&](const Type& other) {
    return other.is_structure() && other.structure == type.structure;
  };
  if (wanted.depth > 0 && choices_.percent(40)) {
    if (std::optional<Snippet> result = helper_call(is_same, wanted)) {
      return result;
    }
  }
  return object([](const Variable&) { return true; }, is_same, wanted);
}

std::string ExpressionGenerator::initializer(const Type& type, Wanted wanted) {
  if (type.is_numeric() || (type.is_structure() && choices_.percent(25))) {
    if (const std::optional<Snippet> whole = storable(type, wanted)) {
      return whole->text;
    }
  }
  const std::vector<Member> parts = type.is_array()
                                        ? std::vector(type.extents[0], Member{"", type.element()})
                                        : scope_.structures.at(type.structure);
  const bool is_partial = choices_.percent(15);
  Strings texts(is_partial ? choices_.between(1, static_cast<int>(parts.size())) : parts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const bool is_constant = wanted.is_constant || choices_.percent(40);
    texts[i] = initializer(parts[i].type, {0, wanted.is_uniform, is_constant});
  }
  return "{" + join(texts, ", ") + "}";
}

std::optional<Snippet> ExpressionGenerator::argument(const Variable& parameter, Wanted wanted) {
  const Type& type = parameter.type;
  if (parameter.text == "lid") {
    return Snippet{"lid"};
  }
  if (!type.is_pointer) {
    wanted.is_uniform = parameter.is_uniform;
    const std::optional<Snippet> given = storable(type, wanted);
    return parameter.range ? confined(*given, *parameter.range) : given;
  }
  if (parameter.sharing != Sharing::none) {
    const auto same = std::ranges::find(scope_.variables, parameter.text, &Variable::text);
    const bool is_usable = same != scope_.variables.end() && !same->is_published;
    return is_usable ? std::optional(Snippet{same->text}) : std::nullopt;
  }
  const std::optional<Snippet> target = object(
      &Variable::is_addressable,
      [&](const Type& other) {
        return other.name() == type.name() && other.extents.size() == type.extents.size() &&
               product(other.extents) >= product(type.extents);
      },
      wanted);
  return target && !type.is_array() ? compose("(&{})", {*target}, type, {}) : target;
}

std::optional<std::string> ExpressionGenerator::arguments(const Helper& helper, Wanted wanted) {
  Strings texts;
  for (const Variable& parameter : helper.parameters) {
    const std::optional<Snippet> given = argument(parameter, wanted);
    if (!given) {
      return std::nullopt;
    }
    texts.push_back(given->text);
  }
  return scope_.afford(helper.rounds) ? std::optional("(" + join(texts, ", ") + ")") : std::nullopt;
}

std::optional<Snippet> ExpressionGenerator::helper_call(const TypeFilter& returns, Wanted wanted) {
  std::vector<const Helper*> candidates;
  for (const Helper& helper : scope_.helpers) {
    if (!helper.has_effects() && returns(helper.result)) {
      candidates.push_back(&helper);
    }
  }
  if (candidates.empty() || wanted.is_uniform || wanted.is_constant) {
    return std::nullopt;
  }
  const Helper& helper = *choices_.pick(candidates);
  const std::optional<std::string> given = arguments(helper, wanted.deeper());
  if (!given) {
    return std::nullopt;
  }
  const Type& type = helper.result;
  return Snippet{helper.name + *given, type, type.is_numeric() ? usual_range(type.scalar) : Range(),
                 false};
}

}  // namespace clvet::compiler
