// CLBlast's two calls for its kernel cache. Each returns a status.
#pragma once

#include "compat/arguments.hpp"

namespace clvet::compat {

struct TypedRoutine {
  const char* name;
  Type type;
};

int clear_cache() noexcept;

// libclvet keeps kernels for each context, and this is given none. So it runs each routine once in
// a context of its own, which leaves the programs in the driver's cache.
int fill_cache(cl_device_id device, std::span<const TypedRoutine> routines) noexcept;

}  // namespace clvet::compat
