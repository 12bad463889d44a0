// The buffers and queues that the device refuses to create.
#include "poser/layer.hpp"

namespace posed {
namespace {

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                     cl_int* status) {
  return exceeds(size, profile().buffer)
             ? refuse(CL_INVALID_BUFFER_SIZE, status)
             : driver().clCreateBuffer(context, flags, size, host, status);
}

cl_mem create_buffer_with(cl_context context, const cl_mem_properties* properties,
                          cl_mem_flags flags, std::size_t size, void* host, cl_int* status) {
  return exceeds(size, profile().buffer) ? refuse(CL_INVALID_BUFFER_SIZE, status)
                                         : driver().clCreateBufferWithProperties(
                                               context, properties, flags, size, host, status);
}

cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* region, cl_int* status) {
  const std::uint64_t alignment = std::max<std::uint64_t>(profile().alignment.value_or(1), 1);
  if (region != nullptr && static_cast<const cl_buffer_region*>(region)->origin % alignment != 0) {
    return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, status);
  }
  return driver().clCreateSubBuffer(buffer, flags, type, region, status);
}

bool is_offered(cl_command_queue_properties properties) {
  return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 ||
         !lacks(profile().out_of_order);
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties, cl_int* status) {
  return is_offered(properties) ? driver().clCreateCommandQueue(context, device, properties, status)
                                : refuse(CL_INVALID_QUEUE_PROPERTIES, status);
}

cl_command_queue create_queue_with(cl_context context, cl_device_id device,
                                   const cl_queue_properties* properties, cl_int* status) {
  for (const auto* pair = properties; pair != nullptr && pair[0] != 0; pair += 2) {
    if (pair[0] == CL_QUEUE_PROPERTIES && !is_offered(pair[1])) {
      return refuse(CL_INVALID_QUEUE_PROPERTIES, status);
    }
  }
  return driver().clCreateCommandQueueWithProperties(context, device, properties, status);
}

}  // namespace

void pose_resources(cl_icd_dispatch& calls) {
  calls.clCreateBuffer = create_buffer;
  calls.clCreateBufferWithProperties = create_buffer_with;
  calls.clCreateSubBuffer = create_sub_buffer;
  calls.clCreateCommandQueue = create_queue;
  calls.clCreateCommandQueueWithProperties = create_queue_with;
}

}  // namespace posed
