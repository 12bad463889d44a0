#include "harness/installation.hpp"

#include <filesystem>

#include "platform/shared_library.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

// Both are relative to the program's folder.
std::string find_part(const fs::path& built, const fs::path& installed) {
  const fs::path folder = fs::path(program_path()).parent_path();
  std::error_code ignored;
  return (folder / (fs::exists(folder / built, ignored) ? built : installed)).lexically_normal();
}

}  // namespace

std::string include_folder() {
  return fs::path(find_part("include/clvet", CLVET_TO_INCLUDES "/clvet")).parent_path();
}

std::string library_path(const std::string& name) {
  return find_part(name, CLVET_TO_LIBRARIES "/" + name);
}

std::string module_path(const std::string& name) {
  return find_part(name, CLVET_TO_LIBRARIES "/clvet/" + name);
}

}  // namespace clvet
