// Where the program's other files are: beside it in a build, or around it in an installed tree.
#pragma once

#include <string>

namespace clvet {

// The folder that holds clvet/*.hpp.
std::string include_folder();
// A static library, such as libclvet.a.
std::string library_path(const std::string& name);
// A module that the program loads.
std::string module_path(const std::string& name);

}  // namespace clvet
