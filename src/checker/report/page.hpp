#pragma once

#include "record/page_layout.hpp"
#include "report/report.hpp"

namespace clvet {

// By the suite's name. A suite that is absent gets the default layout.
using PageLayouts = std::map<std::string, PageLayout, std::less<>>;

// One self-contained HTML file. Several runs are shown side by side.
std::string render_page(const std::deque<Report>& reports, const PageLayouts& layouts);

// Whether a file begins as such a page does.
bool begins_as_page(std::string_view text);

}  // namespace clvet
