#include "suites/user/table.hpp"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

Node convert(const toml::node& from, const std::string& path, const std::string& key,
             const std::string& full_key) {
  Node node = {key};
  node.value.where =
      full_key.empty() ? path : fmt::format("{}:{}: {}", path, from.source().begin.line, full_key);
  if (const toml::table* table = from.as_table()) {
    // The library sorts keys by name, and a kernel's arguments have an order.
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [name, child] : *table) {
      entries.emplace_back(&name, &child);
    }
    std::ranges::sort(entries, std::less(),
                      [](const auto& entry) { return entry.first->source().begin; });
    node.form = Node::Form::table;
    for (const auto& [name, child] : entries) {
      const std::string text(name->str());
      node.children.push_back(
          convert(*child, path, text, full_key.empty() ? text : full_key + "." += text));
    }
  } else if (const toml::array* array = from.as_array()) {
    node.form = Node::Form::list;
    for (const toml::node& child : *array) {
      node.children.push_back(convert(child, path, key, full_key));
    }
  } else if (const auto* text = from.as_string()) {
    node.value.text = text->get();
  } else if (const auto* integer = from.as_integer()) {
    node.value.text = std::to_string(integer->get());
  } else if (const auto* real = from.as_floating_point()) {
    node.value.text = fmt::format("{}", real->get());
  } else {
    node.value.refuse("it must be a number, a text in quotes or a list of those");
  }
  if (contains(node.value.text, '\0')) {
    node.value.refuse("it holds a null character");
  }
  return node;
}

}  // namespace

void Text::refuse(std::string_view cause) const {
  throw UsageError(fmt::format("{}: {}", where, cause));
}

const Text& Node::text() const {
  if (form != Form::value) {
    value.refuse(
        fmt::format("it must be one value, not a {}", form == Form::list ? "list" : "table"));
  }
  return value;
}

Texts Node::texts() const {
  if (form != Form::list) {
    return {text()};
  }
  if (children.empty()) {
    value.refuse("the list is empty");
  }
  Texts all;
  for (const Node& child : children) {
    all.push_back(child.text());
  }
  return all;
}

const std::vector<Node>& Node::entries() const {
  if (form != Form::table) {
    value.refuse("it must be a table, as in [name] or { key = value }");
  }
  return children;
}

const Node& Node::at(std::string_view key) const {
  const Node* child = find(key);
  if (child == nullptr) {
    value.refuse(fmt::format("the key '{}' is missing", key));
  }
  return *child;
}

Text Node::text_at(std::string_view key) const {
  return find(key) != nullptr ? at(key).text() : Text();
}

Texts Node::texts_at(std::string_view key) const {
  return find(key) != nullptr ? at(key).texts() : Texts();
}

Texts Node::extents_at(std::string_view key) const {
  Texts extents = texts_at(key);
  if (extents.size() > 3) {
    extents.front().refuse("it has more than three dimensions");
  }
  return extents;
}

Text Node::identifier() const {
  if (!is_identifier(name)) {
    value.refuse("the name must be of letters, digits and _, and not begin with a digit");
  }
  return {name, value.where};
}

void Node::allow_only(const Strings& keys) const {
  for (const Node& child : entries()) {
    if (!contains(keys, child.name)) {
      child.value.refuse(unknown_name("key", child.name, keys));
    }
  }
}

std::optional<std::size_t> Node::one_of(const Strings& keys) const {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (const Node* child = find(keys[i]); child != nullptr && found) {
      child->value.refuse(fmt::format("it cannot stand beside '{}'", keys[*found]));
    } else if (child != nullptr) {
      found = i;
    }
  }
  return found;
}

Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Node parse_toml(const std::string& path, std::string_view text) {
  // The library recurses for each part of a dotted key, and sets that no limit.
  constexpr std::ptrdiff_t most_parts = 200;
  std::size_t number = 0;
  for (const std::string& line : split(text, '\n')) {
    const std::string_view key = std::string_view(line).substr(0, line.find_first_of("=#,"));
    if (++number; std::ranges::count(key, '.') > most_parts) {
      throw UsageError(fmt::format("{}:{}: the key is nested too deeply", path, number));
    }
  }
  try {
    return convert(toml::parse(text), path, "", "");
  } catch (const toml::parse_error& error) {
    const Strings lines = split(text, '\n');
    const std::size_t line = error.source().begin.line;
    const bool has_backslash = line - 1 < lines.size() && contains(lines[line - 1], '\\');
    throw UsageError(
        fmt::format("{}:{}: it is not valid TOML: {}{}", path, line, error.description(),
                    has_backslash ? "; in a path, write / in place of a backslash" : ""));
  }
}

}  // namespace clvet::user_suite
