#include "suites/user/build.hpp"

#include <deque>
#include <filesystem>

#include "harness/c_text.hpp"
#include "platform/system.hpp"
#include "suites/user/paths.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

namespace fs = std::filesystem;

// Gives a folder a second name that needs no quotes. Nothing can be escaped in an #include, and
// drivers do not agree on quotes in options.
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

// Chooses the paths that the compiler is given, and puts the user's own back into its log.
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

std::string numbered_source(const Sources& sources) {
  std::string text;
  for (const SourceFile& file : sources.roots) {
    text += fmt::format("#line 1 {}\n{}", c_string(replace_all(printable(file.path), "\n", " ")),
                        file.text);
  }
  return text;
}

std::string including_source(const Sources& sources, const Strings& paths) {
  std::string text;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].find_first_of("\"\r\n") != std::string::npos) {
      throw UsageError(
          fmt::format("no #include can name '{}'; rename it without quotes or line ends",
                      sources.roots[i].path));
    }
    text += fmt::format("#include \"{}\"\n", paths[i]);
  }
  return fmt::format("{}// {:016x}\n", text, sources.hash());
}

cl::Program build_sources(const Device& device, const Sources& sources, const Strings& folders,
                          const std::string& options, const std::string& beginning,
                          const std::string& ending) {
  if (sources.is_binary) {
    if (!ending.empty()) {
      throw UsageError(fmt::format("'{}' is a binary, so no compiler can tell its structures",
                                   sources.roots.front().path));
    }
    return cl::build_binary(device.context(), device.id(), sources.roots.front().text, options);
  }
  if (!sources.has_includes) {
    return cl::build_program(device.context(), device.id(),
                             beginning + numbered_source(sources) + ending, options);
  }
  for (const SourceFile& file : sources.files) {
    if (read_text(file.path) != file.text) {
      throw UsageError(fmt::format("'{}' was changed during the run", file.path));
    }
  }
  CompilerPaths paths;
  Strings roots;
  for (const SourceFile& root : sources.roots) {
    roots.push_back(paths.of_file(root.path));
  }
  const std::string source = beginning + including_source(sources, roots) + ending;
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

Strings possible_folders(const TestFile& file, const Text& options) {
  const std::string& text = options.text;
  Strings all;
  for (const std::string& folder : BuildOptions::parse(text).folders) {
    // In TOML's double quotes, "-Iinc\new" holds a line feed, which cuts the folder's name short.
    const std::size_t end = std::min(text.find(folder), text.size()) + folder.size();
    const bool is_cut = end + 1 < text.size() && has_control(text.substr(end, 1)) &&
                        word_length(text.substr(end + 1)) > 0;
    if (is_cut || has_control(folder) || names_a_drive(folder)) {
      options.refuse(fmt::format("the folder '{}' cannot be found{}", folder,
                                 advice_on_path(is_cut ? folder + text[end] : folder)));
    }
    const Strings found = contains(folder, '{') ? locate_all(file, folder)
                                                : locate_folders(file, {.folders = {folder}});
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

Strings locate_folders(const TestFile& file, const BuildOptions& options) {
  Strings found;
  for (const std::string& folder : options.folders) {
    // What is not beside the test file is, as for any compiler, relative to the current folder.
    for (const std::string& path : {locate(file, folder), folder}) {
      if (std::error_code ignored; fs::is_directory(path, ignored)) {
        found.push_back(path);
        break;
      }
    }
  }
  return found;
}

}  // namespace clvet::user_suite
