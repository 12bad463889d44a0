#include "suites/user/build_options.hpp"

#include "suites/user/source.hpp"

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

}  // namespace

Strings split_options(std::string_view text) {
  Strings words;
  while (!(text = trim(text)).empty()) {
    words.push_back(take_option(text));
  }
  return words;
}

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

}  // namespace clvet::user_suite
