#include "record/results_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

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
