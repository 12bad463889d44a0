#pragma once

#include <string_view>

#include "numeric/array.hpp"

namespace clvet::user_suite {

// The contents of one of NumPy's .npy files. Its shape is reversed, so that the first extent varies
// fastest; a complex number is two reals. Throws a UsageError that gives the cause.
Array parse_npy(std::string_view file, bool may_be_empty = false);

// The reverse. A vector's lanes are the last axis, and with `is_one_value` there is no other.
std::string format_npy(const Array& array, bool is_one_value);

}  // namespace clvet::user_suite
