#include "suites/image/support.hpp"

#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

const AccessInfo& info_of(Access access) {
  return accesses.at(static_cast<std::size_t>(access));
}

void require_extension(const Device& device, const std::string& name) {
  if (!device.has_extension(name)) {
    throw Skip("the device lacks " + name);
  }
}

Kind with_device_pixel_size(const Device& device, const Dim& dim, Format format) {
  if (format.order->has('x') && !format.type->is_packed()) {
    const cl_image_format named = {format.order->code, format.type->code};
    const cl_image_desc one_pixel = {CL_MEM_OBJECT_IMAGE2D, 1, 1};
    const auto image = cl::create<cl::Memory>("clCreateImage", clCreateImage, device.context(),
                                              CL_MEM_READ_ONLY, &named, &one_pixel, nullptr);
    const std::size_t without_padding = format.fields.size() * format.type->word.size;
    const auto size = cl::query<std::size_t>(clGetImageInfo, image.get(), CL_IMAGE_ELEMENT_SIZE);
    // Any other size is wrong however the specification is read, and image/info reports it.
    if (size >= without_padding && size <= 4 * format.type->word.size) {
      format.pixel_size = size;
    }
  }
  return {&dim, std::move(format)};
}

std::string numbers(const Dim& dim, const Triple& triple, std::string_view separator) {
  Strings parts;
  for (std::size_t axis = 0; axis < dim.rank(); ++axis) {
    parts.push_back(std::to_string(triple[axis]));
  }
  return join(parts, separator);
}

}  // namespace

const Dim& dim_named(std::string_view name) {
  return row_named(oracle::dims, name);
}

const Format& format_named(std::string_view order, std::string_view type) {
  for (const Format& format : oracle::known_formats()) {
    if (format.order->name == order && format.type->name == type) {
      return format;
    }
  }
  throw_missing_row(order);
}

bool go_together(const Dim& dim, const Format& format) {
  return !format.order->has('d') || dim.axes == 2;
}

std::vector<CaseId> CasesByKind::operator()() const {
  const CaseId root("image", test);
  std::vector<CaseId> cases;
  for (const Dim& dim : oracle::dims) {
    for (const Format& format : oracle::known_formats()) {
      if (go_together(dim, format)) {
        const CaseId stem = root.with("dim", dim.name)
                                .with("order", format.order->name)
                                .with("type", format.type->name);
        std::ranges::move(cases_of(stem, {&dim, format}), std::back_inserter(cases));
      }
    }
  }
  return cases;
}

std::string GroupBy::operator()(const CaseId& id) const {
  std::string group(id.test());
  for (const std::string& key : keys) {
    group.append("/").append(id.find(key).value_or(""));
  }
  return group;
}

void require_images(const Device& device) {
  if (device.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) {
    throw Skip("the device has no images");
  }
}

void require_access(const Device& device, const Dim& dim, Access access) {
  require_images(device);
  if (dim.axes == 3 && device.info<std::size_t>(CL_DEVICE_IMAGE3D_MAX_DEPTH) == 0 &&
      device.is_embedded()) {
    throw Skip("the device has no 3D images");
  }
  if (access == Access::read) {
    return;
  }
  if (access == Access::read_write &&
      (device.version() < 200 || device.info<cl_uint>(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) == 0)) {
    throw Skip("the device has no read_write images");
  }
  if (dim.axes == 3) {
    require_extension(device, "cl_khr_3d_image_writes");
  }
  if (dim.rank() == 3 && dim.is_array && device.version() < 200 && device.is_embedded()) {
    require_extension(device, "cles_khr_2d_image_array_writes");
  }
}

void require_image_arguments(const Device& device, Access access, std::size_t count) {
  const bool reads = access == Access::read;
  if (device.info<cl_uint>(reads ? CL_DEVICE_MAX_READ_IMAGE_ARGS : CL_DEVICE_MAX_WRITE_IMAGE_ARGS) <
      count) {
    throw Skip(fmt::format("the device allows a kernel fewer than {} images for {}", count,
                           info_of(access).purpose));
  }
}

std::vector<cl_image_format> listed_formats(const Device& device, const Dim& dim, Access access) {
  const auto list = [&](std::span<cl_image_format> room, cl_uint* count) {
    cl::check(clGetSupportedImageFormats(device.context(), info_of(access).flags, dim.code,
                                         static_cast<cl_uint>(room.size()), room.data(), count),
              "clGetSupportedImageFormats");
  };
  cl_uint count = 0;
  list({}, &count);
  std::vector<cl_image_format> formats(count);
  if (count > 0) {
    list(formats, nullptr);
  }
  return formats;
}

bool is_listed(const std::vector<cl_image_format>& listed, const Format& format) {
  return std::ranges::any_of(listed, [&](const cl_image_format& other) {
    return other.image_channel_order == format.order->code &&
           other.image_channel_data_type == format.type->code;
  });
}

Kind require_kind(const Device& device, const Dim& dim, const Format& format, Access access) {
  require_images(device);
  if (access == Access::read_write) {
    require_access(device, dim, access);
  }
  if (!is_listed(listed_formats(device, dim, access), format)) {
    throw Skip(fmt::format("the device does not list the format for {}", info_of(access).purpose));
  }
  require_access(device, dim, access);
  if (format.order->is_srgb && access != Access::read) {
    require_extension(device, "cl_khr_srgb_image_writes");
  }
  return with_device_pixel_size(device, dim, format);
}

Kind require_kind(const Case& context, Access access) {
  static constexpr std::array<std::string_view, 3> keys = {"dim", "order", "type"};
  try {
    return require_kind(context.device, dim_named(context.id.at("dim")),
                        format_named(context.id.at("order"), context.id.at("type")), access);
  } catch (const Skip& skip) {
    throw Skip(skip.what(), keys);
  }
}

std::vector<Kind> offered_kinds(const Device& device, const Dim& dim, Access access) {
  require_access(device, dim, access);
  const std::vector<cl_image_format> listed = listed_formats(device, dim, access);
  std::vector<Kind> kinds;
  for (const Format& format : oracle::known_formats()) {
    if (go_together(dim, format) && is_listed(listed, format)) {
      kinds.push_back(with_device_pixel_size(device, dim, format));
    }
  }
  return kinds;
}

std::vector<Triple> image_sizes(Case& context) {
  const auto odd = [&](std::int64_t most) {
    return static_cast<std::size_t>(2 * context.random.between(1, most / 2) + 1);
  };
  std::vector<Triple> sizes = {{1, 1, 1}, {8, 4, 2}, {odd(66), odd(10), odd(4)}};
  if (context.full) {
    sizes.insert(sizes.end(), {{2, 1, 3}, {1, 6, 1}, {64, 32, 8}, {odd(1000), odd(60), odd(6)}});
  }
  return sizes;
}

Region random_region(const Triple& size, Random& random) {
  Region region = {};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    // The origin avoids 0, where a wrong step between pixels, rows or slices would not show.
    const auto extent = static_cast<std::int64_t>(size[axis]);
    const std::int64_t origin = random.between(extent > 1 ? 1 : 0, extent / 2);
    region.origin[axis] = origin;
    region.size[axis] = random.between(std::min<std::int64_t>(2, extent - origin), extent - origin);
  }
  return region;
}

std::string axis_name(const Dim& dim, std::size_t axis) {
  constexpr std::array names = {"width", "height", "depth"};
  return axis == dim.axes ? "array_size" : names.at(axis);
}

std::string describe_size(const Dim& dim, const Triple& size) {
  return numbers(dim, size, "x");
}

std::string describe_format(const Format& format) {
  return format.order->symbol + ", " + format.type->symbol;
}

std::string describe_position(const Dim& dim, const Triple& at) {
  return "(" + numbers(dim, at, ", ") + ")";
}

std::string describe_region(const Image& image, const Region& region) {
  return fmt::format("{} pixels at {} of {}", describe_size(*image.dim, region.size),
                     describe_position(*image.dim, region.origin),
                     describe_size(*image.dim, image.size));
}

}  // namespace clvet::image_suite
