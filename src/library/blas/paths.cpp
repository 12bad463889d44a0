#include "blas/paths.hpp"

#include <CL/cl_ext.h>

#include <algorithm>

#include "cl/query.hpp"

namespace clvet::blas {
namespace {

constexpr std::array<std::string_view, 4> names = {"cpu", "gpu", "ampere", "hopper"};

Path best_path(const DeviceKernels& device) {
  if (!device.is_nvidia) {
    return device.has_vector_units ? Path::cpu : Path::gpu;
  }
  const auto major =
      cl::query<cl_uint>(clGetDeviceInfo, device.device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
  // Later generations have no wgmma.
  return major == 9 ? Path::hopper : (major >= 8 ? Path::ampere : Path::gpu);
}

Path first_path(const DeviceKernels& device) {
  const char* wanted = std::getenv("CLVET_BLAS_PATH");
  if (wanted == nullptr || *wanted == '\0') {
    return best_path(device);
  }
  const auto* found = std::ranges::find(names, wanted);
  if (found == names.end()) {
    throw ArgumentError("CLVET_BLAS_PATH",
                        "it must be cpu, gpu, ampere or hopper, not '" + std::string(wanted) + "'");
  }
  return static_cast<Path>(found - names.begin());
}

}  // namespace

const char* name_of(Path path) {
  return names.at(static_cast<std::size_t>(path)).data();
}

Path select_path(DeviceKernels& device) {
  const std::scoped_lock lock(device.path_mutex);
  if (!device.blas_path) {
    device.blas_path = first_path(device);
  }
  return *device.blas_path;
}

Path fall_back(DeviceKernels& device, Path failed, const OpenclError& error) {
  const Path next = failed == Path::hopper ? Path::ampere : Path::gpu;
  device.warnings.add(std::string("the ") + name_of(failed) + " path did not build, so the " +
                          name_of(next) + " path runs",
                      error.what());
  const std::scoped_lock lock(device.path_mutex);
  // Another thread may already have fallen back further.
  if (device.blas_path == failed) {
    device.blas_path = next;
  }
  return next;
}

Path current_path(cl_command_queue queue) {
  return select_path(*kernels_for(queue));
}

void set_path(cl_command_queue queue, Path path) {
  if (static_cast<std::size_t>(path) >= names.size()) {
    throw ArgumentError("path", "it is none of the enumerators");
  }
  const auto device = kernels_for(queue);
  const std::scoped_lock lock(device->path_mutex);
  device->blas_path = path;
}

}  // namespace clvet::blas
