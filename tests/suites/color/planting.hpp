#pragma once

#include <string>

namespace clvet::testing {

// The statement of tiles.cl after which a planted defect runs once for each row.
inline const std::string row_start = "uint x = left;";

}  // namespace clvet::testing
