// Defects in the host's side of images. Those of the kernel's side are edits to a program's source.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "layer/layer.hpp"

namespace planted {
namespace {

using Calls = cl_icd_dispatch;
using Triple = std::array<std::size_t, 3>;

Triple triple(const std::size_t* values) {
  return {values[0], values[1], values[2]};
}

template <cl_uint from, cl_uint to>
void swap_sampler_mode(Calls& calls) {
  calls.clCreateSampler = [](cl_context context, cl_bool normalized, cl_addressing_mode mode,
                             cl_filter_mode filter, cl_int* status) {
    return driver().clCreateSampler(context, normalized, mode == from ? to : mode,
                                    filter == from ? to : filter, status);
  };
}

// Adds one to the first byte of an answer.
template <auto call, cl_uint key>
void wrong_answer(Calls& calls) {
  calls.*call = [](auto object, cl_uint asked, std::size_t room, void* answer, std::size_t* size) {
    const cl_int status = (driver().*call)(object, asked, room, answer, size);
    if (asked == key && answer != nullptr) {
      ++*static_cast<unsigned char*>(answer);
    }
    return status;
  };
}

// `change` returns the status with which to refuse, or CL_SUCCESS.
template <cl_int (*change)(cl_mem_flags&, const cl_image_format&, cl_image_desc&)>
void on_create(Calls& calls) {
  calls.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc* given, void* host, cl_int* status) {
    cl_image_desc descriptor = *given;
    *status = change(flags, *format, descriptor);
    return *status != CL_SUCCESS
               ? nullptr
               : driver().clCreateImage(context, flags, format, &descriptor, host, status);
  };
}

cl_int ignore_row_pitch(cl_mem_flags& /*flags*/, const cl_image_format& /*format*/,
                        cl_image_desc& descriptor) {
  descriptor.image_row_pitch = 0;
  return CL_SUCCESS;
}

cl_int keep_host_pointer(cl_mem_flags& flags, const cl_image_format& /*format*/,
                         cl_image_desc& /*descriptor*/) {
  flags = (flags & CL_MEM_COPY_HOST_PTR) != 0 ? flags ^ CL_MEM_COPY_HOST_PTR ^ CL_MEM_USE_HOST_PTR
                                              : flags;
  return CL_SUCCESS;
}

cl_int refuse_last_layer(cl_mem_flags& /*flags*/, const cl_image_format& /*format*/,
                         cl_image_desc& descriptor) {
  return descriptor.image_array_size >= 2048 ? CL_INVALID_IMAGE_SIZE : CL_SUCCESS;
}

cl_int refuse_bgra(cl_mem_flags& /*flags*/, const cl_image_format& format,
                   cl_image_desc& /*descriptor*/) {
  return format.image_channel_order == CL_BGRA ? CL_IMAGE_FORMAT_NOT_SUPPORTED : CL_SUCCESS;
}

cl_int refuse_flags_wrongly(cl_mem_flags& flags, const cl_image_format& /*format*/,
                            cl_image_desc& /*descriptor*/) {
  return flags == (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) ? CL_INVALID_OPERATION : CL_SUCCESS;
}

void one_byte_of_padding(Calls& calls) {
  calls.clEnqueueReadImage = [](cl_command_queue queue, cl_mem image, cl_bool /*blocking*/,
                                const std::size_t* origin, const std::size_t* region,
                                std::size_t row, std::size_t slice, void* host, auto... events) {
    const cl_int status = driver().clEnqueueReadImage(queue, image, CL_TRUE, origin, region, row,
                                                      slice, host, events...);
    if (row != 0) {
      static_cast<char*>(host)[row - 1] = 0;
    }
    return status;
  };
}

void write_ignores_row(Calls& calls) {
  calls.clEnqueueWriteImage = [](cl_command_queue queue, cl_mem image, cl_bool blocking,
                                 const std::size_t* origin, auto... rest) {
    const Triple moved = {origin[0], 0, origin[2]};
    return driver().clEnqueueWriteImage(queue, image, blocking, moved.data(), rest...);
  };
}

void map_ignores_column(Calls& calls) {
  calls.clEnqueueMapImage = [](cl_command_queue queue, cl_mem image, cl_bool blocking,
                               cl_map_flags flags, const std::size_t* origin, auto... rest) {
    const Triple moved = {0, origin[1], origin[2]};
    return driver().clEnqueueMapImage(queue, image, blocking, flags, moved.data(), rest...);
  };
}

void copy_loses_last_slice(Calls& calls) {
  calls.clEnqueueCopyImage = [](cl_command_queue queue, cl_mem source, cl_mem target,
                                const std::size_t* from, const std::size_t* to,
                                const std::size_t* region, auto... events) {
    const Triple fewer = {region[0], region[1], std::max<std::size_t>(region[2] - 1, 1)};
    return driver().clEnqueueCopyImage(queue, source, target, from, to, fewer.data(), events...);
  };
}

void copy_accepts_anything(Calls& calls) {
  calls.clEnqueueCopyImage = [](auto... arguments) {
    driver().clEnqueueCopyImage(arguments...);
    return CL_SUCCESS;
  };
}

void copy_ignores_buffer_offset(Calls& calls) {
  calls.clEnqueueCopyImageToBuffer = [](cl_command_queue queue, cl_mem image, cl_mem buffer,
                                        const std::size_t* origin, const std::size_t* region,
                                        std::size_t /*offset*/, auto... events) {
    return driver().clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 0, events...);
  };
}

void fill_starts_early(Calls& calls) {
  calls.clEnqueueFillImage = [](cl_command_queue queue, cl_mem image, const void* color,
                                const std::size_t* origin, const std::size_t* region,
                                auto... events) {
    Triple start = triple(origin);
    Triple size = triple(region);
    size[0] += start[0] > 0 ? 1 : 0;
    start[0] -= start[0] > 0 ? 1 : 0;
    return driver().clEnqueueFillImage(queue, image, color, start.data(), size.data(), events...);
  };
}

void fill_swaps_channels(Calls& calls) {
  calls.clEnqueueFillImage = [](cl_command_queue queue, cl_mem image, const void* color,
                                auto... rest) {
    cl_uint4 swapped;
    std::memcpy(&swapped, color, sizeof swapped);
    std::swap(swapped.s[0], swapped.s[2]);
    return driver().clEnqueueFillImage(queue, image, &swapped, rest...);
  };
}

// BGRA becomes a vendor's order that we know nothing of.
void list_without_bgra(Calls& calls) {
  calls.clGetSupportedImageFormats = [](cl_context context, cl_mem_flags flags,
                                        cl_mem_object_type type, cl_uint room,
                                        cl_image_format* formats, cl_uint* count) {
    const cl_int status =
        driver().clGetSupportedImageFormats(context, flags, type, room, formats, count);
    for (cl_uint i = 0; i < room; ++i) {
      cl_channel_order& order = formats[i].image_channel_order;
      order = order == CL_BGRA ? 0x4076 : order;
    }
    return status;
  };
}

void rare_lost_launch(Calls& calls) {
  calls.clEnqueueNDRangeKernel = [](auto... arguments) {
    static int launches = 0;
    return ++launches % 1500 == 0 ? CL_SUCCESS : driver().clEnqueueNDRangeKernel(arguments...);
  };
}

void fill_crashes(Calls& calls) {
  calls.clEnqueueFillImage = [](auto...) -> cl_int { std::abort(); };
}

// With these, the device poses as one with a limit that the specification permits.
template <cl_device_info key, auto value>
void answer_device_query(Calls& calls) {
  calls.clGetDeviceInfo = [](cl_device_id device, cl_device_info asked, std::size_t room,
                             void* answer, std::size_t* size) {
    const cl_int status = driver().clGetDeviceInfo(device, asked, room, answer, size);
    if (asked == key && answer != nullptr) {
      *static_cast<decltype(value)*>(answer) = value;
    }
    return status;
  };
}

template <cl_uint claimed>
void require_base_alignment(Calls& calls) {
  answer_device_query<CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, claimed>(calls);
  calls.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc* descriptor, void* host, cl_int* status) -> cl_mem {
    constexpr std::size_t needed = 1024;  // pixels
    cl_mem image = driver().clCreateImage(context, flags, format, descriptor, host, status);
    if (image == nullptr || descriptor->buffer == nullptr) {
      return image;
    }
    std::size_t pixel = 1;
    std::uintptr_t address = 0;
    driver().clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, nullptr);
    driver().clGetMemObjectInfo(descriptor->buffer, CL_MEM_HOST_PTR, sizeof address, &address,
                                nullptr);
    if (address % (needed * pixel) == 0) {
      return image;
    }
    driver().clReleaseMemObject(image);
    *status = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    return nullptr;
  };
}

constexpr cl_bitfield least_fence_capabilities = CL_DEVICE_ATOMIC_ORDER_RELAXED |
                                                 CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                                 CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;

}  // namespace

Defects image_defects() {
  return {
      {"clamp_to_edge_for_clamp", swap_sampler_mode<CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE>},
      {"repeat_for_mirrored", swap_sampler_mode<CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_REPEAT>},
      {"nearest_for_linear", swap_sampler_mode<CL_FILTER_LINEAR, CL_FILTER_NEAREST>},
      {"wrong_height", wrong_answer<&Calls::clGetImageInfo, CL_IMAGE_HEIGHT>},
      {"wrong_slice_pitch", wrong_answer<&Calls::clGetImageInfo, CL_IMAGE_SLICE_PITCH>},
      {"wrong_context", wrong_answer<&Calls::clGetMemObjectInfo, CL_MEM_CONTEXT>},
      {"wrong_filter", wrong_answer<&Calls::clGetSamplerInfo, CL_SAMPLER_FILTER_MODE>},
      {"row_pitch_ignored", on_create<ignore_row_pitch>},
      {"host_pointer_kept", on_create<keep_host_pointer>},
      {"last_layer_refused", on_create<refuse_last_layer>},
      {"bgra_refused", on_create<refuse_bgra>},
      {"wrong_error_code", on_create<refuse_flags_wrongly>},
      {"one_byte_of_padding", one_byte_of_padding},
      {"write_ignores_row", write_ignores_row},
      {"map_ignores_column", map_ignores_column},
      {"copy_loses_last_slice", copy_loses_last_slice},
      {"copy_accepts_anything", copy_accepts_anything},
      {"copy_ignores_buffer_offset", copy_ignores_buffer_offset},
      {"fill_starts_early", fill_starts_early},
      {"fill_swaps_channels", fill_swaps_channels},
      {"fill_crashes", fill_crashes},
      {"list_without_bgra", list_without_bgra},
      {"rare_lost_launch", rare_lost_launch},
      {"base_alignment", require_base_alignment<1024>},
      {"base_alignment_unstated", require_base_alignment<0>},
      {"no_work_item_scope",
       answer_device_query<CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, least_fence_capabilities>},
      {"one_written_image", answer_device_query<CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint{1}>},
  };
}

}  // namespace planted
