// A tile of gemm_gpu.cl, and how a group loads its factors. The host defines:
//   TILE_M, TILE_N  the tile, of which each work-item holds ITEM_M by ITEM_N in registers
//   STAGES, TILE_K  the buffers of local memory that the factors pass through, and their steps of K
//   A_ALONG_K, B_ALONG_K  1 if the factor is contiguous along K, 0 if along M or N
//   ASYNCHRONOUS    1 if the pipeline copies straight to local memory, 0 if through registers
// The sizes along M and N count reals, and all sizes are powers of two.

#define VECS_M (ITEM_M / WIDTH)
#define VECS_N (ITEM_N / WIDTH)
// Each k is padded by four reals, to avoid bank conflicts when several k are stored at once.
#define A_PITCH (TILE_M + 4)
#define B_PITCH (TILE_N + 4)
#define STAGE_VECS (TILE_K * (A_PITCH + B_PITCH) / WIDTH)

// How a group loads one factor's part of a stage: `lines` contiguous lines of `length` elements, in
// chunks of `width` elements. `span` adjacent work-items take consecutive chunks of a line. Every
// field is a compile-time constant.
typedef struct {
  bool along_k;
  int bytes;  // of a stored real
  int pitch;
  int lines;
  int length;
  int width;
  int span;
} TileLoader;

INLINE TileLoader loader_of(int reals, int pitch, bool along_k, int bytes) {
  TileLoader loader = {along_k, bytes, pitch};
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

#define A_LOADER loader_of(TILE_M, A_PITCH, A_ALONG_K, A_BYTES)
#define B_LOADER loader_of(TILE_N, B_PITCH, B_ALONG_K, B_BYTES)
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
  global const uchar* address;
  Index line_step;  // in bytes
  int rows;
} Source;

INLINE Source source_of(TileLoader loader, global const void* memory, Factor factor, Index first,
                        int rows) {
  const Index line_step = (loader.along_k ? factor.row_step : factor.k_step) * PARTS * loader.bytes;
  const int2 chunk = first_chunk(loader);
  const Source source = {
      (global const uchar*)memory + (first + chunk.x) * PARTS * loader.bytes + chunk.y * line_step,
      line_step, rows};
  return source;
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

// The pipeline defines these two. The first starts to load a chunk, or zeros if it does not exist,
// into `registers` or straight into `target`. `multiply` calls the second after each of its parts.
INLINE void load_chunk(TileLoader loader, global const uchar* address, bool exists,
                       Number* registers, local Real* target);
INLINE void fetch_interleaved(NextStage* next, int part, int parts);

// Starts to load the chunk that begins with this work-item's element e. Unless the stage is
// `whole`, only `k_count` steps of K and `source.rows` rows exist.
INLINE void fetch_chunk(TileLoader loader, int e, Source source, bool whole, int k_count,
                        Number* registers, local Real* stage) {
  const int2 distance = chunk_offset(loader, e);
  const int2 chunk = first_chunk(loader) + distance;
  const bool exists = whole || (loader.along_k ? chunk.x < k_count && chunk.y < source.rows
                                               : chunk.y < k_count && chunk.x < source.rows);
  load_chunk(loader,
             source.address + distance.y * source.line_step + distance.x * PARTS * loader.bytes,
             exists, registers + e,
             stage + local_index(loader, first_chunk(loader)) + local_index(loader, distance));
}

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
    s->a.address += TILE_K * (A_ALONG_K ? PARTS * A_BYTES : s->a.line_step);
    s->b.address += TILE_K * (B_ALONG_K ? PARTS * B_BYTES : s->b.line_step);
  }
}

// A tile's sum, in steps of TILE_K.
typedef struct {
  int count;
  int whole;  // how many need no bounds checks
  int last_k_count;
} Steps;

INLINE int k_count_of(Steps steps, int step) {
  return step < steps.count - 1 ? TILE_K : (step < steps.count ? steps.last_k_count : 0);
}

// Starts all the loads of one step.
INLINE void fetch_step(NextStage* next, Steps steps, int step) {
  if (step < steps.whole) {
    fetch(next, true, 0, 1);
  } else if (step < steps.count) {
    fetch(next, false, 0, 1);
  }
}
