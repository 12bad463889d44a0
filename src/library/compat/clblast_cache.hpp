// CLBlast's two calls for its kernel cache. Each returns a status.
#pragma once

#include "compat/arguments.hpp"

namespace clvet::compat {

struct TypedRoutine {
  const char* name;
  Type type;
};

int clear_cache() noexcept;

// libclvet caches kernels for each context, but FillCache is given only a device. So this runs each
// routine once in a temporary context, which leaves the programs in the driver's cache.
int fill_cache(cl_device_id device, std::span<const TypedRoutine> routines) noexcept;

}  // namespace clvet::compat
