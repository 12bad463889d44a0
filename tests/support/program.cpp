#include "support/program.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <fstream>
#include <sstream>

#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

struct ScratchFolder {
  std::filesystem::path path;

  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "clvet-test-XXXXXX";
    path = mkdtemp(name.data());
  }
  ~ScratchFolder() { std::filesystem::remove_all(path); }
};

Line parse_line(const std::string& text) {
  Line line;
  const nlohmann::json flat = nlohmann::json::parse(text).flatten();
  for (const auto& [pointer, value] : flat.items()) {
    line.fields[pointer.substr(1)] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return line;
}

Variables layer() {
  return {{"OPENCL_LAYERS", built("tests/libplanting_layer.so")}};
}

// AddressSanitizer aborts at an exception from CLBlast or OpenCV unless their C++ runtime was there
// at the start. The default driver would load that one anyway.
Variables with_runtime(Variables variables) {
#ifdef __SANITIZE_ADDRESS__
  if (!variables.contains("OCL_ICD_VENDORS")) {
    variables.emplace("LD_PRELOAD", "libstdc++.so.6");
  }
#endif
  return variables;
}

// Fails a test whose planted edit matched no program, since it has then tested nothing.
class PlantedEdits : public ::testing::EmptyTestEventListener {
 public:
  static PlantedEdits& instance() {
    static PlantedEdits* const edits = [] {
      auto* listener = new PlantedEdits;  // GoogleTest deletes it
      ::testing::UnitTest::GetInstance()->listeners().Append(listener);
      return listener;
    }();
    return *edits;
  }

  // The file that the layer is to create when it finds the text.
  std::string add(const std::string& text) {
    const std::string name = ".found-" + std::to_string(std::hash<std::string>()(text));
    return markers_[text] = scratch() / name;
  }

  void OnTestEnd(const ::testing::TestInfo& test) override {
    for (const auto& [text, marker] : std::exchange(markers_, {})) {
      EXPECT_TRUE(std::filesystem::remove(marker) || test.result()->Skipped())
          << "no program had the text of the planted edit: " << text;
    }
  }

 private:
  std::map<std::string, std::string> markers_;
};

}  // namespace

std::string Line::operator[](const std::string& key) const {
  return has(key) ? fields.at(key) : "";
}

Strings Outcome::ids(const std::string& record_status) const {
  Strings found;
  for (const Line& line : records) {
    if (line["status"] == record_status) {
      found.push_back(line["id"]);
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

Line Outcome::record(const std::string& part) const {
  std::vector<Line> found;
  for (const Line& line : records) {
    if ((line["id"] + " " + line["impl"]).find(part) != std::string::npos) {
      found.push_back(line);
    }
  }
  EXPECT_EQ(found.size(), 1) << "records that match '" << part << "' in:\n" << text();
  return found.empty() ? Line{} : found.front();
}

const std::filesystem::path& scratch() {
  static const ScratchFolder folder;
  return folder.path;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string write_file(const std::string& name, const std::string& text) {
  const std::filesystem::path path = scratch() / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path) << text;
  return path;
}

Strings lines_of(const std::string& text) {
  Strings lines = split(text, '\n');
  if (lines.back().empty()) {
    lines.pop_back();
  }
  return lines;
}

std::string built(const std::string& name) {
  return CLVET_BINARY_DIR "/" + name;
}

std::string source_file(const std::string& name) {
  return CLVET_SOURCE_DIR "/" + name;
}

Outcome shell(const std::string& command, const Variables& variables) {
  std::string script =
      "unset CLVET_DEVICE CONDA_PREFIX NO_COLOR OCL_ICD_FILENAMES RUSTICL_ENABLE; ";
  for (const auto& [name, value] : driver("pocl-3").variables + variables) {
    script += "export " + name + "=" + shell_quote(value) + "; ";
  }
  if (const auto edit = variables.find("CLVET_PLANT_FIND"); edit != variables.end()) {
    script +=
        "export CLVET_PLANT_FOUND=" + shell_quote(PlantedEdits::instance().add(edit->second)) +
        "; ";
  }
  script += "cd " + shell_quote(scratch().string()) + "; (" + command + "\n) >stdout 2>stderr";
  // Debian's sh lacks $'...', with which control characters are quoted.
  const std::string path = write_file(".script", script);
  const int status = std::system(("bash " + shell_quote(path)).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(scratch() / "stdout"),
          read_file(scratch() / "stderr")};
}

Outcome clvet(const std::string& arguments, const Variables& variables,
              const std::string& program) {
  const std::filesystem::path results = scratch() / "results.jsonl";
  std::filesystem::remove(results);
  const bool add_results = (arguments.starts_with("check") || arguments.starts_with("bench")) &&
                           arguments.find("--results") == std::string::npos;
  Outcome outcome = shell(shell_quote(built(program)) + " " + arguments +
                              (add_results ? " --results results.jsonl" : ""),
                          with_runtime(variables));
  read_results(results, outcome);
  return outcome;
}

void read_results(const std::filesystem::path& path, Outcome& outcome) {
  for (const std::string& text : lines_of(read_file(path))) {
    const Line line = parse_line(text);
    (line.has("id") ? outcome.records.emplace_back() : outcome.header) = line;
  }
}

Variables plant(const std::string& defect) {
  return layer() + Variables{{"CLVET_PLANT", defect}};
}

Variables plant_edit(const std::string& find, const std::string& put) {
  return layer() + Variables{{"CLVET_PLANT_FIND", find}, {"CLVET_PLANT_PUT", put}};
}

Variables plant_preamble(const std::string& text) {
  return layer() + Variables{{"CLVET_PLANT_PREAMBLE", text}};
}

Variables operator+(Variables first, const Variables& second) {
  for (const auto& [name, value] : second) {
    first[name] = value;
  }
  return first;
}

}  // namespace clvet::testing
