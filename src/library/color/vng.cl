// Demosaicing by a variable number of gradients (Chang, Cheung and Pang, 1999), with OpenCV's
// gradients and threshold. Each of eight directions has a gradient and a sum for each colour. The
// directions with small gradients give the differences between the pixel's colour and the others.

#if SOURCE_LAYOUT == WIDE_MOSAIC

// The 5x5 samples around each pixel of a run.
typedef struct {
  Ints samples[5][5];
  Ints on_green;
} Window;

// The sums are of two samples each. At a green pixel, `first` is the other colour of its row. At
// another pixel, it is green.
typedef struct {
  Ints gradient;
  Ints own, first, second;
} Direction;

#define AT(dx, dy) window->samples[2 + (dy)][2 + (dx)]

// Reflects about the first and the last sample, which keeps the mosaic in phase. `shifted` is the
// index plus 2.
INLINE uint reflected(uint shifted, uint size) {
  const uint index = shifted < 2 ? 2 - shifted : min(shifted - 2, size + 1);
  return index < size ? index : 2 * (size - 1) - index;
}

INLINE void read_window(Job job, Run run, Window* window) {
  const bool is_inner = run.x >= 2 && run.x + LANES + 2 <= job.width;
#pragma unroll
  for (int dy = -2; dy <= 2; ++dy) {
    global const uchar* row = source_at(job, 0, reflected(run.y + 2 + dy, job.height));
    if (LANES == 16 && is_inner) {
      const Run whole = {0, 0, LANES, false};
#pragma unroll
      for (int dx = -2; dx <= 2; ++dx) {
        AT(dx, dy) = load_pixels(row + run.x + dx, whole).x;
      }
      continue;
    }
    int samples[LANES + 4];
#pragma unroll(LANES == 16 ? 1 : LANES + 4)
    for (int i = 0; i < LANES + 4; ++i) {
      samples[i] = row[reflected(run.x + i, job.width)];
    }
#pragma unroll
    for (int dx = -2; dx <= 2; ++dx) {
      AT(dx, dy) = VECTOR(vload)(0, samples + 2 + dx);
    }
  }
  window->on_green = green_sites(job, run);
}

INLINE Ints apart(Ints a, Ints b) {
  return max(a - b, b - a);
}

// The change in the direction (dx, dy) across the sample at (x, y).
INLINE Ints change(const Window* window, int x, int y, int dx, int dy) {
  return apart(AT(x - dx, y - dy), AT(x + dx, y + dy));
}

// North, south, east or west. The two sides of the direction are at (dy, dx) and (-dy, -dx).
INLINE Direction straight(const Window* window, int dx, int dy) {
  Direction d;
  d.gradient = 2 * (change(window, 0, 0, dx, dy) + change(window, dx, dy, dx, dy)) +
               change(window, dy, dx, dx, dy) + change(window, -dy, -dx, dx, dy) +
               change(window, dx + dy, dy + dx, dx, dy) + change(window, dx - dy, dy - dx, dx, dy);
  const Ints next = 2 * AT(dx, dy);
  const Ints beside_next = AT(dx + dy, dy + dx) + AT(dx - dy, dy - dx);
  const Ints beside_far = AT(2 * dx + dy, 2 * dy + dx) + AT(2 * dx - dy, 2 * dy - dx);
  d.own = AT(0, 0) + AT(2 * dx, 2 * dy);
  d.first = window->on_green ? (dy == 0 ? next : beside_far) : next;
  d.second = window->on_green ? (dy == 0 ? beside_far : next) : beside_next;
  return d;
}

// The change in the direction (dx, dy) among the four greens around (x, y).
INLINE Ints change_of_greens(const Window* window, int x, int y, int dx, int dy) {
  return apart(AT(x, y + dy), AT(x - dx, y)) + apart(AT(x + dx, y), AT(x, y - dy));
}

INLINE Direction diagonal(const Window* window, int dx, int dy) {
  const Ints beside_green = 2 * (change(window, dx, 0, dx, dy) + change(window, 0, dy, dx, dy));
  const Ints beside_other =
      change_of_greens(window, 0, 0, dx, dy) + change_of_greens(window, dx, dy, dx, dy);
  Direction d;
  d.gradient = 2 * (change(window, 0, 0, dx, dy) + change(window, dx, dy, dx, dy)) +
               (window->on_green ? beside_green : beside_other);
  const Ints next = 2 * AT(dx, dy);
  const Ints in_column = AT(dx, 0) + AT(dx, 2 * dy);
  const Ints in_row = AT(0, dy) + AT(2 * dx, dy);
  d.own = window->on_green ? next : AT(0, 0) + AT(2 * dx, 2 * dy);
  d.first = window->on_green ? in_column : (in_column + in_row) >> 1;
  d.second = window->on_green ? in_row : next;
  return d;
}

// The mean of `count` doubled differences. A tie goes to the even number, however the device rounds
// a division.
INLINE Ints mean_difference(Ints sum, Ints count) {
  const Ints mean = nearest(DIVIDE(0.5f * to_floats(sum), to_floats(count)));
  const Ints rest = sum - 2 * count * mean;
  return rest == count ? mean + (mean & 1) : rest == -count ? mean - (mean & 1) : mean;
}

INLINE Pixels read_run(Job job, Run run) {
  Window around;
  const Window* window = &around;
  read_window(job, run, &around);
  const Direction all[] = {straight(window, 0, -1),  straight(window, 0, 1),
                           straight(window, -1, 0),  straight(window, 1, 0),
                           diagonal(window, -1, -1), diagonal(window, 1, -1),
                           diagonal(window, -1, 1),  diagonal(window, 1, 1)};
  Ints least = all[0].gradient, most = least;
#pragma unroll
  for (int i = 1; i < 8; ++i) {
    least = min(least, all[i].gradient);
    most = max(most, all[i].gradient);
  }
  const Ints threshold = least + max(most >> 1, (Ints)(1));
  // True is -1. Adding 1 for it would compile to a widening of booleans that Oclgrind gets wrong.
  Ints minus_count = 0, first = 0, second = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const Ints is_smooth = all[i].gradient < threshold;
    minus_count += is_smooth;
    first = is_smooth ? first + (all[i].first - all[i].own) : first;
    second = is_smooth ? second + (all[i].second - all[i].own) : second;
  }
  const Ints count = -minus_count;
  const Ints own = AT(0, 0);
  first = min(max(own + mean_difference(first, count), (Ints)(0)), (Ints)(SAMPLE_MAX));
  second = min(max(own + mean_difference(second, count), (Ints)(0)), (Ints)(SAMPLE_MAX));
  const Ints of_this_row = window->on_green ? first : own;
  const Ints green = window->on_green ? own : first;
  return is_red_row(job, run.y) ? opaque(4 * of_this_row, 4 * green, 4 * second)
                                : opaque(4 * second, 4 * green, 4 * of_this_row);
}

#endif
