#include "suites/user/source.hpp"

#include <filesystem>
#include <fstream>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

namespace fs = std::filesystem;

// One past the end of the comment or the literal that begins at `first`; or `first`, if none does.
std::size_t end_of_span(const std::string& text, std::size_t first) {
  if (text.compare(first, 2, "/*") == 0) {
    return std::min(text.find("*/", first + 2), text.size() - 2) + 2;
  }
  const bool is_comment = text.compare(first, 2, "//") == 0;
  if (!is_comment && text[first] != '"' && text[first] != '\'') {
    return first;
  }
  std::size_t end = first + 1;
  while (end < text.size() && text[end] != '\n' && (is_comment || text[end] != text[first])) {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end + (is_comment ? 0 : 1), text.size());
}

}  // namespace

std::string read_bytes(const std::string& path, std::size_t most_mebibytes) {
  const auto refusal = [&](const std::string& cause) {
    return UsageError(fmt::format("cannot read '{}': {}", path, cause));
  };
  // Every worker reads it again, which a pipe would not allow.
  if (std::error_code error; !fs::is_regular_file(path, error)) {
    throw refusal(error ? error.message() + advice_on_path(path) : "it is not a regular file");
  }
  const std::uintmax_t size = fs::file_size(path);
  if (size > std::uintmax_t{most_mebibytes} << 20) {
    throw refusal(fmt::format("it is larger than {} MiB", most_mebibytes));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw refusal(std::generic_category().message(errno));
  }
  return bytes;
}

std::string read_text(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string bytes = read_bytes(path, most_text_mebibytes);
  if (contains(bytes, '\0')) {
    throw UsageError(
        fmt::format("'{}' is not UTF-8 text; if it is UTF-16, save it as UTF-8", path));
  }
  std::string text;
  for (std::size_t i = bytes.starts_with(byte_order_mark) ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') {
      text += bytes[i] == '\r' ? '\n' : bytes[i];
    }
  }
  return text.ends_with('\n') ? text : text + '\n';
}

bool has_control(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; });
}

bool names_a_drive(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](const std::string& part) {
    return part.size() >= 2 && word_length(part) == 1 && part[1] == ':' &&
           (part.size() == 2 || part[2] == '\\');
  });
}

std::string advice_on_path(std::string_view path) {
  if (has_control(path)) {
    return "; in TOML's double quotes a backslash begins an escape, so write / between folders";
  }
  return names_a_drive(path)
             ? "; it names a drive of Windows, so give it relative to the test file, "
               "with / between folders"
             : "";
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::size_t word_length(std::string_view text) {
  const auto is_letter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
  };
  return std::ranges::find_if_not(text, is_letter) - text.begin();
}

Strings words_in(std::string_view text) {
  Strings words;
  while (!text.empty()) {
    const std::size_t length = word_length(text);
    if (length > 0) {
      words.emplace_back(text.substr(0, length));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return words;
}

std::string without_comments(std::string text) {
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t end = end_of_span(text, i);
    if (text[i] == '/') {
      std::fill(&text[i], &text[end], ' ');
    }
    i = std::max(end, i + 1);
  }
  return text;
}

std::string logical_lines(const std::string& text) {
  std::string joined;
  for (const std::string& line : split(replace_all(text, "?\?/", "\\"), '\n')) {
    const bool goes_on = trim(line).ends_with('\\');
    joined += goes_on ? line.substr(0, line.rfind('\\')) : line + "\n";
  }
  return without_comments(joined);
}

bool is_identifier_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(text, is_identifier_letter);
}

}  // namespace clvet::user_suite
