#include "suites/user/layout.hpp"

#include "suites/user/kernel.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// A format of the type's name and of more statements. It follows the user's program.
constexpr std::string_view layout_kernel =
#include "layout.cl.in.inc"
    ;
// A format of the type's name, of its initializers and of their count.
constexpr std::string_view padding_kernel =
#include "padding.cl.in.inc"
    ;

std::vector<cl_uint> run_query(Device& device, cl_program program, const char* name,
                               std::size_t count) {
  const auto kernel = cl::create<cl::Kernel>("clCreateKernel", clCreateKernel, program, name);
  std::vector<cl_uint> answers(count);
  const cl::Memory buffer = device.allocate(count * sizeof(cl_uint));
  cl::set_arguments(kernel.get(), buffer.get());
  cl::enqueue(device.queue(), kernel.get(), {{1, 1}, {1, 1}});
  device.read(buffer.get(), 0, std::as_writable_bytes(std::span(answers)));
  return answers;
}

// Returns the type's size, and then the offset and the size of each designator. Throws BuildError.
std::vector<cl_uint> ask_compiler(Device& device, const TestFile& file, const KernelLaunch& call,
                                  const std::string& type, const Strings& designators) {
  std::string statements;
  std::size_t count = 1;
  for (const std::string& designator : designators) {
    statements += fmt::format(
        "  clvet_answers[{1}] = CLVET_OFFSET((*clvet_value){0});\n"
        "  clvet_answers[{2}] = sizeof((*clvet_value){0});\n",
        designator, count, count + 1);
    count += 2;
  }
  cl_program program =
      program_of(device, file, call, fmt::format(fmt::runtime(layout_kernel), type, statements));
  return run_query(device, program, "clvet_layout", count);
}

// The first launch that takes the argument, since its program has the type.
const KernelLaunch& launch_with(const FileProblem& problem, std::size_t slot) {
  const LaunchList& other = problem.reference ? *problem.reference : problem.subject;
  for (const LaunchList* list : {&problem.subject, &other}) {
    for (const KernelLaunch& call : list->launches) {
      if (contains(call.written->arguments, slot)) {
        return call;
      }
    }
  }
  return problem.subject.launches.front();
}

void apply_layout(Device& device, FileProblem& problem, std::size_t index) {
  Slot& structure = problem.slots[index];
  const KernelLaunch& call = launch_with(problem, index);
  program_of(device, *problem.file, call);
  const auto first = problem.slots.begin() + static_cast<std::ptrdiff_t>(index) + 1;
  const std::span fields(first, std::find_if(first, problem.slots.end(),
                                             [](const Slot& one) { return !one.written->field; }));
  Strings designators;
  for (const Slot& field : fields) {
    std::ranges::copy(field.written->field->designators, std::back_inserter(designators));
  }
  std::vector<cl_uint> answers;
  try {
    answers = ask_compiler(device, *problem.file, call, structure.type_name, designators);
  } catch (const BuildError& error) {
    structure.written->type.refuse(
        fmt::format("the program of {} has no type '{}' with all the fields of [structs]: {}",
                    call.kernel, structure.type_name, first_error(error.failure.got)));
  }
  structure.stride = answers.front();
  auto answer = answers.begin() + 1;
  for (Slot& field : fields) {
    std::vector<std::size_t> offsets(field.written->field->designators.size());
    const std::size_t size =
        field.type.lanes / offsets.size() / field.declared.lanes * field.declared.stored_size();
    for (std::size_t& offset : offsets) {
      offset = *answer++;
      if (const cl_uint real_size = *answer++; real_size != size) {
        field.written->type.refuse(
            fmt::format("it has {}, and in the kernel's {} that field has {}",
                        counted(size, "byte"), structure.type_name, real_size));
      }
    }
    field.stride = structure.stride;
    place_field(field, offsets);
  }
}

}  // namespace

void apply_layouts(Device& device, FileProblem& problem) {
  for (std::size_t i = 0; i < problem.slots.size(); ++i) {
    try {
      if (problem.slots[i].written->is_structure) {
        apply_layout(device, problem, i);
      }
    } catch (const BuildError&) {
      // The launch meets the same error, and makes a finding of it.
    }
  }
}

// C lets one flat list initialize every number of a structure, whatever its fields are called, and
// compilers ignore the rest of the list. No byte of this number is 0 in any type but `half`, so the
// bytes that are 0 are the padding.
std::vector<bool> find_padding(Device& device, const FileProblem& problem, std::size_t slot) {
  constexpr std::size_t largest_size = 4096;
  const KernelLaunch& call = launch_with(problem, slot);
  const std::vector<DeclaredArgument> declared =
      declared_arguments(build_kernel(device, problem, call).get());
  const auto position = static_cast<std::size_t>(std::ranges::find(call.written->arguments, slot) -
                                                 call.written->arguments.begin());
  if (position >= declared.size() || ElementType::named(declared[position].type) ||
      call.written->sources->is_binary) {
    return {};
  }
  try {
    cl_program program = program_of(
        device, *problem.file, call,
        fmt::format(fmt::runtime(padding_kernel), declared[position].type,
                    join(Strings(largest_size, "0x7172737475767778"), ",\n"), largest_size));
    const std::vector<cl_uint> answers =
        run_query(device, program, "clvet_padding", 1 + largest_size);
    // The byte after the value shows that the compiler has laid the constant out as it should.
    const std::size_t size = answers.front();
    std::vector<bool> is_padding(size < largest_size && answers[1 + size] == 0x78 ? size : 0);
    for (std::size_t byte = 0; byte < is_padding.size(); ++byte) {
      is_padding[byte] = answers[1 + byte] == 0;
    }
    return is_padding;
  } catch (const std::exception&) {
    // The type is `void`, or the compiler does not take the query.
    return {};
  }
}

std::optional<std::size_t> size_of_type(Device& device, const TestFile& file,
                                        const KernelLaunch& call, const std::string& type) {
  try {
    return ask_compiler(device, file, call, type, {}).front();
  } catch (const BuildError&) {
    return std::nullopt;
  }
}

}  // namespace clvet::user_suite
