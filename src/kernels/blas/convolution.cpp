// Images to patches and back, and a convolution as a product with the patches.
#include <algorithm>

#include "kernels/blas/gemm.hpp"

namespace clvet::blas {
namespace {

// These four are as in convolution.cl.
constexpr std::size_t gpu_span = 8;
constexpr std::size_t filters_of_an_item = 8;

struct KernelSlide {
  cl_ulong pixels;
  cl_ulong taps;
  cl_ulong padding;
  cl_ulong stride;
  cl_ulong dilation;
  cl_ulong places;
};

struct KernelWindow {
  cl_ulong planes;
  KernelSlide down;
  KernelSlide across;
  cl_long flipped;
  cl_ulong span;

  std::size_t pixels() const { return times(planes, times(down.pixels, across.pixels)); }
  std::size_t patch_size() const { return times(planes, times(down.taps, across.taps)); }
  std::size_t places() const { return times(down.places, across.places); }
};

KernelSlide check_slide(const Slide& slide, const std::string& name) {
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
  const std::size_t padded = plus(slide.pixels, 2 * slide.padding);
  const std::size_t covered = plus(times(slide.taps - 1, slide.dilation), 1);
  // A window that is larger than the image has one place, as in CLBlast.
  const std::size_t places = padded >= covered ? (padded - covered) / slide.stride + 1 : 1;
  return {slide.pixels, slide.taps,     slide.padding,
          slide.stride, slide.dilation, slide.pixels > 0 ? places : 0};
}

KernelWindow check_window(const Sequence& s, const Window& window) {
  return {window.channels, check_slide(window.down, "window.down."),
          check_slide(window.across, "window.across."), window.flipped ? 1 : 0,
          s.has_cpu_shape() ? 4096U : 1U};
}

void image_to_patches(Sequence& s, KernelWindow w, Buffer image, std::size_t image_first,
                      Buffer patches, std::size_t patches_first) {
  w.span = s.has_cpu_shape() ? w.span : gpu_span;
  s.launch(s.kernel(Program::convolution, "image_to_patches", {}),
           w.patch_size() * w.down.places * cl::divide_up(w.across.places, w.span), w, image,
           cl_ulong{image_first}, patches, cl_ulong{patches_first});
}

}  // namespace

void untyped::im2col(const Request& request, const Window& window, Element im, Element col) {
  Sequence s(request);
  const KernelWindow w = check_window(s, window);
  const Buffer image = s.check().elements(im, "im", w.pixels());
  const Buffer patches = s.check().elements(col, "col", times(w.patch_size(), w.places()));
  if (w.pixels() > 0) {
    image_to_patches(s, w, image, im.offset, patches, col.offset);
  }
  s.finish();
}

void untyped::col2im(const Request& request, const Window& window, Element col, Element im) {
  Sequence s(request);
  const KernelWindow w = check_window(s, window);
  const Buffer patches = s.check().elements(col, "col", times(w.patch_size(), w.places()));
  const Buffer image = s.check().elements(im, "im", w.pixels());
  if (w.pixels() > 0) {
    s.launch(s.kernel(Program::convolution, "patches_to_image", {}),
             w.planes * w.down.pixels * cl::divide_up(w.across.pixels, w.span), w, image,
             cl_ulong{im.offset}, patches, cl_ulong{col.offset});
  }
  s.finish();
}

void untyped::convgemm(const Request& request, const Window& window, std::size_t filters,
                       std::size_t batches, Element im, Element kernel, Element result) {
  // The patches of as many images as fit in this are made at a time.
  constexpr std::size_t patch_bytes = 128 << 20;
  // With so few, a GPU's tiles would be mostly empty, and each patch used too little to repay it.
  constexpr std::size_t few_filters = 16;
  constexpr std::size_t small_patch = 512;

  Sequence s(request);
  const KernelWindow w = check_window(s, window);
  const std::size_t responses = times(filters, w.places());
  const Buffer image = s.check().elements(im, "im", times(w.pixels(), batches));
  const Buffer weights = s.check().elements(kernel, "kernel", times(filters, w.patch_size()));
  const Buffer output = s.check().elements(result, "result", times(responses, batches));
  if (responses == 0 || batches == 0) {
    return s.finish();
  }
  if (!s.has_cpu_shape() && filters <= few_filters && w.planes > 0 &&
      w.patch_size() <= small_patch) {
    s.launch(s.kernel(Program::convolution, "convolve", {}),
             cl::divide_up(filters, filters_of_an_item) * batches * w.places(), w,
             cl_ulong{batches}, cl_ulong{filters}, image, cl_ulong{im.offset}, weights,
             cl_ulong{kernel.offset}, output, cl_ulong{result.offset});
    return s.finish();
  }
  const std::size_t each = times(w.patch_size(), w.places());
  const std::size_t bytes = std::max(times(each, s.type().bytes()), s.type().bytes());
  const std::size_t together = std::clamp<std::size_t>(patch_bytes / bytes, 1, batches);
  cl_mem patches = s.scratch(together * bytes);
  // All three matrices are stored by rows, so this is the product of their transposes.
  Product product = {1, Dense::by_columns(patches, w.places(), w.patch_size()),
                     Dense::by_columns(weights.handle, w.patch_size(), filters), 0,
                     Dense::by_columns(output.handle, w.places(), filters)};
  product.b.buffer = weights;
  product.b.form.first = static_cast<cl_long>(kernel.offset);
  product.c.buffer = output;
  for (std::size_t first = 0; first < batches; first += together) {
    product.batches = {std::min(together, batches - first), each, 0, responses};
    product.c.form.first = static_cast<cl_long>(result.offset + first * responses);
    KernelWindow all = w;
    all.planes *= product.batches.count;
    if (each > 0) {
      image_to_patches(s, all, image, im.offset + first * w.pixels(), {patches}, 0);
    }
    enqueue(s, product);
  }
  s.finish();
}

}  // namespace clvet::blas
