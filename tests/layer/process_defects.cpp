// Defects that take a whole process with them. Most strike at a launch with a REPEAT sampler, so
// that a test can tell which cases should suffer and which should not.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "layer/layer.hpp"

namespace planted {
namespace {

cl_addressing_mode addressing = CL_ADDRESS_NONE;
bool damaged = false;

// Calls `strike` before each launch, and returns its status if that is an error.
template <cl_int (*strike)()>
void before_launch(cl_icd_dispatch& calls) {
  calls.clCreateSampler = [](cl_context context, cl_bool normalized, cl_addressing_mode mode,
                             cl_filter_mode filter, cl_int* status) {
    addressing = mode;
    return driver().clCreateSampler(context, normalized, mode, filter, status);
  };
  calls.clEnqueueNDRangeKernel = [](auto... arguments) {
    const cl_int status = strike();
    return status != CL_SUCCESS ? status : driver().clEnqueueNDRangeKernel(arguments...);
  };
}

template <void (*event)()>
cl_int on_repeat() {
  if (addressing == CL_ADDRESS_REPEAT) {
    event();
  }
  return CL_SUCCESS;
}

template <int number>
void signal_self() {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void segfault() {
  signal_self<SIGSEGV>();
}

void hang() {
  // For the tests that wait until a worker is stuck.
  if (const char* marker = std::getenv("CLVET_PLANT_MARKER")) {
    std::FILE* file = std::fopen(marker, "w");
    std::fprintf(file, "%d\n", getpid());
    std::fclose(file);
  }
  for (;;) {
    pause();
  }
}

// In the first process that gets here.
template <void (*event)()>
void once() {
  if (std::FILE* file = std::fopen(std::getenv("CLVET_PLANT_MARKER"), "wx")) {
    std::fprintf(file, "%d\n", getpid());
    std::fclose(file);
    event();
  }
}

void linger() {
  sleep(1);
}

cl_int hang_always() {
  hang();
  return CL_SUCCESS;
}

// As if another program had the device, for longer than a short launch may take.
cl_int wait_for_device() {
  sleep(3);
  return CL_SUCCESS;
}

// Past the launches that verify a benchmark, and so among those that time it.
cl_int kill_while_timing() {
  static int launches = 0;
  if (++launches == 40) {
    once<signal_self<SIGKILL>>();
  }
  return CL_SUCCESS;
}

void create_kernel_forever(cl_icd_dispatch& calls) {
  calls.clCreateKernel = [](auto...) {
    hang();
    return cl_kernel{};
  };
}

void build_forever(cl_icd_dispatch& calls) {
  calls.clBuildProgram = [](auto...) { return hang_always(); };
}

void exit_quietly() {
  _exit(0);
}

void do_damage() {
  damaged = true;
}

cl_int crash_after_damage() {
  if (damaged && addressing == CL_ADDRESS_MIRRORED_REPEAT) {
    segfault();
  }
  return on_repeat<do_damage>();
}

cl_int refuse_from_repeat_on() {
  on_repeat<do_damage>();
  return damaged ? CL_INVALID_KERNEL_ARGS : CL_SUCCESS;
}

cl_int refuse_repeat() {
  return addressing == CL_ADDRESS_REPEAT ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

// As on a GPU after a fault: the launch is accepted, and every later wait or transfer fails.
void lose_device(cl_icd_dispatch& calls) {
  before_launch<on_repeat<do_damage>>(calls);
  calls.clFinish = [](cl_command_queue queue) {
    const cl_int status = driver().clFinish(queue);
    return damaged ? CL_INVALID_COMMAND_QUEUE : status;
  };
  calls.clEnqueueReadBuffer = [](auto... arguments) {
    return damaged ? CL_OUT_OF_RESOURCES : driver().clEnqueueReadBuffer(arguments...);
  };
}

void abort_in_compiler(cl_icd_dispatch& calls) {
  calls.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                            const char* options, void (*notify)(cl_program, void*), void* data) {
    if (std::strstr(options, "IMAGE_TYPE") != nullptr) {
      std::fputs("LLVM ERROR: planted \xff\033[31m\n", stderr);
      std::abort();
    }
    return driver().clBuildProgram(program, count, devices, options, notify, data);
  };
}

// The worker dies as its next case begins, even if that case would be skipped.
template <bool fills>
void corrupt_heap_in_fill(cl_icd_dispatch& calls) {
  static bool is_corrupt = false;
  calls.clEnqueueFillImage = [](cl_command_queue queue, cl_mem image, const void* color,
                                const size_t* origin, const size_t* region, cl_uint count,
                                const cl_event* events, cl_event* event) {
    is_corrupt = true;
    return fills ? driver().clEnqueueFillImage(queue, image, color, origin, region, count, events,
                                               event)
                 : driver().clEnqueueMarkerWithWaitList(queue, count, events, event);
  };
  calls.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, size_t room, void* value,
                             size_t* size) {
    if (is_corrupt && name == CL_DEVICE_IMAGE_SUPPORT) {
      std::abort();
    }
    return driver().clGetDeviceInfo(device, name, room, value, size);
  };
}

void crash_while_listing(cl_icd_dispatch& calls) {
  calls.clGetDeviceIDs = [](auto...) {
    segfault();
    return CL_SUCCESS;
  };
}

void refuse_large_buffers(cl_icd_dispatch& calls) {
  calls.clCreateBuffer = [](cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                            cl_int* status) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return size > 64 << 20 ? nullptr : driver().clCreateBuffer(context, flags, size, host, status);
  };
}

}  // namespace

Defects process_defects() {
  return {
      {"segfault", before_launch<on_repeat<segfault>>},
      {"segfault_once", before_launch<on_repeat<once<segfault>>>},
      {"terminated_once", before_launch<on_repeat<once<signal_self<SIGTERM>>>>},
      {"killed", before_launch<on_repeat<signal_self<SIGKILL>>>},
      {"killed_while_timing", before_launch<kill_while_timing>},
      {"stopped_once", before_launch<on_repeat<once<signal_self<SIGSTOP>>>>},
      {"lingers_once", before_launch<on_repeat<once<linger>>>},
      {"hang_always", before_launch<hang_always>},
      {"busy_device", before_launch<wait_for_device>},
      {"endless_build", build_forever},
      {"endless_kernel_creation", create_kernel_forever},
      {"hang", before_launch<on_repeat<hang>>},
      {"exit", before_launch<on_repeat<exit_quietly>>},
      {"refused_launch", before_launch<refuse_repeat>},
      {"inherited_crash", before_launch<crash_after_damage>},
      {"inherited_failure", before_launch<refuse_from_repeat_on>},
      {"fill_corrupts_heap", corrupt_heap_in_fill<true>},
      {"lost_fill_corrupts_heap", corrupt_heap_in_fill<false>},
      {"lost_device", lose_device},
      {"no_memory_beyond_64_mib", refuse_large_buffers},
      {"compiler_abort", abort_in_compiler},
      {"crash_while_listing", crash_while_listing},
  };
}

}  // namespace planted
