#include "color/arguments.hpp"

#include <array>
#include <cstdint>

#include "cl/query.hpp"

namespace clvet::color {
namespace {

using std::to_string;

// The kernel counts rows and columns in 32 bits.
constexpr std::size_t longest_side = INT32_MAX;

struct DepthInfo {
  Depth depth;
  const char* name;
  std::size_t size;
};

constexpr std::array<DepthInfo, 3> depths = {{
    {.depth = Depth::u8, .name = "u8", .size = 1},
    {.depth = Depth::u16, .name = "u16", .size = 2},
    {.depth = Depth::f32, .name = "f32", .size = 4},
}};

const DepthInfo& info_of(Depth depth) {
  return depths.at(static_cast<std::size_t>(depth));
}

std::string size_of(const Image& image) {
  return to_string(image.width) + "x" + to_string(image.height);
}

void add_choice(std::string& choices, const std::string& choice) {
  choices += (choices.empty() ? "" : " or ") + choice;
}

void require_depth(Depth depth, const Set<Depth>& valid, const std::string& argument,
                   const char* subject) {
  if (!valid.contains(depth)) {
    std::string choices;
    for (const DepthInfo& info : depths) {
      if (valid.contains(info.depth)) {
        add_choice(choices, info.name);
      }
    }
    throw ArgumentError(argument, subject + choices);
  }
}

// `prefix` begins the names of the image's members: "source.".
void require_format(const Image& image, const Format& format, const std::string& prefix) {
  if (!format.channels.contains(image.channels)) {
    std::string choices;
    for (std::size_t count = 1; count <= 4; ++count) {
      if (format.channels.contains(count)) {
        add_choice(choices, to_string(count));
      }
    }
    throw ArgumentError(prefix + "channels",
                        "it must be " + choices + ", not " + to_string(image.channels));
  }
  require_sides({image.width, image.height}, prefix);
}

void require_picture(const Family& family, const Image& source) {
  const bool is_420 = family.source.is_420() || family.target.is_420();
  const bool is_422 =
      family.source.layout == Layout::pairs || family.target.layout == Layout::pairs;
  if ((is_420 || is_422) && source.width % 2 != 0) {
    throw ArgumentError("source.width",
                        to_string(source.width) + " is odd, and two columns share their chroma");
  }
  if (family.source.is_420() && source.height % 3 != 0) {
    throw ArgumentError("source.height", to_string(source.height) +
                                             " is not 3/2 of an even height, as 4:2:0 requires");
  }
  if (family.target.is_420() && source.height % 2 != 0) {
    throw ArgumentError("source.height",
                        to_string(source.height) + " is odd, and two rows share their chroma");
  }
  const std::size_t shorter = std::min(source.width, source.height);
  if (family.source.is_mosaic() && shorter != 0 && shorter < 3) {
    throw ArgumentError(source.width == shorter ? "source.width" : "source.height",
                        "a Bayer mosaic must be at least 3x3, not " + size_of(source));
  }
}

std::size_t picture_height(const Family& family, std::size_t source_rows) {
  return family.source.is_420() ? source_rows / 3 * 2 : source_rows;
}

// Checks everything but the images' buffers, offsets and steps.
Job check_formats(Code code, const Image& source, const Image& target) {
  const Conversion& conversion = find_conversion(code);
  const Family& family = conversion.family;
  require_depth(source.depth, family.depths, "source.depth", "this conversion takes ");
  require_depth(target.depth, {source.depth}, "target.depth", "it must be the source's, ");
  require_format(source, family.source, "source.");
  require_format(target, family.target, "target.");
  require_picture(family, source);
  const std::size_t height = picture_height(family, source.height);
  const Image wanted = {.width = source.width, .height = family.target.rows(height)};
  if (target.width != wanted.width || target.height != wanted.height) {
    throw ArgumentError(target.width != wanted.width ? "target.width" : "target.height",
                        "the target is " + size_of(target) + ", and a source of " +
                            size_of(source) + " needs " + size_of(wanted));
  }
  return {conversion_for_size(conversion, {source.width, height}), source, target, source.width,
          height};
}

void resolve_step(Image& image, const MemberNames& names) {
  image.step = image.step == 0 ? row_bytes(image) : image.step;
  if (image.step < row_bytes(image)) {
    throw ArgumentError(
        names.prefix + names.step,
        to_string(image.step) + " is less than a row's " + to_string(row_bytes(image)) + " bytes");
  }
}

// Whether the image ends within `room` bytes. It divides, since the products could overflow.
bool fits(const Image& image, std::size_t room) {
  return image.offset <= room && row_bytes(image) <= room - image.offset &&
         image.height - 1 <= (room - image.offset - row_bytes(image)) / image.step;
}

Image as_image(const ConstHostImage& image) {
  return {nullptr,        image.width, image.height,
          image.channels, image.depth, reinterpret_cast<std::uintptr_t>(image.data),
          image.step};
}

void require_apart_or_in_place(const Family& family, const Image& source, const Image& target,
                               const char* argument) {
  const bool in_place = source.offset == target.offset && source.channels == target.channels &&
                        (source.step == target.step || source.height == 1);
  if (!(in_place && family.ignores_rows()) && share_a_byte(source, target)) {
    throw ArgumentError(argument, in_place ? "this conversion cannot work in place"
                                           : "the target overlaps the source; to work in place "
                                             "they need the same offset, step and channels");
  }
}

}  // namespace

void require_any_depth(Depth depth, const std::string& argument) {
  require_depth(depth, {Depth::u8, Depth::u16, Depth::f32}, argument, "it must be ");
}

void require_sides(Size size, const std::string& prefix) {
  if (size.width > longest_side || size.height > longest_side) {
    throw ArgumentError(prefix + (size.width > longest_side ? "width" : "height"),
                        size_of({.width = size.width, .height = size.height}) +
                            " has a side beyond " + to_string(longest_side));
  }
}

void check_in_buffer(Image& image, const MemberNames& names, cl_mem_flags denied) {
  resolve_step(image, names);
  if (image.buffer == nullptr) {
    throw ArgumentError(names.prefix + "buffer", "it is null");
  }
  const auto room = cl::query<std::size_t>(clGetMemObjectInfo, image.buffer, CL_MEM_SIZE);
  if (!fits(image, room)) {
    throw ArgumentError(names.prefix + "buffer", "its " + to_string(room) + " bytes do not hold " +
                                                     size_of(image) + " pixels at offset " +
                                                     to_string(image.offset) + " with " +
                                                     names.step + " " + to_string(image.step));
  }
  if ((cl::query<cl_mem_flags>(clGetMemObjectInfo, image.buffer, CL_MEM_FLAGS) & denied) != 0) {
    throw ArgumentError(names.prefix + "buffer",
                        denied == CL_MEM_READ_ONLY ? "it is read-only" : "it is write-only");
  }
}

void check_on_host(Image& image, const MemberNames& names) {
  resolve_step(image, names);
  if (image.offset == 0) {
    throw ArgumentError(names.prefix + "data", "it is null");
  }
  if (!fits(image, SIZE_MAX)) {
    throw ArgumentError(names.prefix + names.step,
                        "the rows run past the end of the address space");
  }
}

Image in_parent(Image image) {
  if (auto* parent =
          cl::query<cl_mem>(clGetMemObjectInfo, image.buffer, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    image.offset += cl::query<std::size_t>(clGetMemObjectInfo, image.buffer, CL_MEM_OFFSET);
    image.buffer = parent;
  }
  return image;
}

// Compares row by row, since two regions side by side in one picture interleave without
// overlapping.
bool share_a_byte(const Image& a, const Image& b) {
  if (a.buffer != b.buffer || a.offset + span_bytes(a) <= b.offset ||
      b.offset + span_bytes(b) <= a.offset) {
    return false;
  }
  for (std::size_t i = 0, j = 0; i < a.height && j < b.height;) {
    const std::size_t first_a = a.offset + i * a.step;
    const std::size_t first_b = b.offset + j * b.step;
    if (first_a + row_bytes(a) <= first_b) {
      ++i;
    } else if (first_b + row_bytes(b) <= first_a) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

std::size_t sample_bytes(Depth depth) {
  return info_of(depth).size;
}

std::size_t pixel_bytes(const Image& image) {
  return image.channels * sample_bytes(image.depth);
}

std::size_t row_bytes(const Image& image) {
  return image.width * pixel_bytes(image);
}

std::size_t span_bytes(const Image& image) {
  return (image.height - 1) * image.step + row_bytes(image);
}

Job checked_job(Code code, const Image& source, const Image& target) {
  Job job = check_formats(code, source, target);
  if (!job.is_empty()) {
    check_in_buffer(job.source, {"source."}, CL_MEM_WRITE_ONLY);
    check_in_buffer(job.target, {"target."}, CL_MEM_READ_ONLY);
    require_apart_or_in_place(job.conversion.family, in_parent(job.source), in_parent(job.target),
                              "target.buffer");
  }
  return job;
}

Job checked_job(Code code, const ConstHostImage& source, const HostImage& target) {
  Job job = check_formats(code, as_image(source), as_image(target));
  if (!job.is_empty()) {
    check_on_host(job.source, {"source."});
    check_on_host(job.target, {"target."});
    require_apart_or_in_place(job.conversion.family, job.source, job.target, "target.data");
  }
  return job;
}

Size target_size(Code code, Size source) {
  const Family& family = find_conversion(code).family;
  require_sides(source, "source.");
  require_picture(family, {.width = source.width, .height = source.height});
  return {source.width, family.target.rows(picture_height(family, source.height))};
}

std::size_t checked_size(const HostImage& image) {
  Image rows = as_image(image);
  require_any_depth(rows.depth, "depth");
  require_format(rows, {{1, 2, 3, 4}}, "");
  if (rows.width == 0 || rows.height == 0) {
    return 0;
  }
  resolve_step(rows, {});
  if (!fits(rows, SIZE_MAX)) {
    throw ArgumentError("height", size_of(rows) + " pixels exceed the address space");
  }
  return span_bytes(rows);
}

}  // namespace clvet::color
