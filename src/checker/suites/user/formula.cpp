#include "suites/user/formula.hpp"

#include <numbers>

#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// One index counts values. More are coordinates, and then perhaps a lane.
std::optional<std::size_t> place_in(const Array& array, std::span<const double> indices) {
  const std::size_t rank = array.extents.size();
  const std::size_t lanes = array.type.lanes;
  const auto fits = [](double index, std::size_t extent) {
    return index >= 0 && index < static_cast<double>(extent) && std::trunc(index) == index;
  };
  if (indices.size() == 1) {
    return fits(indices[0], array.count()) ? std::optional(static_cast<std::size_t>(indices[0]))
                                           : std::nullopt;
  }
  if (indices.size() != rank + 1 && (indices.size() != rank || lanes > 1)) {
    return std::nullopt;
  }
  const double lane = indices.size() > rank ? indices[rank] : 0;
  std::size_t element = 0;
  for (std::size_t axis = rank; axis-- > 0;) {
    if (!fits(indices[axis], array.extents[axis])) {
      return std::nullopt;
    }
    element = element * array.extents[axis] + static_cast<std::size_t>(indices[axis]);
  }
  return fits(lane, lanes) ? std::optional(element * lanes + static_cast<std::size_t>(lane))
                           : std::nullopt;
}

// Throws std::out_of_range.
double look_up(const std::string& name, const Array& array, std::span<const double> indices) {
  const std::optional<std::size_t> index = place_in(array, indices);
  const double number = index ? array.number(*index) : 0;
  if (index && (!array.type.is_wide_integer() || std::abs(number) < 0x1p53)) {
    const double value = number / array.type.scale;
    return array.type.is_normalized() ? std::max(value, -1.0) : value;
  }
  Strings words;
  for (const double one : indices) {
    words.push_back(fmt::format("{}", one + 0.0));
  }
  throw std::out_of_range(
      fmt::format("{}[{}] is ", name, join(words, ", ")) +
      (index ? "beyond 2^53, where an expression is not exact; use a reference kernel"
             : fmt::format("not among its {} element{} of {}", describe(array.extents),
                           product(array.extents) == 1 ? "" : "s", array.type.full_name())));
}

template <class Map>
Strings keys_of(const Map& map, Strings keys = {}) {
  for (const auto& entry : map) {
    keys.push_back(entry.first);
  }
  return keys;
}

// The user's names come before ours: the constants, and `variables`.
Expression compile(const Text& text, const Scope& scope, const Arrays& arrays,
                   std::map<std::string, const double*> variables) {
  static constexpr std::array<double, 3> constants = {std::numbers::pi, HUGE_VAL, NAN};
  variables.insert({{"pi", constants.data()}, {"inf", &constants[1]}, {"nan", &constants[2]}});
  const auto value = [&](const std::string& name) -> Expression {
    if (scope.numbers.contains(name)) {
      return [number = scope.numbers.at(name)] { return number; };
    }
    if (variables.contains(name)) {
      return [variable = variables.at(name)] { return *variable; };
    }
    if (arrays.contains(name)) {
      throw std::invalid_argument(fmt::format("{0} needs an index, as in {0}[i]", name));
    }
    throw std::invalid_argument(
        scope.words.contains(name)
            ? fmt::format("{} is '{}', which is not a number", name, scope.words.at(name))
            : unknown_name("name", name, keys_of(variables, keys_of(scope.numbers))));
  };
  const auto element = [&](const std::string& name, std::vector<Expression> indices) -> Expression {
    if (!arrays.contains(name)) {
      throw std::invalid_argument(arrays.empty() ? "only `expect` can index an input"
                                                 : unknown_name("input", name, keys_of(arrays)));
    }
    std::vector<double> values(indices.size());
    return [name, array = arrays.at(name), all = std::move(indices), values]() mutable {
      std::ranges::transform(all, values.begin(), [](const Expression& one) { return one(); });
      return look_up(name, *array, values);
    };
  };
  return parse_expression(text, {value, element});
}

}  // namespace

double evaluate(const Text& text, const Scope& scope) {
  // Most are a plain number, and a file may have thousands of cases.
  const auto whole = parse_unsigned(text.text);
  return whole ? static_cast<double>(*whole) : compile(text, scope, {}, {})();
}

std::string expand(const Text& text, const Scope& scope) {
  std::string expanded;
  std::string_view rest = text.text;
  for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    if (rest.substr(open).starts_with("{{")) {
      expanded += rest.substr(0, open + 1);
      rest.remove_prefix(open + 2);
      continue;
    }
    const std::size_t close = rest.find('}', open);
    if (close == std::string_view::npos) {
      text.refuse("a '{' is not closed");
    }
    const Text inner = {std::string(trim(rest.substr(open + 1, close - open - 1))), text.where};
    const auto word = scope.words.find(inner.text);
    expanded += rest.substr(0, open);
    // Adding zero turns -0 into 0.
    expanded +=
        word != scope.words.end() ? word->second : fmt::format("{}", evaluate(inner, scope) + 0.0);
    rest.remove_prefix(close + 1);
  }
  return expanded += rest;
}

ElementFormula::ElementFormula(const Text& text, const Scope& scope, const Arrays& arrays)
    : text_(text),
      expression_(compile(text, scope, arrays,
                          {{"i", &index_},
                           {"lane", &lane_},
                           {"column", coordinates_.data()},
                           {"row", &coordinates_[1]},
                           {"layer", &coordinates_[2]}})) {}

double ElementFormula::at(const Array& array, std::size_t index) {
  index_ = static_cast<double>(index);
  lane_ = static_cast<double>(index % array.type.lanes);
  std::size_t rest = index / array.type.lanes;
  for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
    coordinates_.at(axis) = static_cast<double>(rest % array.extents[axis]);
    rest /= array.extents[axis];
  }
  try {
    return expression_();
  } catch (const std::out_of_range& error) {
    text_.refuse(fmt::format("for i = {}, {}", index, error.what()));
  }
}

}  // namespace clvet::user_suite
