// The one compiled copy of fmt. Distributions ship it only as a shared C++ library, which we may
// not load ahead of a driver, and its header-only form would cost seconds in every file.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace clvet {

[[gnu::used]] std::string (*const emit_vformat)(fmt::string_view, fmt::format_args) = &fmt::vformat;

}  // namespace clvet
