// A command buffer of cl_khr_command_buffer runs its commands with no call that has a hook. They
// are not captured, so they are named, and what they may write counts as written.
#include "capture/kernels.hpp"
#include "capture/memory.hpp"

namespace clvet::capture {
namespace {

// The extension's functions are not in the dispatch table, and its types differ between headers.
using ExtensionFunctions = std::map<std::pair<const Table*, void*>, void*>;  // by driver and hook

template <class Function>
Function* function_behind(Function* hook, const void* object) {
  const auto lock = lock_objects();
  return reinterpret_cast<Function*>(
      global<ExtensionFunctions>()[{&driver_of(object), reinterpret_cast<void*>(hook)}]);
}

void* create_command_buffer(cl_uint count, const cl_command_queue* queues, const void* properties,
                            cl_int* status) {
  const bool has_queue = count > 0 && queues != nullptr;
  if (auto* create = has_queue && queues[0] != nullptr
                         ? function_behind(create_command_buffer, queues[0])
                         : nullptr) {
    void* made = create(count, queues, properties, status);
    const auto lock = lock_objects();
    count_all_as_written();
    return made;
  }
  if (status != nullptr) {
    *status = has_queue ? CL_INVALID_COMMAND_QUEUE : CL_INVALID_VALUE;
  }
  return nullptr;
}

cl_int record_launch(void* buffer, cl_command_queue queue, const void* properties, cl_kernel kernel,
                     cl_uint rank, const std::size_t* offset, const std::size_t* global_size,
                     const std::size_t* local_size, cl_uint wait_count, const cl_uint* waits,
                     cl_uint* sync_point, void* handle) {
  auto* record = kernel != nullptr ? function_behind(record_launch, kernel) : nullptr;
  if (record == nullptr) {
    return CL_INVALID_KERNEL;
  }
  contain_errors([&] {
    note_omission(
        cl::query_text(driver_of(kernel).clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) +
        ": its launches in a command buffer");
  });
  return record(buffer, queue, properties, kernel, rank, offset, global_size, local_size,
                wait_count, waits, sync_point, handle);
}

void* get_extension_function(cl_platform_id platform, const char* name) {
  const Table& driver = driver_of(platform);
  void* function = driver.clGetExtensionFunctionAddressForPlatform(platform, name);
  for (const auto& [hooked, hook] :
       {std::pair("clCreateCommandBufferKHR", reinterpret_cast<void*>(create_command_buffer)),
        std::pair("clCommandNDRangeKernelKHR", reinterpret_cast<void*>(record_launch))}) {
    if (function != nullptr && std::string_view(name) == hooked) {
      const auto lock = lock_objects();
      global<ExtensionFunctions>()[{&driver, hook}] = function;
      return hook;
    }
  }
  return function;
}

}  // namespace

void hook_command_buffers(Table& table) {
  table.clGetExtensionFunctionAddressForPlatform = get_extension_function;
}

}  // namespace clvet::capture
