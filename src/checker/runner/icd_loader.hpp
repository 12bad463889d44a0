// Which drivers an OpenCL ICD loader would try. docs/install.md has each loader's rules.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "text/strings.hpp"

namespace clvet {

// The defaults describe a loader that we do not know: it is taken to follow every rule.
struct IcdLoader {
  std::string file;
  std::filesystem::path default_folder = "/etc/OpenCL/vendors";
  bool reads_filenames = true;  // OCL_ICD_FILENAMES
  // It reads OPENCL_VENDOR_PATH, and OCL_ICD_VENDORS may name an .icd file or a library.
  bool has_ocl_icd_rules = true;
  bool reads_subfolders = false;
  bool needs_final_slash = false;  // it joins a folder and a file's name with nothing between
};

// No loader has a query for its rules, and running one runs its drivers. So this looks in its file
// for the names of the variables and of the folder.
IcdLoader inspect_icd_loader(const std::filesystem::path& file);
// Inspects the loader that this process uses.
IcdLoader loaded_icd_loader();

struct IcdEntry {
  std::string origin;  // the .icd file or the variable that names the driver
  std::string library;
  // A small mistake that clvet forgives and the loader does not, with its cure.
  std::string mistake = {};
};

struct IcdRegistry {
  std::filesystem::path folder;  // where a new .icd file would go
  std::vector<IcdEntry> entries;
  Strings notes;  // drivers that other programs will not see, or that only they will, and why
};

// Applies the loader's rules to this process's environment variables.
IcdRegistry read_icd_registry(const IcdLoader& loader);

}  // namespace clvet
