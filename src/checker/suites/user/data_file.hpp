#pragma once

#include "suites/user/slots.hpp"

namespace clvet::user_suite {

// The values for `slot` in a .npy, a PNG or a raw file. They have the file's own type and the
// slot's count, but for the expected values of a sum or of a result with a length, which may be
// any number of elements. All three throw UsageError.
Array read_array(const std::string& path, const Slot& slot, bool is_expected);
// The same for a path that the test file gives.
Array read_data(const TestFile& file, const Scope& scope, const Slot& slot, const Text& name,
                bool is_expected);
// The size that such a file gives to an argument that has none.
Extents extents_in_file(const TestFile& file, const Scope& scope, const Slot& slot,
                        const Text& name);

}  // namespace clvet::user_suite
