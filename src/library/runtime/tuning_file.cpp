#include "runtime/tuning_file.hpp"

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

constexpr std::string_view format_line = "clvet tuning 2";
constexpr std::string_view first_format_line = "clvet tuning 1";
constexpr std::string_view any_size = "any";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::uintmax_t largest_file = 1 << 20;

// The line's words, separated by single spaces.
std::string normalized(const std::string& line) {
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
  std::string name = normalized(device).substr(0, longest);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name + "-" + checksum({header.begin() + 1, header.end()}) + ".tuning";
}

std::vector<std::string> lines_of(std::istream& file) {
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    line =
        normalized(line.starts_with(byte_order_mark) ? line.substr(byte_order_mark.size()) : line);
    if (!line.empty()) {
      lines.push_back(line);
    }
  }
  return lines;
}

template <class Number>
bool parse_number(std::string_view text, Number& number) {
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, number);
  return read.ec == std::errc() && read.ptr == end;
}

std::string text_of(const Extent& extent) {
  std::size_t count = extent.sides.size();
  while (count > 1 && extent.sides.at(count - 1) == 1) {
    --count;
  }
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    text += (i > 0 ? "x" : "") + std::to_string(extent.sides.at(i));
  }
  return text;
}

bool parse_extent(const std::string& text, Extent& extent) {
  std::istringstream sides(text);
  std::size_t count = 0;
  for (std::string side; std::getline(sides, side, 'x'); ++count) {
    if (count == extent.sides.size() || !parse_number(side, extent.sides.at(count))) {
      return false;
    }
  }
  return count > 0;
}

std::optional<Stored> parse_stored(const std::string& line, bool is_first_format) {
  std::istringstream words(line);
  Stored stored;
  words >> stored.kernel;
  if (std::string version, sizes; !is_first_format) {
    words >> version >> sizes;
    stored.sizes = parse_sizes(sizes);
    if (!version.starts_with('v') || !parse_number(version.substr(1), stored.version) ||
        (!stored.sizes && sizes != any_size)) {
      return std::nullopt;
    }
  }
  std::string rest;
  std::getline(words, rest);
  const std::optional<Choice> choice = parse_choice(rest);
  stored.choice = choice.value_or(Choice());
  return choice ? std::optional(stored) : std::nullopt;
}

}  // namespace

bool Sizes::contains(const Extent& extent) const {
  return std::ranges::equal(least.sides, extent.sides, std::less_equal()) &&
         std::ranges::equal(extent.sides, most.sides, std::less_equal());
}

bool Sizes::overlaps(const Sizes& other) const {
  return std::ranges::equal(least.sides, other.most.sides, std::less_equal()) &&
         std::ranges::equal(other.least.sides, most.sides, std::less_equal());
}

Sizes Sizes::joined(const Sizes& other) const {
  Sizes both = *this;
  for (std::size_t i = 0; i < least.sides.size(); ++i) {
    both.least.sides.at(i) = std::min(least.sides.at(i), other.least.sides.at(i));
    both.most.sides.at(i) = std::max(most.sides.at(i), other.most.sides.at(i));
  }
  return both;
}

std::string text_of(const Sizes& sizes) {
  return text_of(sizes.least) + ".." + text_of(sizes.most);
}

std::optional<Sizes> parse_sizes(const std::string& text) {
  const std::size_t dots = text.find("..");
  Sizes sizes;
  const bool is_valid = dots != std::string::npos &&
                        parse_extent(text.substr(0, dots), sizes.least) &&
                        parse_extent(text.substr(dots + 2), sizes.most);
  return is_valid ? std::optional(sizes) : std::nullopt;
}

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
    if (equals == std::string::npos ||
        !parse_number(word.substr(equals + 1), choice[word.substr(0, equals)])) {
      return std::nullopt;
    }
  }
  return choice;
}

File::File(const std::string& device, const std::string& driver)
    : header_{std::string(format_line), normalized("device " + device),
              normalized("driver " + driver)} {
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
  const bool is_first_format = !lines.empty() && lines.front() == first_format_line;
  require(is_first_format || (!lines.empty() && lines.front() == format_line),
          "its first line is not '" + std::string(format_line) +
              "', so it is damaged or from a newer clvet");
  const std::string last = lines.back();
  lines.pop_back();
  require(last == "checksum " + checksum(lines),
          "its checksum is wrong or missing, so it was edited or cut short");
  require(lines.size() >= header_.size() &&
              std::equal(header_.begin() + 1, header_.end(), lines.begin() + 1),
          "it is for another device or driver");
  Choices choices;
  for (std::size_t i = header_.size(); i < lines.size(); ++i) {
    const std::optional<Stored> stored = parse_stored(lines[i], is_first_format);
    require(stored.has_value(), is_first_format
                                    ? "an entry is not KERNEL NAME=NUMBER..."
                                    : "an entry is not KERNEL VERSION SIZES NAME=NUMBER...");
    choices.push_back(*stored);
  }
  return choices;
}

std::string File::write_temporary(const Choices& choices) const {
  if (path_.empty()) {
    throw std::runtime_error("there is no folder for tuning files: set CLVET_TUNING_DIR");
  }
  std::vector<std::string> lines = header_;
  for (const Stored& stored : choices) {
    lines.push_back(stored.kernel + " v" + std::to_string(stored.version) + " " +
                    (stored.sizes ? text_of(*stored.sizes) : std::string(any_size)) + " " +
                    text_of(stored.choice));
  }
  lines.push_back("checksum " + checksum(lines));
  std::error_code ignored;
  fs::create_directories(fs::path(path_).parent_path(), ignored);
  // The name is unique, in case two tuners finish at once.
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
  fs::rename(write_temporary(choices), path_);
}

void File::require_writable() const {
  fs::remove(write_temporary({}));
}

}  // namespace clvet::tuning
