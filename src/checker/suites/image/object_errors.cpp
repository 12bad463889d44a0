#include "suites/image/error_rules.hpp"
#include "suites/image/stage.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound creating = {Basis::spec, "OpenCL API, \"Creating Image Objects\""};
constexpr Bound sampling = {Basis::spec, "OpenCL API, \"Creating Sampler Objects\""};
// The current specification forbids these descriptors, but gives them no code.
constexpr Bound describing = {Basis::policy, "docs/image-bounds.md, \"Error codes\""};

// Editions of the specification differ on which code a bad descriptor gets.
const std::vector<cl_int> bad_descriptor = {CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE};

using Invalidate = void (*)(Script& script, ImageDescription& description);

ErrorRule creation(const std::string& broken, std::vector<cl_int> permitted, Invalidate invalidate,
                   std::string_view dim = "2d") {
  const Bound& bound = broken.find("pitch") != std::string::npos ? describing : creating;
  return {"create", broken, bound, std::move(permitted), [=](Script& script) -> const Block& {
            ImageDescription description = small_image(dim);
            require_access(script.device(), *description.dim, Access::read);
            invalidate(script, description);
            const Block& status = script.tolerate_next();
            create_image(script, "image", description);
            return status;
          }};
}

template <std::size_t axis, cl_device_info limit>
void exceed(Script& script, ImageDescription& description) {
  description.size = {2, 2, 2};
  description.size[axis] = script.device().info<std::size_t>(limit) + 1;
}

void copy_from_host(Script& script, ImageDescription& description) {
  description.flags = description.flags | SYMBOL(CL_MEM_COPY_HOST_PTR);
  description.host = spare_memory(script);
}

void choose_unlisted_format(Script& script, ImageDescription& description) {
  // Legal in every edition, and needing no extension.
  for (const Format& format : oracle::known_formats()) {
    const bool is_old = format.order->code <= CL_RGBA && format.type->code <= CL_FLOAT;
    const auto listed = [&](Access access) {
      return is_listed(listed_formats(script.device(), *description.dim, access), format);
    };
    if (is_old && !listed(Access::read) && !listed(Access::write)) {
      description.format = {format.order->code, format.type->code};
      return;
    }
  }
  throw Skip("the device lists every format that could be tried");
}

ErrorRule creation_without(const std::string& broken, std::vector<cl_int> permitted, bool format) {
  return {"create", broken, format ? creating : describing, std::move(permitted),
          [=](Script& script) -> const Block& {
            const ImageDescription description = small_image();
            const Terms arguments = {script.context(), description.flags,
                                     format ? nullptr : format_argument(script, description.format),
                                     format ? descriptor_argument(script, description) : nullptr,
                                     nullptr};
            const Block& status = script.tolerate_next();
            script.create("cl_mem", "image", API(clCreateImage), arguments);
            return status;
          }};
}

ErrorRule sampler(const std::string& broken, const Term& addressing, const Term& filter) {
  return {
      "create_sampler", broken, sampling, {CL_INVALID_VALUE}, [=](Script& script) -> const Block& {
        const Block& status = script.tolerate_next();
        script.create("cl_sampler", "sampler", API(clCreateSampler),
                      {script.context(), SYMBOL(CL_TRUE), addressing, filter});
        return status;
      }};
}

ErrorRule info(const std::string& broken, cl_int permitted, const Term& key, std::size_t room) {
  return {"get_info",
          broken,
          {Basis::spec, "OpenCL API, \"Image Object Queries\""},
          {permitted},
          [=](Script& script) -> const Block& {
            const Term object = permitted == CL_INVALID_MEM_OBJECT
                                    ? small_buffer(script, 0)
                                    : create_image(script, "image", small_image());
            const Term answer = spare_memory(script);
            const Block& status = script.tolerate_next();
            script.call(API(clGetImageInfo), {object, key, room, answer, nullptr});
            return status;
          }};
}

// Argument 0 of the kernel is read_only, and argument 2 write_only.
ErrorRule argument(const std::string& broken, cl_uint index, const Term& flags) {
  return {"set_argument",
          broken,
          {Basis::spec, "OpenCL API, \"Setting Kernel Arguments\""},
          {CL_INVALID_ARG_VALUE},
          [=](Script& script) -> const Block& {
            ImageDescription description = small_image();
            description.flags = flags;
            const Term image = create_image(script, "image", description);
            const Term kernel = usage_kernel(script, "add_one");
            const Block& status = script.tolerate_next();
            script.set_argument(kernel, index, image);
            return status;
          }};
}

}  // namespace

ErrorRules object_rules() {
  const std::vector<cl_int> bad_format = {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                                          CL_IMAGE_FORMAT_NOT_SUPPORTED};
  return {
      creation_without("null_format", {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR}, true),
      creation_without("null_descriptor", bad_descriptor, false),
      creation("unknown_order", bad_format,
               [](Script&, ImageDescription& b) { b.format.image_channel_order = 0xBAD; }),
      creation("unknown_type", bad_format,
               [](Script&, ImageDescription& b) { b.format.image_channel_data_type = 0xBAD; }),
      creation("packed_rgba", bad_format,
               [](Script&, ImageDescription& b) {
                 b.format.image_channel_data_type = CL_UNORM_SHORT_565;
               }),
      creation("unlisted_format", {CL_IMAGE_FORMAT_NOT_SUPPORTED}, choose_unlisted_format),
      creation("zero_width", bad_descriptor, [](Script&, ImageDescription& b) { b.size[0] = 0; }),
      creation("zero_height", bad_descriptor, [](Script&, ImageDescription& b) { b.size[1] = 0; }),
      creation("too_wide", bad_descriptor, exceed<0, CL_DEVICE_IMAGE2D_MAX_WIDTH>),
      creation("too_high", bad_descriptor, exceed<1, CL_DEVICE_IMAGE2D_MAX_HEIGHT>),
      creation("too_deep", bad_descriptor, exceed<2, CL_DEVICE_IMAGE3D_MAX_DEPTH>, "3d"),
      creation("too_many_layers", bad_descriptor, exceed<2, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE>,
               "2d_array"),
      creation("pitch_without_pointer", bad_descriptor,
               [](Script&, ImageDescription& b) { b.pitches.row = 64; }),
      creation("short_row_pitch", bad_descriptor,
               [](Script& s, ImageDescription& b) {
                 copy_from_host(s, b);
                 b.pitches.row = 28;
               }),
      creation(
          "short_slice_pitch", bad_descriptor,
          [](Script& s, ImageDescription& b) {
            copy_from_host(s, b);
            b.pitches = {32, 224};
          },
          "3d"),
      creation("pointer_without_flag", {CL_INVALID_HOST_PTR},
               [](Script& s, ImageDescription& b) { b.host = spare_memory(s); }),
      creation(
          "flag_without_pointer", {CL_INVALID_HOST_PTR},
          [](Script&, ImageDescription& b) { b.flags = b.flags | SYMBOL(CL_MEM_COPY_HOST_PTR); }),
      creation("read_only_and_write_only", {CL_INVALID_VALUE},
               [](Script&, ImageDescription& b) { b.flags = b.flags | SYMBOL(CL_MEM_WRITE_ONLY); }),
      creation("use_and_copy_pointer", {CL_INVALID_VALUE},
               [](Script& s, ImageDescription& b) {
                 copy_from_host(s, b);
                 b.flags = b.flags | SYMBOL(CL_MEM_USE_HOST_PTR);
               }),
      creation(
          "reads_write_only_buffer", {CL_INVALID_VALUE},
          [](Script& s, ImageDescription& b) {
            b.buffer = small_buffer(s, SYMBOL(CL_MEM_WRITE_ONLY));
          },
          "1d_buffer"),
      sampler("unknown_addressing", 0xBAD, SYMBOL(CL_FILTER_NEAREST)),
      sampler("unknown_filter", SYMBOL(CL_ADDRESS_CLAMP), 0xBAD),
      info("unknown_query", CL_INVALID_VALUE, 0xBAD, 64),
      info("short_answer", CL_INVALID_VALUE, SYMBOL(CL_IMAGE_WIDTH), 1),
      info("not_an_image", CL_INVALID_MEM_OBJECT, SYMBOL(CL_IMAGE_WIDTH), 64),
      argument("reads_write_only_image", 0, SYMBOL(CL_MEM_WRITE_ONLY)),
      argument("writes_read_only_image", 2, SYMBOL(CL_MEM_READ_ONLY)),
  };
}

}  // namespace clvet::image_suite
