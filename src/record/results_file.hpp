#pragma once

#include <fstream>
#include <string>

#include "record/record.hpp"
#include "record/run.hpp"

namespace clvet {

// Throws UsageError unless a file can be written at `path`. Changes nothing there.
void require_writable(const std::string& path);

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
