#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

#include "text/skip.hpp"

namespace clvet {

std::string program_path() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::string loaded_library_path(const char* soname) {
  void* handle = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
  link_map* map = nullptr;
  return handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

void* overridden_function(const char* name) {
  return dlsym(RTLD_NEXT, name);
}

SharedLibrary::SharedLibrary(const std::string& path, const Strings& usual_names) {
  Strings complaints;
  for (const std::string& name : path.empty() ? usual_names : Strings{path}) {
    handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) {
      return;
    }
    complaints.emplace_back(dlerror());
  }
  throw Skip(join(complaints, "; "));
}

std::string SharedLibrary::path() const {
  link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, &map);
  return std::filesystem::weakly_canonical(map->l_name);
}

void* SharedLibrary::address(const std::string& name) const {
  return dlsym(handle_, name.c_str());
}

void* SharedLibrary::required_address(const std::string& name) const {
  void* found = address(name);
  if (found == nullptr) {
    throw Skip("the library has no " + name);
  }
  return found;
}

}  // namespace clvet
