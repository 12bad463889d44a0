#include "suites/user/paths.hpp"

#include <filesystem>
#include <map>

#include "platform/system.hpp"

namespace clvet::user_suite {
namespace {

std::string with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::string glob_literal(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    pattern.append(contains(std::string_view("*?[\\"), letter) ? "\\" : "") += letter;
  }
  return pattern;
}

// Finds an axis that has a value other than a count. `bench` may give other axes any count.
const Parameter* axis_of_words(const TestFile& file, std::string_view name) {
  const auto is_word = [](const Text& value) { return !parse_unsigned(value.text); };
  const auto axis = std::ranges::find_if(
      file.parameters, [&](const Parameter& other) { return other.name.text == name; });
  return axis != file.parameters.end() && std::ranges::any_of(axis->values, is_word) ? &*axis
                                                                                     : nullptr;
}

// Patterns for glob(3), one for each combination of the axes of words that `written` names.
Strings glob_patterns(const TestFile& file, std::string_view written) {
  struct Partial {
    std::string pattern;
    std::map<const Parameter*, std::string> chosen;
  };
  std::vector<Partial> partials = {{}};
  for (std::size_t close = 0; (close = written.find('}', written.find('{'))) < written.size();
       written.remove_prefix(close + 1)) {
    const std::size_t open = written.find('{');
    const Parameter* axis = axis_of_words(file, trim(written.substr(open + 1, close - open - 1)));
    std::vector<Partial> longer;
    for (Partial& partial : partials) {
      partial.pattern += glob_literal(written.substr(0, open));
      if (axis == nullptr || partial.chosen.contains(axis)) {
        partial.pattern += axis == nullptr ? "[-0-9]*" : partial.chosen.at(axis);
        longer.push_back(std::move(partial));
        continue;
      }
      for (const Text& value : axis->values) {
        longer.emplace_back(partial).pattern += value.text;
        longer.back().chosen[axis] = value.text;
      }
    }
    partials = std::move(longer);
  }
  Strings patterns;
  for (const Partial& partial : partials) {
    patterns.push_back(partial.pattern + glob_literal(written));
  }
  return patterns;
}

Strings glob_beside(const TestFile& file, const std::string& written) {
  const std::filesystem::path folder =
      glob_literal(std::filesystem::path(file.path).parent_path().string());
  Strings paths;
  for (const std::string& pattern : glob_patterns(file, written)) {
    std::ranges::copy(matching_paths(folder / pattern), std::back_inserter(paths));
  }
  return paths;
}

}  // namespace

std::string locate(const TestFile& file, const std::string& written) {
  const std::filesystem::path folder = std::filesystem::path(file.path).parent_path();
  std::error_code ignored;
  return folder / (exists(folder / written, ignored) ? written : with_slashes(written));
}

Strings locate_all(const TestFile& file, const std::string& written) {
  const Strings paths = glob_beside(file, written);
  return paths.empty() ? glob_beside(file, with_slashes(written)) : paths;
}

}  // namespace clvet::user_suite
