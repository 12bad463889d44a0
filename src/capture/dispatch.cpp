#include "capture/dispatch.hpp"

#include <cstring>

namespace clvet::capture {
namespace {

struct HookedDriver {
  Table original = {};
  const HookedDriver* next = nullptr;
};

using HookedDrivers = std::atomic<const HookedDriver*>;

// By the ICD extension, every object begins with a pointer to its driver's table.
Table& table_of(const void* object) {
  return **static_cast<Table* const*>(object);
}

// A driver may copy its table, so it is known by a function that gets no hook.
const HookedDriver* find_driver(const Table& table) {
  const HookedDriver* driver = global<HookedDrivers>();
  while (driver != nullptr && driver->original.clGetDeviceInfo != table.clGetDeviceInfo) {
    driver = driver->next;
  }
  return driver;
}

// The bytes of the table that a driver of this version is sure to have.
std::size_t table_size(const std::string& version) {
  if (version >= "OpenCL 3.0") {
    return offsetof(Table, clSetContextDestructorCallback);
  }
  if (version >= "OpenCL 2.0") {
    return version >= "OpenCL 2.1" ? offsetof(Table, clEnqueueSVMMigrateMem)
                                   : offsetof(Table, clGetKernelSubGroupInfoKHR);
  }
  return version >= "OpenCL 1.2" ? offsetof(Table, clGetDeviceIDsFromD3D11KHR)
                                 : offsetof(Table, clCreateSubDevicesEXT);
}

void make_writable(void* address, std::size_t size) {
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(address) % getpagesize();
  if (mprotect(static_cast<char*>(address) - into_page, into_page + size, PROT_READ | PROT_WRITE) !=
      0) {
    throw std::system_error(errno, std::generic_category(), "a driver's table cannot be changed");
  }
}

// With this tag in two entries, a loader of cl_khr_icd 2.0 would make a table of its own.
void remove_icd2_tag(Table& table) {
  if (reinterpret_cast<std::uint64_t>(table.clGetPlatformIDs) == 0x4F50454E434C3331) {
    table.clGetPlatformIDs = nullptr;
    table.clUnloadCompiler = nullptr;
  }
}

void hook_platform(cl_platform_id platform) {
  Table& table = table_of(platform);
  const std::size_t size =
      table_size(cl::query_text(table.clGetPlatformInfo, platform, CL_PLATFORM_VERSION));
  const auto lock = lock_objects();
  if (find_driver(table) == nullptr) {
    auto* driver = new HookedDriver{.next = global<HookedDrivers>()};
    std::memcpy(&driver->original, &table, size);
    global<HookedDrivers>() = driver;
    ++session().drivers;
  }
  Table hooked = find_driver(table)->original;
  for (const auto hook :
       {hook_memory, hook_programs, hook_kernels, hook_launches, hook_command_buffers}) {
    hook(hooked);
  }
  remove_icd2_tag(hooked);
  make_writable(&table, size);
  auto* entries = reinterpret_cast<void**>(&table);
  for (std::size_t i = 0; i < size / sizeof(void*); ++i) {
    if (entries[i] != nullptr) {
      std::memcpy(&entries[i], reinterpret_cast<void**>(&hooked) + i, sizeof(void*));
    }
  }
}

}  // namespace

const Table& driver_of(const void* object) {
  return find_driver(table_of(object))->original;
}

// `symbol` is the driver's clGetExtensionFunctionAddress.
extern "C" [[gnu::visibility("default")]] void clvet_hook_driver(void* symbol) {
  const auto list_platforms = reinterpret_cast<decltype(&clGetPlatformIDs)>(
      reinterpret_cast<void* (*)(const char*)>(symbol)("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (!join_session() || list_platforms == nullptr ||
      list_platforms(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return;
  }
  contain_errors([&] {
    std::vector<cl_platform_id> platforms(count);
    cl::check(list_platforms(count, platforms.data(), nullptr), "clIcdGetPlatformIDsKHR");
    std::ranges::for_each(platforms, hook_platform);
  });
}

}  // namespace clvet::capture
