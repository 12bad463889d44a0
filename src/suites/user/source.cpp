#include "suites/user/source.hpp"

#include <filesystem>
#include <fstream>
#include <set>

#include "harness/c_text.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_text_mebibytes = 16;

// What follows `name` in the line "# name ...", if the line is that.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with(name)) {
    return std::nullopt;
  }
  return trim(trim(line.substr(1)).substr(name.size()));
}

class Assembler {
 public:
  explicit Assembler(const Words& folders) : folders_(folders) {}

  void add(const fs::path& path) {
    const std::string text = read_text(path);
    files.push_back(path);
    std::error_code ignored;
    const fs::path identity = fs::weakly_canonical(path, ignored);
    // A file that includes itself has a guard, or is an error that the compiler would report.
    if (once_.contains(identity) || !open_.insert(identity).second) {
      return;
    }
    const Words lines = split(text, '\n');
    const Words code = split(without_comments(text), '\n');
    const auto renumber = [&](std::size_t index) {
      program += fmt::format("#line {} {}\n", index + 1, c_string(printable(path.string())));
    };
    renumber(0);
    bool has_included = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (directive(code[i], "pragma") == "once") {
        once_.insert(identity);
        program += comments_of(lines[i], code[i]);
      } else if (const auto found = find(path, directive(code[i], "include").value_or(""))) {
        add_include(*found);
        has_included = true;
        renumber(i);
        program += comments_of(lines[i], code[i]);
      } else {
        program += lines[i] + "\n";
        // A #line in a branch that is not taken does nothing.
        if (has_included && lines[i].find("/*") == std::string::npos && !lines[i].ends_with('\\') &&
            (directive(code[i], "el") || directive(code[i], "endif"))) {
          renumber(i + 1);
        }
      }
    }
    open_.erase(identity);
  }

  std::string program;
  Words files;

 private:
  // The line less its directive, since a comment that begins on it may go on.
  static std::string comments_of(const std::string& line, const std::string& code) {
    return line.substr(code.find_last_not_of(" \t") + 1) + "\n";
  }

  void add_include(const fs::path& path) {
    add(path);
    if (program.size() > most_text_mebibytes << 20) {
      throw UsageError(fmt::format("with '{}', the program is larger than {} MiB", path.string(),
                                   most_text_mebibytes));
    }
  }

  std::optional<fs::path> find(const fs::path& includer, std::string_view quoted) const {
    if (quoted.size() < 3 || (quoted.front() != '"' && quoted.front() != '<')) {
      return std::nullopt;
    }
    Words folders = folders_;
    if (quoted.front() == '"') {
      folders.insert(folders.begin(), includer.parent_path());
    }
    for (const std::string& folder : folders) {
      const fs::path path = fs::path(folder) / quoted.substr(1, quoted.size() - 2);
      if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
        return path;
      }
    }
    return std::nullopt;
  }

  const Words& folders_;
  std::set<fs::path> open_;
  std::set<fs::path> once_;
};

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
    throw refusal(error ? error.message() : "it is not a regular file");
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

std::string read_program(const std::string& path, const Words& folders, Words& files) {
  Assembler assembler(folders);
  assembler.add(path);
  files = assembler.files;
  return std::move(assembler.program);
}

std::string without_comments(std::string text) {
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t end = end_of_span(text, i);
    if (text[i] == '/') {
      std::replace_if(
          &text[i], &text[end], [](char letter) { return letter != '\n'; }, ' ');
    }
    i = std::max(end, i + 1);
  }
  return text;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(
             text, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

}  // namespace clvet::user_suite
