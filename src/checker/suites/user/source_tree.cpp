#include "suites/user/source_tree.hpp"

#include <filesystem>
#include <map>
#include <set>

#include "harness/c_text.hpp"
#include "suites/user/build.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

namespace fs = std::filesystem;

fs::path real_folder_of(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path());
}

// A copy of those parts of the user's folders that the compiler may pass through.
class SourceTree {
 public:
  SourceTree(const Sources& sources, const Strings& folders)
      : root_(real_folder_of(sources.files.front().path)) {
    for (const std::string& folder : folders) {
      add_folder(fs::canonical(folder));
    }
    for (const std::string& spelling : sources.spellings) {
      walk_to(fs::absolute(spelling).parent_path());
    }
    for (const SourceFile& file : sources.files) {
      const fs::path folder = real_folder_of(file.path);
      texts_[folder / fs::path(file.path).filename()] =
          with_relative_names(file.text, folder, sources.spellings);
    }
  }

  // Where the copy of a real path is.
  fs::path place(const fs::path& real) const {
    return real == root_ ? top : top / real.lexically_relative(root_);
  }

  // Returns the rows of a C array of Entry, in which each entry comes after its folder.
  std::string entries() const {
    std::set<fs::path> all;
    for (const fs::path& real : folders_) {
      for (fs::path folder = place(real); is_inside(real) && !folder.empty();
           folder = folder.parent_path()) {
        all.insert(folder);
      }
    }
    std::string rows;
    for (const fs::path& folder : all) {
      rows += fmt::format("    {{{}, NULL, NULL}},\n", c_string(folder.string()));
    }
    for (const auto& [link, target] : links_) {
      if (is_inside(link)) {
        rows += link_entry(place(link), target.lexically_relative(link.parent_path()));
      }
    }
    for (const auto& [path, text] : texts_) {
      rows += fmt::format("    {{{},\n    {}, NULL}},\n", c_string(place(path).string()),
                          c_string(text));
    }
    return rows;
  }

  static std::string link_entry(const fs::path& link, const fs::path& target) {
    return fmt::format("    {{{}, NULL, {}}},\n", c_string(link.string()),
                       c_string(target.string()));
  }

 private:
  static constexpr const char* top = "clvet_files";

  bool is_inside(const fs::path& real) const {
    return *real.lexically_relative(root_).begin() != "..";
  }

  void add_folder(const fs::path& real) {
    folders_.insert(real);
    while (!is_inside(real)) {
      root_ = root_.parent_path();
    }
  }

  void walk_to(const fs::path& spelled) {
    fs::path real;
    for (const fs::path& step : spelled) {
      const fs::path next = real / step;
      real = fs::canonical(next);
      folders_.insert(real);
      if (fs::is_symlink(next)) {
        links_[next] = real;
      }
      if (step == ".." || links_.contains(next)) {
        add_folder(real);
      }
    }
    add_folder(real);
  }

  // An absolute name would lead out of the copy.
  static std::string with_relative_names(std::string text, const fs::path& folder,
                                         const Strings& spellings) {
    if (text.find("\"/") == std::string::npos && text.find("</") == std::string::npos) {
      return text;
    }
    for (const std::string& name : spellings) {
      if (name.starts_with('/')) {
        const fs::path real = real_folder_of(name) / fs::path(name).filename();
        const std::string relative = '"' + real.lexically_relative(folder).string() + '"';
        for (const std::string& written : {'"' + name + '"', '<' + name + '>'}) {
          text = replace_all(text, written, relative);
        }
      }
    }
    return text;
  }

  fs::path root_;  // the deepest folder that holds all that is needed
  std::set<fs::path> folders_;
  std::map<fs::path, fs::path> links_;
  std::map<fs::path, std::string> texts_;
};

// The link through which the program includes one of its roots.
std::string root_link(std::size_t number) {
  return "clvet_kernel" + (number == 0 ? "" : std::to_string(number + 1));
}

// Statements that write the program's files to a temporary folder and build it there.
std::string c_build_in_tree(const Sources& sources, Strings folders,
                            const std::string& user_options, const std::string& name) {
  if (sources.needs_current_folder) {
    folders.emplace_back(".");
  }
  const SourceTree tree(sources, folders);
  // The compiler gets the folders through links, whose names need no quotes.
  std::string options(trim(user_options + " -I ."));
  std::string entries = tree.entries();
  for (std::size_t i = 0; i < sources.roots.size(); ++i) {
    entries +=
        SourceTree::link_entry(root_link(i), tree.place(real_folder_of(sources.roots[i].path)));
  }
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const std::string link = fmt::format("clvet_include{}", i + 1);
    options += " -I " + link;
    entries += SourceTree::link_entry(link, tree.place(fs::canonical(folders[i])));
  }
  return fmt::format(
      "static const Entry {0}_files[] = {{\n{1}    {{NULL, NULL, NULL}},\n}};\n"
      "cl_program {0} = clCreateProgramWithSource(context, 1, &{0}_source, NULL, "
      "&status);\n"
      "CHECK(status);\nCHECK(build_in_tree({0}_files, {0}, device, {2}));\n",
      name, entries, c_string(options));
}

}  // namespace

std::string c_user_program(const TestFile& file, const KernelLaunch& call,
                           const std::string& name) {
  const Sources& sources = *call.written->sources;
  const BuildOptions options = BuildOptions::parse(call.options);
  if (sources.is_binary) {
    return c_array(scalar::u8, name + "_binary", std::as_bytes(std::span(sources.roots[0].text))) +
           fmt::format(
               "const unsigned char* {0}_bytes = {0}_binary;\n"
               "const size_t {0}_size = sizeof {0}_binary;\n"
               "cl_program {0} =\n    clCreateProgramWithBinary(context, 1, &device, &{0}_size, "
               "&{0}_bytes, NULL, &status);\n"
               "CHECK(status);\nCHECK(clBuildProgram({0}, 1, &device, {1}, NULL, NULL));\n",
               name, c_string(options.rest));
  }
  Strings roots;
  for (const SourceFile& root : sources.roots) {
    roots.push_back(root_link(roots.size()) / fs::path(root.path).filename());
  }
  const std::string source =
      sources.has_includes ? including_source(sources, roots) : numbered_source(sources);
  const std::string build =
      sources.has_includes
          ? c_build_in_tree(sources, locate_folders(file, options), options.rest, name)
          : c_build(name, name + "_source", options.rest);
  return fmt::format("\nconst char* {}_source =\n    {};\n{}", name, c_string(source), build);
}

std::string_view tree_definitions() {
  return
#include "source_tree.c.in.inc"
      ;
}

}  // namespace clvet::user_suite
