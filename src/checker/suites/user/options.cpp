#include "suites/user/options.hpp"

#include <filesystem>

#include "suites/user/paths.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

constexpr std::string_view between_options = " \t\r\n";

// Takes one word off the front of `text`, and returns it without its quotes.
std::string take_option(std::string_view& text) {
  std::string word;
  char closer = '\0';
  for (; !text.empty() && (closer != '\0' || !contains(between_options, text.front()));
       text.remove_prefix(1)) {
    const char letter = text.front();
    if (text.starts_with("\\ ") && !text.starts_with("\\ -")) {
      text.remove_prefix(1);
      word += ' ';
    } else if (closer == '\0' && (letter == '"' || letter == '\'')) {
      closer = letter;
    } else if (letter == closer && letter != '}') {
      closer = '\0';
    } else {
      word += letter;
      closer = letter == closer ? '\0' : (closer == '\0' && letter == '{' ? '}' : closer);
    }
  }
  return word;
}

// In TOML's double quotes, "-Iinc\new" holds a line feed and not a backslash.
void require_whole_folders(const Text& options) {
  const std::string& text = options.text;
  for (const std::string& folder : BuildOptions::parse(text).folders) {
    const std::size_t end = std::min(text.find(folder), text.size()) + folder.size();
    const bool is_cut = end + 1 < text.size() && has_control(text.substr(end, 1)) &&
                        word_length(text.substr(end + 1)) > 0;
    if (is_cut || has_control(folder) || names_a_drive(folder)) {
      options.refuse(fmt::format("the folder '{}' cannot be found{}", folder,
                                 advice_on_path(is_cut ? folder + text[end] : folder)));
    }
  }
}

}  // namespace

BuildOptions BuildOptions::parse(std::string_view text) {
  BuildOptions options;
  Strings rest;
  while (!(text = trim(text)).empty()) {
    const std::string_view from = text;
    std::string word = take_option(text);
    if (word == "-I" || word == "-D") {
      word += take_option(text = trim(text));
    }
    if (word.starts_with("-I") && word != "-I") {
      options.folders.push_back(word.substr(2));
      continue;
    }
    const std::string& written = rest.emplace_back(from.substr(0, from.size() - text.size()));
    if (word.starts_with("-D")) {
      const std::string_view name = std::string_view(word).substr(2);
      options.macros.emplace(name.substr(0, word_length(name)),
                             written.substr(std::min(written.find('='), written.size())));
    }
  }
  options.rest = join(rest, " ");
  return options;
}

Strings possible_folders(const TestFile& file, const Text& options) {
  require_whole_folders(options);
  Strings all;
  for (const std::string& folder : BuildOptions::parse(options.text).folders) {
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
      if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        found.push_back(path);
        break;
      }
    }
  }
  return found;
}

}  // namespace clvet::user_suite
