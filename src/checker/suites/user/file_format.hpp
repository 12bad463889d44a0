// Tells a file that is an array's own bytes from one that only has the same length.
#pragma once

#include <string_view>

namespace clvet::user_suite {

// Says what the file is, such as "a JPEG picture", or returns nothing if it may be raw numbers.
// With `may_hold_text`, prose counts as raw bytes, but numbers that are written out do not.
std::string_view other_format(std::string_view bytes, std::string_view extension,
                              bool may_hold_text);

}  // namespace clvet::user_suite
