// What every C function does: it checks what C's types cannot, and turns exceptions into statuses.
#pragma once

#include <cstdint>

#include "clvet/clvet.h"
#include "clvet/opencl.hpp"

namespace clvet::c {

// The status for the exception in flight, whose message it keeps. Call it in a `catch (...)`.
clvet_status status_of_exception() noexcept;

template <class Call>
clvet_status guarded(const Call& call) noexcept {
  try {
    call();
    return CLVET_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

// Throws an ArgumentError for `name` followed by `field`, as in "a" and ".layout".
[[noreturn]] void refuse(const char* name, const char* field, const char* cause);

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) {
    refuse(name, "", "it is null");
  }
  return *pointer;
}

// An empty list may be null.
template <class Value>
std::span<const Value> list(const Value* first, std::size_t count, const char* name) {
  return {count == 0 ? nullptr : &required(first, name), count};
}

// The C++ enumerator with this value. They run from 0 to `last`.
template <class Enum>
Enum enumerator(std::int64_t value, Enum last, const char* name, const char* field = "") {
  if (value < 0 || value > static_cast<std::int64_t>(last)) {
    refuse(name, field, "it is none of the enumerators");
  }
  return static_cast<Enum>(value);
}

Events events_of(const clvet_events& events);

}  // namespace clvet::c
