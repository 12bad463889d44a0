#include "report/page_template.hpp"

#include <map>

#include "report/xml_text.hpp"
#include "text/strings.hpp"

namespace clvet::page {
namespace {

kainjow::mustache::mustache parse_template(std::string_view text) {
  kainjow::mustache::mustache parsed{std::string(trim(text))};
  if (!parsed.is_valid()) {
    throw std::logic_error("a template of the page is invalid: " + parsed.error_message());
  }
  parsed.set_custom_escape([](const std::string& value) {
    // A browser would read a bare carriage return as a line feed.
    return join(split(kainjow::mustache::html_escape(valid_xml_text(value)), '\r'), "&#13;");
  });
  return parsed;
}

}  // namespace

std::string render(std::string_view name, const Data& data) {
  static std::map<std::string_view, kainjow::mustache::mustache> templates = {
      {"benchmark", parse_template(
#include "templates/benchmark.mustache.inc"
                        )},
      {"code", parse_template(
#include "templates/code.mustache.inc"
                   )},
      {"finding", parse_template(
#include "templates/finding.mustache.inc"
                      )},
      {"matrix_row", parse_template(
#include "templates/matrix_row.mustache.inc"
                         )},
      {"page", parse_template(
#include "templates/page.mustache.inc"
                   )}};
  return templates.at(name).render(data);
}

}  // namespace clvet::page
