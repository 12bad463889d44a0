// image/create: each way to give an image its memory.

#include <numeric>

#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound create_bound = {Basis::spec,
                                "OpenCL API, \"Creating Image Objects\" and \"Image Descriptor\""};

struct Mode {
  std::string name;
  Term flags;

  bool takes_pointer() const {
    return (flags.value() & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
  }
  bool is_over_buffer() const { return name == "buffer"; }
};

const std::vector<Mode> modes = {
    {"device", 0},
    {"alloc_host_ptr", SYMBOL(CL_MEM_ALLOC_HOST_PTR)},
    {"copy_host_ptr", SYMBOL(CL_MEM_COPY_HOST_PTR)},
    {"alloc_and_copy_host_ptr", SYMBOL(CL_MEM_ALLOC_HOST_PTR) | SYMBOL(CL_MEM_COPY_HOST_PTR)},
    {"use_host_ptr", SYMBOL(CL_MEM_USE_HOST_PTR)},
    {"buffer", SYMBOL(CL_MEM_COPY_HOST_PTR)},
};

std::vector<CaseId> create_cases_of(const CaseId& stem, const Kind& kind) {
  std::vector<CaseId> cases;
  for (const Mode& mode : modes) {
    if (mode.is_over_buffer() && kind.dim->name != "2d") {
      continue;
    }
    const CaseId id = stem.with("memory", mode.name);
    cases.push_back(id.with("pitch", "tight"));
    if (mode.takes_pointer() && !kind.dim->is_buffer) {
      cases.push_back(id.with("pitch", "padded"));
    }
  }
  return cases;
}

bool has_images_over_buffers(const Device& device) {
  return device.has_extension("cl_khr_image2d_from_buffer") || device.version() / 100 == 2;
}

// The alignment in bytes of host memory for a buffer under an image. OpenCL 1.2 asks for none.
std::size_t base_alignment(const Device& device, const Format& format) {
  constexpr std::size_t page = 4096;
  const bool has_query = device.version() >= 200 || has_images_over_buffers(device);
  const std::size_t pixels =
      has_query ? device.info<cl_uint>(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT) : 0;
  // The device's answer covers what this extension can ask for, unless that answer is 0.
  if (pixels == 0 && device.has_extension("cl_ext_image_requirements_info")) {
    return page;
  }
  // Any block is aligned for the largest pixel, and a copy must be too.
  return std::lcm(pixels * format.pixel_size, sizeof(cl_float4));
}

// The address of a copy of the block, which is a multiple of `alignment`.
Term aligned_copy(Script& script, const Block& block, std::size_t alignment) {
  Block& room = script.block("room", scalar::u8, Bytes(block.bytes.size() + alignment));
  const auto start = reinterpret_cast<std::uintptr_t>(room.bytes.data());
  std::byte* address = &room.bytes[(alignment - start % alignment) % alignment];
  script.step(fmt::format("void* aligned = {0} + ({1} - (size_t){0} % {1}) % {1};\n"
                          "memcpy(aligned, {2}, sizeof {2});",
                          room.name, alignment, block.name),
              [&block, address] { std::ranges::copy(block.bytes, address); });
  return {"aligned", address};
}

// A 1D buffer image takes its mode from its buffer.
Term create(Script& script, const Image& image, const Mode& mode, const Pitches& pitches) {
  ImageDescription description = description_of(image, SYMBOL(CL_MEM_READ_ONLY));
  const Term flags = mode.flags.value() == 0 ? description.flags : description.flags | mode.flags;
  Block& pixels = pixel_block(script, "pixels", image.format, laid_out(image, pitches));
  const bool uses_host = (mode.flags.value() & CL_MEM_USE_HOST_PTR) != 0;
  Term host = mode.takes_pointer() ? pixels.pointer() : nullptr;
  description.pitches = pitches;
  if (image.dim->is_buffer || mode.is_over_buffer()) {
    if (const std::size_t alignment =
            uses_host ? base_alignment(script.device(), image.format) : 0) {
      host = aligned_copy(script, pixels, alignment);
    }
    description.buffer = create_buffer(script, flags, pixels.size(), host);
  } else {
    description.flags = flags;
    description.host = host;
  }
  Term object = create_image(script, "image", description);
  if (!mode.takes_pointer()) {
    script.enqueue(API(clEnqueueWriteImage),
                   {object, SYMBOL(CL_TRUE), triple(script, "start", {}),
                    triple(script, "whole", image.size), 0, 0, pixels.pointer()});
  }
  // By now the driver must have taken its copy.
  if (!uses_host) {
    script.step(fmt::format("memset({0}, 0, sizeof {0});", pixels.name),
                [&pixels] { std::ranges::fill(pixels.bytes, std::byte{}); });
  }
  return object;
}

// Returns the alignment in pixels. Throws Skip.
std::size_t buffer_pitch_alignment(const Device& device) {
  if (!has_images_over_buffers(device)) {
    throw Skip("the device lacks cl_khr_image2d_from_buffer");
  }
  return std::max<std::size_t>(device.info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), 1);
}

Trials prepare_create(Case& context) {
  const Kind kind = require_kind(context, Access::host);
  const Mode& mode = row_named(modes, context.id.at("memory"));
  const bool padded = context.id.at("pitch") == "padded";
  const std::size_t alignment = mode.is_over_buffer() ? buffer_pitch_alignment(context.device) : 1;
  // A kernel addresses pixels by other code than a transfer does. One format is enough to test
  // that, and others would repeat the findings of image/samplerless.
  const bool also_in_kernel =
      kind.format.order->name == "rgba" && kind.format.type->name == "unsigned_int8";
  Trials trials;
  for (Triple size : image_sizes(context)) {
    size[0] = padded ? size[0] : cl::divide_up(size[0], alignment) * alignment;
    const Image image = random_image(kind, size, context.random);
    Pitches pitches = padded ? padded_pitches(image, context.random) : Pitches{};
    const std::size_t unit = alignment * kind.format.pixel_size;
    pitches.row = cl::divide_up(pitches.row, unit) * unit;
    add_script_trial(trials, context, [=, &context, &mode](ScriptTrial& trial) {
      trial.description =
          fmt::format("{} pixels, row pitch {}, slice pitch {}",
                      describe_size(*image.dim, image.size), pitches.row, pitches.slice);
      const Term object = create(trial.script, image, mode, pitches);
      expect_image(trial, create_bound, object, image);
      if (also_in_kernel) {
        expect_reads(trial, object, image, {&require_builtin(context.device, "uint")},
                     every_pixel(image), create_bound);
      }
    });
  }
  return trials;
}

}  // namespace

Test create_test() {
  return {"create", CasesByKind{"create", create_cases_of}, GroupBy{{"dim"}}, prepare_create};
}

}  // namespace clvet::image_suite
