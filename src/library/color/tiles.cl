// The loops over a tile. A work-group converts one tile of TILE_WIDTH by TILE_HEIGHT pixels. Offsets
// and steps are in bytes and may be odd. The last row has `last_width` pixels, which lets the host
// cut an image with no gaps into rows of any width.
//
// Before this file, the program defines:
//
//   Job                    with `width` and `height`
//   Input                  a run of the source, as it has been loaded
//   SHARED_ROWS            2 if a pair of the source's rows shares its chroma, and else 1
//   TARGET_PLANES          3 if each channel of the target has a plane, and else 1
//
// It also defines these functions.

INLINE Input read_run(Job job, Run run);
INLINE Pixels convert_input(Job job, Input in);
// The address of a pixel in one of the target's planes.
INLINE global uchar* plane_at(Job job, int plane, uint x, uint y);
// Stores what those planes do not hold.
INLINE void write_chroma(Job job, Run run, Pixels p);
// On a GPU: whether every run of the tile is regular.
INLINE bool is_regular(Job job, uint left, uint top, uint last_width);

INLINE uint width_of_row(Job job, uint y, uint last_width) {
  return y + 1 < job.height ? job.width : y + 1 == job.height ? last_width : 0;
}

INLINE Pixels in_plane(Pixels p, int plane) {
  p.x = plane == 0 ? p.x : plane == 1 ? p.y : p.z;
  return p;
}

#if LANES == 16

// On a CPU, the group is one work-item, which streams through the tile.

// Rows that share their chroma are all read before any is written, so that the compiler does their
// common work once. Of an odd height, read_run gets one row too many.
INLINE void convert_runs(Job job, uint x, uint y, int count) {
  Input in[SHARED_ROWS];
#pragma unroll
  for (int row = 0; row < SHARED_ROWS; ++row) {
    const Run run = {x, y / SHARED_ROWS * SHARED_ROWS + row, count, false};
    in[row] = read_run(job, run);
  }
#pragma unroll
  for (int row = 0; row < SHARED_ROWS; ++row) {
    const Run run = {x, y + row, count, false};
    if (row == 0 || run.y < job.height) {
      const Pixels p = convert_input(job, in[row]);
#pragma unroll
      for (int plane = 0; plane < TARGET_PLANES; ++plane) {
        store_pixels(plane_at(job, plane, x, run.y), run, in_plane(p, plane));
      }
      write_chroma(job, run, p);
    }
  }
}

INLINE void convert_tile(Job job, uint left, uint top, uint last_width) {
  for (uint y = top; y < min(top + TILE_HEIGHT, job.height); y += SHARED_ROWS) {
    const uint right = min(left + TILE_WIDTH, width_of_row(job, y, last_width));
    uint x = left;
    for (; x + LANES <= right; x += LANES) {
      convert_runs(job, x, y, LANES);
    }
    if (x < right) {
      convert_runs(job, x, y, (right - x) % LANES);
    }
  }
  finish_stores();
}

#define CONVERT_OWN_TILE(job, last_width) \
  convert_tile(job, get_group_id(0) * TILE_WIDTH, get_group_id(1) * TILE_HEIGHT, last_width)

#else

// On a GPU, a work-item converts one run in each row. If a run takes more than one store, direct
// stores would not coalesce. The rows then pass through local memory, so that the group writes
// consecutive bytes with each instruction.

#define ROW_PIECES (GROUP_WIDTH * TARGET_PIECES)

INLINE local TargetPiece* staged_row(local TargetPiece* stage, uint row, int plane) {
  return stage + (row * TARGET_PLANES + plane) * ROW_PIECES;
}

INLINE void stage_run(local TargetPiece* row, Pixels p) {
  const TargetRun out = interleave(p);
#pragma unroll
  for (int i = 0; i < TARGET_PIECES; ++i) {
    row[(uint)get_local_id(0) * TARGET_PIECES + i] = out.pieces[i];
  }
}

// The global fence is for conversion in place, where a work-item overwrites what another has read.
INLINE void await_stage(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Converts a whole, aligned tile. All of a work-item's loads are issued before the first is used.
INLINE void convert_regular(Job job, uint left, uint top, local TargetPiece* stage) {
  const uint item = get_local_id(0);
  const uint x = left + item * LANES;
  if (x < job.width) {
    Input in[TILE_HEIGHT];
#pragma unroll
    for (int row = 0; row < TILE_HEIGHT; ++row) {
      const Run run = {x, top + row, LANES, true};
      in[row] = read_run(job, run);
    }
#if INTERPOLATES
    // With this much arithmetic, NVIDIA's compiler would delay some loads to save registers.
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
#pragma unroll
    for (int row = 0; row < TILE_HEIGHT; ++row) {
      const Run run = {x, top + row, LANES, true};
      const Pixels p = convert_input(job, in[row]);
      if (TARGET_PIECES == 1) {
#pragma unroll
        for (int plane = 0; plane < TARGET_PLANES; ++plane) {
          *(global TargetPiece*)plane_at(job, plane, x, run.y) =
              interleave(in_plane(p, plane)).pieces[0];
        }
      } else {
        stage_run(staged_row(stage, row, 0), p);
      }
      write_chroma(job, run, p);
    }
  }
  if (TARGET_PIECES == 1) {
    return;
  }
  await_stage();
  const uint pieces = min(job.width - left, (uint)TILE_WIDTH) / LANES * TARGET_PIECES;
#pragma unroll
  for (int row = 0; row < TILE_HEIGHT; ++row) {
    global TargetPiece* to = (global TargetPiece*)plane_at(job, 0, left, top + row) + item;
#pragma unroll
    for (uint i = 0; i < ROW_PIECES; i += GROUP_WIDTH) {
      if (item + i < pieces) {
        to[i] = staged_row(stage, row, 0)[item + i];
      }
    }
  }
}

// Copies a row from local memory as aligned words, and as single bytes only at its ends.
INLINE void store_row(local const uint* words, global uchar* to, uint size) {
  const uint head = min((uint)(-(size_t)to % 4), size);
  const uint whole = (size - head) / 4;
  for (uint i = get_local_id(0); i < whole; i += GROUP_WIDTH) {
    ((global uint*)(to + head))[i] =
        head == 0 ? words[i] : words[i] >> 8 * head | words[i + 1] << (32 - 8 * head);
  }
  for (uint i = get_local_id(0); i < size - 4 * whole; i += GROUP_WIDTH) {
    const uint byte = i < head ? i : i + 4 * whole;
    to[byte] = words[byte / 4] >> 8 * (byte % 4);
  }
}

INLINE void convert_ragged(Job job, uint left, uint top, uint last_width,
                           local TargetPiece* stage) {
  const uint x = left + get_local_id(0) * LANES;
#pragma unroll 1
  for (uint row = 0; row < TILE_HEIGHT; ++row) {
    const uint width = width_of_row(job, top + row, last_width);
    if (x < width) {
      const Run run = {x, top + row, min(width - x, (uint)LANES), false};
      const Pixels p = convert_input(job, read_run(job, run));
#pragma unroll
      for (int plane = 0; plane < TARGET_PLANES; ++plane) {
        stage_run(staged_row(stage, row, plane), in_plane(p, plane));
      }
      write_chroma(job, run, p);
    }
  }
  await_stage();
#pragma unroll 1
  for (uint row = 0; row < TILE_HEIGHT; ++row) {
    const uint width = width_of_row(job, top + row, last_width);
    if (left < width) {
#pragma unroll
      for (int plane = 0; plane < TARGET_PLANES; ++plane) {
        store_row((local const uint*)staged_row(stage, row, plane),
                  plane_at(job, plane, left, top + row),
                  min(width - left, (uint)TILE_WIDTH) * TARGET_PIXEL_BYTES);
      }
    }
  }
}

INLINE void convert_tile(Job job, uint left, uint top, uint last_width, local TargetPiece* stage) {
  if (is_regular(job, left, top, last_width)) {
    convert_regular(job, left, top, stage);
  } else {
    convert_ragged(job, left, top, last_width, stage);
  }
}

// A macro, since only a kernel may declare local memory.
#define CONVERT_OWN_TILE(job, last_width)                            \
  local TargetPiece stage[TILE_HEIGHT * TARGET_PLANES * ROW_PIECES]; \
  convert_tile(job, get_group_id(0) * TILE_WIDTH, get_group_id(1) * TILE_HEIGHT, last_width, stage)

#endif
