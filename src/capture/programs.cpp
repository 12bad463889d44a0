#include "capture/programs.hpp"

#include <cstring>

#include "platform/descriptor.hpp"
#include "suites/user/build_options.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::capture {
namespace {

namespace fs = std::filesystem;

struct ProgramState {
  std::string source = {};
  std::string identity = {};  // if there is no source
  std::shared_ptr<const Program> built = {};
};

using Programs = Registry<cl_program, ProgramState>;
using Headers = std::map<std::string, std::string>;  // by path

// Without it, some drivers do not tell the names and types of a kernel's arguments.
constexpr std::string_view added_option = " -cl-kernel-arg-info";

ProgramState state_of(cl_program handle) {
  const auto lock = lock_objects();
  const ProgramState* state = Programs::find(handle);
  return state != nullptr ? *state : ProgramState();
}

void add_program(cl_program handle, ProgramState state) {
  const auto lock = lock_objects();
  Programs::add(handle, std::move(state));
}

// The copy of a file or a folder has its whole path, so that relative includes still lead to it.
std::string mirrored(const fs::path& path) {
  return fs::absolute(path).lexically_normal().relative_path();
}

// Reads the files that `source` may include, and adds the folders that it finds them through.
Headers read_headers(std::string& source, const user_suite::BuildOptions& options,
                     Strings& folders) {
  const Descriptor file(memfd_create("clvet-source", MFD_CLOEXEC));
  if (write(file.get(), source.data(), source.size()) != std::ssize(source)) {
    throw std::system_error(errno, std::generic_category(), "a program's headers");
  }
  const user_suite::Sources found = user_suite::find_sources(
      {fmt::format("/proc/self/fd/{}", file.get())}, options.folders, options.macros);
  Headers headers;
  for (const std::string& path : std::span(found.spellings).subspan(1)) {
    headers[mirrored(path)] = user_suite::read_text(path);
  }
  std::ranges::transform(options.folders, std::back_inserter(folders), mirrored);
  if (found.needs_current_folder) {
    folders.push_back(mirrored("."));
  }
  // An absolute name would lead out of the capture.
  const auto make_relative = [&](std::string& text) {
    for (const std::string& path : found.spellings) {
      const std::string quoted = fmt::format("\"{}\"", path);
      if (path.starts_with('/') && text.find(quoted) != std::string::npos) {
        text = user_suite::replace_all(text, quoted, fmt::format("\"{}\"", mirrored(path)));
        add_unique(folders, ".");
      }
    }
  };
  make_relative(source);
  for (auto& [path, text] : headers) {
    make_relative(text);
  }
  return headers;
}

// `embedded` are the headers that clCompileProgram is given.
Program describe_program(std::string source, const std::string& options, const Headers& embedded) {
  const auto parsed = user_suite::BuildOptions::parse(options);
  Strings folders(embedded.empty() ? 0 : 1, "embedded");
  Headers headers;
  if (source.find("include") != std::string::npos) {
    headers = read_headers(source, parsed, folders);
  }
  for (const auto& [name, text] : embedded) {
    headers["embedded/" + mirrored("/" + name)] = text;
  }
  std::string all_headers;
  for (const auto& [path, text] : headers) {
    all_headers += digest_of(path) + digest_of(text);
  }
  const fs::path top = "headers/" + digest_of(all_headers).substr(0, 16);
  Program program = {{fmt::format("sources/{}.cl", digest_of(source).substr(0, 16))}};
  program.files[program.sources.front()] = source;
  program.options = parsed.rest;
  for (const auto& [path, text] : headers) {
    program.files[top / path] = text;
  }
  for (const std::string& folder : headers.empty() ? Strings() : folders) {
    program.options += fmt::format(" -I \"{}\"", (top / folder).string());
    // The folder must exist even if an include only passes through it.
    program.files.try_emplace(top / folder / ".keep");
  }
  program.identity = digest_of(program.sources.front() + program.options);
  return program;
}

// Returns the options that the driver gets.
std::string note_build(cl_program handle, const char* given, const Headers& embedded = {}) {
  const std::string options = given != nullptr ? given : "";
  const ProgramState state = state_of(handle);
  Program program = {.options = user_suite::BuildOptions::parse(options).rest,
                     .identity = state.identity};
  if (!state.source.empty()) {
    contain_errors([&] { program = describe_program(state.source, options, embedded); });
  }
  const auto lock = lock_objects();
  if (ProgramState* known = Programs::find(handle)) {
    known->built = std::make_shared<const Program>(std::move(program));
  }
  const bool takes_option =
      !state.source.empty() && driver_of(handle).clGetKernelArgInfo != nullptr;
  return takes_option ? options + std::string(added_option) : options;
}

using Notify = void (*)(cl_program, void*);

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, Notify notify, void* data) {
  return driver_of(program).clBuildProgram(program, count, devices,
                                           note_build(program, options).c_str(), notify, data);
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, Notify notify, void* data) {
  Headers embedded;
  for (cl_uint i = 0; headers != nullptr && names != nullptr && i < header_count; ++i) {
    embedded.try_emplace(names[i], state_of(headers[i]).source);
  }
  return driver_of(program).clCompileProgram(program, count, devices,
                                             note_build(program, options, embedded).c_str(),
                                             header_count, headers, names, notify, data);
}

// A test file has one set of options for all its sources, so other programs are kept as binaries.
void note_link(cl_program linked, std::span<const cl_program> parts) {
  const auto lock = lock_objects();
  Program whole = {.options = find_program(parts.front())->options};
  bool has_sources = true;
  for (cl_program handle : parts) {
    const std::shared_ptr<const Program> part = find_program(handle);
    has_sources = has_sources && !part->sources.empty() && part->options == whole.options;
    whole.sources.insert(whole.sources.end(), part->sources.begin(), part->sources.end());
    whole.files.insert(part->files.begin(), part->files.end());
    whole.identity += part->identity;
  }
  Programs::add(linked, {.built = std::make_shared<const Program>(
                             has_sources ? whole : Program{.identity = whole.identity})});
}

// The program is told the options that it gave.
cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info key,
                      std::size_t size, void* value, std::size_t* size_needed) {
  const auto ask = driver_of(program).clGetProgramBuildInfo;
  if (key != CL_PROGRAM_BUILD_OPTIONS || state_of(program).source.empty() ||
      ask(program, device, key, 0, nullptr, nullptr) != CL_SUCCESS) {
    return ask(program, device, key, size, value, size_needed);
  }
  std::string options;
  contain_errors([&] { options = cl::query_text(ask, program, device, key); });
  if (options.ends_with(trim(added_option))) {
    options.resize(options.size() - std::min(options.size(), added_option.size()));
  }
  if (value != nullptr && size <= options.size()) {
    return CL_INVALID_VALUE;
  }
  if (value != nullptr) {
    std::memcpy(value, options.c_str(), options.size() + 1);
  }
  if (size_needed != nullptr) {
    *size_needed = options.size() + 1;
  }
  return CL_SUCCESS;
}

void note_source(cl_program made, cl_uint count, const char** texts, const std::size_t* lengths) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    // A length often counts the null character.
    const bool has_length = lengths != nullptr && lengths[i] != 0;
    source.append(texts[i], has_length ? strnlen(texts[i], lengths[i]) : std::strlen(texts[i]));
  }
  add_program(made, {source});
}

void note_binary(cl_program made, const void* bytes, std::size_t size) {
  add_program(made, {.identity = digest_of({static_cast<const char*>(bytes), size})});
}

}  // namespace

std::shared_ptr<const Program> find_program(cl_program handle) {
  const ProgramState* state = Programs::find(handle);
  return state != nullptr && state->built ? state->built : std::make_shared<const Program>();
}

std::string binary_of(cl_program program, cl_device_id device) {
  return cl::binary_through(driver_of(program).clGetProgramInfo, program, device);
}

void hook_programs(Table& table) {
  Programs::count_references<&Table::clRetainProgram, &Table::clReleaseProgram>(table);
  watch<&Table::clCreateProgramWithSource>(
      table, [](cl_program made, auto, auto count, auto texts, auto lengths, auto) {
        note_source(made, count, texts, lengths);
      });
  watch<&Table::clCreateProgramWithBinary>(
      table, [](cl_program made, auto, auto, auto, auto sizes, auto binaries, auto...) {
        note_binary(made, binaries[0], sizes[0]);
      });
  watch<&Table::clCreateProgramWithIL>(table, [](cl_program made, auto, auto bytes, auto size,
                                                 auto) { note_binary(made, bytes, size); });
  watch<&Table::clLinkProgram>(
      table, [](cl_program made, auto, auto, auto, auto, cl_uint count, auto parts, auto...) {
        note_link(made, {parts, count});
      });
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clGetProgramBuildInfo = get_build_info;
}

}  // namespace clvet::capture
