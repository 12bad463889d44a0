#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/strings.hpp"

namespace clvet {

// The last key of a benchmark's id. A test that has no benchmark may use it like any other.
constexpr const char* size_key = "size";
// Benchmarks with this key are averaged by its value, whatever their sizes.
constexpr const char* family_key = "family";

// "suite/test/key=value/...": the one string that names a case, selects it and seeds it.
class CaseId {
 public:
  CaseId() = default;
  explicit CaseId(std::string text) : text_(std::move(text)) {}
  CaseId(std::string_view suite, std::string_view test);

  CaseId with(std::string_view key, std::string_view value) const;

  const std::string& str() const { return text_; }
  // For a benchmark, this names all of its sizes together.
  std::string without_last_key() const { return text_.substr(0, text_.rfind('/')); }
  std::string_view suite() const;
  std::string_view test() const;
  // Each key with its value, in order.
  std::vector<std::pair<std::string_view, std::string_view>> pairs() const;
  std::optional<std::string_view> find(std::string_view key) const;
  // The value of a key that the case is known to have.
  std::string_view at(std::string_view key) const;

  bool operator==(const CaseId&) const = default;

 private:
  std::string text_;
};

struct Axis {
  std::string key;
  Strings values;
};

// `stem` with every combination of the axes' values; the last axis varies fastest.
std::vector<CaseId> combinations(const CaseId& stem, const std::vector<Axis>& axes);

}  // namespace clvet
