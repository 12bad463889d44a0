// RGBA to gray at 8 bits, in OpenCV's fixed-point form. Offsets and steps are in bytes and may be
// odd, so alignment is read from the addresses themselves.

#ifdef __ENDIAN_LITTLE__
#define CHANNEL(pixels, index) (((pixels) >> (8 * (index))) & 255U)
#else
#define CHANNEL(pixels, index) (((pixels) >> (24 - 8 * (index))) & 255U)
#endif

// Of a uint, or a vector of them, that holds a pixel each.
#define GRAY(pixels) \
  ((9798U * CHANNEL(pixels, 0) + 19235U * CHANNEL(pixels, 1) + 3735U * CHANNEL(pixels, 2) + \
    16384U) >> 15)

void convert_pixel(global const uchar* source_row, global uchar* target_row, size_t x) {
  const uint pixel = as_uint(vload4(x, source_row));
  target_row[x] = GRAY(pixel);
}

#ifdef CPU_SHAPE

// A packed structure is how C says "perhaps unaligned" for a whole vector.
typedef struct __attribute__((packed)) {
  uint16 value;
} Pixels16;

typedef struct __attribute__((packed)) {
  uchar16 value;
} Grays16;

// A work-item streams through a tile of its own, 16 pixels at a time.
kernel void rgba2gray(global const uchar* source, ulong source_offset, ulong source_step,
                      global uchar* target, ulong target_offset, ulong target_step, ulong width,
                      ulong height, ulong tile_width, ulong tile_height) {
  const size_t left = get_global_id(0) * tile_width;
  const size_t right = min(left + tile_width, width);
  const size_t top = get_global_id(1) * tile_height;
  const size_t bottom = min(top + tile_height, height);
  for (size_t y = top; y < bottom; ++y) {
    global const uchar* source_row = source + source_offset + y * source_step;
    global uchar* target_row = target + target_offset + y * target_step;
    size_t x = left;
    for (; x + 16 <= right; x += 16) {
      const uint16 pixels = ((global const Pixels16*)(source_row + 4 * x))->value;
      ((global Grays16*)(target_row + x))->value = convert_uchar16(GRAY(pixels));
    }
    for (; x < right; ++x) {
      convert_pixel(source_row, target_row, x);
    }
  }
}

#else

uint4 load_quad(global const uchar* pixels) {
  if (((size_t)pixels & 15) == 0) {
    return *(global const uint4*)pixels;
  }
  if (((size_t)pixels & 3) == 0) {
    return vload4(0, (global const uint*)pixels);
  }
  return as_uint4(vload16(0, pixels));
}

// A work-item converts QUADS runs of four pixels, a group's width apart, so that neighbours touch
// neighbouring memory. All its loads are under way before the first is used.
kernel void rgba2gray(global const uchar* source, ulong source_offset, ulong source_step,
                      global uchar* target, ulong target_offset, ulong target_step, ulong width,
                      ulong height) {
  const size_t y = get_global_id(1);
  if (y >= height) {
    return;
  }
  global const uchar* source_row = source + source_offset + y * source_step;
  global uchar* target_row = target + target_offset + y * target_step;
  // The quads begin where the target is aligned.
  const size_t head = min((ulong)(-(size_t)target_row & 3), width);
  const size_t quads = (width - head) / 4;
  const size_t first = get_group_id(0) * get_local_size(0) * QUADS + get_local_id(0);

  uint4 pixels[QUADS];
#pragma unroll
  for (int i = 0; i < QUADS; ++i) {
    const size_t quad = first + i * get_local_size(0);
    pixels[i] = quad < quads ? load_quad(source_row + 4 * head + 16 * quad) : 0;
  }
#pragma unroll
  for (int i = 0; i < QUADS; ++i) {
    const size_t quad = first + i * get_local_size(0);
    if (quad < quads) {
      ((global uchar4*)(target_row + head))[quad] = convert_uchar4(GRAY(pixels[i]));
    }
  }
  if (first == 0) {
    for (size_t x = 0; x < head; ++x) {
      convert_pixel(source_row, target_row, x);
    }
    for (size_t x = head + 4 * quads; x < width; ++x) {
      convert_pixel(source_row, target_row, x);
    }
  }
}

#endif
