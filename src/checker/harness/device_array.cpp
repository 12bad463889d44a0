#include "harness/device_array.hpp"

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::string_view repeated_definition = R"(
static inline void* repeated(const void* pattern, size_t pattern_size, size_t size) {
  unsigned char* bytes = (unsigned char*)malloc(size);
  for (size_t i = 0; i < size; ++i) {
    bytes[i] = ((const unsigned char*)pattern)[i % pattern_size];
  }
  return bytes;
}
)";

Extents region_of(Extents extents) {
  extents.resize(3, 1);
  return extents;
}

}  // namespace

cl_image_desc describe_image(cl_mem_object_type type, const Extents& extents) {
  const Extents region = region_of(extents);
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return {.image_type = type,
          .image_width = region[0],
          .image_height = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : region[1],
          .image_depth = is_array ? 1 : region[2],
          .image_array_size = is_array ? extents.back() : 0};
}

DeviceArray::DeviceArray(Script& script, const std::string& name, const ElementType& its_type,
                         const Extents& its_extents, const Array* contents, Prefill kind,
                         const std::optional<ImageForm>& image)
    : GuardedArray(
          name, its_type, its_extents, contents, kind,
          image ? 0 : guard_size(script.device(), product(its_extents) * its_type.stored_size())),
      script_(script),
      // The ending keeps a user's name apart from C's keywords and from ours.
      c_name_(script.distinct(name + "_array")) {
  script.define(repeated_definition);
  const std::string pattern = script.c_constant(name + "_prefill", type, prefill.bytes);
  const std::string given =
      contents != nullptr
          ? script.c_constant(name + "_contents", type, std::span(before()).subspan(guard, size))
          : "";
  script.c_only([=, this] {
    const auto copy = [&](const char* ending) {
      return fmt::format("{0}* {1}{2} = ({0}*)repeated({3}, sizeof {3}, {4});\n", c_name(type),
                         c_name_, ending, pattern, before().size());
    };
    return copy("") + copy("_before") +
           (given.empty() ? ""
                          : fmt::format("memcpy({0}_before + {1}, {2}, sizeof {2});\n", c_name_,
                                        guard / type.size, given));
  });
  if (image && image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    argument_ = whole_ = create_image(*image, extents);
    image_region_ = {script.sizes("origin", {0, 0, 0}),
                     script.sizes(name + "_region", region_of(extents))};
    return;
  }
  argument_ = whole_ =
      script.create("cl_mem", name + "_whole", API(clCreateBuffer),
                    {script.context(), SYMBOL(CL_MEM_READ_WRITE), before().size(), nullptr});
  if (guard > 0) {
    argument_ = create_region(0, size);
  }
}

Term DeviceArray::create_region(std::size_t offset, std::size_t bytes) {
  return script_.create("cl_mem", name() + "_buffer", API(clCreateSubBuffer),
                        {whole_, SYMBOL(CL_MEM_READ_WRITE), SYMBOL(CL_BUFFER_CREATE_TYPE_REGION),
                         script_.sizes(name() + "_region", {guard + offset, bytes})});
}

Term DeviceArray::region(std::size_t offset, std::size_t bytes) {
  if (bytes == size) {
    return argument_;
  }
  // No kernel need take the whole, and a reproducer must compile without a warning.
  script_.step(fmt::format("(void){};", argument_.text()), {});
  return create_region(offset, bytes);
}

Term DeviceArray::create_image(const ImageForm& image, const Extents& sizes, const Term& buffer) {
  const cl_image_desc form = describe_image(image.type, sizes);
  const Term format =
      script_.structure("cl_image_format", "format",
                        fmt::format("{:#x}, {:#x}", image.format.image_channel_order,
                                    image.format.image_channel_data_type),
                        sizeof image.format, [=](std::byte* bytes) { store(bytes, image.format); });
  const Term descriptor = script_.structure(
      "cl_image_desc", "descriptor",
      fmt::format("{:#x}, {}, {}, {}, {}, 0, 0, 0, 0, {{{}}}", form.image_type, form.image_width,
                  form.image_height, form.image_depth, form.image_array_size, buffer.text()),
      sizeof form, [=](std::byte* bytes) {
        cl_image_desc whole = form;
        whole.buffer = reinterpret_cast<cl_mem>(buffer.value());
        store(bytes, whole);
      });
  return script_.create(
      "cl_mem", name() + "_image", API(clCreateImage),
      {script_.context(), SYMBOL(CL_MEM_READ_WRITE), format, descriptor, nullptr});
}

void DeviceArray::transfer(const Api& of_buffer, const Api& of_image, const Term& host,
                           bool with_guards) {
  if (!image_region_.empty()) {
    script_.enqueue(of_image,
                    {whole_, SYMBOL(CL_TRUE), image_region_[0], image_region_[1], 0, 0, host});
    return;
  }
  const std::size_t skipped = with_guards ? 0 : guard;
  const Term first = skipped == 0 ? host
                                  : Term(fmt::format("{} + {}", host.text(), skipped / type.size),
                                         host.value() + skipped);
  script_.enqueue(of_buffer,
                  {whole_, SYMBOL(CL_TRUE), skipped, before().size() - 2 * skipped, first});
}

void DeviceArray::upload(bool with_guards) {
  transfer(API(clEnqueueWriteBuffer), API(clEnqueueWriteImage),
           {c_name_ + "_before", before().data()}, with_guards);
}

void DeviceArray::download(bool with_guards) {
  transfer(API(clEnqueueReadBuffer), API(clEnqueueReadImage), {c_name_, after()}, with_guards);
}

std::string DeviceArray::c_lane(const std::string& index) const {
  return c_value(type, fmt::format("{}[{} + {}]", c_name_, guard / type.size, index));
}

std::string DeviceArray::c_bytes(bool before_launch) const {
  return fmt::format("((const char*){}{} + {})", c_name_, before_launch ? "_before" : "", guard);
}

std::string DeviceArray::c_verdict_on_overrun() const {
  return c_finding(
      fmt::format(
          "memcmp({0}, {0}_before, {1}) != 0 ||\n    memcmp({0} + {2}, {0}_before + {2}, {1}) != 0",
          c_name_, guard, (guard + size) / type.size),
      "a write outside " + name(), "no write outside it");
}

std::string DeviceArray::c_verdict_on_change() const {
  return c_finding("!" + c_unchanged(0, size), "a change in " + name(), "no change");
}

std::string DeviceArray::c_unchanged(std::size_t first, std::size_t bytes) const {
  return fmt::format("(memcmp({0} + {1}, {0}_before + {1}, {2}) == 0)", c_name_,
                     (guard + first) / type.size, bytes);
}

}  // namespace clvet
