// GEMM for a GPU. A group computes a tile of TILE_M by TILE_N, and each of its work-items holds
// ITEM_M by ITEM_N of that in registers. The factors pass through STAGES buffers of local memory,
// each TILE_K steps of K long, so that later stages load while one is multiplied. The sizes along M
// and N count reals, and all sizes are powers of two. The host also defines:
//   A_ALONG_K, B_ALONG_K  1 if the factor is contiguous along K, 0 if along M or N
//   LOAD_MODE  0 issues a stage's copies all at once, and 1 between the multiplications;
//              2 is like 1, but lets the host set BULK_COPY
//   BULK_COPY  1 for Hopper's cp.async.bulk, which copies whole lines. The factors must be aligned
//              and contiguous along M and N, and k must be a multiple of TILE_K
//   MMA        1 or 2 to multiply doubles with NVIDIA's mma.sync, as m8n8k4 or m16n8k8

// With two stages, loads pass through registers. More stages use NVIDIA's cp.async, which needs
// every element to be aligned to its size.
#define ASYNCHRONOUS (STAGES > 2 && ELEMENTS_ALIGNED)

#define INTERLEAVE_COPIES (ASYNCHRONOUS && LOAD_MODE > 0 && !BULK_COPY)

#if (ASYNCHRONOUS || MMA) && !HAS_PTX
#error "this compiler does not make NVIDIA's PTX"
#endif

#define VECS_M (ITEM_M / WIDTH)
#define VECS_N (ITEM_N / WIDTH)
// Each k is padded by four reals, to avoid bank conflicts when several k are stored at once.
#define A_PITCH (TILE_M + 4)
#define B_PITCH (TILE_N + 4)
#define STAGE_VECS (TILE_K * (A_PITCH + B_PITCH) / WIDTH)

// A work-item's vectors start at its thread_origin(), and lie STEP_M and STEP_N reals apart.
#if MMA
#define STEP_M 16
#define STEP_N 8

// The work-items of a warp form a grid of 8 by 4, as mma.sync requires.
INLINE int2 thread_origin(void) {
  const int warp = LOCAL_ID / 32;
  const int warps_down = TILE_M / (8 * ITEM_M);
  return (int2)(warp % warps_down * 8 * ITEM_M + LOCAL_ID % 32 / 4 * 2,
                warp / warps_down * 4 * ITEM_N + LOCAL_ID % 4 * 2);
}
#else
#define STEP_M (TILE_M / VECS_M)
#define STEP_N (TILE_N / VECS_N)

// Consecutive work-items form blocks 8 high, so that a warp reads few distinct local addresses.
INLINE int2 thread_origin(void) {
  const int high = min(8, TILE_M / ITEM_M);
  const int across = TILE_N / ITEM_N;
  return (int2)(LOCAL_ID % high + LOCAL_ID / (high * across) * high, LOCAL_ID / high % across) *
         WIDTH;
}
#endif

// How a group loads one factor's part of a stage: `lines` contiguous lines of `length` elements, in
// chunks of `width` elements. `span` adjacent work-items take consecutive chunks of a line. Every
// field is a compile-time constant.
typedef struct {
  bool along_k;
  int pitch;
  int lines;
  int length;
  int width;
  int span;
} TileLoader;

INLINE TileLoader loader_of(int reals, int pitch, bool along_k) {
  TileLoader loader = {along_k, pitch};
  loader.lines = along_k ? reals / PARTS : TILE_K;
  loader.length = along_k ? TILE_K : reals / PARTS;
  // cp.async cannot scatter a chunk, so a factor that it must transpose goes element by element.
  loader.width = ALIGNED && !(ASYNCHRONOUS && along_k) ? LANES : 1;
  // Along K, read 64 bytes of a line at a time: less wastes memory transactions, and more causes
  // bank conflicts in the stores.
  const int wanted = along_k ? 64 / (int)sizeof(Number) / loader.width : GROUP;
  const int enough = wanted > GROUP / loader.lines ? wanted : GROUP / loader.lines;
  loader.span = enough < loader.length / loader.width ? enough : loader.length / loader.width;
  return loader;
}

#define A_LOADER loader_of(TILE_M, A_PITCH, A_ALONG_K)
#define B_LOADER loader_of(TILE_N, B_PITCH, B_ALONG_K)
#define A_NUMBERS (TILE_M / PARTS * TILE_K / GROUP)
#define B_NUMBERS (TILE_N / PARTS * TILE_K / GROUP)

// The position in its line (x), and the line (y), of this work-item's first chunk.
INLINE int2 first_chunk(TileLoader loader) {
  return (int2)(LOCAL_ID % loader.span * loader.width, LOCAL_ID / loader.span);
}

// The offset, from this work-item's first chunk, of the chunk that starts with its element e.
INLINE int2 chunk_offset(TileLoader loader, int e) {
  const int per_line = loader.length / loader.span;
  return (int2)(e % per_line * loader.span, e / per_line * (GROUP / loader.span));
}

INLINE int local_index(TileLoader loader, int2 chunk) {
  return loader.along_k ? chunk.x * loader.pitch + chunk.y * PARTS
                        : chunk.y * loader.pitch + chunk.x * PARTS;
}

// A work-item's current position in one factor.
typedef struct {
  global const Part* address;
  Index line_step;
  int rows;
} Source;

INLINE Source source_of(TileLoader loader, global const Part* memory, Factor factor, Index first,
                        int rows) {
  const Index line_step = (loader.along_k ? factor.row_step : factor.k_step) * PARTS;
  const int2 chunk = first_chunk(loader);
  const Source source = {memory + (first + chunk.x) * PARTS + chunk.y * line_step, line_step, rows};
  return source;
}

#if ASYNCHRONOUS
#define COPY(cache, bytes)                                                       \
  __asm__ volatile("cp.async." cache ".shared.global [%0], [%1], " bytes ", %2;" \
                   :                                                             \
                   : "r"((uint)(size_t)target), "l"(address), "r"(exists ? size : 0))

// Copies one chunk asynchronously, or fills it with zeros if it lies outside the matrix.
INLINE void copy_chunk(local Real* target, global const Part* address, int size, bool exists) {
  if (size == 16) {
    COPY("cg", "16");
  } else if (size == 8) {
    COPY("ca", "8");
  } else {
    COPY("ca", "4");
  }
}
#endif

// Starts to load the chunk that begins with this work-item's element e: into `registers`, or with
// cp.async straight into `stage`. Unless the stage is `whole`, only `k_count` steps of K and
// `source.rows` rows exist, and the rest become zeros.
INLINE void fetch_chunk(TileLoader loader, int e, Source source, bool whole, int k_count,
                        Number* registers, local Real* stage) {
  const int2 distance = chunk_offset(loader, e);
  const int2 chunk = first_chunk(loader) + distance;
  const bool exists = whole || (loader.along_k ? chunk.x < k_count && chunk.y < source.rows
                                               : chunk.y < k_count && chunk.x < source.rows);
  global const Part* address = source.address + distance.y * source.line_step + distance.x * PARTS;
#if ASYNCHRONOUS
  copy_chunk(stage + local_index(loader, first_chunk(loader)) + local_index(loader, distance),
             address, loader.width * sizeof(Number), exists);
#else
  if (loader.width > 1) {
    const Lanes loaded = {exists ? load_vec(address, 0) : (Vec)0};
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      registers[e + lane] = loaded.lanes[lane];
    }
  } else {
    registers[e] = exists ? load(address, 0) : (Number)0;
  }
#endif
}

// The stage that is being loaded: where both factors come from, and where they go.
typedef struct {
  Source a;
  Source b;
  int k_count;
  local Real* stage;
  Number a_registers[A_NUMBERS];
  Number b_registers[B_NUMBERS];
} NextStage;

// Starts the loads of part number `part`, out of `parts` equal parts of the stage.
INLINE void fetch(NextStage* s, bool whole, int part, int parts) {
  UNROLL for (int e = 0; e < A_NUMBERS; e += A_LOADER.width) {
    if (e * parts / A_NUMBERS == part) {
      fetch_chunk(A_LOADER, e, s->a, whole, s->k_count, s->a_registers, s->stage);
    }
  }
  UNROLL for (int e = 0; e < B_NUMBERS; e += B_LOADER.width) {
    if (e * parts / B_NUMBERS == part) {
      fetch_chunk(B_LOADER, e, s->b, whole, s->k_count, s->b_registers,
                  s->stage + TILE_K * A_PITCH);
    }
  }
  if (part == parts - 1) {
    s->a.address += TILE_K * (A_ALONG_K ? PARTS : s->a.line_step);
    s->b.address += TILE_K * (B_ALONG_K ? PARTS : s->b.line_step);
  }
}

// Copies that are issued all at once delay the loads from local memory that follow them. So with
// INTERLEAVE_COPIES they are issued a few at a time, between the multiplications.
INLINE void fetch_interleaved(NextStage* s, int part, int parts) {
  if (INTERLEAVE_COPIES) {
    fetch(s, false, part, parts);
  }
}

INLINE void store_stage(TileLoader loader, int numbers, const Number* registers,
                        local Real* stage) {
  UNROLL for (int e = 0; e < numbers; e += loader.width) {
    local Real* target = stage + local_index(loader, first_chunk(loader)) +
                         local_index(loader, chunk_offset(loader, e));
    Lanes chunk;
    UNROLL for (int lane = 0; lane < loader.width; ++lane) {
      chunk.lanes[lane] = registers[e + lane];
      if (loader.along_k || loader.width == 1) {
        *(local Number*)(target + lane * loader.pitch) = registers[e + lane];
      }
    }
    if (!loader.along_k && loader.width > 1) {
      *(local Vec*)target = chunk.vec;
    }
  }
}

#if MMA
// Rows g and g + 8 of the instruction's fragment are mapped to two consecutive rows of the tile.
INLINE void multiply(Vec sums[ITEM_N][VECS_M], local const Real* a, NextStage* next) {
  local const Real* b = a + TILE_K * A_PITCH;
  a += thread_origin().x + LOCAL_ID % 4 * A_PITCH;
  b += thread_origin().y - LOCAL_ID % 4 * 2 + LOCAL_ID % 32 / 4 + LOCAL_ID % 4 * B_PITCH;
  UNROLL for (int l = 0; l < TILE_K; l += 8) {
    Vec from_a[VECS_M][2];
    UNROLL for (int e = 0; e < 2 * VECS_M; ++e) {
      from_a[e / 2][e % 2] = *(local const Vec*)(a + (l + e % 2 * 4) * A_PITCH + e / 2 * STEP_M);
    }
    UNROLL for (int j = 0; j < VECS_N; ++j) {
      const Real from_b[2] = {b[l * B_PITCH + j * STEP_N], b[(l + 4) * B_PITCH + j * STEP_N]};
      UNROLL for (int r = 0; r < VECS_M; ++r) {
        const Vec left = sums[2 * j][r];
        const Vec right = sums[2 * j + 1][r];
        Real d[4] = {left.x, right.x, left.y, right.y};
#if MMA == 2
        __asm__(
            "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
            : "d"(from_a[r][0].x), "d"(from_a[r][0].y), "d"(from_a[r][1].x), "d"(from_a[r][1].y),
              "d"(from_b[0]), "d"(from_b[1]));
#else
        UNROLL for (int e = 0; e < 4; ++e) {
          __asm__("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                  : "+d"(d[e % 2 * 2]), "+d"(d[e % 2 * 2 + 1])
                  : "d"(e % 2 ? from_a[r][e / 2].y : from_a[r][e / 2].x), "d"(from_b[e / 2]));
        }
#endif
        sums[2 * j][r] = (Vec)(d[0], d[2]);
        sums[2 * j + 1][r] = (Vec)(d[1], d[3]);
      }
      fetch_interleaved(next, l / 8 * VECS_N + j, TILE_K / 8 * VECS_N);
    }
  }
}
#else
INLINE void multiply(Vec sums[ITEM_N][VECS_M], local const Real* a, NextStage* next) {
  local const Real* b = a + TILE_K * A_PITCH;
  a += thread_origin().x;
  b += thread_origin().y;
  UNROLL for (int l = 0; l < TILE_K; ++l) {
    Vec from_a[VECS_M];
    Lanes from_b[VECS_N];
    UNROLL for (int r = 0; r < VECS_M; ++r) {
      from_a[r] = *(local const Vec*)(a + l * A_PITCH + r * STEP_M);
    }
    UNROLL for (int r = 0; r < VECS_N; ++r) {
      from_b[r].vec = *(local const Vec*)(b + l * B_PITCH + r * STEP_N);
    }
    UNROLL for (int j = 0; j < ITEM_N; ++j) {
      UNROLL for (int r = 0; r < VECS_M; ++r) {
        sums[j][r] = from_a[r] * from_b[j / WIDTH].reals[j % WIDTH] + sums[j][r];
      }
    }
    fetch_interleaved(next, l, TILE_K);
  }
}
#endif

// Runs `statement` for each of a work-item's results, sums[s][r], at row i and column j of the
// tile.
#define FOR_EACH_RESULT(statement)                                                \
  UNROLL for (int s = 0; s < ITEM_N; s += PARTS) {                                \
    UNROLL for (int r = 0; r < VECS_M; ++r) {                                     \
      const int i = (thread_origin().x + r * STEP_M) / PARTS;                     \
      const int j = (thread_origin().y + s / WIDTH * STEP_N + s % WIDTH) / PARTS; \
      statement;                                                                  \
    }                                                                             \
  }

// All of c is read before any is written, and the test of beta is hoisted out of the loop, so that
// the loads overlap. The two branches are the same on purpose.
INLINE void epilogue(Gemm g, Tile tile, Vec sums[ITEM_N][VECS_M], global Part* c, bool inside) {
  if (is_zero(tile.beta)) {
    FOR_EACH_RESULT(sums[s][r] = result_at(g, tile, sums[s][r], c, i, j, inside));
  } else {
    FOR_EACH_RESULT(sums[s][r] = result_at(g, tile, sums[s][r], c, i, j, inside));
  }
  FOR_EACH_RESULT(write_result(g, tile, sums[s][r], c, i, j, inside));
}

// With split-K, each split writes its whole tiles to `partials`, and finish_gemm adds them up.
KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const Part* a, global const Part* b,
            global Part* c, global const BatchEntry* entries, global Vec* partials) {
  local Vec stages[STAGES][STAGE_VECS];
  const Tile tile = locate_tile(g, get_group_id(0), TILE_K, alpha, beta, entries);
  // An unneeded tile does not return early: some drivers miscompile a return before a barrier.
  const bool is_needed = is_written(tile, 0, tile.rows, 0, tile.columns);
  const Index k_count = is_needed ? max((Index)0, tile.end - tile.begin) : 0;
  const int steps = (k_count + TILE_K - 1) / TILE_K;
  const int last_k_count = k_count - ((Index)steps - 1) * TILE_K;
  const bool is_full = tile.rows == TILE_M / PARTS && tile.columns == TILE_N / PARTS;
  const int whole_steps = is_full ? k_count / TILE_K : 0;
  NextStage next;
  next.a = source_of(A_LOADER, a, g.a, tile.a_first + tile.begin * g.a.k_step, tile.rows);
  next.b = source_of(B_LOADER, b, g.b, tile.b_first + tile.begin * g.b.k_step, tile.columns);
  Vec sums[ITEM_N][VECS_M];
  UNROLL for (int e = 0; e < ITEM_N * VECS_M; ++e) {
    sums[e / VECS_M][e % VECS_M] = 0;
  }

#if BULK_COPY
  // mbarriers replace the group's barrier, so the warps may drift apart. They take turns to refill
  // the stage that was multiplied two steps ago.
  local ulong mbarriers[2][STAGES];
  init_mbarriers(mbarriers, GROUP / 32);
  a += (tile.a_first + tile.begin * g.a.k_step) * PARTS;
  b += (tile.b_first + tile.begin * g.b.k_step) * PARTS;
  _Pragma("nounroll") for (int step = 2 - STAGES; step < steps; ++step) {
    const uint load_step = step + STAGES - 2;
    if (load_step < steps && load_step % (GROUP / 32) == LOCAL_ID / 32) {
      wait_until_empty(mbarriers, load_step);
      if (LOCAL_ID % 32 == 0) {
        expect_bytes(FULL(load_step), TILE_K * (tile.rows + tile.columns) * sizeof(Number));
      }
      converge_warp();
      for (int line = LOCAL_ID % 32; line < 2 * TILE_K; line += 32) {
        const bool of_a = line < TILE_K;
        const int l = line % TILE_K;
        const Index k = (Index)load_step * TILE_K + l;
        local Real* target = (local Real*)stages[load_step % STAGES] +
                             (of_a ? l * A_PITCH : TILE_K * A_PITCH + l * B_PITCH);
        copy_block((uint)(size_t)target,
                   (of_a ? a : b) + k * (of_a ? g.a.k_step : g.b.k_step) * PARTS,
                   (of_a ? tile.rows : tile.columns) * sizeof(Number), FULL(load_step));
      }
    }
    if (step >= 0) {
      wait_until_full(mbarriers, step);
      converge_warp();
      multiply(sums, (local Real*)stages[(uint)step % STAGES], &next);
      converge_warp();
      if (LOCAL_ID % 32 == 0) {
        arrive(EMPTY((uint)step));
      }
    }
  }
#else
  const int lookahead = ASYNCHRONOUS ? STAGES - 1 : 1;
  int slot = 0;
  for (int step = -lookahead; step < steps; ++step) {
#if ASYNCHRONOUS
    __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 2) : "memory");
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    const int load_step = step + lookahead;
    next.k_count = load_step < steps - 1 ? TILE_K : (load_step < steps ? last_k_count : 0);
    next.stage = (local Real*)stages[slot];
    slot = slot == lookahead ? 0 : slot + 1;
    if (INTERLEAVE_COPIES) {
      if (step < 0) {
        fetch(&next, false, 0, 1);
      }
    } else if (load_step < whole_steps) {
      fetch(&next, true, 0, 1);
    } else if (load_step < steps) {
      fetch(&next, false, 0, 1);
    }
    if (step >= 0) {
      multiply(sums, (local Real*)stages[slot], &next);
    }
#if ASYNCHRONOUS
    __asm__ volatile("cp.async.commit_group;" : : : "memory");
#else
    if (load_step < steps) {
      store_stage(A_LOADER, A_NUMBERS, next.a_registers, next.stage);
      store_stage(B_LOADER, B_NUMBERS, next.b_registers, next.stage + TILE_K * A_PITCH);
    }
#endif
  }
#if ASYNCHRONOUS
  __asm__ volatile("cp.async.wait_all;" : : : "memory");
#endif
#endif

  FOR_EACH_RESULT(sums[s][r] = complex_sum(g, sums[s][r], sums[s + PARTS - 1][r]));
  if (partials != 0) {
    const Index pitch = g.tiles_m * (TILE_M / WIDTH);
    partials += (tile.batch_split * g.tiles_n * g.tile_n + tile.left) * pitch + tile.top / LANES;
    FOR_EACH_RESULT(partials[j * pitch + i / LANES] = sums[s][r]);
  } else if (is_inside(tile, 0, TILE_M / PARTS, 0, TILE_N / PARTS)) {
    epilogue(g, tile, sums, c, true);
  } else if (is_needed) {
    epilogue(g, tile, sums, c, false);
  }
}
