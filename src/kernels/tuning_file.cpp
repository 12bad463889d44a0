#include "kernels/tuning_file.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace clvet::tuning {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view format_line = "clvet tuning 1";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::uintmax_t largest_file = 1 << 20;

// Its words, with one space between them.
std::string tidy(const std::string& line) {
  std::istringstream words(line);
  std::string text;
  for (std::string word; words >> word;) {
    text += (text.empty() ? "" : " ") + word;
  }
  return text;
}

// FNV-1a, which is short enough to spare libclvet a dependency.
std::string checksum(const std::vector<std::string>& lines) {
  std::uint32_t hash = 2166136261U;
  for (const std::string& line : lines) {
    for (const unsigned char byte : line + '\n') {
      hash = (hash ^ byte) * 16777619U;
    }
  }
  std::array<char, 9> digits = {};
  std::snprintf(digits.data(), digits.size(), "%08x", hash);
  return digits.data();
}

fs::path folder() {
  constexpr std::array<std::pair<const char*, const char*>, 3> places = {
      {{"CLVET_TUNING_DIR", ""}, {"XDG_CONFIG_HOME", "clvet"}, {"HOME", ".config/clvet"}}};
  for (const auto& [variable, within] : places) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') {
      return fs::path(value) / within;
    }
  }
  return {};
}

std::string file_name(const std::string& device, const std::vector<std::string>& header) {
  constexpr std::size_t longest = 60;
  std::string name = tidy(device).substr(0, longest);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name + "-" + checksum({header.begin() + 1, header.end()}) + ".tuning";
}

std::vector<std::string> lines_of(std::istream& file) {
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    line = tidy(line.starts_with(byte_order_mark) ? line.substr(byte_order_mark.size()) : line);
    if (!line.empty()) {
      lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

std::string text_of(const Choice& choice, std::string_view before_each) {
  std::string text;
  for (const auto& [name, value] : choice) {
    text.append(text.empty() ? "" : " ").append(before_each).append(name);
    text.append("=").append(std::to_string(value));
  }
  return text;
}

std::optional<Choice> parse_choice(const std::string& text) {
  Choice choice;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      return std::nullopt;
    }
    const char* end = word.data() + word.size();
    const auto read = std::from_chars(&word[equals] + 1, end, choice[word.substr(0, equals)]);
    if (read.ec != std::errc() || read.ptr != end) {
      return std::nullopt;
    }
  }
  return choice;
}

File::File(const std::string& device, const std::string& driver)
    : header_{std::string(format_line), tidy("device " + device), tidy("driver " + driver)} {
  if (const fs::path place = folder(); !place.empty()) {
    path_ = (place / file_name(device, header_)).string();
  }
}

File::Choices File::read() const {
  const auto require = [&](bool holds, const std::string& cause) {
    if (!holds) {
      throw DamagedFile(path_ + ": " + cause);
    }
  };
  std::error_code error;
  if (!fs::exists(path_, error)) {
    return {};
  }
  const std::uintmax_t size = fs::file_size(path_, error);
  std::ifstream file(path_);
  require(!error && file, "it cannot be read");
  require(size <= largest_file, "it is larger than 1 MiB");
  std::vector<std::string> lines = lines_of(file);
  require(!lines.empty() && lines.front() == format_line,
          "its first line is not '" + std::string(format_line) +
              "', so it is damaged or from a newer clvet");
  const std::string last = lines.back();
  lines.pop_back();
  require(last == "checksum " + checksum(lines),
          "its checksum is wrong or missing, so it was edited or cut short");
  require(
      lines.size() >= header_.size() && std::equal(header_.begin(), header_.end(), lines.begin()),
      "it is for another device or driver");
  Choices choices;
  for (std::size_t i = header_.size(); i < lines.size(); ++i) {
    const std::size_t space = std::min(lines[i].find(' '), lines[i].size());
    const std::optional<Choice> choice = parse_choice(lines[i].substr(space));
    require(choice.has_value(), "an entry is not KERNEL NAME=NUMBER...");
    choices[lines[i].substr(0, space)] = *choice;
  }
  return choices;
}

std::string File::draft(const Choices& choices) const {
  if (path_.empty()) {
    throw std::runtime_error("there is no folder for tuning files: set CLVET_TUNING_DIR");
  }
  std::vector<std::string> lines = header_;
  for (const auto& [name, choice] : choices) {
    lines.push_back(name + " " + text_of(choice));
  }
  lines.push_back("checksum " + checksum(lines));
  std::error_code ignored;
  fs::create_directories(fs::path(path_).parent_path(), ignored);
  // A name of its own, in case two tuners finish at once.
  std::string path = path_ + "." + std::to_string(std::random_device()());
  std::ofstream file(path);
  for (const std::string& line : lines) {
    file << line << '\n';
  }
  file.close();
  if (!file) {
    const std::string cause = std::generic_category().message(errno);
    fs::remove(path, ignored);
    throw std::runtime_error("cannot write " + path_ + ": " + cause);
  }
  return path;
}

void File::write(const Choices& choices) const {
  fs::rename(draft(choices), path_);
}

void File::require_writable() const {
  fs::remove(draft({}));
}

}  // namespace clvet::tuning
