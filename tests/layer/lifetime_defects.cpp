// A driver whose queued launches do not keep their objects. The layer holds back each launch that
// waits for an event, and gives it, for a released object, the next one made of that kind: what
// an allocator does that hands out freed memory again. Nothing is really freed.
#include <cstring>
#include <map>

#include "layer/layer.hpp"

namespace planted {
namespace {

using Arguments = std::map<cl_uint, void*>;

// The cases that these defects are planted in have one dimension, and only objects as arguments.
struct HeldLaunch {
  cl_command_queue queue;
  cl_kernel kernel;
  Arguments arguments;
  std::size_t global;
  std::size_t local;
};

std::map<void*, Arguments> current_arguments;
std::vector<HeldLaunch> held_launches;
std::vector<void*> freed_objects;
std::map<void*, void*> successors;
bool takes_arguments_late = false;

void* successor_of(void* object) {
  const auto found = successors.find(object);
  return found != successors.end() ? found->second : object;
}

cl_int run_held_launches(cl_event gate, cl_int status) {
  for (const HeldLaunch& launch : held_launches) {
    void* kernel = successor_of(launch.kernel);
    const bool is_own = kernel == launch.kernel && !takes_arguments_late;
    for (const auto& [index, argument] : is_own ? launch.arguments : current_arguments[kernel]) {
      void* object = successor_of(argument);
      driver().clSetKernelArg(launch.kernel, index, sizeof object, static_cast<void*>(&object));
    }
    driver().clEnqueueNDRangeKernel(launch.queue, launch.kernel, 1, nullptr, &launch.global,
                                    &launch.local, 0, nullptr, nullptr);
  }
  held_launches.clear();
  freed_objects.clear();
  successors.clear();
  return driver().clSetUserEventStatus(gate, status);
}

void hold_launches(cl_icd_dispatch& calls) {
  calls.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    if (size == sizeof(void*)) {
      std::memcpy(static_cast<void*>(&current_arguments[kernel][index]), value, size);
    }
    return driver().clSetKernelArg(kernel, index, size, value);
  };
  calls.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                    const std::size_t* offset, const std::size_t* global,
                                    const std::size_t* local, cl_uint waits, auto... events) {
    if (waits == 0) {
      return driver().clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, waits,
                                             events...);
    }
    held_launches.push_back({queue, kernel, current_arguments[kernel], *global, *local});
    return CL_SUCCESS;
  };
  calls.clSetUserEventStatus = run_held_launches;
  const auto keep = [](auto) { return CL_SUCCESS; };
  calls.clReleaseMemObject = keep;
  calls.clReleaseSampler = keep;
  calls.clReleaseKernel = keep;
}

template <auto create, auto release>
void free_early(cl_icd_dispatch& calls) {
  hold_launches(calls);
  calls.*release = [](auto object) {
    if (!held_launches.empty()) {
      freed_objects.push_back(object);
    }
    return CL_SUCCESS;
  };
  calls.*create = [](auto... arguments) {
    auto* object = (driver().*create)(arguments...);
    if (!freed_objects.empty()) {
      successors[freed_objects.back()] = object;
      freed_objects.pop_back();
    }
    return object;
  };
}

void take_arguments_late(cl_icd_dispatch& calls) {
  hold_launches(calls);
  takes_arguments_late = true;
}

void refuse_second_sampler(cl_icd_dispatch& calls) {
  calls.clCreateSampler = [](cl_context context, cl_bool normalized, cl_addressing_mode mode,
                             cl_filter_mode filter, cl_int* status) {
    static int made = 0;
    *status = CL_INVALID_OPERATION;
    return ++made == 2 ? nullptr
                       : driver().clCreateSampler(context, normalized, mode, filter, status);
  };
}

}  // namespace

Defects lifetime_defects() {
  using Calls = cl_icd_dispatch;
  return {
      {"image_freed_early", free_early<&Calls::clCreateImage, &Calls::clReleaseMemObject>},
      {"sampler_freed_early", free_early<&Calls::clCreateSampler, &Calls::clReleaseSampler>},
      {"kernel_freed_early", free_early<&Calls::clCreateKernel, &Calls::clReleaseKernel>},
      {"arguments_taken_late", take_arguments_late},
      {"second_sampler_refused", refuse_second_sampler},
  };
}

}  // namespace planted
