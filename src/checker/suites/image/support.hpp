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

// What is done with an image. Each has its own list of formats.
enum class Access { read, write, separate_kernels, read_write, host };

// An image type with a format.
struct Kind {
  const Dim* dim;
  Format format;
};

const Dim& dim_named(std::string_view name);
const Format& format_named(std::string_view order, std::string_view type);

// Depth images are two-dimensional; any other format may go with any type.
bool go_together(const Dim& dim, const Format& format);

// Calls add(stem, kind) for each image type and format, where `stem` is
// "image/TEST/dim=.../order=.../type=...", and joins what it returns.
std::vector<CaseId> for_each_kind(
    std::string_view test,
    const std::function<std::vector<CaseId>(const CaseId& stem, const Kind& kind)>& add);

// "TEST/VALUE/VALUE...", of those of `keys` that the case has.
std::string group_by(const CaseId& id, const Strings& keys);

// Throws Skip, as do all the `require` functions.
void require_images(const Device& device);
void require_access(const Device& device, const Dim& dim, Access access);
// That a kernel may take so many read_only or write_only images. An embedded device may allow one.
void require_image_arguments(const Device& device, Access access, std::size_t count);

cl_mem_flags listing_flags(Access access);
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
// "(3, 0)".
std::string describe_position(const Dim& dim, const Triple& at);
// "2x2 pixels at (3, 0) of 7x5".
std::string describe_region(const Image& image, const Region& region);

}  // namespace clvet::image_suite
