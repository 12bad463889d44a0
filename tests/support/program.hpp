// Runs the built program as a user would, and reads what it wrote.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "text/strings.hpp"

namespace clvet::testing {

using Variables = std::map<std::string, std::string>;

// A line of a results file. Keys are JSON pointers without the first slash: "seconds/kernel".
struct Line {
  std::map<std::string, std::string> fields;

  bool has(const std::string& key) const { return fields.contains(key); }
  // Empty if it is absent.
  std::string operator[](const std::string& key) const;
  double number(const std::string& key) const { return std::stod(fields.at(key)); }
};

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
  Line header;
  std::vector<Line> records;

  // The ids of the records with this status, sorted.
  Strings ids(const std::string& record_status) const;
  // The one record whose id, followed by a space and its implementation, holds `part`.
  Line record(const std::string& part) const;
  // All that it printed, for a failed expectation.
  std::string text() const { return out + err; }
};

// A folder of the running test's own, which is removed when the process ends.
const std::filesystem::path& scratch();
std::string read_file(const std::filesystem::path& path);
// Returns the path.
std::string write_file(const std::string& name, const std::string& text);
Strings lines_of(const std::string& text);

// Paths within the build and the source tree.
std::string built(const std::string& name);
std::string source_file(const std::string& name);

// Debian's PoCL alone, unless `variables` say otherwise.
Outcome shell(const std::string& command, const Variables& variables = {});
// `arguments` are read by the shell. A check or a bench gets --results if it has none.
Outcome clvet(const std::string& arguments, const Variables& variables = {},
              const std::string& program = "clvet");
void read_results(const std::filesystem::path& path, Outcome& outcome);

// Variables that load the planting layer; see layer/layer.hpp.
Variables plant(const std::string& defect);
Variables plant_edit(const std::string& find, const std::string& put);
Variables plant_preamble(const std::string& text);

// The later one wins.
Variables operator+(Variables first, const Variables& second);

}  // namespace clvet::testing
