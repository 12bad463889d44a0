#pragma once

#include "text/strings.hpp"

namespace clvet {

// How the HTML page arranges a suite's cases in a table. A case's values for the keys label its row
// and its column. The test's name labels the rows if they have no keys, or else the columns if
// those have none. So by default there is a row for each test, and one column.
struct PageLayout {
  std::string row_title = "test";
  Strings row_keys = {};
  Strings column_keys = {};
  // The table of worst errors has a row for each test and each combination of these keys' values.
  Strings measurement_keys = {};
};

}  // namespace clvet
