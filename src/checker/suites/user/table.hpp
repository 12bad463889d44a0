// A TOML document as plain values, so that only one file compiles the parser.
#pragma once

#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

// A table, a list or a single value. Each accessor refuses what is of another form.
struct Node {
  enum class Form { value, list, table };

  std::string name;  // its key
  Form form = Form::value;
  Text value;
  std::vector<Node> children;  // in the file's order

  const Text& text() const;
  // A single value is a list of one.
  Texts texts() const;
  const std::vector<Node>& entries() const;

  const Node* find(std::string_view key) const { return find_named(entries(), key); }
  const Node& at(std::string_view key) const;
  // Empty if the key is absent.
  Text text_at(std::string_view key) const;
  Texts texts_at(std::string_view key) const;
  // The same, but it refuses more than three.
  Texts extents_at(std::string_view key) const;
  // Its key, which must be a name as in C.
  Text identifier() const;

  // Refuses any other key, with the nearest of these.
  void allow_only(const Strings& keys) const;
  // Which of these keys it has, if any. Refuses two.
  std::optional<std::size_t> one_of(const Strings& keys) const;
};

// Joins lists of keys.
Strings operator+(Strings first, const Strings& second);

// Throws UsageError.
Node parse_toml(const std::string& path, std::string_view text);

}  // namespace clvet::user_suite
