// The kernel. A work-group converts one tile of TILE_WIDTH by TILE_HEIGHT pixels. Offsets and steps
// are in bytes and may be odd. The last row has `last_width` pixels, which lets the host cut an
// image with no gaps into rows of any width.

INLINE uint width_of_row(Job job, uint y, uint last_width) {
  return y + 1 < job.height ? job.width : y + 1 == job.height ? last_width : 0;
}

#if LANES == 16

// On a CPU, the group is one work-item, which streams through the tile.

#define GROUP_WIDTH 1

INLINE void convert_run(Job job, Run run) {
  const Pixels p = FORMULA(read_run(job, run), job.options);
  store_pixels(target_at(job, run.x, run.y), run, p);
  write_chroma(job, run, p);
}

INLINE void convert_tile(Job job, uint left, uint top, uint last_width) {
  for (uint y = top; y < min(top + TILE_HEIGHT, job.height); ++y) {
    const uint right = min(left + TILE_WIDTH, width_of_row(job, y, last_width));
    uint x = left;
    for (; x + LANES <= right; x += LANES) {
      const Run run = {x, y, LANES, false};
      convert_run(job, run);
    }
    if (x < right) {
      const Run ragged = {x, y, (right - x) % LANES, false};
      convert_run(job, ragged);
    }
  }
  finish_stores();
}

#else

// On a GPU, a work-item converts one run in each row. If a run takes more than one store, direct
// stores would not coalesce. The rows then pass through local memory, so that the group writes
// consecutive bytes with each instruction.

#define GROUP_WIDTH (TILE_WIDTH / LANES)
#define ROW_PIECES (GROUP_WIDTH * TARGET_PIECES)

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
    Pixels in[TILE_HEIGHT];
#pragma unroll
    for (int row = 0; row < TILE_HEIGHT; ++row) {
      const Run run = {x, top + row, LANES, true};
      in[row] = read_run(job, run);
    }
#pragma unroll
    for (int row = 0; row < TILE_HEIGHT; ++row) {
      const Run run = {x, top + row, LANES, true};
      const Pixels p = FORMULA(in[row], job.options);
      if (TARGET_PIECES == 1) {
        *(global TargetPiece*)target_at(job, x, run.y) = interleave(p).pieces[0];
      } else {
        stage_run(stage + row * ROW_PIECES, p);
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
    global TargetPiece* to = (global TargetPiece*)target_at(job, left, top + row) + item;
#pragma unroll
    for (uint i = 0; i < ROW_PIECES; i += GROUP_WIDTH) {
      if (item + i < pieces) {
        to[i] = stage[row * ROW_PIECES + item + i];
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
      const Pixels p = FORMULA(read_run(job, run), job.options);
      stage_run(stage + row * ROW_PIECES, p);
      write_chroma(job, run, p);
    }
  }
  await_stage();
#pragma unroll 1
  for (uint row = 0; row < TILE_HEIGHT; ++row) {
    const uint width = width_of_row(job, top + row, last_width);
    if (left < width) {
      store_row((local const uint*)(stage + row * ROW_PIECES), target_at(job, left, top + row),
                min(width - left, (uint)TILE_WIDTH) * TARGET_PIXEL_BYTES);
    }
  }
}

INLINE void convert_tile(Job job, uint left, uint top, uint last_width, local TargetPiece* stage) {
  const bool aligned = ((size_t)job.source | job.source_step) % sizeof(SourcePiece) == 0 &&
                       ((size_t)job.target | job.target_step) % sizeof(TargetPiece) == 0;
  // A chroma plane's rows begin at half the width.
  const bool whole_runs =
      job.width % LANES == 0 || (TARGET_LAYOUT != PLANAR && left + TILE_WIDTH <= job.width);
  const bool whole_rows = SOURCE_LAYOUT == MOSAIC
                              ? top > 0 && top + TILE_HEIGHT < job.height
                              : top + TILE_HEIGHT + (last_width != job.width) <= job.height;
  if (aligned && whole_runs && whole_rows) {
    convert_regular(job, left, top, stage);
  } else {
    convert_ragged(job, left, top, last_width, stage);
  }
}

#endif

kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, 1, 1))) void convert_color(
    global const uchar* source, Offset source_offset, Offset source_step, global uchar* target,
    Offset target_offset, Offset target_step, uint width, uint height, uint last_width,
    uint options) {
#ifdef KNOWN_OPTIONS
  options = KNOWN_OPTIONS;
#endif
  const Job job = {
      source + source_offset, source_step, target + target_offset, target_step, width, height,
      options};
  const uint left = get_group_id(0) * TILE_WIDTH;
  const uint top = get_group_id(1) * TILE_HEIGHT;
#if LANES == 16
  convert_tile(job, left, top, last_width);
#else
  local TargetPiece stage[TILE_HEIGHT * ROW_PIECES];
  convert_tile(job, left, top, last_width, stage);
#endif
}
