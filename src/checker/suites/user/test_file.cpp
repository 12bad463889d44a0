#include "suites/user/test_file.hpp"

#include <filesystem>
#include <functional>
#include <set>
#include <span>

#include "numeric/random.hpp"
#include "suites/user/arguments.hpp"
#include "suites/user/build.hpp"
#include "suites/user/paths.hpp"
#include "suites/user/source.hpp"
#include "suites/user/steps.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

constexpr std::size_t most_combinations = 10'000;

bool is_id_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || contains(std::string_view("_.+-"), letter);
}

void require_id_word(const Text& word) {
  if (word.text.empty() || !std::ranges::all_of(word.text, is_id_letter)) {
    word.refuse(
        fmt::format("'{}' goes in case ids, so it must be of letters, digits and _.+-", word.text));
  }
}

void add_parameters(const Node& table, bool are_variants, std::vector<Parameter>& parameters) {
  std::set<std::string> keys;
  std::size_t combinations = 1;
  for (const Parameter& other : parameters) {
    keys.insert(lowercase(other.name.text));
    combinations *= other.values.size();
  }
  for (const Node& node : table.entries()) {
    const std::string key = lowercase(node.name);
    if (key == promise_key || key == "size") {
      node.value.refuse("that key is clvet's own in case ids; choose another name");
    }
    combinations *= node.texts().size();
    if (!keys.insert(key).second) {
      node.value.refuse("there is another axis of that name, as case ids ignore letter case");
    }
    if (combinations > most_combinations) {
      node.value.refuse(fmt::format("with it, the axes have {} combinations, and the limit is {}",
                                    combinations, most_combinations));
    }
    Parameter& axis =
        parameters.emplace_back(Parameter{node.identifier(), node.texts(), are_variants});
    for (const Text& value : axis.values) {
      require_id_word(value);
      if (!axis.places.emplace(lowercase(value.text), axis.places.size()).second) {
        value.refuse(fmt::format("{} is there twice", value.text));
      }
    }
  }
}

// A list has the words as they are, and one text is split as options are.
Texts read_command(const Node& node) {
  Texts words = node.form == Node::Form::list ? node.texts() : Texts();
  for (const std::string& word : words.empty() ? split_options(node.text().text) : Strings()) {
    words.push_back({word, node.value.where});
  }
  if (words.empty() || words.front().text.empty()) {
    node.value.refuse("it is empty; give a command, as in \"python3 reference.py\"");
  }
  return words;
}

void read_reference(TestFile& file, const Node& node, const Node& root) {
  node.allow_only(launch_keys() + Strings{"arguments", "device", "program"});
  const std::size_t key = node.one_of({"kernel", "device", "program", "steps"}).value_or(0);
  if (key == 1) {
    node.allow_only({"device"});
    file.reference_device = node.text_at("device");
    if (trim(file.reference_device.text).empty()) {
      file.reference_device.refuse("it is empty; give part of a name, cpu, gpu or P:D");
    }
    return;
  }
  std::set<std::size_t> given;
  if (key == 2) {
    node.allow_only({"program"});
    file.reference_program = read_command(node.at("program"));
  } else {
    file.reference_kernel = read_pipeline(file, node, root);
    for (const Invocation& invocation : file.reference_kernel->invocations) {
      given.insert(invocation.arguments.begin(), invocation.arguments.end());
    }
  }
  for (std::size_t i = 0; i < file.arguments.size(); ++i) {
    Argument& argument = file.arguments[i];
    argument.has_own_reference = argument.has_own_reference || key == 2 ||
                                 given.contains(argument.field ? argument.field->owner : i);
  }
}

Capture read_capture(const TestFile& file, const Node& node) {
  node.allow_only({"launch", "device", "driver", "unwritten"});
  const Text& launch = node.at("launch").text();
  Capture capture = {parse_unsigned(launch.text).value_or(0), node.text_at("device").text,
                     node.text_at("driver").text};
  if (capture.launch == 0) {
    launch.refuse("it must be a whole number from 1");
  }
  const Node* tables = node.find("unwritten");
  for (const Node& table : tables != nullptr ? tables->entries() : std::vector<Node>()) {
    table.allow_only({"bytes", "unless_by"});
    PossiblyUnwritten& unwritten = capture.unwritten.emplace_back(PossiblyUnwritten{
        find_argument(file.arguments, table.identifier()), read_ranges(table.at("bytes"))});
    for (const Node& earlier : table.at("unless_by").children) {
      earlier.allow_only({"file", "argument", "offset"});
      unwritten.unless_by.push_back(
          {earlier.at("file").text(), earlier.at("argument").text(), earlier.at("offset").text()});
    }
  }
  return capture;
}

void replace_references(TestFile& file, const std::string& device) {
  file.reference_device = {device, "--against"};
  file.is_against = true;
  file.reference_kernel.reset();
  file.reference_program.clear();
  for (Argument& argument : file.arguments) {
    // A file of expected values may still give the size.
    argument.has_own_reference = false;
  }
}

std::string hash_of(const TestFile& file, const std::string& text) {
  const auto of_sources = [](const Pipeline& pipeline) {
    std::uint64_t hash = pipeline.invocations.front().sources->hash();
    for (const Invocation& later : std::span(pipeline.invocations).subspan(1)) {
      hash = derive_seed(hash, std::to_string(later.sources->hash()));
    }
    return hash;
  };
  std::uint64_t other = file.reference_kernel ? of_sources(*file.reference_kernel) : 0;
  for (const std::string& path : program_files(file)) {
    // A script is hashed, and a large program or table is not.
    const bool is_small = std::filesystem::file_size(path) <= most_text_mebibytes << 20;
    other = derive_seed(other, is_small ? read_bytes(path, most_text_mebibytes) : "");
  }
  return fmt::format(
      "{:016x}", derive_seed(derive_seed(of_sources(file.subject), text), std::to_string(other)));
}

}  // namespace

std::string name_for(const std::string& path) {
  std::string name = lowercase(std::filesystem::path(path).stem().string());
  std::ranges::replace_if(name, std::not_fn(is_id_letter), '_');
  return name;
}

bool is_test_file(const std::string& path) {
  const std::string text = read_text(path);
  // Another tool's file may hold what a test file cannot, so it is not parsed.
  return std::ranges::any_of(split(text, '\n'), [](const std::string& line) {
    const Strings words = words_in(line.substr(0, line.find_first_of("=#")));
    return !words.empty() && contains(Strings{"kernel", "arguments"}, words.front());
  });
}

TestFile read_test_file(const std::string& path, const std::string& against) {
  const std::string text = read_text(path);
  const Node root = parse_toml(path, text);
  if (const Text format = root.text_at("format"); format && format.text != "1") {
    format.refuse(fmt::format("it is {}, and this clvet reads format 1", format.text));
  }
  root.allow_only(launch_keys() + Strings{"format", "name", "where", "axes", "variants", "structs",
                                          "arguments", "reference", "tolerance", "bench",
                                          "skip_checks", "capture"});
  // A command that names the file must not take it for an option.
  TestFile file = {.path = path.starts_with('-') ? "./" + path : path,
                   .name = name_for(path),
                   .where = root.text_at("where"),
                   .skipped_checks = root.texts_at("skip_checks")};
  if (const Text name = root.text_at("name")) {
    require_id_word(name);
    file.name = lowercase(name.text);
  }
  for (const std::string_view key : {"axes", "variants"}) {
    if (const Node* node = root.find(key)) {
      add_parameters(*node, key == "variants", file.parameters);
    }
  }
  file.arguments = read_arguments(root);
  file.subject = read_pipeline(file, root, root);
  if (const Node* node = root.find("reference")) {
    read_reference(file, *node, root);
  }
  if (const Node* node = root.find("bench")) {
    node->allow_only({"axes", "sizes", "bytes", "flops"});
    file.bench = {node->texts_at("axes"), node->texts_at("sizes"), node->text_at("bytes"),
                  node->text_at("flops")};
  }
  if (const Node* node = root.find("capture")) {
    file.capture = read_capture(file, *node);
  }
  file.hash = hash_of(file, text);
  if (!against.empty()) {
    replace_references(file, against);
  }
  return file;
}

Strings program_files(const TestFile& file) {
  Strings paths;
  for (const Text& word : file.reference_program) {
    std::error_code ignored;
    if (const std::string path = locate(file, word.text);
        std::filesystem::is_regular_file(path, ignored)) {
      paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace clvet::user_suite
