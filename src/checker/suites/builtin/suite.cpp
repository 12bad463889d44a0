#include "suites/builtin/suite.hpp"

#include "suites/builtin/call_case.hpp"

namespace clvet::builtin_suite {

Suite make() {
  Suite suite = {.name = suite_name,
                 .page_layout = {.row_title = "function",
                                 .column_keys = {"type", "from"},
                                 .measurement_keys = {"type", "from", "to", "math"}}};
  for (const auto family : {call_tests}) {
    std::ranges::move(family(), std::back_inserter(suite.tests));
  }
  return suite;
}

}  // namespace clvet::builtin_suite
