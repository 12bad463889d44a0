// What the GEMM kernels share. Each computes c(i, j) from the sum over l of a(i, l) b(j, l), with c
// stored by columns.
//
// Their inner loops use only real arithmetic. A complex factor is treated as twice as many real
// rows, so a tile holds the four real products of each complex one. `complex_sum` combines them at
// the end.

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
  Index has_triangle;  // in a, b or c
} Gemm;
ASSERT_INDEX_COUNT(Gemm, 33);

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

// A GPU takes a hundred cycles to divide, and a small product waits for each of these.
INLINE uint divide(uint dividend, uint divisor) {
  return dividend < divisor ? 0 : (divisor == 1 ? dividend : dividend / divisor);
}

// Describes up to `rows` by `columns` of c. The first k is rounded down to a multiple of `k_unit`.
INLINE Tile describe_tile(Gemm g, Index top, Index left, Index rows, Index columns,
                          uint batch_split, int k_unit, Scalar alpha, Scalar beta,
                          global const BatchEntry* entries) {
  Tile tile = {top, left, min(g.m - top, rows), min(g.n - left, columns),
               MAX_DISTANCE, MAX_DISTANCE, MAX_DISTANCE};
  const uint batch = divide(batch_split, g.splits);
  tile.batch_split = batch_split;
  tile.a_first = g.a.first + batch * g.a.batch_step + top * g.a.row_step;
  tile.b_first = g.b.first + batch * g.b.batch_step + left * g.b.row_step;
  tile.c_first = g.c_first + batch * g.c_batch_step + top + left * g.c_step;
  tile.alpha = alpha;
  tile.beta = beta;
  if (entries != 0) {
    tile.a_first += entries[batch].offsets[0];
    tile.b_first += entries[batch].offsets[1];
    tile.c_first += entries[batch].offsets[2];
    tile.alpha = entries[batch].alpha;
    tile.beta = entries[batch].beta;
  }
  tile.begin = (batch_split - batch * (uint)g.splits) * g.split_length;
  tile.end = is_zero(tile.alpha) ? 0 : min(g.k, tile.begin + g.split_length);
  if (g.has_triangle) {
    tile.below = clamp_distance(g.c_below + left - top);
    tile.above = clamp_distance(g.c_above + top - left);
    tile.diagonal = g.hermitian ? clamp_distance(left - top) : MAX_DISTANCE;
    tile.begin = max(tile.begin, max(top - g.a.below, left - g.b.below)) / k_unit * k_unit;
    tile.end = min(tile.end, min(top + rows + g.a.above, left + columns + g.b.above));
  }
  return tile;
}

// Describes the tile with this number.
INLINE Tile locate_tile(Gemm g, uint number, int k_unit, Scalar alpha, Scalar beta,
                        global const BatchEntry* entries) {
  const uint tiles = (uint)g.tiles_m * (uint)g.tiles_n;
  const uint batch_split = divide(number, tiles);
  number -= batch_split * tiles;
  const uint place = g.backwards ? tiles - 1 - number : number;
  // Tiles are numbered down each column of a band of SWIZZLE_ROWS rows, so that groups that run at
  // the same time share their factors in the cache.
  const uint band_rows = g.across_first || g.tiles_n == 1 ? 1 : SWIZZLE_ROWS;
  const uint band_top = divide(place, band_rows * (uint)g.tiles_n) * band_rows;
  const uint in_band = place - band_top * (uint)g.tiles_n;
  const uint height = min(band_rows, (uint)g.tiles_m - band_top);
  const uint column = height == SWIZZLE_ROWS ? in_band / SWIZZLE_ROWS : divide(in_band, height);
  return describe_tile(g, (band_top + in_band - column * height) * g.tile_m, column * g.tile_n,
                       g.tile_m, g.tile_n, batch_split, k_unit, alpha, beta, entries);
}

// With split-K, where a split leaves its sum for c(i, j). Each has a matrix of whole tiles, whose
// columns are padded to a multiple of 8.
INLINE Index partial_index(Gemm g, uint batch_split, Index i, Index j) {
  return (batch_split * g.tiles_n * g.tile_n + j) * ((g.tiles_m * g.tile_m + 7) & -8) + i;
}

// For a kernel that is given the partial sums of split-K as its c: where this split's matrix is.
INLINE Index split_offset(Gemm g, Tile tile) {
  return g.splits > 1 ? tile.batch_split * g.c_batch_step : 0;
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
