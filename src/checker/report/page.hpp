#pragma once

#include "report/report.hpp"

namespace clvet {

// One HTML file that needs nothing else. Several runs stand side by side.
std::string render_page(const std::deque<Report>& reports);

// Whether a file begins as such a page does.
bool begins_as_page(std::string_view text);

}  // namespace clvet
