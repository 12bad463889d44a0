#pragma once

#include <fstream>
#include <functional>
#include <string>

#include "record/record.hpp"
#include "record/run.hpp"

namespace clvet {

// Throws UsageError unless a file can be written at `path`. Changes nothing there.
void require_writable(const std::string& path);

// Calls `take` with each line that is not blank, trimmed and without a byte-order mark. Whatever it
// throws becomes a UsageError that names the file and the line.
void for_each_line(const std::string& path, const std::function<void(const std::string&)>& take);

// Throws UsageError.
void read_results(const std::string& path, const std::function<void(const RunHeader&)>& take_header,
                  const std::function<void(Record)>& take_record);

// Writes a whole file. Throws if it could not.
void write_file(const std::string& path, std::string_view text);

// JSON Lines, each line handed to the system as it comes, so that a killed run keeps its results.
class ResultsFile {
 public:
  ResultsFile(const std::string& path, const RunHeader& header);

  void write(const Record& record);

 private:
  void write_line(const std::string& line);

  std::string path_;
  std::ofstream stream_;
};

}  // namespace clvet
