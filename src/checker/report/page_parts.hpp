// The parts of the page, which fill in the Mustache templates. All markup is in templates/.
#pragma once

#include <kainjow/mustache.hpp>

#include <concepts>

#include "report/page.hpp"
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

// "A", "B": what a run is called on a page with several runs.
std::string run_name(std::size_t run);

// The HTML id of a run's new or known finding. It is empty if the page leaves the finding out.
std::string anchor_of(std::size_t run, bool is_known, std::size_t index);

// Code that may wrap after a slash or a comma, but not at an option's hyphens.
std::string code_html(std::string_view text);

// "75,279".
std::string with_commas(std::size_t number);

// Each field as a `name` and a `value`.
List list_of(const Fields& fields);

Data pictures(const ErrorMap& error_map, const CaseId& id);
std::string error_plot_html(const ErrorPlot& plot, const CaseId& id);
// Each of these sections is false if no run has anything for it.
Data findings_section(const std::deque<Report>& reports);
Data matrix_section(const std::deque<Report>& reports, PageLayouts layouts);
Data accuracy_section(const std::deque<Report>& reports, const PageLayouts& layouts);
Data speed_section(const std::deque<Report>& reports);

}  // namespace clvet::page
