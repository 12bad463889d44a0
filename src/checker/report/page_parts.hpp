// The data for the parts of the page, each made in a file of its own.
#pragma once

#include "report/page.hpp"
#include "report/page_template.hpp"

namespace clvet::page {

// "A", "B": what a run is called where several stand side by side.
std::string run_name(std::size_t run);

// The id of the element of a run's finding, be it new or known; empty if the page leaves it out.
std::string anchor_of(std::size_t run, bool is_known, std::size_t index);

// Code that may wrap after a slash or a comma, but not at an option's hyphens.
std::string code_html(std::string_view text);

// "75,279".
std::string with_commas(std::size_t number);

// Each field as a `name` and a `value`.
List list_of(const Fields& fields);

Data pictures(const ErrorMap& error_map, const CaseId& id);
// Each of these sections is false if no run has anything for it.
Data findings_section(const std::deque<Report>& reports);
Data matrix_section(const std::deque<Report>& reports, const PageLayouts& layouts);
Data speed_section(const std::deque<Report>& reports);

}  // namespace clvet::page
