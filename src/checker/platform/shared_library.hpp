#pragma once

#include <string>

#include "text/strings.hpp"

namespace clvet {

// The running program's own file.
std::string program_path();
// The file of a library that is already in this process, or nothing.
std::string loaded_library_path(const char* soname);
// For a function that the program defines itself: the definition that a library has of it.
void* overridden_function(const char* name);

// A subject or a peer, loaded at run time so that a missing one is a message and not a link error.
// It is never unloaded: some libraries release OpenCL objects from their static destructors.
class SharedLibrary {
 public:
  // Loads `path`, or if that is empty the first of `usual_names` that the system has. Throws Skip
  // with the loader's words.
  SharedLibrary(const std::string& path, const Strings& usual_names);

  // Null if the library lacks it.
  template <class Function>
  Function* find(const std::string& name) const {
    return reinterpret_cast<Function*>(address(name));
  }

  // Throws Skip if the library lacks it.
  template <class Function>
  Function* get(const std::string& name) const {
    return reinterpret_cast<Function*>(required_address(name));
  }

  // The file that was loaded, with links resolved.
  std::string path() const;

 private:
  void* address(const std::string& name) const;
  void* required_address(const std::string& name) const;

  void* handle_ = nullptr;
};

}  // namespace clvet
