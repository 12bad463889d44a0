// The library in LD_PRELOAD. Every ICD loader asks each driver for one symbol through dlsym,
// whoever made the loader and however it got into the process. That is when the driver is hooked.
#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace {

using Dlsym = void* (*)(void*, const char*);

Dlsym real_dlsym() {
  static std::atomic<void*> found = nullptr;
  // The version that glibc has now, and then its first ones on x86-64 and on AArch64.
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (found == nullptr) {
      found = dlvsym(RTLD_NEXT, "dlsym", version);
    }
  }
  return reinterpret_cast<Dlsym>(found.load());
}

// A program that opens the loader itself asks it for the same symbol.
bool is_in_a_loader(void* symbol) {
  Dl_info info;
  return dladdr(symbol, &info) != 0 &&
         std::strstr(basename(info.dli_fname), "libOpenCL") != nullptr;
}

[[gnu::noinline]] void hook_driver(void* symbol) {
  const char* path = std::getenv("CLVET_CAPTURE_MODULE");
  if (symbol == nullptr || path == nullptr || is_in_a_loader(symbol)) {
    return;
  }
  if (void* module = dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    reinterpret_cast<void (*)(void*)>(real_dlsym()(module, "clvet_hook_driver"))(symbol);
  } else {
    std::fprintf(stderr, "clvet: nothing is captured: %s\n", dlerror());
  }
}

}  // namespace

extern "C" void* dlsym(void* handle, const char* name) noexcept {
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT &&
      std::strcmp(name, "clGetExtensionFunctionAddress") == 0) {
    hook_driver(real_dlsym()(handle, name));
  }
  // This must be a tail call: what RTLD_NEXT and RTLD_DEFAULT mean depends on the return address.
  return real_dlsym()(handle, name);
}
