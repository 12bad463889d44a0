// im2col, col2im, and a direct convolution for a few filters. convolution.cpp defines the terms.

typedef struct {
  Index pixels;
  Index taps;
  Index padding;
  Index stride;
  Index dilation;
  Index places;
} Slide;
ASSERT_INDEX_COUNT(Slide, 6);

// In image_to_patches and patches_to_image, a work-item writes up to `span` elements of one row.
typedef struct {
  Index planes;  // channels, of all the images
  Slide down;
  Slide across;
  Index flipped;
  Index span;
} Window;
ASSERT_INDEX_COUNT(Window, 15);

INLINE Index tap_number(Window w, Index tap) {
  return w.flipped ? w.down.taps * w.across.taps - 1 - tap : tap;
}

// The pixel at (x, y), or zero in the padding. `row` is the index of the pixel at (0, y).
INLINE Number padded_pixel(Window w, global const Part* image, Index row, Index y, Index x) {
  const bool inside = y >= 0 && y < w.down.pixels && x >= 0 && x < w.across.pixels;
  return inside ? load(image, row + x) : (Number)0;
}

// The span of image_to_patches on a GPU. It amortizes the divisions that find a work-item's row.
#define GPU_SPAN 8

KERNEL image_to_patches(Window w, global const Part* image, Index image_first, global Part* patches,
                        Index patches_first) {
  const Index items = (w.across.places + w.span - 1) / w.span;
  const Index line = get_global_id(0) / items;
  const Index row = line / w.down.places;
  const Index plane = row / (w.down.taps * w.across.taps);
  if (plane >= w.planes) {
    return;
  }
  const Index tap = tap_number(w, row - plane * w.down.taps * w.across.taps);
  const Index tap_y = tap / w.across.taps;
  const Index y =
      (line - row * w.down.places) * w.down.stride + tap_y * w.down.dilation - w.down.padding;
  const Index shift = (tap - tap_y * w.across.taps) * w.across.dilation - w.across.padding;
  const Index first = image_first + (plane * w.down.pixels + y) * w.across.pixels;
  const Index target = patches_first + line * w.across.places;
  const Index item = get_global_id(0) - line * items;
#if GROUP == 1
  for (Index place = item * w.span; place < min(w.across.places, (item + 1) * w.span); ++place) {
    store(padded_pixel(w, image, first, y, place * w.across.stride + shift), patches,
          target + place);
  }
#else
  // Adjacent work-items take adjacent places, so that accesses coalesce. All loads come before the
  // stores, so that their latencies overlap.
  Number pixels[GPU_SPAN];
  UNROLL for (int e = 0; e < GPU_SPAN; ++e) {
    pixels[e] = padded_pixel(w, image, first, y, (item + e * items) * w.across.stride + shift);
  }
  UNROLL for (int e = 0; e < GPU_SPAN; ++e) {
    if (item + e * items < w.across.places) {
      store(pixels[e], patches, target + item + e * items);
    }
  }
#endif
}

#define FILTERS 8

// A work-item sums the responses of up to FILTERS filters at one place of one image.
KERNEL convolve(Window w, Index batches, Index filters, global const Part* image, Index image_first,
                global const Part* weights, Index weights_first, global Part* result,
                Index result_first) {
  const Index places = w.down.places * w.across.places;
  const Index layer = get_global_id(0) / places;
  const Index place = get_global_id(0) - layer * places;
  const Index first_filter = layer / batches * FILTERS;
  const Index batch = layer % batches;
  if (first_filter >= filters) {
    return;
  }
  const int count = min(filters - first_filter, (Index)FILTERS);
  const int taps = w.down.taps * w.across.taps;
  const int patch_size = w.planes * taps;
  const Index top = place / w.across.places * w.down.stride - w.down.padding;
  const Index left = place % w.across.places * w.across.stride - w.across.padding;
  Number sums[FILTERS];
  UNROLL for (int f = 0; f < FILTERS; ++f) {
    sums[f] = 0;
  }
  for (int plane = 0; plane < (int)w.planes; ++plane) {
    for (int tap_y = 0; tap_y < (int)w.down.taps; ++tap_y) {
      const Index y = top + tap_y * w.down.dilation;
      const Index row =
          image_first + ((batch * w.planes + plane) * w.down.pixels + y) * w.across.pixels;
      for (int tap_x = 0; tap_x < (int)w.across.taps; ++tap_x) {
        const Number pixel = padded_pixel(w, image, row, y, left + tap_x * w.across.dilation);
        const Index at = weights_first + first_filter * patch_size + plane * taps +
                         tap_number(w, tap_y * w.across.taps + tap_x);
        UNROLL for (int f = 0; f < FILTERS; ++f) {
          sums[f] += times(pixel, load(weights, at + min(f, count - 1) * patch_size));
        }
      }
    }
  }
  UNROLL for (int f = 0; f < FILTERS; ++f) {
    if (f < count) {
      store(sums[f], result, result_first + (batch * filters + first_filter + f) * places + place);
    }
  }
}

// The place at which this tap covers this pixel, or -1.
INLINE Index place_over(Slide slide, Index pixel, Index tap) {
  const Index distance = pixel + slide.padding - tap * slide.dilation;
  const Index place = slide.stride == 1 ? distance : distance / slide.stride;
  return distance >= 0 && place * slide.stride == distance && place < slide.places ? place : -1;
}

// Each pixel gathers its own sum, so no two work-items write the same element.
KERNEL patches_to_image(Window w, global Part* image, Index image_first, global const Part* patches,
                        Index patches_first) {
  const Index items = (w.across.pixels + w.span - 1) / w.span;
  const Index line = get_global_id(0) / items;
  const Index plane = line / w.down.pixels;
  if (plane >= w.planes) {
    return;
  }
  const Index y = line - plane * w.down.pixels;
  const Index begin = (get_global_id(0) - line * items) * w.span;
  for (Index x = begin; x < min(w.across.pixels, begin + w.span); ++x) {
    const Index at = image_first + line * w.across.pixels + x;
    Number sum = load(image, at);
    for (Index tap_y = 0; tap_y < w.down.taps; ++tap_y) {
      const Index place_y = place_over(w.down, y, tap_y);
      for (Index tap_x = 0; tap_x < w.across.taps && place_y >= 0; ++tap_x) {
        const Index place_x = place_over(w.across, x, tap_x);
        const Index row =
            plane * w.down.taps * w.across.taps + tap_number(w, tap_y * w.across.taps + tap_x);
        if (place_x >= 0) {
          sum += load(patches,
                      patches_first + (row * w.down.places + place_y) * w.across.places + place_x);
        }
      }
    }
    store(sum, image, at);
  }
}
