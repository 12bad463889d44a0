#include "suites/user/problem.hpp"

#include <set>

#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

void set(Scope& scope, const Parameter& parameter, const std::string& word) {
  scope.words[parameter.name.text] = word;
  char* end = nullptr;
  const Number number = Number::parse(word.c_str(), &end);
  if (*end == '\0') {
    scope.numbers[parameter.name.text] = number;
  } else {
    scope.numbers.erase(parameter.name.text);
  }
}

// The names in the global size and in the sizes of arrays.
std::set<std::string> names_in_sizes(const TestFile& file) {
  std::set<std::string> names;
  const auto add = [&](const Texts& texts) {
    for (const Text& text : texts) {
      const Strings words = words_in(text.text);
      names.insert(words.begin(), words.end());
    }
  };
  for (const Invocation& invocation : file.subject.invocations) {
    add(invocation.global);
  }
  for (const Argument& argument : file.arguments) {
    if (is_memory(argument.kind)) {
      add(argument.size);
    }
  }
  return names;
}

bool has_only_counts(const Parameter& parameter) {
  return std::ranges::all_of(parameter.values,
                             [](const Text& value) { return parse_unsigned(value.text) > 0U; });
}

// The same axes with another variant. They are counted with the last axis fastest.
Scope with_variant(const TestFile& file, Scope scope, std::size_t number) {
  for (std::size_t i = file.parameters.size(); i-- > 0;) {
    if (const Parameter& axis = file.parameters[i]; axis.is_variant) {
      set(scope, axis, axis.values[number % axis.values.size()].text);
      number /= axis.values.size();
    }
  }
  return scope;
}

}  // namespace

std::vector<Axis> axes_of(const TestFile& file) {
  std::vector<Axis> axes;
  for (const Parameter& parameter : file.parameters) {
    Axis& axis = axes.emplace_back(Axis{lowercase(parameter.name.text)});
    for (const Text& value : parameter.values) {
      axis.values.push_back(lowercase(value.text));
    }
  }
  return axes;
}

std::vector<const Parameter*> size_axes(const TestFile& file) {
  std::vector<const Parameter*> axes;
  Strings names;
  for (const Parameter& parameter : file.parameters) {
    if (!parameter.is_variant) {
      axes.push_back(&parameter);
      names.push_back(parameter.name.text);
    }
  }
  if (file.bench.axes.empty()) {
    const std::set<std::string> in_sizes = names_in_sizes(file);
    std::erase_if(axes, [&](const Parameter* axis) {
      return !in_sizes.contains(axis->name.text) || !has_only_counts(*axis);
    });
    return axes;
  }
  std::vector<const Parameter*> named;
  for (const Text& name : file.bench.axes) {
    if (!contains(names, name.text)) {
      name.refuse(unknown_name("axis", name.text, names));
    }
    named.push_back(axes[std::ranges::find(names, name.text) - names.begin()]);
  }
  return named;
}

Scope scope_of(const TestFile& file, const CaseId& id, const Extents& size) {
  Scope scope;
  const auto pairs = id.pairs();
  const std::map<std::string_view, std::string_view> chosen(pairs.begin(), pairs.end());
  for (const Parameter& parameter : file.parameters) {
    const auto value = chosen.find(lowercase(parameter.name.text));
    const auto place = parameter.places.find(value != chosen.end() ? value->second : "");
    if (place != parameter.places.end()) {
      set(scope, parameter, parameter.values[place->second].text);
    }
  }
  const auto axes = size.empty() ? std::vector<const Parameter*>() : size_axes(file);
  for (std::size_t i = 0; i < std::min(axes.size(), size.size()); ++i) {
    set(scope, *axes[i], std::to_string(size[i]));
  }
  return scope;
}

bool is_admitted(const TestFile& file, const Scope& scope) {
  return !file.where || evaluate(file.where, scope) != 0;
}

std::optional<Scope> first_variant(const TestFile& file, const Scope& scope) {
  Strings axes;
  for (const Parameter& axis : file.parameters) {
    if (!axis.is_variant) {
      axes.push_back(scope.words.at(axis.name.text));
    }
  }
  // The search goes on where the last one stopped, as `where` may leave out thousands.
  for (std::size_t& number = file.first_variants[axes];; ++number) {
    Scope other = with_variant(file, scope, number);
    if (other.words == scope.words) {
      return std::nullopt;
    }
    if (is_admitted(file, other)) {
      return other;
    }
  }
}

FileProblem resolve(const TestFile& file, Scope scope) {
  try {
    FileProblem problem = {&file, {}, resolve_slots(file, scope)};
    problem.scope = scope;
    problem.subject = resolve_launches(file.subject, problem.slots, scope);
    if (file.reference_kernel) {
      problem.reference = resolve_launches(*file.reference_kernel, problem.slots, scope);
    }
    return problem;
  } catch (const UsageError& error) {
    Strings values;
    for (const auto& [name, word] : scope.words) {
      values.push_back(fmt::format("{} = {}", name, word));
    }
    throw UsageError(error.what() + (values.empty() ? "" : " (with " + join(values, ", ") + ")"));
  }
}

}  // namespace clvet::user_suite
