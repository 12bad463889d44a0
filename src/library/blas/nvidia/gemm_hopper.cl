// GEMM of real numbers on Hopper, straight from the caller's matrices: a persistent,
// warp-specialized kernel. Each group computes many tiles, which pass through a ring of stages.
//
// A tile takes a stage for each TILE_K steps of K, and then a few for c. One work-item loads them
// all, the consumer warps multiply or update them, and another work-item stores those of c. So c is
// read and written while other stages are multiplied, and the copies deal with every edge.

#define LOADER_WARP CONSUMER_WARPS
#define STORER_WARP (CONSUMER_WARPS + 1)

// Unless the host sets COPIES_C, the consumers write c themselves. That needs no alignment, and is
// quicker for the smallest tiles. Such a tile takes no stage for c, so its sum must not be empty.

// A box of c has a line for each column.
#define C_LINE (LINE_BYTES / PART_BYTES)
#define C_BOX_BYTES (TILE_N * LINE_BYTES)
// The boxes are dealt evenly to as few stages as can hold them.
#define DIVIDE_UP(count, unit) (((count) + (unit)-1) / (unit))
#define C_BOXES DIVIDE_UP(TILE_M, C_LINE)
#define C_ROWS_IN_STAGE (DIVIDE_UP(C_BOXES, DIVIDE_UP(C_BOXES, STAGE_BYTES / C_BOX_BYTES)) * C_LINE)

// What the loader tells the consumers, with the first stage of a tile. No rows means no more tiles.
typedef struct {
  Real alpha;
  Real beta;
  int steps;
  int rows;
  int columns;
  Index c_first;
} TileTask;

// What the loader tells the storer, about a stage of c. No rows means no more stages.
typedef struct {
  int3 place;
  uint iteration;
  int rows;
} StoreTask;

typedef struct {
  uchar stages[STAGES][STAGE_BYTES];
  TensorMap drafts[3];
  StoreTask stores[STAGES];
  TileTask tiles[STAGES];
  ulong mbarriers[2][STAGES];
  ulong updated[STAGES];  // mbarriers that complete when a stage of c is ready to be stored
} Ring;

// Where a work-item is: how many stages have passed, and how many of those held c.
typedef struct {
  uint iteration;
  uint store;
} Position;

#define STAGE(iteration) ((uint)(size_t)ring->stages[(iteration) % STAGES])
#define UPDATED(store) ((uint)(size_t)&ring->updated[(store) % STAGES])

// The one barrier of the whole group, after which its maps and mbarriers are ready. Each warp
// reaches it in a branch of its own, which OpenCL's barrier does not allow.
INLINE void wait_for_setup(void) {
  __asm__ volatile("bar.sync 0;" : : : "memory");
}

// Lines beyond a small matrix are not copied. Whatever is in their place reaches no stored result.
INLINE uint box_lines(Index lines, int tile_lines) {
  return min(lines, (Index)tile_lines);
}

// The first three warps each write one map.
INLINE void write_maps(Gemm g, global const void* a, global const void* b, global const void* c,
                       global TensorMap* maps, local Ring* ring, uint which) {
  const Factor f = which == 0 ? g.a : g.b;
  const Index rows = which == 0 ? g.m : g.n;
  const bool along_k = which == 0 ? A_ALONG_K : B_ALONG_K;
  if (which < 2) {
    write_map(maps + which, ring->drafts + which,
              (global const uchar*)(which == 0 ? a : b) + f.first * A_BYTES, A_BYTES,
              along_k ? g.k : rows, along_k ? rows : g.k,
              (along_k ? f.row_step : f.k_step) * A_BYTES,
              along_k ? box_lines(rows, which == 0 ? TILE_M : TILE_N) : LINE);
  } else {
    write_map(maps + 2, ring->drafts + 2, (global const Part*)c + g.c_first, PART_BYTES, g.m, g.n,
              g.c_step * PART_BYTES, box_lines(g.n, TILE_N));
  }
}

// The place of the tile's first element in the map of c.
INLINE int3 place_in_c(Gemm g, Tile tile) {
  const Index offset =
      tile.c_first + split_offset(g, tile) - g.c_first - tile.top - tile.left * g.c_step;
  return (int3)((int)tile.top, (int)tile.left, (int)(offset / (OFFSET_UNIT / PART_BYTES)));
}

INLINE int offset_in_map(Factor f, Index first, Index top) {
  return (first - f.first - top * f.row_step) / (OFFSET_UNIT / A_BYTES);
}

INLINE uint bytes_in_stage(bool along_k, Index all_rows, int tile_rows, int rows) {
  return (along_k ? box_lines(all_rows, tile_rows) : (rows + LINE - 1) / LINE * LINE) * LINE_BYTES *
         SLABS;
}

INLINE void load_factor_boxes(uint target, global const TensorMap* map, bool along_k, int top,
                              int rows, int k, int offset, uint mbarrier) {
  if (along_k) {
    load_box(target, map, (int3)(k, top, offset), mbarrier);
  } else {
    _Pragma("nounroll") for (int row = 0; row < rows; row += LINE) {
      load_box(target + row * LINE_BYTES, map, (int3)(top + row, k, offset), mbarrier);
    }
  }
}

INLINE void load_tile(Gemm g, Tile tile, global const TensorMap* maps, local Ring* ring,
                      Position* at) {
  local ulong(*mbarriers)[STAGES] = ring->mbarriers;
  const int a_offset = offset_in_map(g.a, tile.a_first, tile.top);
  const int b_offset = offset_in_map(g.b, tile.b_first, tile.left);
  const uint bytes = bytes_in_stage(A_ALONG_K, g.m, TILE_M, tile.rows) +
                     bytes_in_stage(B_ALONG_K, g.n, TILE_N, tile.columns);
  const int steps = DIVIDE_UP(max(0, (int)(tile.end - tile.begin)), TILE_K);
  const TileTask task = {tile.alpha.x, tile.beta.x,  steps,
                         tile.rows,    tile.columns, tile.c_first + split_offset(g, tile)};
  wait_until_empty(mbarriers, at->iteration);
  ring->tiles[at->iteration % STAGES] = task;
  _Pragma("nounroll") for (int step = 0; step < task.steps; ++step, ++at->iteration) {
    const uint full = FULL(at->iteration);
    const int k = (int)tile.begin + step * TILE_K;
    wait_until_empty(mbarriers, at->iteration);
    expect_bytes(full, bytes);
    UNROLL for (int slab = 0; slab < SLABS; ++slab) {
      const uint target = STAGE(at->iteration) + slab * SLAB_BYTES;
      load_factor_boxes(target, maps, A_ALONG_K, tile.top, tile.rows, k + slab * LINE, a_offset,
                        full);
      load_factor_boxes(target + B_START, maps + 1, B_ALONG_K, tile.left, tile.columns,
                        k + slab * LINE, b_offset, full);
    }
  }
  _Pragma("nounroll") for (int top = 0; COPIES_C && top < tile.rows;
                           top += C_ROWS_IN_STAGE, ++at->iteration) {
    const StoreTask store = {place_in_c(g, tile) + (int3)(top, 0, 0), at->iteration,
                             min(tile.rows - top, C_ROWS_IN_STAGE)};
    const int boxes = task.beta == 0 ? 0 : (store.rows + C_LINE - 1) / C_LINE;
    wait_until_empty(mbarriers, at->iteration);
    ring->stores[at->store++ % STAGES] = store;
    expect_bytes(FULL(at->iteration), boxes * box_lines(g.n, TILE_N) * LINE_BYTES);
    _Pragma("nounroll") for (int box = 0; box < boxes; ++box) {
      load_box(STAGE(at->iteration) + box * C_BOX_BYTES, maps + 2,
               store.place + (int3)(box * C_LINE, 0, 0), FULL(at->iteration));
    }
  }
}

INLINE void load_tiles(Gemm g, Scalar alpha, Scalar beta, global const BatchEntry* entries,
                       global const TensorMap* maps, local Ring* ring) {
  local ulong(*mbarriers)[STAGES] = ring->mbarriers;
  const uint tiles = g.tiles_m * g.tiles_n * g.splits * g.batches;
  Position at = {0, 0};
  _Pragma("nounroll") for (uint number = get_group_id(0); number < tiles;
                           number += get_num_groups(0)) {
    const Tile tile = locate_tile(g, number, TILE_K, alpha, beta, entries);
    // The first tile is located while other warps write the maps.
    if (number == get_group_id(0)) {
      wait_for_setup();
    }
    if (is_written(tile, 0, tile.rows, 0, tile.columns) && is_elected()) {
      load_tile(g, tile, maps, ring, &at);
    }
    converge_warp();
  }
  if (is_elected()) {
    wait_until_empty(mbarriers, at.iteration);
    ring->tiles[at.iteration % STAGES].rows = 0;
    ring->stores[at.store % STAGES].rows = 0;
    arrive(FULL(at.iteration), 1);
  }
}

INLINE void store_tiles(global const TensorMap* map, local Ring* ring) {
  local ulong(*mbarriers)[STAGES] = ring->mbarriers;
  _Pragma("nounroll") for (uint store = 0;; ++store) {
    wait_for_phase(UPDATED(store), store / STAGES & 1);
    const StoreTask task = ring->stores[store % STAGES];
    if (task.rows == 0) {
      return;
    }
    _Pragma("nounroll") for (int row = 0; row < task.rows; row += C_LINE) {
      store_box(STAGE(task.iteration) + row / C_LINE * C_BOX_BYTES, map,
                task.place + (int3)(row, 0, 0));
    }
    finish_bulk_reads();
    arrive(EMPTY(task.iteration), CONSUMER_WARPS);
  }
}

#if PART_BYTES == 2
INLINE float2 load_pair(local const uchar* address) {
  const uint word = *(local const uint*)address;
  return vload_half2(0, (const half*)&word);
}

INLINE void store_pair(float2 pair, local uchar* address) {
  uint word;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(pair.y), "f"(pair.x));
  *(local uint*)address = word;
}
#else
#define load_pair(address) *(local const Scalar*)(address)
#define store_pair(pair, address) *(local Scalar*)(address) = (pair)
#endif

// Updates the part of c that a stage holds, which begins at the tile's row `top`.
INLINE void update_c(TileTask task, const Real* sums, local uchar* stage, uint top) {
  UNROLL for (int first = 0; first < SUMS; first += SUMS_IN_BOX) {
    const uint box = row_of(first) / C_LINE - top / C_LINE;
    if (box >= C_ROWS_IN_STAGE / C_LINE) {
      continue;
    }
    Scalar pairs[SUMS_IN_BOX / 2];
    local uchar* addresses[SUMS_IN_BOX / 2];
    UNROLL for (int p = 0; p < SUMS_IN_BOX / 2; ++p) {
      const int e = first + 2 * p;
      pairs[p] = (Scalar)(sums[e], sums[e + 1]) * task.alpha;
      addresses[p] =
          stage + box * C_BOX_BYTES + swizzled(column_of(e), row_of(e) % C_LINE * PART_BYTES);
    }
    if (task.beta != 0) {
      UNROLL for (int p = 0; p < SUMS_IN_BOX / 2; ++p) {
        pairs[p] += load_pair(addresses[p]) * task.beta;
      }
    }
    UNROLL for (int p = 0; p < SUMS_IN_BOX / 2; ++p) {
      store_pair(pairs[p], addresses[p]);
    }
  }
}

INLINE void write_c(TileTask task, Real* sums, global Part* c, Index c_step) {
  c += task.c_first;
  UNROLL for (int e = 0; e < SUMS; ++e) {
    sums[e] *= task.alpha;
  }
  // The loads overlap only if none has a branch, so those beyond the edge repeat the last element.
  if (task.beta != 0) {
    UNROLL for (int e = 0; e < SUMS; ++e) {
      const int i = min((int)row_of(e), task.rows - 1);
      const int j = min((int)column_of(e), task.columns - 1);
      sums[e] += load(c, i + j * c_step) * task.beta;
    }
  }
  UNROLL for (int e = 0; e < SUMS; ++e) {
    const int i = row_of(e);
    const int j = column_of(e);
    if (i < task.rows && j < task.columns) {
      store(sums[e], c, i + j * c_step);
    }
  }
}

INLINE void consume_tiles(local Ring* ring, uint warp, global Part* c, Index c_step) {
  local ulong(*mbarriers)[STAGES] = ring->mbarriers;
  for (Position at = {0, 0};;) {
    Real sums[SUMS];
    UNROLL for (int e = 0; e < SUMS; ++e) {
      sums[e] = 0;
    }
    wait_until_full(mbarriers, at.iteration);
    const TileTask task = ring->tiles[at.iteration % STAGES];
    if (task.rows == 0) {
      arrive_as_warp(UPDATED(at.store));
      return;
    }
    _Pragma("nounroll") for (int step = 0; step < task.steps; ++step, ++at.iteration) {
      wait_until_full(mbarriers, at.iteration);
      converge_warp();
      multiply(sums, ring->stages[at.iteration % STAGES], warp);
      if (step >= STAGES_IN_FLIGHT) {
        arrive_as_warp(EMPTY(at.iteration - STAGES_IN_FLIGHT));
      }
    }
    finish_multiplying(sums);
    if (STAGES_IN_FLIGHT > 0 && task.steps > 0) {
      arrive_as_warp(EMPTY(at.iteration - 1));
    }
    if (!COPIES_C) {
      write_c(task, sums, c, c_step);
    }
    _Pragma("nounroll") for (int top = 0; COPIES_C && top < task.rows;
                             top += C_ROWS_IN_STAGE, ++at.iteration) {
      wait_until_full(mbarriers, at.iteration);
      update_c(task, sums, ring->stages[at.iteration % STAGES], top);
      __asm__ volatile("fence.proxy.async.shared::cta;" : : : "memory");
      arrive_as_warp(UPDATED(at.store++));
    }
  }
}

// `maps` has room for three in each group.
KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const uchar* a, global const uchar* b,
            global Part* c, global const BatchEntry* entries, global TensorMap* maps) {
  local Ring shared __attribute__((aligned(1024)));
  local Ring* ring = &shared;
  __asm__ volatile(EXIT_ON_SM90);
  // The shuffle tells the compiler that the whole warp has one value.
  const uint warp = from_lane(LOCAL_ID / 32, 0);
  maps += 3 * get_group_id(0);
  if (warp >= CONSUMER_WARPS) {
    // Three warpgroups start with 168 registers each. The consumers take what the last can spare.
    if (CONSUMER_WARPS == 8) {
      __asm__ volatile(SM90A_ONLY "setmaxnreg.dec.sync.aligned.u32 56;\n");
    }
    if (warp == LOADER_WARP) {
      load_tiles(g, alpha, beta, entries, maps, ring);
      return;
    }
    const uint stage = LOCAL_ID - 32 * STORER_WARP;
    if (stage < STAGES) {
      local ulong(*mbarriers)[STAGES] = ring->mbarriers;
      init_mbarrier(FULL(stage), 1);
      init_mbarrier(EMPTY(stage), CONSUMER_WARPS);
      init_mbarrier(UPDATED(stage), CONSUMER_WARPS);
      __asm__ volatile("fence.proxy.async.shared::cta;" : : : "memory");
    }
    converge_warp();
    wait_for_setup();
    if (warp == STORER_WARP && is_elected()) {
      store_tiles(maps + 2, ring);
    }
  } else {
    if (warp < 2 + COPIES_C) {
      write_maps(g, a, b, c, maps, ring, warp);
    }
    wait_for_setup();
    if (CONSUMER_WARPS == 8) {
      __asm__ volatile(SM90A_ONLY "setmaxnreg.inc.sync.aligned.u32 224;\n");
    }
    consume_tiles(ring, warp, c, g.c_step);
  }
}
