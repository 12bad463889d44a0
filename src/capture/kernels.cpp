#include "capture/kernels.hpp"

#include <fnmatch.h>

#include "numeric/bytes.hpp"

namespace clvet::capture {
namespace {

bool is_wanted(const std::string& kernel) {
  return std::ranges::any_of(split(session().limits.kernels.data(), ','),
                             [&](const std::string& pattern) {
                               return fnmatch(pattern.c_str(), kernel.c_str(), FNM_CASEFOLD) == 0;
                             });
}

void add_kernel(cl_kernel handle, cl_program its_program, const std::string& name) {
  const auto lock = lock_objects();
  const std::shared_ptr<const Program> program = find_program(its_program);
  // Libraries make a new object for each launch, so the counts outlive it.
  const auto [counts, is_new] =
      global<std::unordered_map<std::string, LaunchCounts>>().try_emplace(program->identity + name);
  if (is_new) {
    counts->second.is_wanted = is_wanted(name);
  }
  Kernels::add(handle, {name, program, &counts->second});
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count_out) {
  const Table& driver = driver_of(program);
  cl_uint own_count = 0;
  cl_uint* count = count_out != nullptr ? count_out : &own_count;
  const cl_int status = driver.clCreateKernelsInProgram(program, room, kernels, count);
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *count; ++i) {
    contain_errors([&] {
      add_kernel(kernels[i], program,
                 cl::query_text(driver.clGetKernelInfo, kernels[i], CL_KERNEL_FUNCTION_NAME));
    });
  }
  return status;
}

// OpenCL forbids two threads to use a kernel while one sets an argument, so this needs no lock.
void note_argument(cl_kernel handle, cl_uint index, SetArgument::Form form, std::size_t size,
                   const void* value) {
  if (Kernel* kernel = Kernels::find_held(handle)) {
    if (index >= kernel->arguments.size()) {
      kernel->arguments.resize(index + 1);
    }
    SetArgument& argument = kernel->arguments[index];
    argument.form = form;
    argument.size = size;
    argument.bytes.resize(value != nullptr ? size : 0);
    std::copy_n(static_cast<const char*>(value), argument.bytes.size(), argument.bytes.data());
  }
}

}  // namespace

void* SetArgument::as_pointer() const {
  return bytes.size() == sizeof(void*)
             ? load<void*>(reinterpret_cast<const std::byte*>(bytes.data()))
             : nullptr;
}

void hook_kernels(Table& table) {
  using enum SetArgument::Form;
  Kernels::count_references<&Table::clRetainKernel, &Table::clReleaseKernel>(table);
  watch<&Table::clCreateKernel>(table, [](cl_kernel made, cl_program program, const char* name,
                                          auto) { add_kernel(made, program, name); });
  table.clCreateKernelsInProgram = create_kernels;
  watch<&Table::clCloneKernel>(table, [](cl_kernel made, cl_kernel original, auto) {
    const auto lock = lock_objects();
    if (const Kernel* kernel = Kernels::find(original)) {
      Kernels::add(made, *kernel);
    }
  });
  watch<&Table::clSetKernelArg>(
      table, [](auto, cl_kernel kernel, cl_uint index, std::size_t size, const void* bytes) {
        note_argument(kernel, index, bytes != nullptr ? value : no_value, size, bytes);
      });
  watch<&Table::clSetKernelArgSVMPointer>(
      table, [](auto, cl_kernel kernel, cl_uint index, const void* pointer) {
        note_argument(kernel, index, svm_pointer, sizeof pointer, &pointer);
      });

  Samplers::count_references<&Table::clRetainSampler, &Table::clReleaseSampler>(table);
  const auto add_sampler = [](cl_sampler made, auto...) {
    const auto lock = lock_objects();
    Samplers::add(made, true);
  };
  watch<&Table::clCreateSampler>(table, add_sampler);
  watch<&Table::clCreateSamplerWithProperties>(table, add_sampler);
}

}  // namespace clvet::capture
