// Images to patches, and back.

typedef struct {
  long pixels;
  long taps;
  long padding;
  long stride;
  long dilation;
  long places;
} Slide;

// A work-item of the two kernels below takes up to `span` numbers from one line of its output.
typedef struct {
  long planes;  // channels, of all the images
  Slide down;
  Slide across;
  long flipped;
  long span;
} Window;

INLINE long tap_number(Window w, long tap) {
  return w.flipped ? w.down.taps * w.across.taps - 1 - tap : tap;
}

KERNEL image_to_patches(Window w, global const Part* image, long image_first, global Part* patches,
                        long patches_first) {
  const long items = (w.across.places + w.span - 1) / w.span;
  const long line = get_global_id(0) / items;
  const long row = line / w.down.places;
  const long plane = row / (w.down.taps * w.across.taps);
  if (plane >= w.planes) {
    return;
  }
  const long tap = tap_number(w, row - plane * w.down.taps * w.across.taps);
  const long tap_y = tap / w.across.taps;
  const long y =
      (line - row * w.down.places) * w.down.stride + tap_y * w.down.dilation - w.down.padding;
  const long shift = (tap - tap_y * w.across.taps) * w.across.dilation - w.across.padding;
  const long first = image_first + (plane * w.down.pixels + y) * w.across.pixels;
  const long begin = (get_global_id(0) - line * items) * w.span;
  for (long place = begin; place < min(w.across.places, begin + w.span); ++place) {
    const long x = place * w.across.stride + shift;
    const bool inside = y >= 0 && y < w.down.pixels && x >= 0 && x < w.across.pixels;
    store(inside ? load(image, first + x) : (Number)0, patches,
          patches_first + line * w.across.places + place);
  }
}

// The place at which this tap covers this pixel, or -1.
INLINE long place_over(Slide slide, long pixel, long tap) {
  const long distance = pixel + slide.padding - tap * slide.dilation;
  const long place = slide.stride == 1 ? distance : distance / slide.stride;
  return distance >= 0 && place * slide.stride == distance && place < slide.places ? place : -1;
}

// Each pixel gathers its own sum, so no two work-items meet.
KERNEL patches_to_image(Window w, global Part* image, long image_first, global const Part* patches,
                        long patches_first) {
  const long items = (w.across.pixels + w.span - 1) / w.span;
  const long line = get_global_id(0) / items;
  const long plane = line / w.down.pixels;
  if (plane >= w.planes) {
    return;
  }
  const long y = line - plane * w.down.pixels;
  const long begin = (get_global_id(0) - line * items) * w.span;
  for (long x = begin; x < min(w.across.pixels, begin + w.span); ++x) {
    const long at = image_first + line * w.across.pixels + x;
    Number sum = load(image, at);
    for (long tap_y = 0; tap_y < w.down.taps; ++tap_y) {
      const long place_y = place_over(w.down, y, tap_y);
      for (long tap_x = 0; tap_x < w.across.taps && place_y >= 0; ++tap_x) {
        const long place_x = place_over(w.across, x, tap_x);
        const long row =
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
