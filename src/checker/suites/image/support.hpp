// Which image types and formats there are cases for, and which of them a device offers.
#pragma once

#include <functional>

#include "harness/test.hpp"
#include "oracle/image/image.hpp"

namespace clvet::image_suite {

using oracle::Dim;
using oracle::Format;
using oracle::Image;
using oracle::Region;
using oracle::Triple;

// What kernels do with an image. Each access has its own list of formats. An image that only the
// host uses counts as one for reading, since a device can read every format that it can write.
enum class Access { read, write, separate_kernels, read_write, host = read };

struct AccessInfo {
  std::string_view name;  // in case ids
  Access access;
  std::string_view symbol;   // of `flags`
  cl_mem_flags flags;        // for clGetSupportedImageFormats
  std::string_view purpose;  // for messages
};

// The rows are in the order of Access.
constexpr std::array<AccessInfo, 4> accesses = {{
    {"read", Access::read, "CL_MEM_READ_ONLY", CL_MEM_READ_ONLY, "reading"},
    {"write", Access::write, "CL_MEM_WRITE_ONLY", CL_MEM_WRITE_ONLY, "writing"},
    {"separate_kernels", Access::separate_kernels, "CL_MEM_READ_WRITE", CL_MEM_READ_WRITE,
     "reading and writing"},
    {"read_write", Access::read_write, "CL_MEM_KERNEL_READ_AND_WRITE", CL_MEM_KERNEL_READ_AND_WRITE,
     "read_write kernels"},
}};

// An image type with a format.
struct Kind {
  const Dim* dim;
  Format format;
};

const Dim& dim_named(std::string_view name);
const Format& format_named(std::string_view order, std::string_view type);

// Depth images are two-dimensional; any other format may go with any type.
bool go_together(const Dim& dim, const Format& format);

// A Test::cases that joins what `cases_of` gives for each image type and format. The stem is
// "image/TEST/dim=.../order=.../type=...".
struct CasesByKind {
  const char* test;
  std::vector<CaseId> (*cases_of)(const CaseId& stem, const Kind& kind);

  std::vector<CaseId> operator()() const;
};

// A Test::group that puts a test's cases together if they agree on these keys.
struct GroupBy {
  Strings keys;

  std::string operator()(const CaseId& id) const;
};

// Throws Skip, as do all the `require` functions.
void require_images(const Device& device);
void require_access(const Device& device, const Dim& dim, Access access);
// Requires that a kernel may take `count` such images. An embedded device may allow only one.
void require_image_arguments(const Device& device, Access access, std::size_t count);

std::vector<cl_image_format> listed_formats(const Device& device, const Dim& dim, Access access);
bool is_listed(const std::vector<cl_image_format>& listed, const Format& format);

// The kind, with the device's pixel size where the specification leaves that in doubt.
Kind require_kind(const Device& device, const Dim& dim, const Format& format, Access access);
// The kind that the case's dim, order and type name.
Kind require_kind(const Case& context, Access access);
// Every kind of this type that the device lists and we can judge.
std::vector<Kind> offered_kinds(const Device& device, const Dim& dim, Access access);

// Sizes of one pixel, of powers of two, and of neither; for `--full`, larger ones too.
std::vector<Triple> image_sizes(Case& context);
// A region within `size`, which is rarely all of it.
Region random_region(const Triple& size, Random& random);

// "width", "height", "depth" or "array_size".
std::string axis_name(const Dim& dim, std::size_t axis);
// "7x5", with as many numbers as the type has coordinates.
std::string describe_size(const Dim& dim, const Triple& size);
// "CL_RGBA, CL_FLOAT".
std::string describe_format(const Format& format);
// "(3, 0)".
std::string describe_position(const Dim& dim, const Triple& at);
// "2x2 pixels at (3, 0) of 7x5".
std::string describe_region(const Image& image, const Region& region);

}  // namespace clvet::image_suite
