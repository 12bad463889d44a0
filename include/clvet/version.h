// The version of these headers, for C and C++. Release 0.1.0 had none of these macros.
#pragma once

#define CLVET_VERSION_MAJOR 0
#define CLVET_VERSION_MINOR 4
#define CLVET_VERSION_PATCH 0

// One number that orders the releases: #if CLVET_VERSION_NUMBER >= CLVET_MAKE_VERSION(0, 2, 0)
#define CLVET_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define CLVET_VERSION_NUMBER \
  CLVET_MAKE_VERSION(CLVET_VERSION_MAJOR, CLVET_VERSION_MINOR, CLVET_VERSION_PATCH)
