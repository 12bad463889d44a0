// Each work-item reports three answers of one work-item function, as their low and high words.

#define ANSWER(k, value)                                  \
  {                                                       \
    const size_t answer = value;                          \
    answers[6 * item + 2 * k] = (uint)answer;             \
    answers[6 * item + 2 * k + 1] = answer >> 16 >> 16;   \
  }

#define ANSWERS(first, second, third) ANSWER(0, first) ANSWER(1, second) ANSWER(2, third)

// The host defines FORM as this, or as a number, which leaves the other forms out of the kernel.
#define ANY_FORM (!has_constants ? 0 : dimensions[0] == 0 ? 1 : 2)

#define BY_DIMENSION(function)                                                         \
  if (FORM == 0) {                                                                     \
    ANSWERS(function(dimensions[0]), function(dimensions[1]), function(dimensions[2])) \
  } else if (FORM == 1) {                                                              \
    ANSWERS(function(0), function(1), function(2))                                     \
  } else {                                                                             \
    ANSWERS(function(3), function(4), function(0xFFFFFFFFU))                           \
  }

#define WITHOUT_DIMENSION(function) ANSWERS(function(), function(), function())

// The host defines CASES, a `case` for each function. `range` has the global sizes, and then the
// low words of the offsets.
kernel void work_items(uint which, uint has_constants, uint by_group, global const uint* dimensions,
                       global const uint* range, global uint* answers, global uint* local_sizes) {
  // No function can say where its own answers go, so get_global_id has another way to its place.
  uint place[3];
  for (uint d = 0; d < 3; ++d) {
    place[d] = by_group ? get_group_id(d) * ENQUEUED_LOCAL_SIZE(d) + get_local_id(d)
                        : (uint)get_global_id(d) - range[3 + d];
    if (place[d] >= range[d]) {
      return;
    }
  }
  const uint item = (place[2] * range[1] + place[1]) * range[0] + place[0];
  for (uint d = 0; d < 3 && item == 0; ++d) {
    local_sizes[d] = get_local_size(d);
  }
  switch (which) { CASES }
}
