#include "suites/builtin/suite.hpp"

namespace clvet::builtin_suite {

Suite make() {
  Suite suite = {.name = suite_name,
                 .page_layout = {.row_title = "function",
                                 .column_keys = {"type", "from"},
                                 .measurement_keys = {"type", "from", "to", "math"}}};
  for (const auto family :
       {call_tests, work_item_tests, collective_tests, atomic_tests, async_copy_tests}) {
    std::ranges::move(family(), std::back_inserter(suite.tests));
  }
  // Compiling takes all the cores, and the launches are many and tiny.
  for (Test& test : suite.tests) {
    test.policy.gpu_workers = {.most = 16, .share_a_lock = true};
  }
  return suite;
}

}  // namespace clvet::builtin_suite
