#include "init/compiler_report.hpp"

#include "suites/user/build.hpp"
#include "suites/user/layout.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::user_suite::init {
namespace {

// A question is its kind, the options, what it is about, and the paths of the sources.
constexpr const char* macros_question = "macros";
constexpr const char* kernel_question = "kernel";
constexpr std::string_view log_mark = "log\n";
constexpr std::string_view macro_mark = "clvet_";

Strings question_of(const char* kind, const ProgramRequest& request, const std::string& subject) {
  Strings question = {kind, request.options, subject};
  question.insert(question.end(), request.sources.begin(), request.sources.end());
  return question;
}

// Each macro that is defined gives a kernel, and a version puts its number in the kernel's name.
std::string answer_macros(Device& device, const std::string& options, const Strings& names) {
  std::string source =
      "#define CLVET_PASTE(a, b) a##b\n#define CLVET_JOIN(a, b) CLVET_PASTE(a, b)\n"
      "kernel void clvet(global int* x) {}\n";
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_version = names[i].starts_with("__OPENCL_") || names[i].starts_with("CL_VERSION");
    source +=
        fmt::format("#ifdef {}\nkernel void CLVET_JOIN({}{}_, {})(global int* x) {{}}\n#endif\n",
                    names[i], macro_mark, i, is_version ? names[i] : "1");
  }
  Strings flags = split_options(options);
  std::erase_if(flags, [](const std::string& flag) { return !flag.starts_with("-cl-"); });
  const cl::Program program =
      cl::build_program(device.context(), device.id(), source, join(flags, " "));
  Strings macros;
  for (const std::string& kernel :
       split(cl::query_text(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES), ';')) {
    if (const Strings parts = split(kernel, '_'); parts.size() == 3) {
      macros.push_back(names.at(parse_unsigned(parts[1]).value()) + "=" + parts[2]);
    }
  }
  return join(macros, " ");
}

// The required group, and then a line for each argument.
std::string answer_kernel(Device& device, const ProgramRequest& request, const std::string& name) {
  const TestFile file = {.path = "test.toml"};
  const BuildOptions options = BuildOptions::parse(request.options);
  const Invocation written = {.sources = std::make_shared<const Sources>(find_sources(
                                  request.sources, locate_folders(file, options), options.macros))};
  const KernelLaunch call = {&written, name, request.options};
  cl_program program = nullptr;
  try {
    program = program_of(device, file, call);
  } catch (const BuildError& error) {
    return std::string(log_mark) + error.failure.got;
  } catch (const Skip& skip) {
    return std::string(log_mark) + skip.what();
  }
  const auto kernel =
      cl::create<cl::Kernel>("clCreateKernel", clCreateKernel, program, name.c_str());
  Strings lines = {describe(required_group(device, kernel.get(), 3))};
  std::map<std::string, std::size_t> sizes;
  for (const auto& [argument, type, is_pointer, is_local, access] :
       declared_arguments(kernel.get())) {
    const bool is_built_in = ElementType::named(type) || type == "void" || type == "sampler_t" ||
                             access != CL_KERNEL_ARG_ACCESS_NONE;
    if (!is_built_in && !sizes.contains(type)) {
      sizes[type] = size_of_type(device, file, call, type).value_or(0);
    }
    lines.push_back(fmt::format("{}\t{}\t{:d}\t{:d}\t{}\t{}", argument, type, is_pointer, is_local,
                                access, is_built_in ? 0 : sizes[type]));
  }
  return join(lines, "\n");
}

}  // namespace

std::optional<Strings> ask_for_macros(const AskWorker& ask, const ProgramRequest& request,
                                      const Strings& names) {
  const auto answer = ask(question_of(macros_question, request, join(names, " ")));
  return answer ? std::optional(split_options(*answer)) : std::nullopt;
}

std::optional<KernelReport> ask_for_kernel(const AskWorker& ask, const ProgramRequest& request,
                                           const std::string& kernel) {
  const auto answer = ask(question_of(kernel_question, request, kernel));
  if (!answer || answer->starts_with(log_mark)) {
    return answer ? std::optional(KernelReport{answer->substr(log_mark.size())}) : std::nullopt;
  }
  const auto number = [](const std::string& text) { return parse_unsigned(text).value_or(0); };
  const Strings lines = split(*answer, '\n');
  KernelReport report;
  for (const std::string& size : lines.front().empty() ? Strings() : split(lines.front(), 'x')) {
    report.required_group.push_back(number(size));
  }
  for (const std::string& line : std::span(lines).subspan(1)) {
    const Strings parts = split(line, '\t');
    report.arguments.push_back({parts.at(0), parts.at(1), parts.at(2) == "1", parts.at(3) == "1",
                                static_cast<cl_uint>(number(parts.at(4)))});
    if (number(parts.at(5)) > 0) {
      report.sizes[parts[1]] = number(parts[5]);
    }
  }
  return report;
}

Strings undeclared_in(const std::string& log) {
  Strings names;
  for (const std::string& line : split(log, '\n')) {
    for (const std::string_view words :
         {"undeclared identifier '", "unknown type name '", "implicit declaration of function '",
          "undeclared function '"}) {
      if (const std::size_t at = line.find(words); at != std::string::npos) {
        const std::string rest = line.substr(at + words.size());
        add_unique(names, rest.substr(0, word_length(rest)));
      }
    }
  }
  // These are built into a device that has the extension.
  std::erase_if(names, [](const std::string& name) {
    const std::string first = split(name, '_').front();
    return ElementType::named(name) ||
           (name == lowercase(name) &&
            contains(
                split("convert as get sub work atom atomic read write intel amd arm qcom", ' '),
                first));
  });
  return names;
}

std::string answer_question(Device& device, const Strings& question) {
  const ProgramRequest request = {{question.begin() + 3, question.end()}, question.at(1)};
  return question.front() == macros_question
             ? answer_macros(device, request.options, split_options(question[2]))
             : answer_kernel(device, request, question[2]);
}

}  // namespace clvet::user_suite::init
