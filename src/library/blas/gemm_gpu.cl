// GEMM for a GPU. A group computes a tile of TILE_M by TILE_N, and each of its work-items holds
// ITEM_M by ITEM_N of that in registers. The factors pass through local memory in STAGES stages of
// TILE_K depths each, so that the next are on their way while one is multiplied. The sizes of tiles
// count reals, and all are powers of two. The host also defines:
//   A_ALONG_K, B_ALONG_K  1 if consecutive addresses hold consecutive depths, 0 if rows
//   LOAD_MODE  1 to spread those copies out; 2 for BY_LINES where the host finds it possible
//   BY_LINES  1 for Hopper's copies of whole lines: aligned, along rows, and k a multiple of TILE_K
//   MMA  1 or 2 to multiply doubles with NVIDIA's mma.sync, as m8n8k4 or m16n8k8

// Two stages are filled through registers, and more by NVIDIA's cp.async, which needs every number
// at a multiple of its size.
#define ASYNCHRONOUS (STAGES > 2 && WHOLE_NUMBERS)

#define SPREAD (ASYNCHRONOUS && LOAD_MODE > 0 && !BY_LINES)

#if (ASYNCHRONOUS || MMA) && !HAS_PTX
#error "this compiler does not make NVIDIA's PTX"
#endif

#define RUNS_M (ITEM_M / WIDTH)
#define RUNS_N (ITEM_N / WIDTH)
// Four more reals put the depths that are stored together in different banks.
#define A_PITCH (TILE_M + 4)
#define B_PITCH (TILE_N + 4)
#define STAGE_RUNS (TILE_K * (A_PITCH + B_PITCH) / WIDTH)

// A work-item's runs lie these many reals apart in each direction, from its `corner`.
#if MMA
#define STEP_M 16
#define STEP_N 8

// A warp has 8 by 4 work-items, as the instruction lays them out.
INLINE int2 thread_origin(void) {
  const int warp = ITEM / 32;
  const int warps_down = TILE_M / (8 * ITEM_M);
  return (int2)(warp % warps_down * 8 * ITEM_M + ITEM % 32 / 4 * 2,
                warp / warps_down * 4 * ITEM_N + ITEM % 4 * 2);
}
#else
#define STEP_M (TILE_M / RUNS_M)
#define STEP_N (TILE_N / RUNS_N)

// Neighbours form patches 8 high, so that those that run together read few different numbers.
INLINE int2 thread_origin(void) {
  const int high = min(8, TILE_M / ITEM_M);
  const int across = TILE_N / ITEM_N;
  return (int2)(ITEM % high + ITEM / (high * across) * high, ITEM / high % across) * WIDTH;
}
#endif

// How a group loads a stage of one factor: `lines` lines of `length` numbers, in pieces of `width`.
// `span` neighbours take consecutive pieces of a line. All of it is known at compile time.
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
  // Pieces that are transposed on their way must be single numbers for cp.async.
  loader.width = ALIGNED && !(ASYNCHRONOUS && along_k) ? LANES : 1;
  // Along the depth, fewer bytes waste memory transactions, and more meet in a bank.
  const int wanted = along_k ? 64 / (int)sizeof(Number) / loader.width : GROUP;
  const int enough = wanted > GROUP / loader.lines ? wanted : GROUP / loader.lines;
  loader.span = enough < loader.length / loader.width ? enough : loader.length / loader.width;
  return loader;
}

#define A_LOADER loader_of(TILE_M, A_PITCH, A_ALONG_K)
#define B_LOADER loader_of(TILE_N, B_PITCH, B_ALONG_K)
#define A_NUMBERS (TILE_M / PARTS * TILE_K / GROUP)
#define B_NUMBERS (TILE_N / PARTS * TILE_K / GROUP)

// The place in its line, and the line, of this work-item's first piece.
INLINE int2 first_piece(TileLoader loader) {
  return (int2)(ITEM % loader.span * loader.width, ITEM / loader.span);
}

// How far from there the piece is that begins with its number e.
INLINE int2 to_piece(TileLoader loader, int e) {
  const int in_a_line = loader.length / loader.span;
  return (int2)(e % in_a_line * loader.span, e / in_a_line * (GROUP / loader.span));
}

INLINE int local_index(TileLoader loader, int2 piece) {
  return loader.along_k ? piece.x * loader.pitch + piece.y * PARTS
                          : piece.y * loader.pitch + piece.x * PARTS;
}

// Where a work-item has got to in one factor.
typedef struct {
  global const Part* address;
  Index line_step;
  int rows;
} Source;

INLINE Source source_of(TileLoader loader, global const Part* memory, Factor factor, Index first,
                        int rows) {
  const Index line_step = (loader.along_k ? factor.row_step : factor.k_step) * PARTS;
  const int2 piece = first_piece(loader);
  const Source source = {memory + (first + piece.x) * PARTS + piece.y * line_step, line_step, rows};
  return source;
}

#if ASYNCHRONOUS
#define COPY(cache, bytes)                                                  \
  __asm__ volatile("cp.async." cache ".shared.global [%0], [%1], " bytes ", %2;" \
               :                                                            \
               : "r"((uint)(size_t)target), "l"(address), "r"(exists ? size : 0))

// Fills the piece with zeros if it does not exist.
INLINE void copy_piece(local Real* target, global const Part* address, int size, bool exists) {
  if (size == 16) {
    COPY("cg", "16");
  } else if (size == 8) {
    COPY("ca", "8");
  } else {
    COPY("ca", "4");
  }
}
#endif

// Starts to load the piece that begins with this work-item's number e, into `held` or straight to
// `stage`. Unless the stage is `whole`, only `depths` of its depths exist, and the rest are zeros.
INLINE void fetch_piece(TileLoader loader, int e, Source source, bool whole, int k_count, Number* held,
                        local Real* stage) {
  const int2 distance = to_piece(loader, e);
  const int2 piece = first_piece(loader) + distance;
  const bool exists = whole || (loader.along_k ? piece.x < k_count && piece.y < source.rows
                                                 : piece.y < k_count && piece.x < source.rows);
  global const Part* address = source.address + distance.y * source.line_step + distance.x * PARTS;
#if ASYNCHRONOUS
  copy_piece(stage + local_index(loader, first_piece(loader)) + local_index(loader, distance), address,
             loader.width * sizeof(Number), exists);
#else
  if (loader.width > 1) {
    const Lanes loaded = {exists ? load_run(address, 0) : (Run)0};
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      held[e + lane] = loaded.lanes[lane];
    }
  } else {
    held[e] = exists ? load(address, 0) : (Number)0;
  }
#endif
}

// The next stage of both factors, and where it goes.
typedef struct {
  Source a;
  Source b;
  int k_count;
  local Real* stage;
  Number held_a[A_NUMBERS];
  Number held_b[B_NUMBERS];
} Supply;

// Starts to load one of so many parts of it.
INLINE void fetch(Supply* s, bool whole, int part, int parts) {
  UNROLL for (int e = 0; e < A_NUMBERS; e += A_LOADER.width) {
    if (e * parts / A_NUMBERS == part) {
      fetch_piece(A_LOADER, e, s->a, whole, s->k_count, s->held_a, s->stage);
    }
  }
  UNROLL for (int e = 0; e < B_NUMBERS; e += B_LOADER.width) {
    if (e * parts / B_NUMBERS == part) {
      fetch_piece(B_LOADER, e, s->b, whole, s->k_count, s->held_b, s->stage + TILE_K * A_PITCH);
    }
  }
  if (part == parts - 1) {
    s->a.address += TILE_K * (A_ALONG_K ? PARTS : s->a.line_step);
    s->b.address += TILE_K * (B_ALONG_K ? PARTS : s->b.line_step);
  }
}

// Copies that are all issued at once hold up the loads from local memory behind them. So with
// SPREAD they are issued a few at a time, between the multiplications.
INLINE void fetch_if_spread(Supply* s, int part, int parts) {
  if (SPREAD) {
    fetch(s, false, part, parts);
  }
}

INLINE void stash(TileLoader loader, int numbers, const Number* held, local Real* stage) {
  UNROLL for (int e = 0; e < numbers; e += loader.width) {
    local Real* target =
        stage + local_index(loader, first_piece(loader)) + local_index(loader, to_piece(loader, e));
    Lanes piece;
    UNROLL for (int lane = 0; lane < loader.width; ++lane) {
      piece.lanes[lane] = held[e + lane];
      if (loader.along_k || loader.width == 1) {
        *(local Number*)(target + lane * loader.pitch) = held[e + lane];
      }
    }
    if (!loader.along_k && loader.width > 1) {
      *(local Run*)target = piece.run;
    }
  }
}

#if MMA
// The instruction's rows g and g + 8 are a work-item's two consecutive rows.
INLINE void multiply(Run sums[ITEM_N][RUNS_M], local const Real* a, Supply* next) {
  local const Real* b = a + TILE_K * A_PITCH;
  a += thread_origin().x + ITEM % 4 * A_PITCH;
  b += thread_origin().y - ITEM % 4 * 2 + ITEM % 32 / 4 + ITEM % 4 * B_PITCH;
  UNROLL for (int l = 0; l < TILE_K; l += 8) {
    Run from_a[RUNS_M][2];
    UNROLL for (int e = 0; e < 2 * RUNS_M; ++e) {
      from_a[e / 2][e % 2] = *(local const Run*)(a + (l + e % 2 * 4) * A_PITCH + e / 2 * STEP_M);
    }
    UNROLL for (int j = 0; j < RUNS_N; ++j) {
      const Real from_b[2] = {b[l * B_PITCH + j * STEP_N], b[(l + 4) * B_PITCH + j * STEP_N]};
      UNROLL for (int r = 0; r < RUNS_M; ++r) {
        const Run left = sums[2 * j][r];
        const Run right = sums[2 * j + 1][r];
        Real d[4] = {left.x, right.x, left.y, right.y};
#if MMA == 2
        __asm__("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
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
        sums[2 * j][r] = (Run)(d[0], d[2]);
        sums[2 * j + 1][r] = (Run)(d[1], d[3]);
      }
      fetch_if_spread(next, l / 8 * RUNS_N + j, TILE_K / 8 * RUNS_N);
    }
  }
}
#else
INLINE void multiply(Run sums[ITEM_N][RUNS_M], local const Real* a, Supply* next) {
  local const Real* b = a + TILE_K * A_PITCH;
  a += thread_origin().x;
  b += thread_origin().y;
  UNROLL for (int l = 0; l < TILE_K; ++l) {
    Run from_a[RUNS_M];
    Lanes from_b[RUNS_N];
    UNROLL for (int r = 0; r < RUNS_M; ++r) {
      from_a[r] = *(local const Run*)(a + l * A_PITCH + r * STEP_M);
    }
    UNROLL for (int r = 0; r < RUNS_N; ++r) {
      from_b[r].run = *(local const Run*)(b + l * B_PITCH + r * STEP_N);
    }
    UNROLL for (int j = 0; j < ITEM_N; ++j) {
      UNROLL for (int r = 0; r < RUNS_M; ++r) {
        sums[j][r] = from_a[r] * from_b[j / WIDTH].reals[j % WIDTH] + sums[j][r];
      }
    }
    fetch_if_spread(next, l, TILE_K);
  }
}
#endif

// Names the tile's row i and column j for each of a work-item's results, sums[s][r].
#define FOR_EACH_RESULT(statement)                                                 \
  UNROLL for (int s = 0; s < ITEM_N; s += PARTS) {                                 \
    UNROLL for (int r = 0; r < RUNS_M; ++r) {                                      \
      const int i = (thread_origin().x + r * STEP_M) / PARTS;                             \
      const int j = (thread_origin().y + s / WIDTH * STEP_N + s % WIDTH) / PARTS;         \
      statement;                                                                   \
    }                                                                              \
  }

// All of c is read before any is written, and beta is tested once for all, so the loads overlap.
INLINE void finish(Gemm g, Tile tile, Run sums[ITEM_N][RUNS_M], global Part* c, bool inside) {
  if (is_zero(tile.beta)) {
    FOR_EACH_RESULT(sums[s][r] = result_at(g, tile, sums[s][r], c, i, j, inside));
  } else {
    FOR_EACH_RESULT(sums[s][r] = result_at(g, tile, sums[s][r], c, i, j, inside));
  }
  FOR_EACH_RESULT(write_result(g, tile, sums[s][r], c, i, j, inside));
}

// With several slices, each leaves its whole tiles in `partials` for finish_gemm.
KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const Part* a, global const Part* b,
            global Part* c, global const Member* members, global Run* partials) {
  local Run stages[STAGES][STAGE_RUNS];
  const Tile tile = locate(g, get_group_id(0), TILE_K, alpha, beta, members);
  // No early return: not every driver can have one before a barrier.
  const bool is_needed = is_written(tile, 0, tile.rows, 0, tile.columns);
  const Index k_count = is_needed ? max((Index)0, tile.end - tile.begin) : 0;
  const int steps = (k_count + TILE_K - 1) / TILE_K;
  const int last_k_count = k_count - ((Index)steps - 1) * TILE_K;
  const bool is_full = tile.rows == TILE_M / PARTS && tile.columns == TILE_N / PARTS;
  const int whole_steps = is_full ? k_count / TILE_K : 0;
  Supply next;
  next.a = source_of(A_LOADER, a, g.a, tile.a_first + tile.begin * g.a.k_step, tile.rows);
  next.b = source_of(B_LOADER, b, g.b, tile.b_first + tile.begin * g.b.k_step, tile.columns);
  Run sums[ITEM_N][RUNS_M];
  UNROLL for (int e = 0; e < ITEM_N * RUNS_M; ++e) {
    sums[e / RUNS_M][e % RUNS_M] = 0;
  }

#if BY_LINES
  // No barrier: the warps drift apart, and take turns to refill the stage of two steps ago.
  local ulong mbarriers[2][STAGES];
  init_mbarriers(mbarriers, GROUP / 32);
  a += (tile.a_first + tile.begin * g.a.k_step) * PARTS;
  b += (tile.b_first + tile.begin * g.b.k_step) * PARTS;
  _Pragma("nounroll") for (int step = 2 - STAGES; step < steps; ++step) {
    const uint coming = step + STAGES - 2;
    if (coming < steps && coming % (GROUP / 32) == ITEM / 32) {
      wait_until_empty(mbarriers, coming);
      if (ITEM % 32 == 0) {
        expect_bytes(FULL(coming), TILE_K * (tile.rows + tile.columns) * sizeof(Number));
      }
      converge_warp();
      for (int line = ITEM % 32; line < 2 * TILE_K; line += 32) {
        const bool of_a = line < TILE_K;
        const int l = line % TILE_K;
        const Index k = (Index)coming * TILE_K + l;
        local Real* target = (local Real*)stages[coming % STAGES] +
                             (of_a ? l * A_PITCH : TILE_K * A_PITCH + l * B_PITCH);
        copy_block((uint)(size_t)target,
                   (of_a ? a : b) + k * (of_a ? g.a.k_step : g.b.k_step) * PARTS,
                   (of_a ? tile.rows : tile.columns) * sizeof(Number), FULL(coming));
      }
    }
    if (step >= 0) {
      wait_until_full(mbarriers, step);
      converge_warp();
      multiply(sums, (local Real*)stages[(uint)step % STAGES], &next);
      converge_warp();
      if (ITEM % 32 == 0) {
        arrive(EMPTY((uint)step));
      }
    }
  }
#else
  const int ahead = ASYNCHRONOUS ? STAGES - 1 : 1;
  int filling = 0;
  for (int step = -ahead; step < steps; ++step) {
#if ASYNCHRONOUS
    __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 2) : "memory");
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    const int coming = step + ahead;
    next.k_count = coming < steps - 1 ? TILE_K : (coming < steps ? last_k_count : 0);
    next.stage = (local Real*)stages[filling];
    filling = filling == ahead ? 0 : filling + 1;
    if (SPREAD) {
      if (step < 0) {
        fetch(&next, false, 0, 1);
      }
    } else if (coming < whole_steps) {
      fetch(&next, true, 0, 1);
    } else if (coming < steps) {
      fetch(&next, false, 0, 1);
    }
    if (step >= 0) {
      multiply(sums, (local Real*)stages[filling], &next);
    }
#if ASYNCHRONOUS
    __asm__ volatile("cp.async.commit_group;" : : : "memory");
#else
    if (coming < steps) {
      stash(A_LOADER, A_NUMBERS, next.held_a, next.stage);
      stash(B_LOADER, B_NUMBERS, next.held_b, next.stage + TILE_K * A_PITCH);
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
    partials += (tile.layer * g.tiles_n * g.tile_n + tile.left) * pitch + tile.top / LANES;
    FOR_EACH_RESULT(partials[j * pitch + i / LANES] = sums[s][r]);
  } else if (is_inside(tile, 0, TILE_M / PARTS, 0, TILE_N / PARTS)) {
    finish(g, tile, sums, c, true);
  } else if (is_needed) {
    finish(g, tile, sums, c, false);
  }
}
