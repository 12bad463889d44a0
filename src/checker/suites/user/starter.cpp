#include "suites/user/starter.hpp"

#include <filesystem>

#include "numeric/array.hpp"
#include "suites/user/guesses.hpp"
#include "suites/user/includes.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"
#include "text/utf8.hpp"

namespace clvet::user_suite {
namespace {

constexpr std::string_view form =
#include "starter.toml.in.inc"
    ;

constexpr std::uint64_t guessed_macro = 16;

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const bool is_plain =
        std::iscntrl(static_cast<unsigned char>(letter)) == 0 && letter != '"' && letter != '\\';
    quoted += is_plain ? std::string(1, letter) : fmt::format("\\u{:04x}", int{letter});
  }
  return quoted + "\"";
}

// One expression, or a list of them.
std::string toml_value(Strings expressions) {
  for (std::string& expression : expressions) {
    expression = parse_unsigned(expression) ? expression : toml_string(expression);
  }
  return expressions.size() == 1 ? expressions.front() : "[" + join(expressions, ", ") + "]";
}

// How the test file at `path` names `source`. A link to the source itself is not followed.
std::string relative_to(const std::string& path, const std::filesystem::path& source) {
  const auto folder_of = [](const auto& file) {
    return std::filesystem::absolute(file).parent_path();
  };
  return (std::filesystem::proximate(folder_of(source), folder_of(path)) / source.filename())
      .lexically_normal();
}

class TestFileWriter {
 public:
  TestFileWriter(const ParsedProgram& program, const ParsedKernel& kernel)
      : kernel_(kernel),
        dimensions_(guess_dimensions(program, kernel)),
        macros_(missing_macros(program)) {}

  std::string text(const std::string& source) {
    Strings arguments;
    for (const Declaration& argument : kernel_.arguments) {
      arguments.push_back(fmt::format("{} = {{ {} }}", argument.name, keys_of(argument)));
    }
    if (result_.empty()) {
      left_to_do.emplace_back("say which argument is the output");
    }
    const std::string axes = write_axes();
    return fmt::format(fmt::runtime(form), kernel_.name, toml_string(source), write_launch(), axes,
                       join(arguments, "\n"), result_.empty() ? "the output" : result_);
  }

  Strings left_to_do;

 private:
  std::string write_launch() const {
    Strings options;
    for (const std::string& macro : macros_) {
      options.push_back(fmt::format("-D{0}={{{0}}}", macro));
    }
    const char* usual_group = dimensions_.size() == 1 ? "64" : "8";
    Strings global;
    Strings local;
    for (const Dimension& dimension : dimensions_) {
      local.push_back(dimension.local.empty() ? usual_group : dimension.local);
      global.push_back(dimension.is_guarded
                           ? fmt::format("round_up({}, {})", dimension.name, local.back())
                           : dimension.name);
    }
    return fmt::format(
        "{}\nglobal = {}\n{}",
        options.empty() ? "# options = \"-DTILE={tile}\"  # an axis or an expression goes in braces"
                        : "options = " + toml_string(join(options, " ")),
        toml_value(global),
        dimensions_.front().local.empty()
            ? fmt::format("# local = {}  # without it, several sizes are tried and must agree",
                          toml_value(local))
            : "local = " + toml_value(local));
  }

  std::string write_axes() {
    Strings lines;
    Strings written;
    for (const Dimension& dimension : dimensions_) {
      const bool is_alone = dimensions_.size() == 1;
      std::string values = is_alone ? "1, 61, 1024" : (written.empty() ? "37, 64" : "1, 24");
      if (!dimension.is_guarded && !dimension.local.empty()) {
        const std::uint64_t group = parse_unsigned(dimension.local).value_or(guessed_macro);
        values = fmt::format("{}, {}", group, group * (is_alone ? 16 : 3));
      }
      if (!contains(written, dimension.name)) {
        written.push_back(dimension.name);
        lines.push_back(fmt::format("{} = [{}]", dimension.name, values));
      }
    }
    for (const std::string& macro : macros_) {
      const bool is_type = std::ranges::count(kernel_.arguments, macro, &Declaration::type) > 0;
      const std::string value = is_type ? "\"float\"" : std::to_string(guessed_macro);
      lines.push_back(fmt::format("{} = [{}]", macro, value));
      left_to_do.push_back(fmt::format("set the macro {}; {} is a guess", macro, value));
    }
    return join(lines, "\n");
  }

  std::string element_type(const Declaration& argument) {
    if (ElementType::named(argument.type)) {
      return argument.type;
    }
    if (contains(macros_, argument.type)) {
      return "{" + argument.type + "}";
    }
    left_to_do.push_back(fmt::format("give {} a type and a size that fit {}; float is a guess",
                                     argument.name, argument.type));
    return "float";
  }

  std::string scalar_keys(const Declaration& argument) {
    const std::string keys = fmt::format("scalar = \"{}\"", element_type(argument));
    for (const Dimension& dimension : dimensions_) {
      if (dimension.argument == argument.name) {
        return keys +
               (dimension.name == argument.name ? "" : ", value = " + toml_string(dimension.name));
      }
    }
    const std::string name = lowercase(argument.name);
    const auto says = [&](const char* part) { return name.find(part) != std::string::npos; };
    const auto type = ElementType::named(argument.type);
    // These values are the least likely to make the kernel leave a buffer.
    std::string value = says("off") ? "0" : "1";
    if (type && type->is_real()) {
      value = "1.5";
    } else if (dimensions_.size() > 1 &&
               (says("stride") || says("pitch") || name.starts_with("ld"))) {
      value = toml_string(dimensions_.front().name);
    }
    left_to_do.push_back(fmt::format("set the value of {}; {} is a guess", argument.name, value));
    return keys + ", value = " + value;
  }

  std::string image_keys(const Declaration& argument) {
    const std::string kind = argument.type.substr(0, argument.type.rfind("_t"));
    const std::size_t rank = (kind[5] - '0') + (kind.ends_with("array") ? 1 : 0);
    Strings size = names_of(dimensions_);
    size.resize(std::min<std::size_t>(rank, 3), "8");
    const char* role =
        argument.has("write_only") ? "output" : (argument.has("read_write") ? "in_out" : "input");
    const auto calls = [&](const char* suffix) {
      return has(kernel_.body, fmt::format("read_image{} ( {}", suffix, argument.name)) ||
             has(kernel_.body, fmt::format("write_image{} ( {}", suffix, argument.name));
    };
    const char* type = calls("ui") ? "unsigned_int8" : (calls("i") ? "signed_int8" : "unorm_int8");
    note_role(role, argument);
    left_to_do.push_back(
        fmt::format("set the format of {}; rgba {} is a guess", argument.name, type));
    return fmt::format(R"({} = "{}", order = "rgba", type = "{}", size = {})", role, kind, type,
                       toml_value(size));
  }

  std::string buffer_keys(const Declaration& argument) {
    const BufferUse use = guess_use(kernel_, argument.name);
    const bool is_input = argument.has("const") || argument.has("constant") || !use.is_written;
    const bool is_structure =
        !ElementType::named(argument.type) && !contains(macros_, argument.type);
    const char* role = is_input ? "input" : (use.is_read || is_structure ? "in_out" : "output");
    Strings size = names_of(dimensions_);
    if (use.by_group) {
      size = {fmt::format("div_up({}, {})", size.front(), dimensions_.front().local)};
    } else if (use.at_zero) {
      size = {"1"};
    } else if (use.by_data) {
      // Enough for any byte, and for the wider integers that an input gets.
      size = {"256"};
    } else if (!use.lanes.empty() || is_structure) {
      size.front() = (is_structure ? "16" : use.lanes) + " * " + size.front();
    }
    note_role(role, argument);
    return fmt::format(R"({} = "{}", size = {})", role, element_type(argument), toml_value(size));
  }

  std::string local_keys(const Declaration& argument) {
    Strings factors;
    for (const Dimension& dimension : dimensions_) {
      factors.push_back(dimension.local.empty() ? "8" : dimension.local);
    }
    return fmt::format(R"(local = "{}", size = {})", element_type(argument),
                       toml_value({join(factors, " * ")}));
  }

  std::string keys_of(const Declaration& argument) {
    if (argument.type == "sampler_t") {
      left_to_do.push_back(fmt::format("set the modes of {}", argument.name));
      return R"(sampler = "nearest", address = "clamp_to_edge", coord = "unnormalized")";
    }
    if (argument.type.starts_with("image") && argument.type.ends_with("_t")) {
      return image_keys(argument);
    }
    if (!argument.is_pointer) {
      return scalar_keys(argument);
    }
    return argument.has("local") ? local_keys(argument) : buffer_keys(argument);
  }

  void note_role(std::string_view role, const Declaration& argument) {
    result_ = role != "input" && result_.empty() ? argument.name : result_;
  }

  const ParsedKernel& kernel_;
  std::vector<Dimension> dimensions_;
  Strings macros_;
  std::string result_;  // the first argument that is written
};

}  // namespace

Starter write_starter(const std::string& source, const std::string& kernel,
                      const std::string& path) {
  const ParsedProgram program = parse_program(read_text(source));
  if (program.kernels.empty()) {
    throw UsageError(
        fmt::format("'{}' has no kernel; init looks for `kernel void NAME(...) {{`", source));
  }
  const ParsedKernel* chosen =
      kernel.empty() ? &program.kernels.front() : find_named(program.kernels, kernel);
  if (chosen == nullptr) {
    throw UsageError(unknown_name("kernel", kernel, names_of(program.kernels)));
  }
  TestFileWriter writer(program, *chosen);
  const std::string named = relative_to(path, source);
  if (!is_utf8(named)) {
    throw UsageError(
        fmt::format("a test file is UTF-8, and the name {} is not; rename it", shell_quote(named)));
  }
  Starter starter = {chosen->name, writer.text(named)};
  starter.left_to_do = {"see that the sizes and each buffer's role are right; they are guesses"};
  std::ranges::move(writer.left_to_do, std::back_inserter(starter.left_to_do));
  starter.left_to_do.emplace_back("give it a reference; until then, the values are not judged");
  if (kernel.empty() && program.kernels.size() > 1) {
    starter.left_to_do.push_back(
        fmt::format("for another of its kernels ({}), add --kernel NAME and -o FILE",
                    join(names_of(std::span(program.kernels).subspan(1)), ", ")));
  }
  return starter;
}

}  // namespace clvet::user_suite
