#include "kernels/blas/paths.hpp"

#include <CL/cl_ext.h>

#include <algorithm>

#include "cl/query.hpp"

namespace clvet::blas {
namespace {

constexpr std::array<std::string_view, 4> names = {"cpu", "gpu", "ampere", "hopper"};

Path best_path(const DeviceKernels& device) {
  const std::string extensions =
      cl::query_text(clGetDeviceInfo, device.device, CL_DEVICE_EXTENSIONS);
  if (extensions.find("cl_nv_device_attribute_query") == std::string::npos) {
    return device.has_vector_units ? Path::cpu : Path::gpu;
  }
  const auto major =
      cl::query<cl_uint>(clGetDeviceInfo, device.device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
  // Later generations have no wgmma.
  return major == 9 ? Path::hopper : (major >= 8 ? Path::ampere : Path::gpu);
}

}  // namespace

const char* name_of(Path path) {
  return names.at(static_cast<std::size_t>(path)).data();
}

void settle_path(DeviceKernels& device) {
  if (device.blas_path) {
    return;
  }
  const char* wanted = std::getenv("CLVET_BLAS_PATH");
  if (wanted == nullptr || *wanted == '\0') {
    device.blas_path = best_path(device);
    return;
  }
  const auto* found = std::ranges::find(names, wanted);
  if (found == names.end()) {
    throw ArgumentError("CLVET_BLAS_PATH",
                        "it must be cpu, gpu, ampere or hopper, not '" + std::string(wanted) + "'");
  }
  device.blas_path = static_cast<Path>(found - names.begin());
}

void give_way(DeviceKernels& device, const OpenclError& error) {
  const Path failed = *device.blas_path;
  device.blas_path = failed == Path::hopper ? Path::ampere : Path::gpu;
  device.warnings.add(std::string("the ") + name_of(failed) + " path did not build, so the " +
                          name_of(*device.blas_path) + " path runs",
                      error.what());
}

Path current_path(cl_command_queue queue) {
  const auto device = kernels_for(queue);
  const std::scoped_lock lock(device->mutex);
  settle_path(*device);
  return *device->blas_path;
}

void set_path(cl_command_queue queue, Path path) {
  if (static_cast<std::size_t>(path) >= names.size()) {
    throw ArgumentError("path", "it is none of the enumerators");
  }
  const auto device = kernels_for(queue);
  const std::scoped_lock lock(device->mutex);
  device->blas_path = path;
}

}  // namespace clvet::blas
