#include "compat/clblast_cache.hpp"

#include "cl/handle.hpp"
#include "compat/clblast_call.hpp"

namespace clvet::compat {
namespace {

void run_each(cl_context context, cl_device_id device, std::span<const TypedRoutine> routines) {
  const auto queue = cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, context,
                                           device, cl_command_queue_properties{0});
  // With every size 1, a stride of 2 and five elements suit every operand.
  Call call = {.m = 1, .n = 1, .k = 1, .filters = 1, .alpha = 1, .alphas = {1}, .betas = {0}};
  std::array<Scalar, 5> zeros = {};
  const std::array<std::size_t, 1> offsets = {0};
  std::vector<cl::Memory> buffers;
  for (blas::classic::Operand& operand : call.operands) {
    buffers.push_back(cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context,
                                             CL_MEM_COPY_HOST_PTR, sizeof(zeros), zeros.data()));
    operand = {.buffer = buffers.back().get(), .stride = 2, .offsets = offsets};
  }
  for (const TypedRoutine& routine : routines) {
    try {
      blas::classic::find_routine(routine.name)({queue.get(), routine.type}, call);
    } catch (const blas::UnsupportedType&) {
      continue;
    }
  }
  cl::check(clFinish(queue.get()), "clFinish");
}

}  // namespace

int clear_cache() noexcept {
  try {
    release_kernels();
    return CL_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

int fill_cache(cl_device_id device, std::span<const TypedRoutine> routines) noexcept {
  try {
    const auto context = cl::create<cl::Context>("clCreateContext", clCreateContext, nullptr, 1U,
                                                 &device, nullptr, nullptr);
    const auto release = [](cl_context owner) { release_kernels(owner); };
    const std::unique_ptr<std::remove_pointer_t<cl_context>, decltype(release)> kernels(
        context.get());
    run_each(context.get(), device, routines);
    return CL_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

}  // namespace clvet::compat
