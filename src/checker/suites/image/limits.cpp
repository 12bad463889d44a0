// image/limits: the largest sizes that the device claims, one axis at a time.

#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound limit_bound = {
    Basis::spec, "OpenCL API, \"Image Descriptor\" and the device's CL_DEVICE_IMAGE* limits"};

std::size_t limit_of(const Device& device, const Kind& kind, std::size_t axis) {
  const Dim& dim = *kind.dim;
  constexpr std::array<cl_device_info, 2> flat = {CL_DEVICE_IMAGE2D_MAX_WIDTH,
                                                  CL_DEVICE_IMAGE2D_MAX_HEIGHT};
  constexpr std::array<cl_device_info, 3> deep = {
      CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH};
  if (dim.is_buffer) {
    // A kernel's coordinates are ints.
    return std::min({device.info<std::size_t>(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
                     std::size_t{INT32_MAX},
                     static_cast<std::size_t>(device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) /
                                              kind.format.pixel_size)});
  }
  if (axis == dim.axes) {
    return device.info<std::size_t>(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  }
  return device.info<std::size_t>(dim.axes == 3 ? deep.at(axis) : flat.at(axis));
}

// Returns the two ends of an axis, and where the last index would land if it lost its top bits.
std::vector<Triple> probe_positions(std::size_t axis, std::size_t extent) {
  std::vector<Triple> positions = {{}};
  for (std::size_t bits = 8; bits <= 32; bits += 4) {
    Triple at = {};
    at[axis] = (extent - 1) & ((std::uint64_t{1} << bits) - 1);
    if (!contains(positions, at)) {
      positions.push_back(at);
    }
  }
  return positions;
}

// Only the probed pixels are ever touched, so that a gigabyte's image costs no memory.
void build_limits(ScriptTrial& trial, const Image& pixels, const Triple& size,
                  const std::vector<Triple>& positions, Access access) {
  Script& script = trial.script;
  const Image one = pixels.crop({{}, {1, 1, 1}});
  const Builtin& builtin = require_builtin(script.device(), "uint");
  trial.description = describe_size(*pixels.dim, size) + " pixels";
  ImageDescription description = description_of(pixels, access_flags(access));
  description.size = size;
  if (pixels.dim->is_buffer) {
    description.buffer = create_buffer(script, description.flags, size[0] * one.bytes.size());
  }
  const Term object = create_image(script, "image", description);
  const Term region = triple(script, "region", one.size);
  // A 1D buffer image is reached through its buffer, so that a fault in its transfers stays apart.
  const auto move_pixel = [&](const Triple& at, const Block& block, bool writes) {
    if (pixels.dim->is_buffer) {
      script.enqueue(writes ? API(clEnqueueWriteBuffer) : API(clEnqueueReadBuffer),
                     {description.buffer, SYMBOL(CL_TRUE), at[0] * one.bytes.size(), block.size(),
                      block.pointer()});
    } else {
      script.enqueue(
          writes ? API(clEnqueueWriteImage) : API(clEnqueueReadImage),
          {object, SYMBOL(CL_TRUE), triple(script, "origin", at), region, 0, 0, block.pointer()});
    }
  };

  Stores stores = {positions};
  std::vector<oracle::Coordinate> coordinates(positions.size());
  std::vector<oracle::AllowedColor> colors;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    std::ranges::copy(positions[i], coordinates[i].begin());
    colors.push_back(oracle::read_pixel(pixels.format, pixels.pixel({i, 0, 0}), {}));
    std::ranges::transform(colors[i], stores.colors.emplace_back().begin(),
                           [](const Allowed& allowed) { return allowed.hull().low; });
  }
  if (access == Access::write) {
    write_in_kernel(script, object, pixels, builtin, stores, false);
  }
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Image pixel = pixels.crop({{i, 0, 0}, one.size});
    const Block& block =
        pixel_block(script, "pixel", pixel.format,
                    access == Access::read ? pixel.bytes : Bytes(pixel.bytes.size(), poison));
    move_pixel(positions[i], block, access == Access::read);
    for (std::size_t channel = 0; access == Access::write && channel < 4; ++channel) {
      trial.expect_number(limit_bound,
                          "the write at " + describe_position(*pixels.dim, positions[i]), block,
                          {Allowed::exactly(stores.colors[i][channel])}, channel);
    }
  }
  if (access == Access::read) {
    const Block& got = read_in_kernel(script, object, pixels, {&builtin}, coordinates);
    trial.expect("read", [=, &got](Mismatches& mismatches) {
      for (std::size_t i = 0; i < positions.size(); ++i) {
        note_color(mismatches, limit_bound, got, i, {&colors[i], 1},
                   [&] { return "the read at " + describe_position(*pixels.dim, positions[i]); });
      }
    });
  }
}

Trials prepare_limits(Case& context) {
  const Dim& dim = dim_named(context.id.at("dim"));
  const Access access = row_named(accesses, context.id.at("access")).access;
  const Kind kind =
      require_kind(context.device, dim, format_named("rgba", "unsigned_int8"), access);
  std::size_t axis = 0;
  while (axis_name(dim, axis) != context.id.at("axis")) {
    ++axis;
  }
  Triple size = {1, 1, 1};
  size[axis] = limit_of(context.device, kind, axis);
  const std::vector<Triple> positions = probe_positions(axis, size[axis]);
  const Image pixels = random_image(kind, {positions.size(), 1, 1}, context.random);
  Trials trials;
  add_script_trial(trials, context, [=](ScriptTrial& trial) {
    build_limits(trial, pixels, size, positions, access);
  });
  return trials;
}

std::vector<CaseId> list_limits_cases() {
  std::vector<CaseId> cases;
  for (const Dim& dim : oracle::dims) {
    for (std::size_t axis = 0; axis < dim.rank(); ++axis) {
      const CaseId stem =
          CaseId("image", "limits").with("dim", dim.name).with("axis", axis_name(dim, axis));
      cases.insert(cases.end(), {stem.with("access", "read"), stem.with("access", "write")});
    }
  }
  return cases;
}

}  // namespace

Test limits_test() {
  // These cases join the groups of image/read and image/write that use the same program.
  const auto group = [](const CaseId& id) {
    return fmt::format("{}/{}/uint", id.at("access"), id.at("dim"));
  };
  return {"limits", list_limits_cases, group, prepare_limits};
}

}  // namespace clvet::image_suite
