#include "compat/cblas_device.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iterator>
#include <vector>

#include "cl/ids.hpp"
#include "cl/query.hpp"
#include "compat/cblas_fork.hpp"

namespace clvet::compat {
namespace {

struct Candidate {
  cl_device_id id;
  cl_device_type type;
  std::string index;  // "P:D"
  std::string name;
  std::string platform;
};

using Candidates = std::vector<Candidate>;

Candidates all_devices() {
  Candidates found;
  const auto platforms = cl::list_ids<cl_platform_id>(clGetPlatformIDs);
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    const auto devices = cl::list_ids<cl_device_id>(clGetDeviceIDs, platforms[p],
                                                    cl_device_type{CL_DEVICE_TYPE_ALL});
    for (std::size_t d = 0; d < devices.size(); ++d) {
      found.push_back({devices[d],
                       cl::query<cl_device_type>(clGetDeviceInfo, devices[d], CL_DEVICE_TYPE),
                       std::to_string(p) + ":" + std::to_string(d),
                       cl::query_text(clGetDeviceInfo, devices[d], CL_DEVICE_NAME),
                       cl::query_text(clGetPlatformInfo, platforms[p], CL_PLATFORM_NAME)});
    }
  }
  return found;
}

// Returns the text trimmed and in lower case.
std::string normalized(std::string text) {
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

template <class Predicate>
Candidates filtered(const Candidates& devices, Predicate predicate) {
  Candidates found;
  std::copy_if(devices.begin(), devices.end(), std::back_inserter(found), predicate);
  return found;
}

Candidates matches(const Candidates& devices, const std::string& wanted) {
  if (wanted.empty() || wanted == "gpu" || wanted == "cpu") {
    const cl_device_type type = wanted == "cpu" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    Candidates found = filtered(devices, [&](const Candidate& c) { return (c.type & type) != 0; });
    if (found.empty() && wanted.empty()) {
      found = devices;
    }
    return found.empty() ? found : Candidates{found.front()};
  }
  const Candidates whole = filtered(devices, [&](const Candidate& c) {
    return c.index == wanted || normalized(c.name) == wanted;
  });
  return !whole.empty() ? whole : filtered(devices, [&](const Candidate& c) {
    return normalized(c.name + "\n" + c.platform).find(wanted) != std::string::npos;
  });
}

Candidate choose() {
  const Candidates devices = all_devices();
  if (devices.empty()) {
    throw std::runtime_error("there is no OpenCL device; `clvet devices` may tell why");
  }
  const char* variable = std::getenv("CLVET_CBLAS_DEVICE");
  const std::string wanted = normalized(variable != nullptr ? variable : "");
  const Candidates found = matches(devices, wanted);
  if (found.size() == 1) {
    return found.front();
  }
  std::string message = "CLVET_CBLAS_DEVICE is '" + wanted + "', which matches " +
                        (found.empty() ? "none" : "more than one") + " of these:";
  for (const Candidate& device : devices) {
    message += "\n  " + device.index + "  " + device.name + " (" + device.platform + ")";
  }
  throw std::runtime_error(message);
}

CblasDevice open() {
  const Candidate device = choose();
  auto context = cl::create<cl::Context>("clCreateContext", clCreateContext, nullptr, 1U,
                                         &device.id, nullptr, nullptr);
  auto queue = cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, context.get(),
                                     device.id, cl_command_queue_properties{0});
  return {device.name,
          cl::query<cl_ulong>(clGetDeviceInfo, device.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          std::move(context), std::move(queue)};
}

}  // namespace

const CblasDevice& cblas_device() {
  if (has_inherited_driver()) {
    throw std::runtime_error(
        "this process was forked from one that had started OpenCL, whose drivers do not survive a "
        "fork, and it has no other BLAS loaded. Fork before the first OpenCL or BLAS call, or run "
        "the child with exec (in Python, multiprocessing's 'spawn' start method)");
  }
  note_use_of_opencl();
  // Never destroyed: by the time static destructors run, the driver may have shut down.
  static const auto* const device = new CblasDevice(open());
  return *device;
}

}  // namespace clvet::compat
