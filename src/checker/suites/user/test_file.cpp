#include "suites/user/test_file.hpp"

#include <filesystem>
#include <functional>
#include <numeric>
#include <set>

#include "numeric/random.hpp"
#include "suites/user/build.hpp"
#include "suites/user/paths.hpp"
#include "suites/user/source.hpp"
#include "suites/user/table.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

constexpr std::size_t most_combinations = 10'000;

// In the order of Kind, and of Values::From after `nothing`.
const Strings kind_keys = {"input", "output", "in_out", "scratch", "local", "scalar", "sampler"};
const Strings fill_keys = {"value", "values", "range", "random", "edges", "file"};
const Strings expect_keys = {"expect", "expect_file"};
const Strings tolerance_keys = {"ulps", "absolute", "relative"};
const Strings launch_keys = {"source", "kernel", "options", "global", "local"};

Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_id_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || contains(std::string_view("_.+-"), letter);
}

void require_id_word(const Text& word) {
  if (word.text.empty() || !std::ranges::all_of(word.text, is_id_letter)) {
    word.refuse(
        fmt::format("'{}' goes in case ids, so it must be of letters, digits and _.+-", word.text));
  }
}

Text name_of(const Node& node) {
  if (!is_identifier(node.name)) {
    node.value.refuse("the name must be of letters, digits and _, and not begin with a digit");
  }
  return {node.name, node.value.where};
}

Texts extents_at(const Node& node, std::string_view key) {
  Texts extents = node.texts_at(key);
  if (extents.size() > 3) {
    extents.front().refuse("it has more than three dimensions");
  }
  return extents;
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
    Parameter& axis = parameters.emplace_back(Parameter{name_of(node), node.texts(), are_variants});
    for (const Text& value : axis.values) {
      require_id_word(value);
      if (!axis.places.emplace(lowercase(value.text), axis.places.size()).second) {
        value.refuse(fmt::format("{} is there twice", value.text));
      }
    }
  }
}

std::optional<ToleranceTexts> read_tolerance(const Node& node) {
  const Text ulps = node.text_at("ulps");
  const Text absolute = node.text_at("absolute");
  const Text relative = node.text_at("relative");
  const std::string& where = (ulps ? ulps : (absolute ? absolute : relative)).where;
  if (where.empty()) {
    return std::nullopt;
  }
  return {{ulps, absolute, relative, where.substr(0, where.rfind(": ")) + ", the tolerance"}};
}

Values read_fill(const Node& node) {
  using enum Values::From;
  const std::optional<std::size_t> key = node.one_of(fill_keys);
  if (!key) {
    return {};
  }
  const Node& given = node.at(fill_keys[*key]);
  const auto from = static_cast<Values::From>(*key + 1);
  if ((from == range || from == random) && given.texts().size() != 2) {
    given.value.refuse("it takes two numbers, as in [0, 1]");
  }
  return {from,
          from == list || from == range || from == random ? given.texts() : Texts{given.text()}};
}

Strings keys_of(Kind kind) {
  const Strings memory = {"size", "order", "type", "file_format"};
  switch (kind) {
    case Kind::input:
    case Kind::scratch:
      return memory + fill_keys;
    case Kind::output:
      return memory + expect_keys + tolerance_keys;
    case Kind::in_out:
      return memory + fill_keys + expect_keys + tolerance_keys;
    case Kind::local:
      return {"size"};
    case Kind::scalar:
      return {"value", "values"};
    default:
      return {"address", "coord"};
  }
}

Argument read_argument(const Node& node) {
  const std::optional<std::size_t> kind = node.one_of(kind_keys);
  if (!kind) {
    node.allow_only(kind_keys + keys_of(Kind::in_out) + keys_of(Kind::sampler));
    node.value.refuse("it needs one of the keys " + join(kind_keys, ", "));
  }
  Argument argument = {name_of(node), static_cast<Kind>(*kind), node.text_at(kind_keys[*kind])};
  if (const auto fill = node.one_of(fill_keys); fill && argument.kind == Kind::output) {
    node.at(fill_keys[*fill])
        .value.refuse("clvet fills an output; write in_out for one that starts with your values");
  }
  node.allow_only(Strings{kind_keys[*kind]} + keys_of(argument.kind));
  if (is_memory(argument.kind) || argument.kind == Kind::local) {
    argument.size = extents_at(node, node.at("size").name);
  }
  argument.fill = read_fill(node);
  if (const auto key = node.one_of(expect_keys)) {
    argument.expected = {*key == 0 ? Values::From::formula : Values::From::file,
                         {node.text_at(expect_keys[*key])}};
    argument.has_own_reference = true;
  }
  if (const Text format = node.text_at("file_format")) {
    if (lowercase(format.text) != "raw") {
      format.refuse("it can only be \"raw\"; a .npy or a PNG file is known by its contents");
    }
    argument.has_raw_files = true;
  }
  argument.tolerance = read_tolerance(node);
  argument.order = node.text_at("order");
  argument.channel_type = node.text_at("type");
  argument.address = node.text_at("address");
  argument.coord = node.text_at("coord");
  return argument;
}

// An axis in braces stands for its values, much as a macro does.
Macros possible_macros(const TestFile& file, const Text& options) {
  Macros macros = BuildOptions::parse(options.text).macros;
  for (const Parameter& axis : file.parameters) {
    for (const Text& value : axis.values) {
      macros.emplace(axis.name.text, value.text);
    }
  }
  return macros;
}

// `parent` gives what `node` leaves out.
Invocation read_invocation(const TestFile& file, const Node& node, const Node& parent) {
  const auto holder = [&](std::string_view key) -> const Node& {
    return node.find(key) != nullptr ? node : parent;
  };
  Invocation invocation = {
      .kernel = node.at("kernel").text(),
      .options = holder("options").text_at("options"),
      .global = extents_at(holder("global"), holder("global").at("global").name)};
  // A local size belongs to its global size.
  invocation.local = extents_at(node.find("local") != nullptr ? node : holder("global"), "local");
  if (!invocation.local.empty() && invocation.local.size() != invocation.global.size()) {
    invocation.local.front().refuse(fmt::format("it has {}, and global has {}",
                                                counted(invocation.local.size(), "dimension"),
                                                invocation.global.size()));
  }
  const Text& source = holder("source").at("source").text();
  const Strings folders = possible_folders(file, invocation.options);
  try {
    invocation.sources =
        find_sources(locate(file, source.text), folders, possible_macros(file, invocation.options));
  } catch (const UsageError& error) {
    source.refuse(error.what());
  }
  invocation.arguments.resize(file.arguments.size());
  std::iota(invocation.arguments.begin(), invocation.arguments.end(), 0);
  return invocation;
}

std::vector<std::size_t> find_arguments(const TestFile& file, const Texts& wanted) {
  Strings names;
  std::map<std::string, std::size_t> place_of;
  for (const Argument& argument : file.arguments) {
    place_of[argument.name.text] = names.size();
    names.push_back(argument.name.text);
  }
  std::vector<std::size_t> places;
  for (const Text& name : wanted) {
    if (!place_of.contains(name.text)) {
      name.refuse(unknown_name("argument", name.text, names));
    }
    places.push_back(place_of.at(name.text));
  }
  return places;
}

void read_reference(TestFile& file, const Node& node, const Node& root) {
  node.allow_only(launch_keys + Strings{"arguments", "device"});
  if (node.one_of({"kernel", "device"}) == 1U) {
    node.allow_only({"device"});
    file.reference_device = node.text_at("device");
    if (trim(file.reference_device.text).empty()) {
      file.reference_device.refuse("it is empty; give part of a name, cpu, gpu or P:D");
    }
    return;
  }
  file.reference_kernel = read_invocation(file, node, root);
  if (node.find("arguments") != nullptr) {
    file.reference_kernel->arguments = find_arguments(file, node.texts_at("arguments"));
  }
  for (const std::size_t place : file.reference_kernel->arguments) {
    file.arguments[place].has_own_reference = true;
  }
}

void read_arguments(TestFile& file, const Node& root) {
  std::optional<ToleranceTexts> tolerance;
  if (const Node* node = root.find("tolerance")) {
    node->allow_only(tolerance_keys);
    tolerance = read_tolerance(*node);
  }
  for (const Node& node : root.at("arguments").entries()) {
    Argument& argument = file.arguments.emplace_back(read_argument(node));
    argument.tolerance = argument.tolerance ? argument.tolerance : tolerance;
  }
  if (std::ranges::none_of(file.arguments, is_result, &Argument::kind)) {
    root.at("arguments")
        .value.refuse("none is an output or an in_out, so there is nothing to test");
  }
}

}  // namespace

std::string name_for(const std::string& path) {
  std::string name = lowercase(std::filesystem::path(path).stem().string());
  std::ranges::replace_if(name, std::not_fn(is_id_letter), '_');
  return name;
}

TestFile read_test_file(const std::string& path) {
  const std::string text = read_text(path);
  const Node root = parse_toml(path, text);
  if (const Text format = root.text_at("format"); format && format.text != "1") {
    format.refuse(fmt::format("it is {}, and this clvet reads format 1", format.text));
  }
  root.allow_only(launch_keys + Strings{"format", "name", "where", "axes", "variants", "arguments",
                                        "reference", "tolerance", "bench"});
  // A command that names the file must not take it for an option.
  TestFile file = {.path = path.starts_with('-') ? "./" + path : path,
                   .name = name_for(path),
                   .where = root.text_at("where")};
  if (const Text name = root.text_at("name")) {
    require_id_word(name);
    file.name = lowercase(name.text);
  }
  for (const std::string_view key : {"axes", "variants"}) {
    if (const Node* node = root.find(key)) {
      add_parameters(*node, key == "variants", file.parameters);
    }
  }
  read_arguments(file, root);
  file.subject = read_invocation(file, root, root);
  if (const Node* node = root.find("reference")) {
    read_reference(file, *node, root);
  }
  if (const Node* node = root.find("bench")) {
    node->allow_only({"axes", "sizes", "bytes", "flops"});
    file.bench = {node->texts_at("axes"), node->texts_at("sizes"), node->text_at("bytes"),
                  node->text_at("flops")};
  }
  const std::uint64_t other = file.reference_kernel ? file.reference_kernel->sources.hash() : 0;
  const std::uint64_t hash =
      derive_seed(derive_seed(file.subject.sources.hash(), text), std::to_string(other));
  file.hash = fmt::format("{:016x}", hash);
  return file;
}

}  // namespace clvet::user_suite
