#include "suites/user/npy_folder.hpp"

#include <filesystem>

#include "platform/subprocess.hpp"
#include "record/results_file.hpp"
#include "suites/user/data_file.hpp"
#include "suites/user/npy.hpp"
#include "suites/user/paths.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

namespace fs = std::filesystem;

std::string npy_path(const fs::path& folder, const std::string& name) {
  return folder / (name + ".npy");
}

// The arrays as they are before the launch, the scalars, and the axes that are numbers.
void write_inputs(const fs::path& folder, const FileProblem& problem, const Contents& contents) {
  fs::create_directories(folder);
  for (const auto& [name, word] : problem.scope.words) {
    if (const auto number = problem.scope.numbers.find(name);
        number != problem.scope.numbers.end()) {
      Array value(number->second.is_integer() ? scalar::i64 : scalar::f64, {1});
      number->second.store(value.type, value.at(0));
      write_file(npy_path(folder, name), format_npy(value, true));
    }
  }
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const Slot& slot = problem.slots[i];
    if (contents[i] && !slot.is_null) {
      write_file(npy_path(folder, slot.name()), format_npy(*contents[i], false));
    } else if (!slot.value.empty()) {
      Array value(slot.type, {1});
      value.bytes = slot.value;
      write_file(npy_path(folder, slot.name()), format_npy(value, true));
    }
  }
}

Strings command_of(const FileProblem& problem) {
  Strings words;
  for (const Text& word : problem.file->reference_program) {
    words.push_back(expand(word, problem.scope));
  }
  // A program beside the test file comes before one on the path.
  std::error_code ignored;
  if (const fs::path beside = locate(*problem.file, words.front());
      fs::is_regular_file(beside, ignored)) {
    words.front() = fs::absolute(beside);
  }
  return words;
}

}  // namespace

Outcome run_reference_program(const FileProblem& problem, const Contents& contents) {
  const Text& written = problem.file->reference_program.front();
  const TemporaryFolder folder;
  const fs::path inputs = folder.path() / "inputs";
  const fs::path outputs = folder.path() / "outputs";
  write_inputs(inputs, problem, contents);
  fs::create_directory(outputs);
  Strings command = command_of(problem);
  command.insert(command.end(), {inputs, outputs});
  const ProgramEnd end = run_program(command, fs::absolute(problem.file->path).parent_path());
  if (!end.failure.empty()) {
    written.refuse(fmt::format("{} {}\n{}", written.text, end.failure, end.output));
  }
  Outcome outcome;
  for (std::size_t i = 0; i < problem.slots.size(); ++i) {
    const Slot& slot = problem.slots[i];
    if (!slot.written->is_judged() || slot.written->expected.from != Values::From::nothing) {
      continue;
    }
    const std::string path = npy_path(outputs, slot.name());
    if (std::error_code ignored; !fs::exists(path, ignored)) {
      written.refuse(fmt::format(
          "it wrote no {}.npy in the folder that is its last argument; it reads its inputs from "
          "the one before\n{}",
          slot.name(), end.output));
    }
    try {
      outcome.outputs.emplace(i, Output{as_expected(read_array(path, slot, true), slot)});
    } catch (const UsageError& error) {
      written.refuse(fmt::format(
          "it wrote {}",
          replace_all(error.what(), npy_path(outputs, slot.name()), slot.name() + ".npy")));
    }
  }
  return outcome;
}

void save_arrays(const std::string& folder, const FileProblem& problem, const Contents& contents,
                 const Outcome& outcome) {
  write_inputs(fs::path(folder) / "inputs", problem, contents);
  const fs::path outputs = fs::path(folder) / "outputs";
  fs::create_directories(outputs);
  for (const auto& [index, output] : outcome.outputs) {
    write_file(npy_path(outputs, problem.slots[index].name()), format_npy(output.values, false));
  }
}

}  // namespace clvet::user_suite
