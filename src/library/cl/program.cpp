#include "cl/program.hpp"

#include "cl/query.hpp"

namespace clvet::cl {
namespace {

Program built(Program program, cl_device_id device, const std::string& options) {
  const cl_int status =
      clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    // A build that was refused before it began may have no log to ask for.
    const bool has_log = clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, 0,
                                               nullptr, nullptr) == CL_SUCCESS;
    throw OpenclError(
        status, "clBuildProgram",
        has_log ? query_text(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG)
                : "");
  }
  return program;
}

}  // namespace

Program build_program(cl_context context, cl_device_id device, std::string_view source,
                      const std::string& options) {
  const char* text = source.data();
  const std::size_t length = source.size();
  return built(create<Program>("clCreateProgramWithSource", clCreateProgramWithSource, context, 1U,
                               &text, &length),
               device, options);
}

Program build_binary(cl_context context, cl_device_id device, const std::string& binary,
                     const std::string& options) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t length = binary.size();
  return built(create<Program>("clCreateProgramWithBinary", clCreateProgramWithBinary, context, 1U,
                               &device, &length, &bytes, nullptr),
               device, options);
}

std::string binary_of(cl_program program, cl_device_id device) {
  return binary_through(clGetProgramInfo, program, device);
}

cl_program KernelCache::program(std::string_view source, const std::string& options,
                                const std::function<Program()>& build) {
  auto& by_source = programs_[options];
  auto found = by_source.find(source);
  if (found == by_source.end()) {
    Program program = build ? build() : build_program(context_, device_, source, options);
    found = by_source.emplace(source, std::move(program)).first;
  }
  return found->second.get();
}

cl_kernel KernelCache::kernel(std::string_view source, const std::string& options,
                              const std::string& name) {
  cl_program built = program(source, options);
  Kernel& kernel = kernels_[{built, name}];
  if (!kernel) {
    kernel = create<Kernel>("clCreateKernel", clCreateKernel, built, name.c_str());
  }
  return kernel.get();
}

void enqueue(cl_command_queue queue, cl_kernel kernel, const Grid& grid, const Events& events) {
  const std::array global = {divide_up(grid.items[0], grid.group[0]) * grid.group[0],
                             divide_up(grid.items[1], grid.group[1]) * grid.group[1]};
  check(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, global.data(), grid.group.data(),
                               static_cast<cl_uint>(events.wait_for.size()),
                               events.wait_for.empty() ? nullptr : events.wait_for.data(),
                               events.done),
        "clEnqueueNDRangeKernel");
}

std::size_t fit_group(cl_kernel kernel, cl_device_id device, std::size_t wanted) {
  const auto most =
      query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  while (wanted > most && wanted > 1) {
    wanted /= 2;
  }
  return wanted;
}

}  // namespace clvet::cl
