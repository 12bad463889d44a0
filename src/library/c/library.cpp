// The C functions that belong to neither BLAS nor colour, and the messages of failures.
#include <array>
#include <new>
#include <string_view>

#include "c/boundary.hpp"
#include "clvet/blas_untyped.hpp"

namespace clvet::c {
namespace {

// An array, since keeping a message must not fail for lack of memory. It also needs no destructor,
// which might run after the library has been unloaded. Only a compiler's log can be longer.
thread_local std::array<char, 8192> message = {};

clvet_status fail(clvet_status status, std::string_view cause) noexcept {
  message[cause.copy(message.data(), message.size() - 1)] = '\0';
  return status;
}

}  // namespace

clvet_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const ArgumentError& error) {
    return fail(CLVET_INVALID_ARGUMENT, error.what());
  } catch (const blas::UnsupportedType& error) {
    return fail(CLVET_UNSUPPORTED_TYPE, error.what());
  } catch (const OpenclError& error) {
    // A driver's code that is not negative must not pass for one of ours.
    return fail(error.code() < 0 ? error.code() : CLVET_OTHER_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return fail(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return fail(CLVET_OTHER_ERROR, error.what());
  } catch (...) {
    return fail(CLVET_OTHER_ERROR, "the driver threw an exception");
  }
}

void refuse(const char* name, const char* field, const char* cause) {
  throw ArgumentError(std::string(name) + field, cause);
}

Events events_of(const clvet_events& events) {
  return {list(events.wait_for, events.wait_count, "events.wait_for"), events.done};
}

extern "C" {

const char* clvet_error_message() {
  return message.data();
}

int32_t clvet_version() {
  return CLVET_VERSION_NUMBER;
}

clvet_status clvet_release_kernels(cl_context context) {
  return guarded([&] { context != nullptr ? release_kernels(context) : release_kernels(); });
}

}  // extern "C"
}  // namespace clvet::c
