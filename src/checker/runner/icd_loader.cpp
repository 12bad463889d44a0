#include "runner/icd_loader.hpp"

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "platform/shared_library.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

using IcdEntries = std::vector<IcdEntry>;

constexpr const char* loader_soname = "libOpenCL.so.1";

std::string variable_or(const char* name, const std::string& otherwise = {}) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

IcdEntry read_icd_file(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return {file.string(), std::string(trim(line)),
          trim(line) == line
              ? ""
              : "remove the spaces or the carriage return around the library's name"};
}

IcdEntries entries_in(const fs::path& folder, bool recursive) {
  IcdEntries entries;
  std::set<fs::path> seen;  // so that a cycle of symbolic links ends
  std::error_code ignored;
  for (std::vector<fs::path> pending = {folder}; !pending.empty();) {
    const fs::path path = pending.back();
    pending.pop_back();
    const bool is_top = seen.empty();
    if (!is_top && path.extension() == ".icd") {
      entries.push_back(read_icd_file(path));
    } else if ((is_top || recursive) && seen.insert(fs::canonical(path, ignored)).second) {
      const std::set<fs::path> files(fs::directory_iterator(path, ignored), {});
      pending.insert(pending.end(), files.rbegin(), files.rend());
    }
  }
  return entries;
}

IcdEntries entries_of_filenames() {
  IcdEntries entries;
  for (const std::string& library : split(variable_or("OCL_ICD_FILENAMES"), ':')) {
    if (!library.empty()) {
      entries.push_back({"OCL_ICD_FILENAMES", library});
    }
  }
  return entries;
}

// What OCL_ICD_VENDORS names by the rules of ocl-icd, if that is not a folder.
IcdEntries single_entry_of_vendors(const fs::path& folder) {
  const fs::path vendors = variable_or("OCL_ICD_VENDORS");
  std::error_code ignored;
  if (fs::is_directory(vendors, ignored)) {
    return {};
  }
  if (vendors.extension() == ".icd") {
    const bool in_folder = !vendors.has_parent_path() && fs::exists(folder / vendors, ignored);
    return {read_icd_file(in_folder ? folder / vendors : vendors)};
  }
  if (fs::exists(vendors, ignored) ||
      vendors.filename().string().find(".so") != std::string::npos) {
    return {{"OCL_ICD_VENDORS", vendors}};
  }
  return {};
}

IcdRegistry find_entries(const IcdLoader& loader) {
  IcdRegistry registry = {loader.default_folder};
  const char* vendors = std::getenv("OCL_ICD_VENDORS");
  IcdEntries named;
  if (loader.has_ocl_icd_rules) {
    registry.folder = variable_or("OPENCL_VENDOR_PATH", registry.folder);
    named = single_entry_of_vendors(registry.folder);
  }
  if (named.empty()) {
    // The Khronos loader takes even an empty value for a folder's name.
    if (vendors != nullptr && (*vendors != '\0' || !loader.has_ocl_icd_rules)) {
      registry.folder = vendors;
    }
    named = entries_in(registry.folder, loader.reads_subfolders);
  }
  if (loader.needs_final_slash && registry.folder.has_filename()) {
    for (IcdEntry& entry : named) {
      entry.mistake = fmt::format("{} needs a / at the end of OCL_ICD_VENDORS", loader.file);
    }
  }
  registry.entries = loader.reads_filenames ? entries_of_filenames() : IcdEntries{};
  registry.entries.insert(registry.entries.end(), named.begin(), named.end());
  return registry;
}

// The libraries among `entries` that the registry does not name.
Strings libraries_beyond(const IcdRegistry& registry, const IcdEntries& entries) {
  Strings libraries;
  for (const IcdEntry& entry : entries) {
    if (!entry.library.empty() &&
        std::ranges::count(registry.entries, entry.library, &IcdEntry::library) == 0) {
      add_unique(libraries, entry.library);
    }
  }
  return libraries;
}

void note_mistakes(IcdRegistry& registry) {
  for (const IcdEntry& entry : registry.entries) {
    const auto names_it_well = [&](const IcdEntry& other) {
      return other.library == entry.library && other.mistake.empty();
    };
    if (!entry.library.empty() && std::ranges::none_of(registry.entries, names_it_well)) {
      registry.notes.push_back(fmt::format("{}: other programs will not see this driver: {}",
                                           entry.origin, entry.mistake));
    }
  }
}

void note_ignored(const IcdLoader& loader, IcdRegistry& registry) {
  const auto note = [&](const IcdEntries& entries, const std::string& rule,
                        const std::string& cure) {
    const Strings libraries = libraries_beyond(registry, entries);
    if (!libraries.empty()) {
      registry.notes.push_back(
          fmt::format("the OpenCL loader {} {}, so programs will not see {}. {}", loader.file, rule,
                      join(libraries, ", "), cure));
    }
  };
  note(entries_of_filenames(), "ignores OCL_ICD_FILENAMES",
       "Set OCL_ICD_VENDORS to one library, or to a folder of .icd files");
  if (!loader.has_ocl_icd_rules) {
    note(single_entry_of_vendors(loader.default_folder), "takes only a folder in OCL_ICD_VENDORS",
         "Name libraries in OCL_ICD_FILENAMES");
    note(entries_in(variable_or("OPENCL_VENDOR_PATH"), false), "ignores OPENCL_VENDOR_PATH",
         "Name the folder in OCL_ICD_VENDORS");
  }
  // A user who names a folder wants only its drivers, so the system's are then not worth a note.
  if (variable_or("OCL_ICD_VENDORS").empty() && variable_or("OPENCL_VENDOR_PATH").empty()) {
    const std::string system_folder = IcdLoader{}.default_folder;
    note(entries_in(system_folder, false),
         registry.folder.empty() ? "reads no folder while OCL_ICD_VENDORS is set and empty"
                                 : "reads " + registry.folder.string(),
         loader.reads_subfolders ? "Install conda's package ocl-icd-system to add them"
                                 : "Set OCL_ICD_VENDORS=" + system_folder + "/ to use them");
  }
}

// A program from conda finds the environment's loader through its RPATH, whichever clvet has.
void note_conda_loader(const IcdLoader& loader, IcdRegistry& registry) {
  const std::string prefix = variable_or("CONDA_PREFIX");
  const fs::path file = fs::path(prefix) / "lib" / loader_soname;
  std::error_code ignored;
  if (prefix.empty() || !fs::exists(file, ignored) || fs::equivalent(file, loader.file, ignored)) {
    return;
  }
  const IcdRegistry theirs = find_entries(inspect_icd_loader(file));
  if (!libraries_beyond(registry, theirs.entries).empty() ||
      !libraries_beyond(theirs, registry.entries).empty()) {
    registry.notes.push_back(
        fmt::format("programs of the active conda environment have their own OpenCL loader, which "
                    "reads {} and sees other drivers. To use those, run clvet with LD_PRELOAD={}",
                    theirs.folder.string(), shell_quote(file.string())));
  }
}

}  // namespace

IcdLoader inspect_icd_loader(const fs::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string bytes = contents.str();
  const auto mentions = [&](const char* text) { return bytes.find(text) != std::string::npos; };

  IcdLoader loader = {file};
  if (!mentions("OCL_ICD_VENDORS")) {
    return loader;
  }
  loader.reads_filenames = mentions("OCL_ICD_FILENAMES");
  loader.has_ocl_icd_rules = mentions("OPENCL_VENDOR_PATH");
  std::istringstream strings(bytes);
  for (std::string text; std::getline(strings, text, '\0');) {
    if (text.ends_with("/OpenCL/vendors") || text.ends_with("/OpenCL/vendors/")) {
      loader.default_folder = text.substr(text.find('/'));
      break;
    }
  }
  loader.needs_final_slash = !loader.has_ocl_icd_rules && !loader.default_folder.has_filename();
  // conda-forge patches ocl-icd to read subfolders of its folder, PREFIX/etc/OpenCL/vendors.
  std::error_code ignored;
  loader.reads_subfolders =
      loader.has_ocl_icd_rules &&
      fs::exists((loader.default_folder / "../../../conda-meta").lexically_normal(), ignored);
  return loader;
}

IcdLoader loaded_icd_loader() {
  const std::string path = loaded_library_path(loader_soname);
  return path.empty() ? IcdLoader() : inspect_icd_loader(path);
}

IcdRegistry read_icd_registry(const IcdLoader& loader) {
  IcdRegistry registry = find_entries(loader);
  note_mistakes(registry);
  note_ignored(loader, registry);
  note_conda_loader(loader, registry);
  return registry;
}

}  // namespace clvet
