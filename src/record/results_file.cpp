#include "record/results_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "record/protocol.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

std::string cannot_write(const std::string& path) {
  return fmt::format("cannot write '{}': {}", path, std::strerror(errno));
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

void for_each_line(const std::string& path, const std::function<void(const std::string&)>& take) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::streamsize longest_line = 1 << 20;
  std::ifstream stream(path);
  if (stream.peek(); stream.fail()) {
    throw UsageError(fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  }
  std::vector<char> buffer(longest_line + 1);
  for (std::size_t number = 1; stream.peek() != EOF; ++number) {
    try {
      if (!stream.getline(buffer.data(), longest_line + 1)) {
        throw std::runtime_error("the line is longer than 1 MiB");
      }
      std::string_view line(buffer.data(), stream.gcount() - (stream.eof() ? 0 : 1));
      if (contains(line, '\0')) {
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
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("{}:{}: {}", path, number, error.what()));
    }
  }
}

void read_results(const std::string& path, const std::function<void(const RunHeader&)>& take_header,
                  const std::function<void(Record)>& take_record) {
  bool has_header = false;
  for_each_line(path, [&](const std::string& line) {
    if (!std::exchange(has_header, true)) {
      take_header(parse_header(line));
    } else if (std::optional<Record> record = parse_record(line)) {
      take_record(std::move(*record));
    }
  });
  if (!has_header) {
    throw UsageError(fmt::format("'{}' is empty", path));
  }
}

void write_file(const std::string& path, std::string_view text) {
  if (!(std::ofstream(path) << text << std::flush)) {
    throw std::runtime_error(cannot_write(path));
  }
}

ResultsFile::ResultsFile(const std::string& path, const RunHeader& header)
    : path_(path), stream_(path) {
  write_line(json_line(header));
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
