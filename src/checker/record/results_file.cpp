#include "record/results_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "platform/system.hpp"
#include "record/protocol.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

std::string cannot_write(const std::string& path) {
  return fmt::format("cannot write '{}': {}", path, std::strerror(errno));
}

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view header_start = R"({"format":1,"version":")";
constexpr std::size_t longest_line = 1 << 20;

// The offset just after the last of the bytes before `end` that `wanted` accepts; 0 if none.
std::size_t after_last(const std::string& path, std::size_t end, bool (*wanted)(char)) {
  while (end > 0) {
    const std::size_t from = end - std::min(end, longest_line);
    const std::string part = read_part(path, from, end - from);
    if (const auto found = std::find_if(part.rbegin(), part.rend(), wanted); found != part.rend()) {
      return from + (part.rend() - found);
    }
    end = from;
  }
  return 0;
}

// Removes a byte-order mark and the surrounding space.
std::string_view content_of(std::string_view line) {
  return trim(line.substr(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

void require_text(std::string_view line) {
  if (line.ends_with(std::string(4, '\0'))) {
    throw std::runtime_error(
        "it ends in zeros, as after a power cut; --resume drops them from results");
  }
  if (contains(line, '\0')) {
    throw std::runtime_error("it is not UTF-8 text");
  }
  // Such a file would be read as one line, so its first comment would hide all the rest.
  if (contains(content_of(line), '\r')) {
    throw std::runtime_error("lines end in a bare CR; save the file with LF or CRLF");
  }
}

bool is_whole_line(std::string_view text, bool is_header) {
  const std::string line(content_of(text));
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
  // Opening and closing a pipe would end its reader.
  if (!std::filesystem::is_fifo(path, ignored) && !is_writable(path)) {
    throw UsageError(cannot_write(path));
  }
}

std::string read_part(const std::string& path, std::size_t offset, std::size_t size) {
  std::ifstream stream(path);
  std::string text(size, '\0');
  stream.seekg(static_cast<std::streamoff>(offset)).read(text.data(), std::ssize(text));
  text.resize(stream.gcount());
  return text;
}

bool begins_as_results(std::string_view head) {
  const std::string_view text = content_of(head);
  return text.starts_with(header_start) || is_whole_line(text.substr(0, text.find('\n')), true);
}

void for_each_line(const std::string& path, const std::function<void(const std::string&)>& take,
                   std::size_t end) {
  std::ifstream stream(path);
  if (stream.peek(); stream.fail()) {
    throw UsageError(fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  }
  std::vector<char> buffer(longest_line + 1);
  for (std::size_t number = 1, offset = 0; offset < end && stream.peek() != EOF; ++number) {
    try {
      const std::size_t room = std::min(longest_line, end - offset);
      stream.getline(buffer.data(), static_cast<std::streamsize>(room + 1));
      offset += stream.gcount();
      if (stream.fail() && offset < end) {
        throw std::runtime_error("the line is longer than 1 MiB");
      }
      const std::string_view line(buffer.data(), stream.gcount() - (stream.good() ? 1 : 0));
      require_text(line);
      if (const std::string_view content = content_of(line); !content.empty()) {
        take(std::string(content));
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
  const std::size_t end = after_last(path, size, [](char byte) { return byte != '\0'; });
  // The search starts before the last byte, which may be the last line's own line feed.
  const std::size_t last_line =
      after_last(path, std::max<std::size_t>(end, 1) - 1, [](char byte) { return byte == '\n'; });
  const std::string line = read_part(path, last_line, std::min(end - last_line, longest_line));
  const std::string_view written = std::string_view(line).substr(0, line.find('\0'));
  if (written.ends_with('\n') || is_whole_line(written, last_line == 0)) {
    return last_line + written.size();
  }
  // A file of some other kind is kept whole, for its reader to refuse.
  const bool is_cut_header =
      line.starts_with(header_start) || (line.size() == end && header_start.starts_with(line));
  return last_line > 0 || is_cut_header ? last_line : size;
}

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status old = fs::symlink_status(path, ignored);
  // A regular file with content is replaced by renaming a draft, so that a failed write keeps it.
  if (!fs::is_regular_file(old) || fs::is_empty(path)) {
    return write_stream(path, path, write);
  }
  const std::string draft = fs::path(path).replace_filename(fmt::format(".clvet-{}", process_id()));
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

void ResultsFile::start(const RunHeader& header) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path_, ignored)) {
    write_file(path_, json_line(header) + '\n');
    lock_.renew();
    stream_.open(path_, std::ios::app);
  } else {
    stream_.open(path_);
    write_line(json_line(header));
  }
}

void ResultsFile::resume(std::size_t intact) {
  std::filesystem::resize_file(path_, intact);
  stream_.open(path_, std::ios::app);
  if (read_part(path_, intact - 1, 1) != "\n") {
    write_line("");
  }
}

void ResultsFile::write_line(const std::string& line) {
  if (!(stream_ << line + '\n' << std::flush)) {
    throw std::runtime_error(cannot_write(path_));
  }
}

}  // namespace clvet
