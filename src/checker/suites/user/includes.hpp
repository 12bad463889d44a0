// Finds the files that a kernel may include. The device's compiler does the preprocessing, and only
// it knows which of them it takes, so these are the files of every branch and every macro's value.
// They serve to notice a change, to keep outputs off them, and to write a reproducer.
#pragma once

#include <map>
#include <string>

#include "text/strings.hpp"

namespace clvet::user_suite {

struct SourceFile {
  std::string path;
  std::string text;
};

struct Sources {
  std::vector<SourceFile> roots;  // those that the test file names, in its order
  std::vector<SourceFile> files;  // those and all that they may include, each once
  Strings spellings;              // every path by which a directive leads to one of them
  bool is_binary = false;         // the one root is a program binary, and no text
  bool has_includes = false;      // even if none was found
  // Some drivers look in the current folder before those of -I. It may have a file that is nowhere
  // else, or another file with the name of one that is meant.
  bool needs_current_folder = false;
  bool is_shadowed = false;

  // The hash does not depend on the folders that the files are in.
  std::uint64_t hash() const;
};

// Each name with every text that it may stand for.
using Macros = std::multimap<std::string, std::string>;

// `folders` and `macros` are those of -I and -D. Throws UsageError.
Sources find_sources(const Strings& paths, const Strings& folders, const Macros& macros);

}  // namespace clvet::user_suite
