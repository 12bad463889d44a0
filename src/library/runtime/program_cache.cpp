#include "runtime/program_cache.hpp"

#include "cl/query.hpp"

namespace clvet {

ProgramCache::Entry& ProgramCache::entry(const Source& source, const std::string& options) {
  const std::scoped_lock lock(mutex_);
  return entries_[source.hash][options];
}

BuiltKernel& ProgramCache::kernel(const Source& source, const std::string& options,
                                  const char* name, const std::function<cl::Program()>& build) {
  Entry& found = entry(source, options);
  const std::scoped_lock lock(found.mutex);
  if (const auto kernel = found.kernels.find(name); kernel != found.kernels.end()) {
    return kernel->second;
  }
  if (!found.program) {
    found.program = build();
  }
  auto handle = cl::create<cl::Kernel>("clCreateKernel", clCreateKernel, found.program.get(), name);
  const auto max_group_size = cl::query<std::size_t>(clGetKernelWorkGroupInfo, handle.get(),
                                                     device_, CL_KERNEL_WORK_GROUP_SIZE);
  const auto local_bytes = cl::query<cl_ulong>(clGetKernelWorkGroupInfo, handle.get(), device_,
                                               CL_KERNEL_LOCAL_MEM_SIZE);
  BuiltKernel& kernel = found.kernels[name];
  kernel.handle = std::move(handle);
  kernel.max_group_size = max_group_size;
  kernel.local_bytes = local_bytes;
  return kernel;
}

}  // namespace clvet
