#include "init/starter.hpp"

#include <filesystem>

#include "init/buffers.hpp"
#include "init/reading.hpp"
#include "suites/user/build.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"
#include "text/utf8.hpp"

namespace clvet::user_suite::init {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starter_form =
#include "starter.toml.in.inc"
    ;

std::string toml_string(std::string_view text) {
  if (!is_utf8(text)) {
    throw UsageError(
        fmt::format("a test file is UTF-8, and {} is not; rename it", shell_quote(text)));
  }
  std::string quoted = "\"";
  for (const char letter : text) {
    const bool is_control = std::iscntrl(static_cast<unsigned char>(letter)) != 0;
    quoted += letter == '"' || letter == '\\' ? "\\" : "";
    quoted += is_control ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return quoted + "\"";
}

std::string toml_list(const Strings& items) {
  return items.size() == 1 ? items.front() : "[" + join(items, ", ") + "]";
}

// One expression, or a list of them.
std::string toml_value(Strings expressions) {
  for (std::string& expression : expressions) {
    const bool is_number = expression.find_first_not_of("0123456789.") == std::string::npos;
    expression = is_number ? expression : toml_string(expression);
  }
  return toml_list(expressions);
}

// How the test file at `path` names `target`. A link to the target itself is not followed.
std::string relative_to(const std::string& path, const fs::path& target) {
  const auto folder_of = [](const auto& file) { return fs::absolute(file).parent_path(); };
  return (fs::proximate(folder_of(target), folder_of(path)) / target.filename()).lexically_normal();
}

std::string quoted_option(const std::string& word) {
  return word.find_first_of(" \t'") == std::string::npos ? word : '"' + word + '"';
}

// With the folders of -I as `place` gives them.
std::string options_of(const StarterRequest& request,
                       const std::function<std::string(const std::string&)>& place) {
  const BuildOptions given = BuildOptions::parse(request.options);
  Strings words = {given.rest};
  for (const std::string& macro : request.macros) {
    const std::size_t value = std::min(macro.find('='), macro.size() - 1) + 1;
    if (!is_identifier(macro.substr(0, macro.find_first_of("=(")))) {
      throw UsageError(fmt::format("-D takes NAME or NAME=VALUE, and was given '{}'", macro));
    }
    words.push_back("-D" + macro.substr(0, value) + quoted_option(macro.substr(value)));
  }
  for (const Strings& folders : {given.folders, request.folders}) {
    for (const std::string& folder : folders) {
      if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
        throw UsageError(fmt::format("-I: '{}' is not a folder", folder));
      }
      words.push_back("-I " + quoted_option(place(folder)));
    }
  }
  return std::string(trim(join(words, " ")));
}

// Whether [structs] can say where each of its numbers is.
bool has_plain_fields(const Type& type, int depth = 0) {
  constexpr int deepest = 8;
  if (type.form == Type::Form::array) {
    return type.size < (1 << 16) && has_plain_fields(*type.target, depth);
  }
  return type.form == Type::Form::number ||
         (type.form == Type::Form::record && type.is_plain_record && !type.name.empty() &&
          !type.members.empty() && depth < deepest &&
          std::ranges::all_of(type.members, [&](const Type::Member& member) {
            return has_plain_fields(*member.type, depth + 1);
          }));
}

class TestFileWriter {
 public:
  explicit TestFileWriter(const Reading& reading)
      : reading_(reading),
        runner_(reading.program, reading.kernel),
        launch_(guess_launch(runner_)),
        buffers_(guess_buffers(runner_, launch_)) {
    Strings taken = {"size", "check"};
    for (const std::string& name : launch_.axes()) {
      taken.push_back(lowercase(name));
    }
    for (const std::string& macro : reading.missing) {
      std::string& axis = axis_of_macro_[macro] = macro;
      for (; contains(taken, lowercase(axis)); axis += "_") {
      }
      taken.push_back(lowercase(axis));
    }
  }

  std::string text(const Strings& sources, const std::string& options) {
    Strings arguments;
    for (const std::size_t parameter : reading_.kernel.parameters) {
      const Variable& variable = reading_.program.variables[parameter];
      arguments.push_back(
          fmt::format("{} = {{ {} }}", variable.name, keys_of(parameter, variable)));
    }
    if (!guessed_values_.empty()) {
      left_to_do.push_back("set the values that are guesses: " + join(guessed_values_, ", "));
    }
    std::ranges::copy(reading_.missing.empty() ? buffers_.doubts : Strings(),
                      std::back_inserter(left_to_do));
    if (result_.empty()) {
      left_to_do.emplace_back("say which argument is the output");
    }
    return fmt::format(fmt::runtime(starter_form), reading_.kernel.name, toml_list(sources),
                       write_launch(options), write_axes() + structs_, join(arguments, "\n"),
                       result_.empty() ? "the output" : result_);
  }

  Strings left_to_do;

 private:
  std::string write_launch(std::string options) const {
    options = replace_all(options, "{", "{{");
    for (const auto& [macro, axis] : axis_of_macro_) {
      options += fmt::format(" -D{}={{{}}}", macro, axis);
    }
    Strings global;
    Strings local;
    for (const Dimension& dimension : launch_.dimensions) {
      local.push_back(std::to_string(dimension.local));
      global.push_back(launch_.global_of(dimension));
    }
    return fmt::format(
        "{}\nglobal = {}\n{}",
        options.empty() ? "# options = \"-DTILE={tile}\"  # an axis or an expression goes in braces"
                        : "options = " + toml_string(trim(options)),
        toml_value(global),
        launch_.has_local
            ? "local = " + toml_value(local)
            : fmt::format("# local = {}  # without it, several sizes are tried and must agree",
                          toml_value(local)));
  }

  std::string write_axes() const {
    Strings lines;
    for (const std::string& axis : launch_.axes()) {
      Strings values;
      for (const double value : buffers_.axes.at(axis)) {
        add_unique(values, fmt::format("{}", value));
      }
      lines.push_back(fmt::format("{} = [{}]", axis, join(values, ", ")));
    }
    for (const auto& [macro, axis] : axis_of_macro_) {
      lines.push_back(fmt::format("{} = []  # the values of the macro {}", axis, macro));
    }
    return join(lines, "\n");
  }

  // A field's type as [structs] has it. It adds the structures that it needs.
  std::string declare(const Type& type) {
    if (type.form == Type::Form::array) {
      std::string inner = declare(*type.target);
      return inner.insert(std::min(inner.find('['), inner.size()),
                          fmt::format("[{}]", type.size / type.target->size));
    }
    if (type.form == Type::Form::record && declared_.insert(type.name).second) {
      std::string table = fmt::format(
          "\n\n[structs.{}]", is_identifier(type.name) ? type.name : toml_string(type.name));
      for (const Type::Member& member : type.members) {
        table += fmt::format("\n{} = \"{}\"", member.name, declare(*member.type));
      }
      structs_ += table;
    }
    return type.name;
  }

  bool can_name(const Type& type) const {
    return (type.form != Type::Form::array && has_plain_fields(type)) ||
           axis_of_macro_.contains(type.name);
  }

  std::string name_of(const Type& type) {
    const auto macro = axis_of_macro_.find(type.name);
    return macro != axis_of_macro_.end() ? "{" + macro->second + "}" : declare(type);
  }

  std::size_t size_of(const Type& type) const {
    const auto size = reading_.sizes.find(type.name);
    return size != reading_.sizes.end() ? size->second : type.size;
  }

  // The values of the scalars whose names, less any indices, are `name`.
  Strings values_of(const std::string& name) {
    Strings values;
    for (std::size_t i = 0; i < runner_.scalars.size(); ++i) {
      std::string bare;
      for (const std::string& piece : split(runner_.scalars[i].name, '[')) {
        bare += piece.substr(bare.empty() ? 0 : piece.find(']') + 1);
      }
      const ScalarGuess& scalar = launch_.scalars[i];
      if (bare == name) {
        values.push_back(launch_.value_of(scalar).str());
      }
      if (bare == name && scalar.role <= ScalarGuess::Role::count && !scalar.is_settled) {
        add_unique(guessed_values_, name);
      }
    }
    return values.empty() ? Strings{"0"} : values;
  }

  std::string fields_of(const Type& type, const std::string& name) {
    if (type.form == Type::Form::array) {
      return fields_of(*type.target, name);
    }
    Strings fields;
    for (const Type::Member& member : type.members) {
      fields.push_back(member.name + " = " + fields_of(*member.type, name + "." + member.name));
    }
    return fields.empty() ? toml_value(values_of(name)) : "{ " + join(fields, ", ") + " }";
  }

  std::string scalar_keys(const Variable& variable) {
    const Type& type = *variable.type;
    if (!can_name(type)) {
      left_to_do.push_back(
          fmt::format("give the bytes of {}, or its fields in [structs]", variable.name));
      return fmt::format(R"(scalar = "uchar", size = {}, value = 0)", size_of(type));
    }
    const std::string keys = fmt::format("scalar = \"{}\"", name_of(type));
    if (type.form == Type::Form::record) {
      return keys + ", fields = " + fields_of(type, variable.name);
    }
    const Strings values = values_of(variable.name);
    return values.front() == variable.name
               ? keys
               : fmt::format("{}, value{} = {}", keys, values.size() > 1 ? "s" : "",
                             toml_value(values));
  }

  std::string image_keys(const Variable& variable, const BufferGuess& image) {
    const std::string& name = variable.type->name;
    const std::string kind = name.substr(0, name.rfind("_t"));
    const std::size_t rank = (contains(kind, '3') ? 3 : (contains(kind, '2') ? 2 : 1)) +
                             (kind.ends_with("array") ? 1 : 0);
    Strings size;
    for (const Dimension& dimension : launch_.dimensions) {
      size.push_back(dimension.axis);
    }
    size.resize(std::min<std::size_t>(rank, 3), "8");
    const std::string& suffix = image.usage.image_suffix;
    const char* type =
        suffix == "ui" ? "unsigned_int8" : (suffix == "i" ? "signed_int8" : "unorm_int8");
    left_to_do.push_back(
        fmt::format("set the format of {}; rgba {} is a guess", variable.name, type));
    return fmt::format(R"("{}", order = "rgba", type = "{}", size = {})", kind, type,
                       toml_value(size));
  }

  // A size that is a multiple of each axis has a dimension for each.
  Strings extents_of(const SizeFormula& size) const {
    const std::vector<Dimension>& dimensions = launch_.dimensions;
    if (size.addend != 0 ||
        !std::ranges::equal(size.factors, dimensions, {}, &Factor::name, &Dimension::axis)) {
      return {size.str()};
    }
    Strings extents;
    for (const Factor& factor : size.factors) {
      extents.push_back(SizeFormula{extents.empty() ? size.scale : 1, {factor}}.str());
    }
    return extents;
  }

  // The keys without which a sound kernel would seem to vary.
  std::string keys_of_use(const BufferGuess& buffer) const {
    const Usage& usage = buffer.usage;
    const Type& element = *buffer.element;
    const bool is_number = element.form == Type::Form::number;
    if (usage.is_exchanged && is_number && element.number.is_real()) {
      return ", value = 0, relative = 1e-4, absolute = 1e-4";
    }
    if ((usage.written_at & from_atomic) != 0) {
      return R"(, compare = "any_order")";
    }
    if (usage.is_atomic && is_number) {
      return ", value = 0";
    }
    const bool holds_indices = launch_.integers_are_indices && is_number && usage.is_read &&
                               !element.number.is_real() && element.number.size > 1;
    return holds_indices ? R"(, value = "i")" : "";
  }

  std::string buffer_keys(const Variable& variable, const BufferGuess& buffer) {
    const Type& element = *buffer.element;
    SizeFormula size = buffer.size;
    if (can_name(element)) {
      return fmt::format(R"("{}", size = {}{})", name_of(element), toml_value(extents_of(size)),
                         buffer.kind == Kind::local ? "" : keys_of_use(buffer));
    }
    left_to_do.push_back(
        fmt::format("give {} the type of its numbers, or fields in [structs]", variable.name));
    size.scale *= static_cast<double>(size_of(element));
    size.addend *= static_cast<double>(size_of(element));
    return fmt::format(R"("uchar", size = {})", toml_value(extents_of(size)));
  }

  std::string keys_of(std::size_t parameter, const Variable& variable) {
    if (variable.type->form == Type::Form::sampler) {
      left_to_do.push_back(fmt::format("set the modes of {}", variable.name));
      return R"(sampler = "nearest", address = "clamp_to_edge", coord = "unnormalized")";
    }
    const auto found = buffers_.by_parameter.find(parameter);
    if (found == buffers_.by_parameter.end()) {
      return scalar_keys(variable);
    }
    const BufferGuess& buffer = found->second;
    result_ = is_result(buffer.kind) && result_.empty() ? variable.name : result_;
    constexpr std::array roles = {"input", "output", "in_out", "scratch", "local"};
    return fmt::format("{} = {}", roles.at(static_cast<std::size_t>(buffer.kind)),
                       variable.type->form == Type::Form::image ? image_keys(variable, buffer)
                                                                : buffer_keys(variable, buffer));
  }

  const Reading& reading_;
  DryRunner runner_;
  LaunchGuess launch_;
  BufferGuesses buffers_;
  std::map<std::string, std::string> axis_of_macro_;  // of those that are missing
  std::set<std::string> declared_;
  std::string structs_;
  Strings guessed_values_;
  std::string result_;  // the first argument that is written
};

}  // namespace

Starter write_starter(const StarterRequest& request, const AskWorker& ask) {
  const Reading reading =
      read_program({request.sources, options_of(request, std::identity())}, request.kernel, ask);
  const auto from_test_file = [&](const std::string& folder) {
    return fs::proximate(folder, fs::absolute(request.path).parent_path()).string();
  };
  Strings sources;
  for (const std::string& source : request.sources) {
    sources.push_back(toml_string(relative_to(request.path, source)));
  }
  TestFileWriter writer(reading);
  Starter starter = {reading.kernel.name, writer.text(sources, options_of(request, from_test_file)),
                     reading.remarks, !reading.missing.empty()};
  Strings& to_do = starter.left_to_do;
  to_do.emplace_back("see that the sizes and each buffer's role are right; they are guesses");
  std::ranges::move(writer.left_to_do, std::back_inserter(to_do));
  to_do.emplace_back("give it a reference; until then, the values are not judged");
  if (request.kernel.empty() && !reading.other_kernels.empty()) {
    to_do.push_back(fmt::format("for another of its kernels ({}), add --kernel NAME and -o FILE",
                                join(reading.other_kernels, ", ")));
  }
  return starter;
}

}  // namespace clvet::user_suite::init
