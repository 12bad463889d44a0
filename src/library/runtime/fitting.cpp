#include "runtime/fitting.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

namespace clvet {
namespace {

// The next smaller power of two, or 0 after 1.
std::size_t smaller_group(std::size_t group) {
  return std::bit_floor(group - 1);
}

KernelTooLarge refusal_of(BuiltKernel& kernel, std::size_t group, const OpenclError& error) {
  return {error, smaller_group(group), 0, &kernel};
}

}  // namespace

void require_fit(const DeviceKernels& device, BuiltKernel& kernel, std::size_t group,
                 const GroupLimits& limits) {
  if (kernel.has_run) {
    return;
  }
  if (kernel.was_refused) {
    throw refusal_of(kernel, group, {CL_OUT_OF_RESOURCES, "clEnqueueNDRangeKernel"});
  }
  // NVIDIA's driver runs larger groups, with more local memory, than it reports.
  if (device.is_nvidia) {
    return;
  }
  if (group > kernel.max_group_size) {
    throw KernelTooLarge{{CL_INVALID_WORK_GROUP_SIZE, "fitting a kernel to its largest group"},
                         std::bit_floor(kernel.max_group_size)};
  }
  if (kernel.local_bytes > device.limits.local_bytes) {
    throw KernelTooLarge{
        {CL_OUT_OF_RESOURCES, "fitting a kernel to local memory"}, 0, limits.local_bytes / 2};
  }
}

void fit(const DeviceKernels& device, const std::function<void(const GroupLimits&)>& step) {
  std::vector<BuiltKernel*> refused;
  for (GroupLimits limits = device.limits;;) {
    try {
      return step(limits);
    } catch (const KernelTooLarge& large) {
      if (large.refused != nullptr) {
        refused.push_back(large.refused);
      }
      const GroupLimits lower = {
          large.items > 0 ? std::min(large.items, limits.items) : limits.items,
          large.local_bytes > 0 ? large.local_bytes : limits.local_bytes};
      if (lower == limits) {
        // Even the smallest group was refused, so size was not the cause. Let a later call try the
        // largest groups again.
        for (BuiltKernel* kernel : refused) {
          kernel->was_refused = false;
        }
        throw OpenclError(large.error);
      }
      limits = lower;
    }
  }
}

std::string name_of_limits(const DeviceKernels& device, const GroupLimits& limits) {
  return limits == device.limits
             ? ""
             : std::to_string(limits.items) + " " + std::to_string(limits.local_bytes);
}

void KernelCall::begin(BuiltKernel& kernel, const cl::Grid& grid) {
  kernel_ = &kernel;
  grid_ = grid;
  count_ = 0;
}

void KernelCall::add(const void* value, std::size_t size) {
  const std::size_t first = count_ > 0 ? ends_[count_ - 1] : 0;
  // Some drivers read an argument with aligned loads.
  const std::size_t start = cl::divide_up(first, alignment) * alignment;
  if (start + size > bytes_.size()) {
    throw std::logic_error("a kernel's arguments are too large");
  }
  std::memcpy(&bytes_[start], value, size);
  ends_.at(count_++) = start + size;
}

void KernelCall::enqueue(cl_command_queue queue, const Events& events) {
  DeferredStore* store = kernel_->deferred_store;
  if (store == nullptr || !store->is_pending()) {
    return set_arguments_and_enqueue(queue, events);
  }
  store->launch(queue, events, [&](const Events& own) { set_arguments_and_enqueue(queue, own); });
}

void KernelCall::set_arguments_and_enqueue(cl_command_queue queue, const Events& events) {
  const std::scoped_lock lock(kernel_->mutex);
  cl_kernel handle = kernel_->handle.get();
  for (std::size_t i = 0, start = 0; i < count_; ++i) {
    cl::check(clSetKernelArg(handle, static_cast<cl_uint>(i), ends_[i] - start, &bytes_[start]),
              "clSetKernelArg");
    start = cl::divide_up(ends_[i], alignment) * alignment;
  }
  try {
    cl::enqueue(queue, handle, grid_, events);
    kernel_->has_run = true;
  } catch (const OpenclError& error) {
    const cl_int code = error.code();
    if (kernel_->has_run || (code != CL_OUT_OF_RESOURCES && code != CL_INVALID_WORK_GROUP_SIZE &&
                             code != CL_INVALID_WORK_ITEM_SIZE)) {
      throw;
    }
    kernel_->was_refused = true;
    throw refusal_of(*kernel_, grid_.group[0], error);
  }
}

}  // namespace clvet
