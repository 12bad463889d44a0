#include "suites/user/computed_include.hpp"

#include <deque>

#include "suites/user/source.hpp"

namespace clvet::user_suite {

ComputedNames::ComputedNames(const std::string& operands, Macros macros) {
  learn(operands);
  const auto learn_if_reached = [&](const auto& macro) {
    const bool is_reached = can_spell(macro.first);
    if (is_reached) {
      learn(macro.second);
    }
    return is_reached;
  };
  // A macro's own name may be pasted together too.
  while (std::erase_if(macros, learn_if_reached) > 0) {
  }
}

void ComputedNames::learn(const std::string& text) {
  text_ += text + "\n";
  for (std::string& word : words_in(text)) {
    words_.insert(std::move(word));
  }
}

bool ComputedNames::can_spell(std::string_view name) const {
  return std::ranges::all_of(words_in(name),
                             [&](const std::string& word) { return can_spell_word(word); });
}

bool ComputedNames::can_spell_word(std::string_view word) const {
  std::vector<bool> is_spelled_to(word.size() + 1);
  is_spelled_to[0] = true;
  for (std::size_t from = 0; from < word.size(); ++from) {
    for (std::size_t to = from + 1; is_spelled_to[from] && to <= word.size(); ++to) {
      const std::string_view piece = word.substr(from, to - from);
      is_spelled_to[to] = is_spelled_to[to] || words_.contains(piece) || parse_unsigned(piece);
    }
  }
  return is_spelled_to.back();
}

std::set<std::string> ComputedNames::find_in(const std::filesystem::path& folder) const {
  std::set<std::string> names;
  for (const std::string& piece :
       split(replace_all(replace_all(text_, "<", "\""), ">", "\""), '"')) {
    if (piece.starts_with('/')) {
      names.insert(piece);
    }
  }
  std::deque<std::string> prefixes = {""};
  for (std::string up = "../"; text_.find(up) != std::string::npos; up += "../") {
    prefixes.push_back(up);
  }
  // Links may lead round in a circle.
  constexpr std::size_t most_folders = 1000;
  std::error_code ignored;
  for (std::size_t i = 0; i < std::min(prefixes.size(), most_folders); ++i) {
    for (const auto& entry :
         std::filesystem::directory_iterator(folder / (prefixes[i] + "."), ignored)) {
      const std::string name = entry.path().filename();
      if (!can_spell(name)) {
        continue;
      }
      if (!entry.is_directory(ignored)) {
        names.insert(prefixes[i] + name);
      } else if (contains(text_, '/')) {
        prefixes.push_back(prefixes[i] + name + "/");
      }
    }
  }
  return names;
}

}  // namespace clvet::user_suite
