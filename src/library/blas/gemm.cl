// What the GEMM kernels share. Each computes c(i, j) from the sum over l of a(i, l) b(j, l), with c
// stored by columns.
//
// Their inner loops use only real arithmetic. A complex factor is treated as twice as many real
// rows, so a tile holds the four real products of each complex one. `complex_sum` combines them at
// the end.

#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif

// The matrix a or b. Row i is nonzero only for k from i - below to i + above. The zeros of a
// triangular factor are stored, so skipping them is only an optimization.
typedef struct {
  Index first;
  Index row_step;
  Index k_step;
  Index batch_step;
  Index below;
  Index above;
  Index conjugate;
} Factor;
ASSERT_INDEX_COUNT(Factor, 7);

typedef struct {
  Index m;
  Index n;
  Index k;
  Factor a;
  Factor b;
  Index c_first;
  Index c_step;
  Index c_batch_step;
  Index c_below;  // the diagonals of c that are written
  Index c_above;
  Index hermitian;
  Index batches;
  // One group computes one tile, for one split of K, of one problem of the batch.
  Index tile_m;
  Index tile_n;
  Index tiles_m;
  Index tiles_n;
  Index splits;
  Index split_length;
  Index across_first;  // with `backwards`, orders the tiles so that the longest sums start first
  Index backwards;
} Gemm;
ASSERT_INDEX_COUNT(Gemm, 32);

typedef struct {
  Index top;
  Index left;
  int rows;
  int columns;
  int below;  // the diagonals that are written, counted from the tile's first element
  int above;
  int diagonal;  // where a Hermitian c's diagonal crosses column 0; it may lie outside the tile
  Index begin;   // the range of k to sum over
  Index end;
  Index a_first;  // the index of the tile's first row, at k = 0
  Index b_first;
  Index c_first;
  uint batch_split;  // batch * splits + split
  Scalar alpha;
  Scalar beta;
} Tile;

#define SWIZZLE_ROWS 8  // rows of tiles that are scheduled together
#define MAX_DISTANCE ((Index)0x100000)

INLINE int clamp_distance(Index distance) {
  return (int)clamp(distance, -MAX_DISTANCE, MAX_DISTANCE);
}

// Describes the tile with this number. Its first k is rounded down to a multiple of `k_unit`.
INLINE Tile locate_tile(Gemm g, uint number, int k_unit, Scalar alpha, Scalar beta,
                        global const BatchEntry* entries) {
  Tile tile;
  const uint tiles = g.tiles_m * g.tiles_n;
  tile.batch_split = number / tiles;
  const uint place = g.backwards ? tiles - 1 - number % tiles : number % tiles;
  // Tiles are numbered down each column of a band of SWIZZLE_ROWS rows, so that groups that run at
  // the same time share their factors in the cache.
  const uint band_rows = g.across_first ? 1 : SWIZZLE_ROWS;
  const uint band_tiles = band_rows * (uint)g.tiles_n;
  const uint band_top = place / band_tiles * band_rows;
  const uint height = min(band_rows, (uint)g.tiles_m - band_top);
  tile.top = (band_top + place % band_tiles % height) * g.tile_m;
  tile.left = place % band_tiles / height * g.tile_n;
  tile.rows = min(g.m - tile.top, g.tile_m);
  tile.columns = min(g.n - tile.left, g.tile_n);
  tile.below = clamp_distance(g.c_below + tile.left - tile.top);
  tile.above = clamp_distance(g.c_above + tile.top - tile.left);
  tile.diagonal = g.hermitian ? clamp_distance(tile.left - tile.top) : MAX_DISTANCE;
  const uint batch = tile.batch_split / (uint)g.splits;
  tile.a_first = g.a.first + batch * g.a.batch_step + tile.top * g.a.row_step;
  tile.b_first = g.b.first + batch * g.b.batch_step + tile.left * g.b.row_step;
  tile.c_first = g.c_first + batch * g.c_batch_step + tile.top + tile.left * g.c_step;
  tile.alpha = alpha;
  tile.beta = beta;
  if (entries != 0) {
    tile.a_first += entries[batch].offsets[0];
    tile.b_first += entries[batch].offsets[1];
    tile.c_first += entries[batch].offsets[2];
    tile.alpha = entries[batch].alpha;
    tile.beta = entries[batch].beta;
  }
  const Index split_begin = tile.batch_split % (uint)g.splits * g.split_length;
  const Index nonzero_begin = max(tile.top - g.a.below, tile.left - g.b.below);
  const Index nonzero_end = min(tile.top + g.tile_m + g.a.above, tile.left + g.tile_n + g.b.above);
  tile.begin = max(split_begin, nonzero_begin) / k_unit * k_unit;
  tile.end = is_zero(tile.alpha) ? 0 : min(min(g.k, split_begin + g.split_length), nonzero_end);
  return tile;
}

// Whether any of these rows and columns of the tile is written.
INLINE bool is_written(Tile tile, int i, int rows, int j, int columns) {
  return i - (j + columns - 1) <= tile.below && j - (i + rows - 1) <= tile.above;
}

// Whether all of these rows and columns are written, and none lies on a triangle's diagonal.
INLINE bool is_inside(Tile tile, int i, int rows, int j, int columns) {
  return i + rows <= tile.rows && j + columns <= tile.columns && i + rows - 1 - j < tile.below &&
         j + columns - 1 - i < tile.above;
}

// Combines the sums of a * re(b) and a * im(b) into complex sums. A real type has only the first.
INLINE Vec complex_sum(Gemm g, Vec with_real, Vec with_imaginary) {
#if PARTS == 2
  const Vec rotated = times_i(conjugate_vec_if(with_imaginary, g.a.conjugate));
  return conjugate_vec_if(with_real, g.a.conjugate) + rotated * (Real)(g.b.conjugate ? -1 : 1);
#else
  return with_real;
#endif
}

// For the vector at the tile's (i, j): the first lane that is written, and the end of those lanes.
INLINE int2 lanes_written(Tile tile, int i, int j) {
  return (int2)(j - tile.above - i, j < tile.columns ? min(tile.rows, j + tile.below + 1) - i : 0);
}

// The new value of c at the tile's (i, j). `inside` skips the bounds checks; callers pass a
// constant where speed matters.
INLINE Vec result_at(Gemm g, Tile tile, Vec sum, global const Part* c, int i, int j, bool inside) {
  const Index at = tile.c_first + i + j * g.c_step;
  const int2 lanes = lanes_written(tile, i, j);
  Vec result = scaled_vec(sum, tile.alpha);
  if (!is_zero(tile.beta)) {
    result += scaled_vec(inside ? load_vec(c, at) : gather(c, at, 1, lanes.x, lanes.y), tile.beta);
  }
  return inside ? result : with_real_lane(result, tile.diagonal + j - i);
}

INLINE void write_result(Gemm g, Tile tile, Vec result, global Part* c, int i, int j, bool inside) {
  const Index at = tile.c_first + i + j * g.c_step;
  const int2 lanes = lanes_written(tile, i, j);
  if (inside) {
    store_vec(result, c, at);
  } else {
    scatter(result, c, at, 1, lanes.x, lanes.y);
  }
}
