#include "compat/cblas_fork.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "clvet/opencl.hpp"

namespace clvet::compat {
namespace {

enum class Inheritance { none, unknown, driver };

// Fork handlers take no arguments, so these have to be global.
std::atomic<bool> has_used_opencl;
std::atomic<Inheritance> inheritance;
std::atomic<std::size_t> libraries_at_own_fork;
std::atomic<std::size_t> libraries_of_parent;

void before_fork() {
  std::size_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* /*library*/, std::size_t /*size*/, void* counter) {
        ++*static_cast<std::size_t*>(counter);
        return 0;
      },
      &count);
  libraries_at_own_fork = count;
}

// Most children only call exec, so the search for a driver waits for the first BLAS call.
void after_fork_in_child() {
  libraries_of_parent = libraries_at_own_fork.load();
  if (inheritance != Inheritance::driver) {
    inheritance = has_used_opencl ? Inheritance::driver : Inheritance::unknown;
  }
}

[[gnu::constructor]] void watch_forks() {
  pthread_atfork(before_fork, nullptr, after_fork_in_child);
}

// In the order in which they were loaded.
std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

Dl_info library_of(const void* address) {
  Dl_info library = {};
  dladdr(address, &library);
  return library;
}

// The first definition of `symbol` in `libraries` whose own library is not excluded. RTLD_NEXT
// would miss those that were loaded privately, as Python loads its modules' libraries.
void* definition_of(const char* symbol, const std::vector<std::string>& libraries,
                    bool (*is_excluded)(const Dl_info&)) {
  for (const std::string& path : libraries) {
    // The program itself has no path. A function that it defines may be a wrapper around ours.
    void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) {
      continue;
    }
    void* address = dlsym(library, symbol);
    if (address != nullptr && !is_excluded(library_of(address))) {
      return address;  // and the library stays open, since the address is kept
    }
    dlclose(library);
  }
  return nullptr;
}

bool is_this_library(const Dl_info& library) {
  return library.dli_fbase == library_of(&inheritance).dli_fbase;
}

// Also true for a driver that the program links in place of a loader. The name is tested as well,
// since a Python package may bring a second loader.
bool is_loader(const Dl_info& library) {
  return std::strstr(library.dli_fname, "/libOpenCL") != nullptr ||
         library.dli_fbase == library_of(reinterpret_cast<void*>(clGetPlatformIDs)).dli_fbase;
}

// The loader opens the drivers at its first call. Every driver exports this function.
bool parent_loaded_a_driver() {
  std::vector<std::string> libraries = loaded_libraries();
  libraries.resize(libraries_of_parent);
  return definition_of("clGetExtensionFunctionAddress", libraries, is_loader) != nullptr;
}

}  // namespace

void note_use_of_opencl() noexcept {
  has_used_opencl = true;
}

bool has_inherited_driver() {
  if (inheritance == Inheritance::unknown) {
    inheritance = parent_loaded_a_driver() ? Inheritance::driver : Inheritance::none;
  }
  return inheritance == Inheritance::driver;
}

void* HostFunction::address() {
  static std::atomic_flag has_warned;
  if (address_ == nullptr) {
    address_ = definition_of(name_, loaded_libraries(), is_this_library);
  }
  if (address_ != nullptr && !has_warned.test_and_set()) {
    std::fprintf(stderr,
                 "libclvet_cblas: this process was forked from one that had started OpenCL, so its "
                 "calls go to %s\n",
                 library_of(address_).dli_fname);
  }
  return address_;
}

}  // namespace clvet::compat
