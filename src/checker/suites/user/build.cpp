#include "suites/user/build.hpp"

#include <deque>
#include <filesystem>

#include "harness/c_text.hpp"
#include "platform/system.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

namespace fs = std::filesystem;

// A second name for a folder, of plain letters. Nothing can be escaped in an #include, and drivers
// do not agree on quotes in options.
struct FolderAlias {
  explicit FolderAlias(const std::string& path) : folder(path), descriptor(open_folder(path)) {}

  std::string name() const { return path_of(descriptor); }

  std::string folder;
  Descriptor descriptor;
};

// While it lives, the current folder is one with no headers.
class NeutralFolder {
 public:
  NeutralFolder() { fs::current_path(system_folder); }
  NeutralFolder(const NeutralFolder&) = delete;
  NeutralFolder& operator=(const NeutralFolder&) = delete;
  ~NeutralFolder() {
    std::error_code ignored;
    fs::current_path(before_, ignored);
  }

 private:
  fs::path before_ = fs::current_path();
};

bool fits_in_quotes(std::string_view path) {
  return path.find_first_of("\"\\") == std::string_view::npos && !has_control(path) &&
         path.find("??") == std::string_view::npos;
}

void require_unchanged(const Sources& sources) {
  for (const SourceFile& file : sources.files) {
    if (read_text(file.path) != file.text) {
      throw UsageError(fmt::format("'{}' was changed during the run", file.path));
    }
  }
}

// The paths that the compiler is given, and the way back to the user's.
class CompilerPaths {
 public:
  std::string of_file(const std::string& path) {
    const fs::path whole = fs::absolute(path);
    return fits_in_quotes(whole.parent_path().string())
               ? whole
               : aliases_.emplace_back(whole.parent_path()).name() / whole.filename();
  }

  // A simulator takes quotes, and names files in its reports long after the build.
  std::string of_folder(const std::string& path, bool is_for_simulator) {
    std::string whole = fs::absolute(path);
    if (shell_quote(whole) == whole) {
      return whole;
    }
    return is_for_simulator && fits_in_quotes(whole) ? '"' + whole + '"'
                                                     : aliases_.emplace_back(whole).name();
  }

  std::string restore(std::string log) const {
    for (const FolderAlias& alias : aliases_) {
      log = replace_all(log, alias.name() + "/", (fs::path(alias.folder) / "").string());
    }
    return current_.has_relative_path() ? replace_all(log, (current_ / "").string(), "") : log;
  }

 private:
  fs::path current_ = fs::current_path();
  std::deque<FolderAlias> aliases_;
};

}  // namespace

std::string numbered_source(const SourceFile& file) {
  return fmt::format("#line 1 {}\n{}", c_string(replace_all(printable(file.path), "\n", " ")),
                     file.text);
}

std::string including_source(const Sources& sources, const std::string& path) {
  if (path.find_first_of("\"\r\n") != std::string::npos) {
    throw UsageError(fmt::format("no #include can name '{}'; rename it without quotes or line ends",
                                 sources.files.front().path));
  }
  return fmt::format("#include \"{}\"\n// {:016x}\n", path, sources.hash());
}

cl::Program build_sources(const Device& device, const Sources& sources, const Strings& folders,
                          const std::string& options) {
  if (!sources.has_includes) {
    return cl::build_program(device.context(), device.id(), numbered_source(sources.files.front()),
                             options);
  }
  require_unchanged(sources);
  CompilerPaths paths;
  const std::string source = including_source(sources, paths.of_file(sources.files.front().path));
  std::string all_options = options;
  for (const std::string& folder : folders) {
    all_options += " -I " + paths.of_folder(folder, device.is_simulator());
  }
  std::optional<NeutralFolder> neutral;
  if (sources.is_shadowed) {
    neutral.emplace();
  }
  try {
    return cl::build_program(device.context(), device.id(), source, all_options);
  } catch (const OpenclError& error) {
    const std::string text = error.what();
    throw OpenclError(error.code(), "clBuildProgram",
                      paths.restore(text.substr(std::min(text.find('\n'), text.size() - 1) + 1)));
  }
}

}  // namespace clvet::user_suite
