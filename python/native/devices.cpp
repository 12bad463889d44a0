// Lists the devices, and opens the queue on which numpy arrays are worked.
#include "bindings.hpp"
#include "cl/handle.hpp"
#include "cl/ids.hpp"
#include "cl/query.hpp"

namespace clvet::python {
namespace {

// The first listing loads the drivers, which is slow.
template <class Id, class... Arguments>
std::vector<Id> list_without_gil(Arguments... arguments) {
  const nb::gil_scoped_release release;
  return cl::list_ids<Id>(arguments...);
}

// For each device: its handle, whether it is a GPU, whether it is a CPU, its name and platform.
nb::list devices() {
  nb::list found;
  for (cl_platform_id platform : list_without_gil<cl_platform_id>(clGetPlatformIDs)) {
    for (cl_device_id device : list_without_gil<cl_device_id>(clGetDeviceIDs, platform,
                                                              cl_device_type{CL_DEVICE_TYPE_ALL})) {
      const auto type = cl::query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE);
      found.append(
          nb::make_tuple(reinterpret_cast<std::intptr_t>(device), (type & CL_DEVICE_TYPE_GPU) != 0,
                         (type & CL_DEVICE_TYPE_CPU) != 0,
                         cl::query_text(clGetDeviceInfo, device, CL_DEVICE_NAME).c_str(),
                         cl::query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME).c_str()));
    }
  }
  return found;
}

// The queue and its context last as long as the process.
std::intptr_t open_queue(std::intptr_t handle) {
  const nb::gil_scoped_release release;
  auto* device = reinterpret_cast<cl_device_id>(handle);
  auto context = cl::create<cl::Context>("clCreateContext", clCreateContext, nullptr, 1U, &device,
                                         nullptr, nullptr);
  auto queue = cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue,
                                     context.release(), device, cl_command_queue_properties{0});
  return reinterpret_cast<std::intptr_t>(queue.release());
}

}  // namespace

void bind_devices(nb::module_& module) {
  module.def("devices", devices);
  module.def("open_queue", open_queue);
  module.def("release_kernels", [] {
    const nb::gil_scoped_release release;
    release_kernels();
  });
}

}  // namespace clvet::python
