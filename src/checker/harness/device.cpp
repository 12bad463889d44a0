#include "harness/device.hpp"

#include <CL/cl_ext.h>

#include <cstdio>

#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet {
namespace {

// `none` is the code with which the call says that its list is empty.
template <class Id, class List>
std::vector<Id> list_ids(const char* call, cl_int none, List list) {
  cl_uint count = 0;
  const cl_int status = list(0, nullptr, &count);
  if (status == none || (status == CL_SUCCESS && count == 0)) {
    return {};
  }
  cl::check(status, call);
  std::vector<Id> ids(count);
  cl::check(list(count, ids.data(), nullptr), call);
  return ids;
}

std::vector<cl_platform_id> platform_ids() {
  return list_ids<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, clGetPlatformIDs);
}

std::vector<cl_device_id> device_ids(cl_platform_id platform) {
  return list_ids<cl_device_id>(
      "clGetDeviceIDs", CL_DEVICE_NOT_FOUND, [&](cl_uint room, cl_device_id* ids, cl_uint* count) {
        return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, count);
      });
}

std::string device_text(cl_device_id device, cl_device_info key) {
  return std::string(trim(cl::query_text(clGetDeviceInfo, device, key)));
}

std::string type_name(cl_device_type type) {
  constexpr std::array<std::pair<cl_device_type, const char*>, 3> names = {
      {{CL_DEVICE_TYPE_CPU, "cpu"},
       {CL_DEVICE_TYPE_GPU, "gpu"},
       {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"}}};
  // A simulator claims every type. Calling it a CPU keeps it from being chosen over a real GPU.
  for (const auto& [bit, name] : names) {
    if ((type & bit) != 0) {
      return name;
    }
  }
  return "other";
}

cl_device_id find_device(const DeviceInfo& info) {
  const auto platforms = platform_ids();
  if (info.platform_in_driver < platforms.size()) {
    const auto devices = device_ids(platforms[info.platform_in_driver]);
    if (info.device_in_platform < devices.size()) {
      return devices[info.device_in_platform];
    }
  }
  throw OpenclError(CL_DEVICE_NOT_FOUND, "clGetDeviceIDs");
}

cl::Context create_context(cl_device_id device) {
  auto* platform = cl::query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
  return cl::create<cl::Context>("clCreateContext", clCreateContext, properties.data(), 1U, &device,
                                 nullptr, nullptr);
}

}  // namespace

std::vector<PlatformInfo> list_platforms() {
  std::vector<PlatformInfo> platforms;
  for (cl_platform_id id : platform_ids()) {
    PlatformInfo platform{.name = cl::query_text(clGetPlatformInfo, id, CL_PLATFORM_NAME)};
    try {
      for (cl_device_id device : device_ids(id)) {
        platform.devices.push_back(
            {.name = device_text(device, CL_DEVICE_NAME),
             .type = type_name(cl::query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE)),
             .vendor = device_text(device, CL_DEVICE_VENDOR),
             .version = device_text(device, CL_DEVICE_VERSION),
             .platform = platform.name,
             .driver_version = device_text(device, CL_DRIVER_VERSION),
             .platform_in_driver = platforms.size(),
             .device_in_platform = platform.devices.size()});
      }
    } catch (const OpenclError& error) {
      platform.problem = error.what();
    }
    platforms.push_back(std::move(platform));
  }
  return platforms;
}

bool is_simulator(const DeviceInfo& device) {
  return device.platform == "Oclgrind";
}

Device::Device(const DeviceInfo& info)
    : id_(find_device(info)),
      context_(create_context(id_)),
      queue_(cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, context(), id_,
                                   cl_command_queue_properties{0})),
      kernels_(context(), id_),
      is_simulator_(clvet::is_simulator(info)) {}

bool Device::is_embedded() const {
  return device_text(id_, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE";
}

bool Device::has_extension(std::string_view name) const {
  return cl::has_extension(id_, std::string(name));
}

int Device::version() const {
  int major = 1;
  int minor = 2;
  std::sscanf(device_text(id_, CL_DEVICE_VERSION).c_str(), "OpenCL %d.%d", &major, &minor);
  return major * 100 + minor * 10;
}

void Device::require_allocation(std::size_t size) const {
  const auto most = info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  if (size > most) {
    throw Skip(fmt::format("it needs a buffer beyond the device's limit of {} MiB", most >> 20));
  }
}

cl::Memory Device::allocate(std::size_t size) const {
  require_allocation(size);
  return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context(),
                                cl_mem_flags{CL_MEM_READ_WRITE}, size, nullptr);
}

void Device::write(cl_mem buffer, std::size_t offset, std::span<const std::byte> bytes) const {
  cl::check(clEnqueueWriteBuffer(queue(), buffer, CL_TRUE, offset, bytes.size(), bytes.data(), 0,
                                 nullptr, nullptr),
            "clEnqueueWriteBuffer");
}

void Device::read(cl_mem buffer, std::size_t offset, std::span<std::byte> bytes) const {
  cl::check(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, offset, bytes.size(), bytes.data(), 0,
                                nullptr, nullptr),
            "clEnqueueReadBuffer");
}

void Device::finish() const {
  cl::check(clFinish(queue()), "clFinish");
}

void Device::require_alive() const {
  std::array<std::byte, 16> bytes{};
  const cl::Memory buffer = allocate(bytes.size());
  write(buffer.get(), 0, bytes);
  read(buffer.get(), 0, bytes);
  finish();
}

}  // namespace clvet
