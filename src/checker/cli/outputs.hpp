// Which files a command may write.
#pragma once

#include "cli/arguments.hpp"

namespace clvet {

// Whether writing there would destroy something. It would not if there is no file, or an empty
// one, a device or a pipe.
bool has_content(const std::string& path);

// Throws UsageError for an output that cannot be written, that another run is writing, or that
// would replace an input, another output or a file of another kind.
void require_safe_outputs(const Suites& suites, const Arguments& arguments);

}  // namespace clvet
