#include "capture/snapshot.hpp"

#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::capture {
namespace {

using Kind = CapturedArgument::Kind;

// Returns the argument's address space, or 0 if the driver does not say, as for some binaries.
cl_uint read_declaration(cl_kernel kernel, cl_uint index, CapturedArgument& argument) {
  const auto ask = driver_of(kernel).clGetKernelArgInfo;
  cl_uint space = 0;
  if (ask == nullptr || ask(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                            nullptr) != CL_SUCCESS) {
    return 0;
  }
  const auto text = [&](cl_kernel_arg_info key) {
    return ask(kernel, index, key, 0, nullptr, nullptr) == CL_SUCCESS
               ? cl::query_text(ask, kernel, index, key)
               : "";
  };
  if (const std::string name = text(CL_KERNEL_ARG_NAME); user_suite::is_identifier(name)) {
    argument.name = name;
  }
  const std::string type = text(CL_KERNEL_ARG_TYPE_NAME);
  argument.type = trim(type.substr(0, type.find('*')));
  cl_kernel_arg_type_qualifier qualifiers = 0;
  ask(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, nullptr);
  cl_kernel_arg_access_qualifier access = 0;
  ask(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, nullptr);
  argument.is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
  argument.is_read_only =
      space == CL_KERNEL_ARG_ADDRESS_CONSTANT || access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  return space;
}

// The argument gets the memory from its pointer to the end of the allocation.
void point_into_svm(CapturedArgument& argument, const void* pointer) {
  const Memory* whole = find_svm(pointer);
  if (whole == nullptr) {
    throw std::runtime_error(argument.name + " points to memory that is not from clSVMAlloc");
  }
  argument.memory = *whole;
  argument.memory.offset = static_cast<const std::byte*>(pointer) - whole->svm;
  argument.memory.size -= argument.memory.offset;
}

// Needs lock_objects.
Kind classify(CapturedArgument& argument, const SetArgument& set, cl_uint space) {
  using enum SetArgument::Form;
  const bool is_memory = space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                         space == CL_KERNEL_ARG_ADDRESS_CONSTANT || set.form == svm_pointer;
  void* handle = set.as_pointer();
  if (set.form == unset) {
    throw std::runtime_error(argument.name + " was not set, or was set through an extension");
  }
  if (handle == nullptr && is_memory) {
    return Kind::null;
  }
  if (set.form == no_value) {
    return Kind::local;
  }
  if (set.form == svm_pointer) {
    point_into_svm(argument, handle);
    return Kind::memory;
  }
  // Drivers do not agree on the address space of an image or a sampler.
  if (const Memory* memory = find_memory(static_cast<cl_mem>(handle))) {
    argument.object = static_cast<cl_mem>(handle);
    argument.memory = *memory;
    return Kind::memory;
  }
  if (Samplers::find(static_cast<cl_sampler>(handle)) != nullptr) {
    return Kind::sampler;
  }
  if (is_memory || argument.type.starts_with("image") || argument.type == "queue_t" ||
      argument.type == "sampler_t") {
    throw std::runtime_error(argument.name +
                             " is a pipe, a queue, an extension's object or one that was released");
  }
  return Kind::value;
}

CapturedArgument describe_argument(cl_kernel kernel, cl_uint index, const SetArgument& set) {
  CapturedArgument argument = {
      .name = fmt::format("argument_{}", index), .size = set.size, .bytes = set.bytes};
  const cl_uint space = read_declaration(kernel, index, argument);
  auto lock = lock_objects();
  argument.kind = classify(argument, set, space);
  lock.unlock();
  argument.is_read_only = argument.is_read_only || (argument.memory.flags & CL_MEM_READ_ONLY) != 0;
  if (argument.kind == Kind::sampler) {
    const auto setting = [&](cl_sampler_info key) {
      return cl::query<cl_uint>(driver_of(kernel).clGetSamplerInfo,
                                static_cast<cl_sampler>(set.as_pointer()), key);
    };
    argument.sampler = {setting(CL_SAMPLER_FILTER_MODE), setting(CL_SAMPLER_ADDRESSING_MODE),
                        setting(CL_SAMPLER_NORMALIZED_COORDS)};
  }
  return argument;
}

// A kernel may reach back from a pointer into the middle of an allocation.
void add_whole_allocations(std::vector<CapturedArgument>& arguments) {
  const auto lock = lock_objects();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Memory* whole = find_svm(arguments[i].memory.svm);
    const auto is_whole = [&](const CapturedArgument& other) {
      return other.memory.storage == whole->storage && other.memory.size == whole->size;
    };
    if (whole != nullptr && std::ranges::none_of(arguments, is_whole)) {
      CapturedArgument added = arguments[i];
      added.name += "_allocation";
      added.memory = *whole;
      added.is_passed = false;
      arguments.push_back(added);
    }
  }
}

void require_within_limit(const std::vector<CapturedArgument>& arguments) {
  std::map<std::pair<const Storage*, std::size_t>, std::size_t> distinct;
  for (const CapturedArgument& argument : arguments) {
    distinct[{argument.memory.storage.get(), argument.memory.offset}] = argument.memory.size;
  }
  std::uint64_t bytes = 0;
  for (const auto& [place, size] : distinct) {
    bytes += size;
  }
  if (bytes > session().limits.bytes) {
    throw std::runtime_error("its data alone is beyond the capture's --limit");
  }
}

// Whether a source may have a variable that outlives a launch. It is not preprocessed.
bool may_declare_variable(const std::string& source) {
  std::string code;
  for (const std::string& line : split(user_suite::logical_lines(source), '\n')) {
    code += trim(line).starts_with('#') ? "" : line + "\n";
  }
  std::string statement;
  int depth = 0;
  for (const char letter : code) {
    if (letter != ';' && letter != '{' && letter != '}') {
      statement += letter;
      continue;
    }
    const Strings words = user_suite::words_in(statement);
    const auto has = [&](const char* word) { return contains(words, word); };
    // A lone word ends a typedef, and a bracket ends a function's head.
    const bool is_declaration =
        depth == 0 && (contains(statement, '=') ||
                       (letter == ';' && words.size() > 1 && !trim(statement).ends_with(')')));
    if ((is_declaration || (depth > 0 && has("static"))) &&
        std::ranges::none_of(std::array{"typedef", "const", "__const", "constant", "__constant"},
                             has)) {
      return true;
    }
    depth += (letter == '{' ? 1 : 0) - (letter == '}' ? 1 : 0);
    statement.clear();
  }
  return false;
}

// Both came with OpenCL C 2.0, and a replay would have neither.
void require_no_hidden_state(const Snapshot& snapshot, cl_program handle) {
  const Program& program = *snapshot.kernel.program;
  if (program.options.find("-cl-std=CL1") != std::string::npos ||
      program.options.find("-cl-std=") == std::string::npos) {
    return;
  }
  std::size_t bytes = 0;
  driver_of(handle).clGetProgramBuildInfo(handle, snapshot.device_id,
                                          CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof bytes,
                                          &bytes, nullptr);
  // Some drivers count constants too.
  const auto has_variable = [](const auto& file) { return may_declare_variable(file.second); };
  if (bytes > 0 && (program.files.empty() || std::ranges::any_of(program.files, has_variable))) {
    throw std::runtime_error("its program has global variables, which the host cannot read");
  }
  for (const auto& [path, text] : program.files) {
    if (user_suite::without_comments(text).find("get_default_queue") != std::string::npos) {
      throw std::runtime_error("its program enqueues kernels from the device");
    }
  }
}

// The launch may already be waiting in the program's queue, so this takes a queue of its own.
void read_svm(const Snapshot& snapshot, CapturedArgument& argument) {
  const Table& driver = driver_of(snapshot.context);
  argument.bytes.resize(argument.memory.size);
  cl_int status = CL_SUCCESS;
  cl_command_queue queue =
      driver.clCreateCommandQueue(snapshot.context, snapshot.device_id, 0, &status);
  cl::check(status, "clCreateCommandQueue");
  status = driver.clEnqueueSVMMemcpy(queue, CL_TRUE, argument.bytes.data(), argument.memory.svm,
                                     argument.memory.size, 0, nullptr, nullptr);
  driver.clReleaseCommandQueue(queue);
  cl::check(status, "reading shared virtual memory");
}

// The host may not read such an object, but it may read a copy.
cl_event read_through_copy(const EnqueueCall& call, CapturedArgument& argument) {
  const Table& driver = driver_of(call.queue);
  const std::size_t size = argument.bytes.size();
  cl_int status = CL_SUCCESS;
  cl_mem copy = driver.clCreateBuffer(
      cl::query<cl_context>(driver.clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT),
      CL_MEM_READ_WRITE, size, nullptr, &status);
  cl::check(status, "clCreateBuffer");
  constexpr std::array<std::size_t, 3> origin = {};
  cl_event copied = nullptr;
  cl_event read = nullptr;
  status = argument.memory.image
               ? driver.clEnqueueCopyImageToBuffer(call.queue, argument.object, copy, origin.data(),
                                                   argument.memory.image->extents.data(), 0,
                                                   call.wait_count, call.waits, &copied)
               : driver.clEnqueueCopyBuffer(call.queue, argument.object, copy, 0, 0, size,
                                            call.wait_count, call.waits, &copied);
  if (status == CL_SUCCESS) {
    status = driver.clEnqueueReadBuffer(call.queue, copy, CL_FALSE, 0, size, argument.bytes.data(),
                                        1, &copied, &read);
    driver.clReleaseEvent(copied);
  }
  driver.clReleaseMemObject(copy);
  cl::check(status, "copying an argument");
  return read;
}

cl_event enqueue_read(const EnqueueCall& call, CapturedArgument& argument) {
  const Table& driver = driver_of(call.queue);
  const Memory& memory = argument.memory;
  argument.bytes.resize(memory.size);
  char* to = argument.bytes.data();
  if (memory.svm == nullptr &&
      (memory.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
    return read_through_copy(call, argument);
  }
  constexpr std::array<std::size_t, 3> origin = {};
  cl_event read = nullptr;
  cl_int status = CL_SUCCESS;
  if (memory.svm != nullptr) {
    status = driver.clEnqueueSVMMemcpy(call.queue, CL_FALSE, to, memory.svm + memory.offset,
                                       memory.size, call.wait_count, call.waits, &read);
  } else if (memory.image) {
    status = driver.clEnqueueReadImage(call.queue, argument.object, CL_FALSE, origin.data(),
                                       memory.image->extents.data(), 0, 0, to, call.wait_count,
                                       call.waits, &read);
  } else {
    status = driver.clEnqueueReadBuffer(call.queue, argument.object, CL_FALSE, 0, memory.size, to,
                                        call.wait_count, call.waits, &read);
  }
  cl::check(status, "reading an argument");
  return read;
}

}  // namespace

void describe_launch(const EnqueueCall& call, Snapshot& snapshot) {
  const Table& driver = driver_of(call.queue);
  const auto device =
      cl::query<cl_device_id>(driver.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
  snapshot.device_id = device;
  snapshot.context =
      cl::query<cl_context>(driver.clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT);
  snapshot.device = trim(cl::query_text(driver.clGetDeviceInfo, device, CL_DEVICE_NAME));
  snapshot.driver = trim(cl::query_text(driver.clGetDeviceInfo, device, CL_DRIVER_VERSION));
  const auto sizes = [&](const std::size_t* first) {
    return std::vector(first, first + (first != nullptr ? call.rank : 0));
  };
  snapshot.offset = sizes(call.offset);
  snapshot.global = sizes(call.global);
  snapshot.local = sizes(call.local);

  std::vector<SetArgument>& set = snapshot.kernel.arguments;
  set.resize(cl::query<cl_uint>(driver.clGetKernelInfo, call.kernel, CL_KERNEL_NUM_ARGS));
  for (cl_uint i = 0; i < set.size(); ++i) {
    snapshot.arguments.push_back(describe_argument(call.kernel, i, set[i]));
  }
  add_whole_allocations(snapshot.arguments);
  require_within_limit(snapshot.arguments);
  const auto program =
      cl::query<cl_program>(driver.clGetKernelInfo, call.kernel, CL_KERNEL_PROGRAM);
  require_no_hidden_state(snapshot, program);
  if (snapshot.kernel.program->sources.empty()) {
    snapshot.binary = binary_of(program, device);
    if (snapshot.binary.empty()) {
      throw std::runtime_error("its program has neither a source nor a binary");
    }
  }
}

void follow_pointers(Snapshot& snapshot) {
  // A replay gives each of them two guard zones, and tries each for every word that it moves.
  constexpr std::size_t most_allocations = 256;
  std::vector<CapturedArgument>& arguments = snapshot.arguments;
  std::size_t count = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool may_hold_pointers =
        arguments[i].kind == Kind::value ||
        (arguments[i].kind == Kind::memory && !arguments[i].memory.image);
    for (const Memory& memory :
         svm_pointed_to(may_hold_pointers ? arguments[i].bytes : std::string_view())) {
      if (std::ranges::any_of(arguments, [&](const CapturedArgument& other) {
            return other.memory.storage == memory.storage;
          })) {
        continue;
      }
      if (++count > most_allocations) {
        throw std::runtime_error(
            fmt::format("its pointers lead to more than {} allocations", most_allocations));
      }
      arguments.push_back({.name = fmt::format("svm_allocation_{}", count),
                           .kind = Kind::memory,
                           .memory = memory,
                           .is_passed = false});
      require_within_limit(arguments);
      read_svm(snapshot, arguments.back());
    }
  }
  if (std::ranges::count(arguments, Kind::memory, &CapturedArgument::kind) == 0) {
    throw std::runtime_error("it takes no buffer or image, so it has no result to judge");
  }
}

bool may_write_unwritten(const CapturedArgument& argument) {
  const Memory& memory = argument.memory;
  if (argument.kind != Kind::memory || (memory.image && argument.is_read_only) ||
      memory.storage->unwritten.elements(static_cast<std::ptrdiff_t>(memory.offset), memory.size, 1)
          .empty()) {
    return false;
  }
  return !(argument.is_const || argument.is_read_only) || memory.storage->writers.empty();
}

void enqueue_reads(const EnqueueCall& call, Snapshot& snapshot) {
  for (CapturedArgument& argument : snapshot.arguments) {
    if (argument.kind == Kind::memory) {
      snapshot.reads.push_back(enqueue_read(call, argument));
    }
  }
}

}  // namespace clvet::capture
