#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <string>

#include "platform/file_lock.hpp"
#include "record/record.hpp"
#include "record/run.hpp"

namespace clvet {

// Throws UsageError unless a file can be written at `path`. Changes nothing there.
void require_writable(const std::string& path);

// Returns fewer bytes than `size` if the file ends sooner.
std::string read_part(const std::string& path, std::size_t offset, std::size_t size);

// Whether a file that begins with `head` holds clvet's results.
bool begins_as_results(std::string_view head);

// Calls `take` with each line that is not blank, trimmed and without a byte-order mark. Whatever it
// throws becomes a UsageError that names the file and the line, except for a system_error. The
// file is taken to end at byte `end`.
void for_each_line(const std::string& path, const std::function<void(const std::string&)>& take,
                   std::size_t end = SIZE_MAX);

// Throws UsageError.
void read_results(const std::string& path, const std::function<void(const RunHeader&)>& take_header,
                  const std::function<void(Record)>& take_record, std::size_t end = SIZE_MAX);

// The size of a results file less a last line that was only half written, or was lost to zeros in
// a power cut. 0 if there is no file, or not even a whole header.
std::size_t intact_size(const std::string& path);

// These write a whole file, and throw if they could not. An old file is then still there.
void write_file(const std::string& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::string& path, std::string_view text);

// Writes JSON Lines, and flushes each line, so that a killed run keeps its results.
class ResultsFile {
 public:
  // Locks the file, and changes nothing in it. Throws UsageError if another run has it.
  explicit ResultsFile(const std::string& path) : path_(path), lock_(path) {}

  // Replaces what the file held.
  void start(const RunHeader& header);
  // Goes on after the file's first `intact` bytes, which hold the header at least.
  void resume(std::size_t intact);
  void write_line(const std::string& line);

 private:
  std::string path_;
  FileLock lock_;
  std::ofstream stream_;
};

}  // namespace clvet
