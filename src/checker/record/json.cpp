// Every serialized form. It is one file because the JSON library is slow to compile.
#include <nlohmann/json.hpp>

#include <cstring>

#include "numeric/statistics.hpp"
#include "record/protocol.hpp"
#include "text/format.hpp"
#include "text/utf8.hpp"

namespace clvet {

using Json = nlohmann::ordered_json;

namespace {

constexpr int results_format = 1;

// One list of fields serves every form: Writer, Reader and Flat each visit it.
template <class Visit>
void fields(Visit& visit, DeviceInfo& device) {
  visit("index", device.index);
  visit("name", device.name);
  visit("type", device.type);
  visit("vendor", device.vendor);
  visit("version", device.version);
  visit("platform", device.platform);
  visit("driver_version", device.driver_version);
  visit("library", device.library);
  visit("platform_in_driver", device.platform_in_driver);
  visit("device_in_platform", device.device_in_platform);
}

template <class Visit>
void fields(Visit& visit, ImplSpec& spec) {
  visit("label", spec.label);
  visit("name", spec.name);
  visit.if_set("requested_path", spec.path);
}

template <class Visit>
void fields(Visit& visit, LibraryInfo& library) {
  visit("path", library.path);
  visit("version", library.version);
  visit("on_host", library.on_host);
  visit.if_set("missing", library.missing);
}

template <class Visit>
void fields(Visit& visit, Participant& participant) {
  visit("suite", participant.suite);
  fields(visit, participant.spec);
  visit("is_reference", participant.is_reference);
  fields(visit, participant.library);
}

template <class Visit>
void fields(Visit& visit, Setting& setting) {
  visit("name", setting.name);
  visit("value", setting.value);
  visit("suite", setting.suite);
  visit.if_set("impl", setting.impl);
}

template <class Visit>
void fields(Visit& visit, Shard& shard) {
  visit("index", shard.index);
  visit("count", shard.count);
}

template <class Visit>
void fields(Visit& visit, TestFileInfo& file) {
  visit("name", file.name);
  visit("path", file.path);
  visit("hash", file.hash);
  visit.if_set("reference", file.reference);
  visit.if_set("is_whole", file.is_whole);
  visit.if_set("launch", file.launch);
  visit.if_set("kernel", file.kernel);
  visit.if_set("captured_on", file.captured_on);
}

template <class Visit>
void fields(Visit& visit, RunHeader& header) {
  visit("version", header.version);
  visit("command", header.command);
  visit("mode", header.mode);
  visit("device", header.device);
  visit("seed", header.seed);
  visit("full", header.full);
  visit.if_set("timeout", header.timeout);
  visit("reference", header.reference);
  visit.if_set("settings", header.settings);
  visit("libraries", header.libraries);
  visit.if_set("test_files", header.test_files);
  visit.if_set("shard", header.shard);
  visit.if_set("selection", header.selection);
  visit.if_set("records", header.records);
  visit.if_set("all_suites", header.all_suites);
}

template <class Visit>
void fields(Visit& visit, ErrorMap& error_map) {
  visit("caption", error_map.caption);
  visit("width", error_map.width);
  visit("cells", error_map.cells);
  visit.if_set("expected", error_map.expected);
  visit.if_set("got", error_map.got);
}

template <class Visit>
void fields(Visit& visit, ErrorPlot& plot) {
  visit("input_name", plot.input_name);
  visit("error_name", plot.error_name);
  visit("limit", plot.limit);
  visit("inputs", plot.inputs);
  visit("errors", plot.errors);
}

template <class Visit>
void fields(Visit& visit, Failure& failure) {
  visit("what", failure.what);
  visit("input", failure.input);
  visit("got", failure.got);
  visit("allowed", failure.allowed);
  visit("kind", failure.kind);
  visit("basis", failure.basis);
  visit("rule", failure.rule);
  visit.if_set("pattern", failure.pattern);
  visit.if_set("judged", failure.judged);
  visit.if_set("sketch", failure.error_map);
  visit.if_set("plot", failure.error_plot);
}

struct Samples {
  Timing& timing;
};

template <class Visit>
void fields(Visit& visit, Samples& samples) {
  visit("kernel", samples.timing.kernel);
  visit("full", samples.timing.full);
  visit.if_set("copy", samples.timing.copy);
  visit.if_set("burst", samples.timing.burst);
}

template <class Visit>
void fields(Visit& visit, Timing& timing) {
  Samples samples{timing};
  visit("samples", samples);
  visit("steady", timing.steady);
  visit("first_call", timing.first_call);
  visit("bytes", timing.work.bytes);
  visit("flops", timing.work.flops);
}

template <class Visit>
void fields(Visit& visit, Measurement& measurement) {
  visit("name", measurement.name);
  visit("value", measurement.value);
  visit("input", measurement.input);
  visit.if_set("limit", measurement.limit);
}

template <class Visit>
void fields(Visit& visit, KernelListing& kernel) {
  visit("source", kernel.source);
  visit.if_set("generated", kernel.is_generated);
  visit.if_set("constructs", kernel.constructs);
}

template <class Visit>
void fields(Visit& visit, Reduction& reduction) {
  fields(visit, reduction.kernel);
  visit("outcome", reduction.outcome);
  visit("other_build", reduction.other_build);
  visit("other_status", reduction.other_status);
  visit("finished", reduction.is_finished);
  visit("runs", reduction.runs);
}

template <class Visit>
void fields(Visit& visit, Record& record) {
  visit("id", record.id);
  visit("impl", record.impl);
  visit("status", record.status);
  visit.if_set("reason", record.reason);
  visit.if_set("cause", record.cause);
  visit.if_set("signal", record.signal);
  visit.flattened("basis", record.failure);
  visit.if_set("log", record.log);
  visit.if_set("kernel", record.kernel);
  visit.if_set("reduced", record.reduced);
  visit.if_set("first_try", record.first_try);
  if (record.first_try) {
    visit("ran_before", record.ran_before);
  }
  visit.flattened("samples", record.timing);
  visit.if_set("measurements", record.measurements);
  visit.if_set("known", record.known);
  visit.if_set("uncovered", record.uncovered);
  visit.if_set("path", record.configuration.path);
  visit.if_set("tuning", record.configuration.tuning);
  visit.if_set("warnings", record.configuration.warnings);
}

template <class Visit>
void fields(Visit& visit, Recipe& recipe) {
  visit("compiler", recipe.compiler);
  visit("extension", recipe.extension);
  visit("flags", recipe.flags);
}

// The types of the protocol are never stored, so their keys are just numbers.
template <class Visit, class Value>
requires requires(Value value) {
  value.members();
} || std::is_empty_v<Value>
void fields(Visit& visit, Value& value) {
  if constexpr (!std::is_empty_v<Value>) {
    int key = 0;
    std::apply([&](auto&... each) { (visit(std::to_string(key++).c_str(), each), ...); },
               value.members());
  }
}

template <class Value>
constexpr bool is_plain = std::is_scalar_v<Value> || std::is_same_v<Value, std::string>;

template <class Value>
bool is_unset(const Value& value) {
  if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else if constexpr (requires { value.has_value(); }) {
    return !value.has_value();
  } else {
    return value == Value{};
  }
}

struct Writer {
  Json json = Json::object();

  static Json write(Status status) { return name_of(status); }
  static Json write(Basis basis) { return name_of(basis); }
  static Json write(FailureKind kind) { return failure_kind_names.at(static_cast<int>(kind)); }
  static Json write(Cause cause) { return cause_names.at(static_cast<int>(cause)); }
  static Json write(CaseId& id) { return id.str(); }
  static Json write(Bytes& bytes) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
    return Json::binary(std::vector<std::uint8_t>(first, first + bytes.size()));
  }
  template <class Value>
  static Json write(std::optional<Value>& value) {
    return value ? write(*value) : Json();
  }
  template <class... Values>
  static Json write(std::variant<Values...>& value) {
    return Json::array({value.index(), std::visit([](auto& held) { return write(held); }, value)});
  }
  template <class Value>
  static Json write(std::vector<Value>& values) {
    Json array = Json::array();
    for (Value& value : values) {
      array.push_back(write(value));
    }
    return array;
  }
  template <class Value>
  static Json write(Value& value) {
    if constexpr (is_plain<Value>) {
      return value;
    } else {
      Writer inner;
      fields(inner, value);
      return std::move(inner.json);
    }
  }

  template <class Value>
  void operator()(const char* key, Value& value) {
    json[key] = write(value);
  }
  template <class Value>
  void if_set(const char* key, Value& value) {
    if (!is_unset(value)) {
      (*this)(key, value);
    }
  }
  template <class Value>
  void flattened(const char* /*marker*/, std::optional<Value>& value) {
    if (value) {
      fields(*this, *value);
    }
  }
};

// Without the library's own name for the error.
std::string cause_of(const std::exception& error) {
  const std::string text = error.what();
  return text.starts_with("[json.") ? text.substr(text.find("] ") + 2) : text;
}

const Json& member(const Json& json, const char* key) {
  const auto found = json.find(key);
  if (found == json.end()) {
    throw std::runtime_error(fmt::format("the key \"{}\" is missing", key));
  }
  return *found;
}

[[noreturn]] void refuse_member(const char* key, const std::exception& error) {
  throw std::runtime_error(fmt::format("\"{}\": {}", key, cause_of(error)));
}

struct Reader {
  const Json& json;

  template <class Enum, class Names>
  static Enum named(const Json& from, const Names& names) {
    const auto found = std::find(names.begin(), names.end(), from.get<std::string>());
    if (found == names.end()) {
      throw std::runtime_error(
          unknown_name("name", from.get<std::string>(), Strings(names.begin(), names.end())));
    }
    return static_cast<Enum>(found - names.begin());
  }

  static void read(const Json& from, Status& status) { status = named<Status>(from, status_names); }
  static void read(const Json& from, Basis& basis) { basis = named<Basis>(from, basis_names); }
  static void read(const Json& from, FailureKind& kind) {
    kind = named<FailureKind>(from, failure_kind_names);
  }
  static void read(const Json& from, Cause& cause) { cause = named<Cause>(from, cause_names); }
  static void read(const Json& from, CaseId& id) { id = CaseId(from.get<std::string>()); }
  static void read(const Json& from, Bytes& bytes) {
    const auto view = std::as_bytes(std::span(from.get_binary()));
    bytes.assign(view.begin(), view.end());
  }
  template <class Value>
  static void read(const Json& from, std::optional<Value>& value) {
    if (!from.is_null()) {
      read(from, value.emplace());
    }
  }
  template <class... Values>
  static void read(const Json& from, std::variant<Values...>& value) {
    std::size_t index = 0;
    ((from.at(0) == index++ ? read(from.at(1), value.template emplace<Values>()) : void()), ...);
  }
  template <class Value>
  static void read(const Json& from, std::vector<Value>& values) {
    for (const Json& item : from.get_ref<const Json::array_t&>()) {
      read(item, values.emplace_back());
    }
  }
  template <class Value>
  static void read(const Json& from, Value& value) {
    if constexpr (std::is_unsigned_v<Value> && !std::is_same_v<Value, bool>) {
      if (!from.is_number_unsigned()) {
        throw std::runtime_error("it is not a whole number");
      }
    }
    if constexpr (is_plain<Value>) {
      from.get_to(value);
    } else {
      Reader inner{from};
      fields(inner, value);
    }
  }

  template <class Value>
  void operator()(const char* key, Value& value) {
    const Json& from = member(json, key);
    try {
      read(from, value);
    } catch (const std::exception& error) {
      refuse_member(key, error);
    }
  }
  template <class Value>
  void if_set(const char* key, Value& value) {
    if (json.contains(key)) {
      (*this)(key, value);
    }
  }
  template <class Value>
  void flattened(const char* marker, std::optional<Value>& value) {
    if (json.contains(marker)) {
      fields(*this, value.emplace());
    }
  }
};

// Copies values to or from `bytes` as they lie in memory, with a count before each list.
template <bool packs>
struct Flat {
  std::string bytes;
  std::size_t next = 0;

  void copy(void* address, std::size_t size) {
    if constexpr (packs) {
      bytes.append(static_cast<const char*>(address), size);
    } else {
      next += bytes.copy(static_cast<char*>(address), size, next);
    }
  }
  template <class List>
  void fit(List& list) {
    std::size_t size = list.size();
    copy(&size, sizeof size);
    if constexpr (!packs) {
      list.resize(size);
    }
  }

  void pass(std::string& text) {
    fit(text);
    copy(text.data(), text.size());
  }
  void pass(CaseId& id) {
    std::string text = id.str();
    pass(text);
    if constexpr (!packs) {
      id = CaseId(std::move(text));
    }
  }
  template <class Value>
  void pass(std::vector<Value>& values) {
    fit(values);
    for (Value& value : values) {
      pass(value);
    }
  }
  template <class Value>
  void pass(std::optional<Value>& value) {
    bool is_set = value.has_value();
    pass(is_set);
    if (is_set) {
      pass(packs ? *value : value.emplace());
    }
  }
  template <class Value>
  void pass(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      copy(&value, sizeof value);
    } else {
      fields(*this, value);
    }
  }

  void operator()(const char* /*key*/, auto& value) { pass(value); }
  void if_set(const char* /*key*/, auto& value) { pass(value); }
  void flattened(const char* /*marker*/, auto& value) { pass(value); }
};

template <class Value>
Json to_json(const Value& value) {
  // The field lists take mutable references for the Reader's sake; the Writer changes nothing.
  return Writer::write(const_cast<Value&>(value));
}

Bytes pack(const Json& json) {
  const std::vector<std::uint8_t> packed = Json::to_msgpack(json);
  const auto view = std::as_bytes(std::span(packed));
  return {view.begin(), view.end()};
}

template <class Value>
Value unpack(const Bytes& message) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(message.data());
  Value value;
  Reader::read(Json::from_msgpack(first, first + message.size()), value);
  return value;
}

// A driver's words need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Nor need a path be, and a command that names it must have its very bytes. The header lists them
// for each such string, under the string's JSON pointer.
constexpr const char* bytes_key = "bytes_of";

void keep_exact_bytes(Json& json) {
  const Json flat = json.flatten();
  for (const auto& [pointer, value] : flat.items()) {
    if (const auto* text = value.get_ptr<const std::string*>();
        text != nullptr && !is_utf8(*text)) {
      json[bytes_key][pointer] = std::vector<std::uint8_t>(text->begin(), text->end());
    }
  }
}

Json with_exact_bytes(Json json) {
  const Json listed = json.value(bytes_key, Json::object());
  try {
    for (const auto& [pointer, value] : listed.items()) {
      const auto bytes = value.get<std::vector<std::uint8_t>>();
      json.at(Json::json_pointer(pointer)) = std::string(bytes.begin(), bytes.end());
    }
  } catch (const Json::exception& error) {
    refuse_member(bytes_key, error);
  }
  return json;
}

Json parse_object(const std::string& line) {
  // The library copies and prints nested values by recursion.
  constexpr std::ptrdiff_t most_brackets = 10'000;
  if (!line.starts_with('{')) {
    throw std::runtime_error("it is not a JSON object, as each line of a results file is");
  }
  if (std::ssize(line) > most_brackets && std::count_if(line.begin(), line.end(), [](char letter) {
                                            return letter == '[' || letter == '{';
                                          }) > most_brackets) {
    throw std::runtime_error("it has more than 10000 brackets");
  }
  try {
    return Json::parse(line);
  } catch (const Json::parse_error& error) {
    throw std::runtime_error(
        error.byte > line.size()
            ? "the line is cut short; if its run was killed, run it again with --resume"
            : fmt::format("it is not valid JSON, at byte {}", error.byte));
  }
}

bool is_sound(const ErrorMap& error_map) {
  const auto has_colors = [&](const std::string& digits) {
    return digits.size() == 8 * error_map.cells.size() &&
           std::strspn(digits.c_str(), "0123456789abcdef") == digits.size();
  };
  return error_map.width > 0 && !error_map.cells.empty() &&
         error_map.cells.size() % error_map.width == 0 &&
         ((error_map.expected.empty() && error_map.got.empty()) ||
          (has_colors(error_map.expected) && has_colors(error_map.got)));
}

bool is_sound(const ErrorPlot& plot) {
  return plot.limit > 0 && plot.inputs.size() > 1 && plot.inputs.size() == plot.errors.size();
}

bool is_sound(const Timing& timing) {
  const auto are_times = [](const std::vector<double>& samples) {
    return std::all_of(samples.begin(), samples.end(), [](double time) { return time > 0; });
  };
  return are_times(timing.kernel) && are_times(timing.full) && are_times(timing.copy) &&
         are_times(timing.burst);
}

}  // namespace

Record Request::blank_record() const {
  const auto id_of = [](const auto& held) {
    if constexpr (requires { held.id; }) {
      return held.id;
    } else {
      return CaseId();
    }
  };
  return {std::visit(id_of, command), assignment.impl.label};
}

Bytes encode(const Request& request) {
  return pack(to_json(request));
}

Bytes encode(const Reply& reply) {
  return pack(to_json(reply));
}

Request decode_request(const Bytes& message) {
  return unpack<Request>(message);
}

Reply decode_reply(const Bytes& message) {
  return unpack<Reply>(message);
}

std::string serialize(const Record& record) {
  Flat<true> flat;
  flat.pass(const_cast<Record&>(record));
  return std::move(flat.bytes);
}

Record deserialize(std::string bytes) {
  Record record;
  Flat<false>{std::move(bytes)}.pass(record);
  return record;
}

RunHeader parse_header(const std::string& line) {
  const Json json = parse_object(line);
  if (!json.contains("format")) {
    throw std::runtime_error("it is not the header of a results file");
  }
  if (json.at("format") != results_format) {
    throw std::runtime_error("it has format " + json.at("format").dump() +
                             ", and this clvet reads format " + std::to_string(results_format));
  }
  RunHeader header;
  Reader::read(with_exact_bytes(json), header);
  if (header.command.empty()) {
    throw std::runtime_error("its command is empty");
  }
  if (!header.shard.is_valid()) {
    throw std::runtime_error("there is no shard " + header.shard.str());
  }
  return header;
}

std::optional<Record> parse_record(const std::string& line) {
  Json json = parse_object(line);
  if (json.contains("format")) {
    throw std::runtime_error(
        "it is a second header; give each run's file as an argument of its own");
  }
  if (!json.contains("id") && !json.contains("status")) {
    return std::nullopt;
  }
  Record record;
  const bool lacks_kind = json.emplace("kind", "other").second;
  Reader::read(json, record);
  if (record.failure && lacks_kind) {
    record.failure->kind = kind_by_old_message(*record.failure);
  }
  if (record.cause == Cause::none) {
    set_cause_by_old_message(record);
  }
  if (record.timing && (record.timing->kernel.empty() || record.timing->full.empty())) {
    throw std::runtime_error("its timing has no samples");
  }
  if (record.timing && (!is_sound(*record.timing) || !record.id.find(size_key))) {
    throw std::runtime_error("a timing needs samples above zero, and an id with a size");
  }
  if (record.id.suite().empty() || !contains(record.id.str(), '/')) {
    throw std::runtime_error("its id is not SUITE/TEST/...");
  }
  if (record.failure && record.failure->error_map && !is_sound(*record.failure->error_map)) {
    throw std::runtime_error("its sketch does not fill its width, or its colors are damaged");
  }
  if (record.failure && record.failure->error_plot && !is_sound(*record.failure->error_plot)) {
    throw std::runtime_error("its plot needs a limit, two inputs or more, and an error for each");
  }
  return record;
}

std::string json_line(const RunHeader& header) {
  Json json = {{"format", results_format}};
  json.update(to_json(header));
  json["driver"] = header.device.platform + " " + header.device.driver_version;
  keep_exact_bytes(json);
  return dump(json);
}

std::string json_line(const Record& record) {
  Json json = to_json(record);
  if (record.timing) {
    const Json all_samples = json.at("samples");
    for (const auto& [kind, samples] : all_samples.items()) {
      json["seconds"][kind] = median(samples.get<std::vector<double>>());
    }
  }
  return dump(json);
}

}  // namespace clvet
