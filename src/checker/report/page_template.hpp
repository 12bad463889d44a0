// Fills in the Mustache templates in templates/, which hold all of the page's HTML and SVG.
#pragma once

#include <kainjow/mustache.hpp>

#include <concepts>

#include "text/format.hpp"

namespace clvet::page {

// A value for a template. Empty text counts as false, so a template can leave out what surrounds
// it. Nesting copies a value deeply, so render each item of a long list to text separately.
struct Data : kainjow::mustache::data {
  Data(bool flag) : basic_data(flag) {}
  Data(std::integral auto number) : basic_data(std::to_string(number)) {}
  Data(double coordinate) : basic_data(fmt::format("{:.1f}", coordinate)) {}
  Data(const std::convertible_to<std::string_view> auto& text)
      : basic_data(std::string_view(text).empty() ? basic_data(false) : std::string(text)) {}
  Data(const std::vector<Data>& items) : basic_data(type::list) {
    for (const Data& item : items) {
      push_back(item);
    }
  }
  Data(std::initializer_list<std::pair<const char*, Data>> fields) {
    for (const auto& [name, value] : fields) {
      set(name, value);
    }
  }
};

using List = std::vector<Data>;

// Renders templates/NAME.mustache. Text is escaped, except in fields whose names end in `html`:
// those take what this function returned, or the page's own style sheet and script.
std::string render(std::string_view name, const Data& data);

}  // namespace clvet::page
