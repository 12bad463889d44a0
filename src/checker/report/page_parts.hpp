// The parts of the page, each made in a file of its own.
#pragma once

#include "report/markup.hpp"
#include "report/report.hpp"

namespace clvet::page {

// "A", "B": what a run is called where several stand side by side.
std::string run_name(std::size_t run);

// The id of the element of a run's finding, be it new or known; empty if the page leaves it out.
std::string anchor_of(std::size_t run, bool is_known, std::size_t index);

// As code that may wrap after a slash or a comma, and not at an option's hyphens.
Markup code(std::string_view text);

// "75,279".
std::string grouped(std::size_t number);

Markup findings(const std::deque<Report>& reports);
Markup pictures(const ErrorMap& error_map, const CaseId& id);
// These two are empty if no run has anything for them.
Markup matrices(const std::deque<Report>& reports);
Markup plots(const std::deque<Report>& reports);

}  // namespace clvet::page
