#include "init/reading.hpp"

#include "init/preprocessor.hpp"
#include "suites/user/build.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite::init {
namespace {

// NAME or NAME=VALUE for each -D.
Strings macros_in(const std::string& options) {
  Strings macros;
  const Strings words = split_options(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("-D")) {
      macros.push_back(words[i] == "-D" && i + 1 < words.size() ? words[++i] : words[i].substr(2));
    }
  }
  return macros;
}

// Those that a condition tests, that nothing defines, and that are not a compiler's to define.
Strings open_choices(const Sources& sources, const Strings& macros) {
  const Strings defined = defined_macros(sources);
  Strings names = tested_macros(sources);
  std::erase_if(names, [&](const std::string& name) {
    return name.starts_with('_') || lowercase(name).starts_with("cl_") || contains(defined, name) ||
           std::ranges::any_of(macros, [&](const std::string& macro) {
             return macro.substr(0, word_length(macro)) == name;
           });
  });
  return names;
}

std::string some_of(Strings names) {
  constexpr std::size_t most_names = 12;
  if (names.size() > most_names) {
    names.resize(most_names);
    names.emplace_back("...");
  }
  return join(names, ", ");
}

void choose_kernel(Reading& reading, const std::string& wanted, const std::string& path,
                   const Strings& remarks) {
  std::vector<Function> kernels;
  for (const Function& function : reading.program.functions) {
    if (function.is_kernel) {
      kernels.push_back({function.name});
    }
  }
  const std::string hints = remarks.empty() ? "" : "\n" + join(remarks, "\n");
  if (kernels.empty()) {
    throw UsageError(
        fmt::format("'{}' has no kernel, with the macros that are given{}", path, hints));
  }
  const std::string name = wanted.empty() ? kernels.front().name : wanted;
  if (find_named(kernels, name) == nullptr) {
    throw UsageError(unknown_name("kernel", name, names_of(kernels)) + hints);
  }
  reading.kernel = row_named(reading.program.functions, name);
  reading.other_kernels = names_of(kernels);
  std::erase(reading.other_kernels, name);
}

Variable variable_of(Program& program, const DeclaredArgument& argument, std::size_t size) {
  const auto number = ElementType::named(argument.type);
  const bool is_image = argument.access != CL_KERNEL_ARG_ACCESS_NONE;
  const Type::Form other = argument.type == "sampler_t" ? Type::Form::sampler : Type::Form::record;
  Variable variable = {argument.name, number ? &number_type(*number, number->lanes)
                                             : &program.types.emplace_back(Type{
                                                   .form = is_image ? Type::Form::image : other,
                                                   .name = argument.type,
                                                   .size = std::max<std::size_t>(size, 1),
                                                   .is_plain_record = false})};
  if (argument.is_pointer) {
    variable.type = &program.types.emplace_back(
        Type{.form = Type::Form::pointer, .size = 8, .alignment = 8, .target = variable.type});
  }
  const bool is_writable = is_image && argument.access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
  variable.qualifiers = {argument.is_local ? "local" : (is_writable ? "write_only" : "")};
  return variable;
}

// The compiler's signature stands wherever ours differs from it.
void take_signature(Reading& reading, const KernelReport& report) {
  Program& program = reading.program;
  std::vector<std::size_t> parameters;
  for (const DeclaredArgument& argument : report.arguments) {
    const auto ours = std::ranges::find_if(reading.kernel.parameters, [&](std::size_t parameter) {
      const Variable& variable = program.variables[parameter];
      const bool is_pointer = variable.type->form == Type::Form::pointer;
      const Type& type = is_pointer ? *variable.type->target : *variable.type;
      return variable.name == argument.name && is_pointer == argument.is_pointer &&
             (type.name == argument.type ||
              (type.form != Type::Form::unknown && !ElementType::named(argument.type)));
    });
    const auto size = report.sizes.find(argument.type);
    if (ours == reading.kernel.parameters.end()) {
      program.variables.push_back(
          variable_of(program, argument, size != report.sizes.end() ? size->second : 0));
    }
    parameters.push_back(ours != reading.kernel.parameters.end() ? *ours
                                                                 : program.variables.size() - 1);
  }
  if (!parameters.empty()) {
    reading.kernel.parameters = parameters;
  }
  reading.kernel.required_group = report.required_group;
  reading.sizes = report.sizes;
}

std::string remark_on_missing(const Sources& sources, const std::string& name) {
  const Strings guards = macros_guarding(sources, name);
  return fmt::format(
      "give the macro {}{}", name,
      guards.empty() ? "" : ", or one that makes the source define it: " + some_of(guards));
}

}  // namespace

Reading read_program(const ProgramRequest& request, const std::string& kernel,
                     const AskWorker& ask) {
  const BuildOptions options = BuildOptions::parse(request.options);
  const Sources sources = find_sources(request.sources, options.folders, options.macros);
  Strings tested = tested_macros(sources);
  add_unique(tested, "__OPENCL_VERSION__");
  Strings macros = ask_for_macros(ask, request, tested).value_or(usual_macros());
  std::ranges::copy(macros_in(request.options), std::back_inserter(macros));
  const Preprocessed text = preprocess(sources, options.folders, macros);

  Strings remarks;
  for (const std::string& error : text.errors) {
    remarks.push_back("mend what the preprocessor reports: " + error);
  }
  if (const Strings choices = open_choices(sources, macros); !choices.empty()) {
    remarks.push_back("see whether the host defines any of these, which the source tests: " +
                      some_of(choices));
  }
  Reading reading = {parse_program(text.text)};
  choose_kernel(reading, kernel, request.sources.back(), remarks);
  reading.missing = reading.program.undeclared;

  const std::optional<KernelReport> report = ask_for_kernel(ask, request, reading.kernel.name);
  if (report && report->log.empty()) {
    take_signature(reading, *report);
    reading.missing.clear();
  } else if (report) {
    // After one error a compiler loses track of the names that were declared with it.
    for (const std::string& name : undeclared_in(report->log)) {
      if (find_named(reading.program.variables, name) == nullptr) {
        add_unique(reading.missing, name);
      }
    }
    if (reading.missing.empty() && text.errors.empty()) {
      reading.remarks.push_back("make it build; the compiler says: " + first_error(report->log));
    }
  }
  for (const std::string& name : reading.missing) {
    reading.remarks.push_back(remark_on_missing(sources, name));
  }
  std::ranges::copy(remarks, std::back_inserter(reading.remarks));
  return reading;
}

}  // namespace clvet::user_suite::init
