#include "suites/user/formula.hpp"

#include <numbers>

#include "text/format.hpp"
#include "text/skip.hpp"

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
Number look_up(const std::string& name, const Array& array, std::span<const double> indices) {
  if (const std::optional<std::size_t> index = place_in(array, indices)) {
    return array.type.is_normalized() ? std::max(array.number(*index) / array.type.scale, -1.0)
                                      : Number::load(array.type, array.at(*index));
  }
  Strings words;
  for (const double one : indices) {
    words.push_back(fmt::format("{}", one + 0.0));
  }
  throw std::out_of_range(fmt::format(
      "{}[{}] is not among its {} element{} of {}", name, join(words, ", "),
      describe(array.extents), product(array.extents) == 1 ? "" : "s", array.type.full_name()));
}

template <class Map>
Strings keys_of(const Map& map, Strings keys = {}) {
  for (const auto& entry : map) {
    keys.push_back(entry.first);
  }
  return keys;
}

Expression compile_element(const std::string& name, std::vector<Expression> indices,
                           const Scope& scope, const Arrays& arrays) {
  const auto lanes = scope.lanes.find(name);
  if (!arrays.contains(name) && lanes == scope.lanes.end()) {
    throw std::invalid_argument(
        arrays.empty() ? "only `expect` can index an input"
                       : unknown_name("input", name, keys_of(arrays, keys_of(scope.lanes))));
  }
  const Array* array = arrays.contains(name) ? arrays.at(name) : &lanes->second;
  std::vector<double> values(indices.size());
  return [name, array, all = std::move(indices), values]() mutable {
    std::ranges::transform(all, values.begin(), [](const Expression& one) { return one().real(); });
    return look_up(name, *array, values);
  };
}

// The user's names come before ours: the constants, and `variables`.
Expression compile(const Text& text, const Scope& scope, const Arrays& arrays,
                   std::map<std::string, const Number*> variables, std::uint64_t& terms) {
  static const std::array<Number, 3> constants = {std::numbers::pi, HUGE_VAL, double{NAN}};
  variables.insert({{"pi", constants.data()}, {"inf", &constants[1]}, {"nan", &constants[2]}});
  const auto value = [&](const std::string& name) {
    if (scope.numbers.contains(name) || variables.contains(name)) {
      return scope.numbers.contains(name) ? &scope.numbers.at(name) : variables.at(name);
    }
    if (arrays.contains(name) || scope.lanes.contains(name)) {
      throw std::invalid_argument(fmt::format("{0} needs an index, as in {0}[i]", name));
    }
    throw std::invalid_argument(
        scope.words.contains(name)
            ? fmt::format("{} is '{}', which is not a number", name, scope.words.at(name))
            : unknown_name("name", name, keys_of(variables, keys_of(scope.numbers))));
  };
  const auto element = [&](const std::string& name, std::vector<Expression> indices) {
    return compile_element(name, std::move(indices), scope, arrays);
  };
  const auto extents = [&](const std::string& name) {
    if (!scope.extents.contains(name)) {
      throw std::invalid_argument(fmt::format(
          "the size of '{}' is not known here. A scalar may use one that comes from a file, and "
          "an array also that of an array above it",
          name));
    }
    return scope.extents.at(name);
  };
  return parse_expression(text, {value, element, extents, &terms});
}

}  // namespace

Number evaluate_exactly(const Text& text, const Scope& scope, const Arrays& arrays) {
  // Most are a plain number, and a file may have thousands of cases.
  if (const auto whole = parse_unsigned(text.text)) {
    return Number::integer(*whole);
  }
  std::uint64_t terms = 0;
  const Expression expression = compile(text, scope, arrays, {}, terms);
  try {
    return expression();
  } catch (const std::logic_error& error) {
    text.refuse(fmt::format("in '{}': {}", text.text.substr(0, 200), error.what()));
  }
}

double evaluate(const Text& text, const Scope& scope) {
  return evaluate_exactly(text, scope).real();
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
    expanded += word != scope.words.end() ? word->second : evaluate_exactly(inner, scope).str();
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
                           {"layer", &coordinates_[2]}},
                          terms_)) {}

Number ElementFormula::at(const Array& array, std::size_t index) {
  index_ = Number::integer(index);
  lane_ = Number::integer(index % array.type.lanes);
  std::size_t rest = index / array.type.lanes;
  for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
    coordinates_.at(axis) = Number::integer(rest % array.extents[axis]);
    rest /= array.extents[axis];
  }
  try {
    // The first values tell whether all of them could be worked out.
    constexpr std::size_t sample = 4096;
    if (index == sample) {
      terms_at_sample_ = terms_;
    } else if (index == 2 * sample &&
               (terms_ - terms_at_sample_) / sample > most_terms / array.count()) {
      throw TooManyTerms();
    }
    return expression_();
  } catch (const TooManyTerms&) {
    throw Skip(text_.where +
               ": at this size its sums have more than 2^30 terms; use a reference kernel or "
               "program");
  } catch (const std::logic_error& error) {
    text_.refuse(fmt::format("for i = {}, {}", index, error.what()));
  }
}

}  // namespace clvet::user_suite
