// im2col, col2im, and convgemm as a GEMM with the im2col matrix. A tap is one position within a
// filter, a place is one position of the filter on the image, and a patch is the pixels under it.
#include <algorithm>

#include "blas/gemm.hpp"

namespace clvet::blas {
namespace {

// These two constants and two structs mirror convolution.cl.
constexpr std::size_t gpu_span = 8;
constexpr std::size_t filters_of_an_item = 8;

struct KernelSlide {
  cl_ulong pixels;
  cl_ulong taps;
  cl_long padding;
  cl_ulong stride;
  cl_ulong dilation;
  cl_ulong places;

  // The same slide, restricted to at most `count` places from `first`.
  KernelSlide part(std::size_t first, std::size_t count) const {
    KernelSlide some = *this;
    some.padding -= static_cast<cl_long>(first * stride);
    some.places = std::min<cl_ulong>(count, places - first);
    return some;
  }
};
static_assert(has_index_count<KernelSlide>(6));

struct KernelWindow {
  cl_ulong planes;
  KernelSlide down;
  KernelSlide across;
  cl_long flipped;
  cl_ulong span;

  std::size_t pixels() const {
    return saturating_mul(planes, saturating_mul(down.pixels, across.pixels));
  }
  std::size_t patch_size() const {
    return saturating_mul(planes, saturating_mul(down.taps, across.taps));
  }
  std::size_t places() const { return saturating_mul(down.places, across.places); }
};
static_assert(has_index_count<KernelWindow>(15));

KernelSlide check_slide(LaunchSequence& s, const Slide& slide, const std::string& name) {
  constexpr std::size_t largest = INT32_MAX;
  const std::array<std::tuple<const char*, std::size_t, std::size_t>, 4> fields = {
      {{"taps", slide.taps, 1},
       {"padding", slide.padding, 0},
       {"stride", slide.stride, 1},
       {"dilation", slide.dilation, 1}}};
  for (const auto& [field, value, least] : fields) {
    if (value < least || value > largest) {
      throw ArgumentError(name + field,
                          "it must be from " + std::to_string(least) + " to 2^31 - 1");
    }
  }
  const std::size_t padded = saturating_add(slide.pixels, 2 * slide.padding);
  const std::size_t covered = saturating_add(saturating_mul(slide.taps - 1, slide.dilation), 1);
  s.check().require_index(std::max({padded, covered, slide.stride, slide.dilation}),
                          name + "pixels");
  // A window that is larger than the image has one place, as in CLBlast.
  const std::size_t places = padded >= covered ? (padded - covered) / slide.stride + 1 : 1;
  return {slide.pixels, slide.taps,     static_cast<cl_long>(slide.padding),
          slide.stride, slide.dilation, slide.pixels > 0 ? places : 0};
}

KernelWindow check_window(LaunchSequence& s, const Window& window) {
  return {window.channels, check_slide(s, window.down, "window.down."),
          check_slide(s, window.across, "window.across."), window.flipped ? 1 : 0,
          s.is_cpu_path() ? 4096U : 1U};
}

void image_to_patches(LaunchSequence& s, KernelWindow w, Buffer image, std::size_t image_first,
                      Buffer patches, std::size_t patches_first) {
  w.span = s.is_cpu_path() ? w.span : gpu_span;
  s.launch_fitted(Program::convolution, "image_to_patches", {},
                  w.patch_size() * w.down.places * cl::divide_up(w.across.places, w.span), w, image,
                  cl_ulong{image_first}, patches, cl_ulong{patches_first});
}

}  // namespace

void untyped::im2col(const Request& request, const Window& window, Element im, Element col) {
  LaunchSequence s(request);
  const KernelWindow w = check_window(s, window);
  const Buffer image = s.check().elements(im, "im", w.pixels());
  const Buffer patches = s.check().elements(col, "col", saturating_mul(w.patch_size(), w.places()));
  if (w.pixels() > 0) {
    image_to_patches(s, w, image, im.offset, patches, col.offset);
  }
  s.finish();
}

void untyped::col2im(const Request& request, const Window& window, Element col, Element im) {
  LaunchSequence s(request);
  const KernelWindow w = check_window(s, window);
  const Buffer patches = s.check().elements(col, "col", saturating_mul(w.patch_size(), w.places()));
  const Buffer image = s.check().elements(im, "im", w.pixels());
  if (w.pixels() > 0) {
    s.launch_fitted(Program::convolution, "patches_to_image", {},
                    w.planes * w.down.pixels * cl::divide_up(w.across.pixels, w.span), w, image,
                    cl_ulong{im.offset}, patches, cl_ulong{col.offset});
  }
  s.finish();
}

void untyped::convgemm(const Request& request, const Window& window, std::size_t filters,
                       std::size_t batches, Element im, Element kernel, Element result) {
  // Images are processed in groups whose patches fit in this many bytes.
  constexpr std::size_t patch_bytes = 128 << 20;
  // With so few filters, GEMM's tiles would be mostly empty on a GPU, and writing out the patches
  // would cost more than it saves. A direct convolution runs instead.
  constexpr std::size_t few_filters = 16;
  constexpr std::size_t small_patch = 512;

  LaunchSequence s(request);
  const KernelWindow w = check_window(s, window);
  const std::size_t responses = saturating_mul(filters, w.places());
  const Buffer image = s.check().elements(im, "im", saturating_mul(w.pixels(), batches));
  const Buffer weights =
      s.check().elements(kernel, "kernel", saturating_mul(filters, w.patch_size()));
  const Buffer output = s.check().elements(result, "result", saturating_mul(responses, batches));
  if (responses == 0 || batches == 0) {
    return s.finish();
  }
  if (!s.is_cpu_path() && filters <= few_filters && w.planes > 0 && w.patch_size() <= small_patch) {
    s.launch_fitted(Program::convolution, "convolve", {},
                    cl::divide_up(filters, filters_of_an_item) * batches * w.places(), w,
                    cl_ulong{batches}, cl_ulong{filters}, image, cl_ulong{im.offset}, weights,
                    cl_ulong{kernel.offset}, output, cl_ulong{result.offset});
    return s.finish();
  }
  // Patches are made for whole images if they fit a buffer, or else for some rows of places, or
  // else for a part of one row. One patch fits, since a filter does.
  const std::size_t bytes = std::max<std::size_t>(w.patch_size(), 1) * s.type().bytes();
  const std::size_t most_places = std::max<std::size_t>(s.max_scratch_bytes() / bytes, 1);
  const std::size_t across = std::min<std::size_t>(most_places, w.across.places);
  const std::size_t down = std::min<std::size_t>(most_places / across, w.down.places);
  const std::size_t together = std::clamp<std::size_t>(
      std::min(patch_bytes, s.max_scratch_bytes()) / saturating_mul(bytes, w.places()), 1, batches);
  cl_mem patches = s.scratch(together * down * across * bytes);
  // All three matrices are stored by rows, so this is the product of their transposes.
  const Dense taps = {
      weights,
      w.patch_size(),
      filters,
      {static_cast<cl_long>(kernel.offset), 1, static_cast<cl_long>(w.patch_size())}};
  Dense responses_of = {output, w.places(), filters, {0, 1, static_cast<cl_long>(w.places())}};
  for (std::size_t first = 0; first < batches; first += together) {
    const std::size_t images = std::min(together, batches - first);
    responses_of.desc.first = static_cast<cl_long>(result.offset + first * responses);
    for (std::size_t y = 0; y < w.down.places; y += down) {
      for (std::size_t x = 0; x < w.across.places; x += across) {
        const KernelWindow part = {w.planes * images, w.down.part(y, down),
                                   w.across.part(x, across), w.flipped, w.span};
        if (w.planes > 0) {
          image_to_patches(s, part, image, im.offset + first * w.pixels(), {patches}, 0);
        }
        enqueue(s, Product{1,
                           Dense::by_columns(patches, part.places(), w.patch_size()),
                           taps,
                           0,
                           responses_of.block(y * w.across.places + x, part.places(), 0, filters),
                           {images, part.places() * w.patch_size(), 0, responses}});
      }
    }
  }
  s.finish();
}

}  // namespace clvet::blas
