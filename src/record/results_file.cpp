#include "record/results_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "record/protocol.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

std::string cannot_write(const std::string& path) {
  return fmt::format("cannot write '{}': {}", path, std::strerror(errno));
}

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view header_start = "{\"format\":";

std::string read_part(const std::string& path, std::size_t offset, std::size_t size) {
  std::ifstream stream(path);
  std::string text(size, '\0');
  stream.seekg(static_cast<std::streamoff>(offset)).read(text.data(), std::ssize(text));
  text.resize(stream.gcount());
  return text;
}

bool is_whole_line(const std::string& line, bool is_header) {
  try {
    is_header ? void(parse_header(line)) : void(parse_record(line));
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void write_stream(const std::string& path, const std::string& name,
                  const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(path);
  write(stream);
  stream.close();
  if (!stream) {
    throw std::runtime_error(cannot_write(name));
  }
}

}  // namespace

void require_writable(const std::string& path) {
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(path, ignored);
  // Opening and closing a pipe would end its reader.
  if (std::filesystem::is_fifo(status)) {
    return;
  }
  if (!std::ofstream(path, std::ios::app)) {
    throw UsageError(cannot_write(path));
  }
  if (!std::filesystem::exists(status)) {
    std::filesystem::remove(path, ignored);
  }
}

bool holds_results(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) &&
         read_part(path, 0, byte_order_mark.size() + header_start.size()).find(header_start) !=
             std::string::npos;
}

void for_each_line(const std::string& path, const std::function<void(const std::string&)>& take,
                   std::size_t end) {
  constexpr std::streamsize longest_line = 1 << 20;
  std::ifstream stream(path);
  if (stream.peek(); stream.fail()) {
    throw UsageError(fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  }
  std::vector<char> buffer(longest_line + 1);
  for (std::size_t number = 1, offset = 0; offset < end && stream.peek() != EOF; ++number) {
    try {
      if (!stream.getline(buffer.data(), longest_line + 1)) {
        throw std::runtime_error("the line is longer than 1 MiB");
      }
      offset += stream.gcount();
      std::string_view line(buffer.data(), stream.gcount() - (stream.eof() ? 0 : 1));
      if (line.find('\0') != std::string_view::npos) {
        throw std::runtime_error("it is not UTF-8 text");
      }
      line = trim(line.substr(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
      // Else a comment would swallow the lines after it.
      if (contains(line, '\r')) {
        throw std::runtime_error("lines end in a bare CR; save the file with LF or CRLF");
      }
      if (!line.empty()) {
        take(std::string(line));
      }
    } catch (const std::system_error&) {
      throw;
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("{}:{}: {}", path, number, error.what()));
    }
  }
}

void read_results(const std::string& path, const std::function<void(const RunHeader&)>& take_header,
                  const std::function<void(Record)>& take_record, std::size_t end) {
  bool has_header = false;
  for_each_line(
      path,
      [&](const std::string& line) {
        if (!std::exchange(has_header, true)) {
          take_header(parse_header(line));
        } else if (std::optional<Record> record = parse_record(line)) {
          take_record(std::move(*record));
        }
      },
      end);
  if (!has_header) {
    throw UsageError(fmt::format("'{}' is empty", path));
  }
}

std::size_t intact_size(const std::string& path) {
  std::error_code absent;
  const std::size_t size = std::filesystem::file_size(path, absent);
  if (absent) {
    return 0;
  }
  constexpr std::size_t step = 1 << 20;
  std::size_t last_line = size;
  for (std::size_t feed = std::string::npos; last_line > 0 && feed == std::string::npos;) {
    const std::size_t from = last_line - std::min(last_line, step);
    feed = read_part(path, from, last_line - from).rfind('\n');
    last_line = feed == std::string::npos ? from : from + feed + 1;
  }
  std::string tail = read_part(path, last_line, step);
  if (is_whole_line(tail, last_line == 0)) {
    return size;
  }
  // A file of some other kind is kept whole, for its reader to refuse.
  tail.resize(std::min({tail.size(), tail.find('\0'), header_start.size()}));
  return last_line > 0 || (size < step && header_start.starts_with(tail)) ? last_line : size;
}

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status old = fs::symlink_status(path, ignored);
  // Only a plain file with something in it has anything to lose.
  if (!fs::is_regular_file(old) || fs::is_empty(path)) {
    return write_stream(path, path, write);
  }
  const std::string draft = fs::path(path).replace_filename(fmt::format(".clvet-{}", getpid()));
  try {
    write_stream(draft, path, write);
    fs::permissions(draft, old.permissions(), ignored);
    fs::rename(draft, path);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
}

void write_file(const std::string& path, std::string_view text) {
  write_file(path, [&](std::ostream& out) { out << text; });
}

ResultsFile::ResultsFile(const std::string& path, const RunHeader& header) : path_(path) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) {
    write_file(path, json_line(header) + '\n');
    stream_.open(path, std::ios::app);
  } else {
    stream_.open(path);
    write_line(json_line(header));
  }
}

ResultsFile::ResultsFile(const std::string& path, std::size_t intact) : path_(path) {
  std::filesystem::resize_file(path, intact);
  stream_.open(path, std::ios::app);
  if (read_part(path, intact - 1, 1) != "\n") {
    write_line("");
  }
}

void ResultsFile::write(const Record& record) {
  write_line(json_line(record));
}

void ResultsFile::write_line(const std::string& line) {
  if (!(stream_ << line + '\n' << std::flush)) {
    throw std::runtime_error(cannot_write(path_));
  }
}

}  // namespace clvet
