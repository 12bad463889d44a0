// What the GEMM kernels share. Each computes c(i, j) from the sum over l of a(i, l) b(j, l), with c
// stored by columns.
//
// Their inner loops are real. A complex factor counts as twice as many real rows, so a tile holds
// the four real products of each complex one, and `complex_sum` puts them together at the end.

#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif

// Row i holds the depths from i - below to i + above; zeros are stored for the others.
typedef struct {
  Index first;
  Index row_step;
  Index k_step;
  Index batch_step;
  Index below;
  Index above;
  Index conjugate;
} Factor;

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
  // How the work is shared out: one group for each tile of each slice of each batch.
  Index tile_m;
  Index tile_n;
  Index tiles_m;
  Index tiles_n;
  Index splits;
  Index split_length;
  Index across_first;  // the order of the tiles, which puts the longest sums first
  Index backwards;
} Gemm;

typedef struct {
  Index top;
  Index left;
  int rows;
  int columns;
  int below;  // the diagonals that are written, counted from the tile's corner
  int above;
  int diagonal;  // the row in column 0 of a Hermitian diagonal, which may be far away
  Index begin;    // depths
  Index end;
  Index a_first;  // of the tile's first row, at depth 0
  Index b_first;
  Index c_first;
  uint layer;  // batch and slice
  Scalar alpha;
  Scalar beta;
} Tile;

#define BAND 8  // tiles
#define FAR ((Index)0x100000)

INLINE int near(Index distance) {
  return (int)clamp(distance, -FAR, FAR);
}

// Sums begin at a multiple of `k_unit`.
INLINE Tile locate(Gemm g, uint number, int k_unit, Scalar alpha, Scalar beta,
                   global const Member* members) {
  Tile tile;
  const uint tiles = g.tiles_m * g.tiles_n;
  tile.layer = number / tiles;
  const uint place = g.backwards ? tiles - 1 - number % tiles : number % tiles;
  // Down each column of a band of rows, so that the tiles that run together share their factors.
  const uint band_rows = g.across_first ? 1 : BAND;
  const uint band_tiles = band_rows * (uint)g.tiles_n;
  const uint band_top = place / band_tiles * band_rows;
  const uint height = min(band_rows, (uint)g.tiles_m - band_top);
  tile.top = (band_top + place % band_tiles % height) * g.tile_m;
  tile.left = place % band_tiles / height * g.tile_n;
  tile.rows = min(g.m - tile.top, g.tile_m);
  tile.columns = min(g.n - tile.left, g.tile_n);
  tile.below = near(g.c_below + tile.left - tile.top);
  tile.above = near(g.c_above + tile.top - tile.left);
  tile.diagonal = g.hermitian ? near(tile.left - tile.top) : FAR;
  const uint batch = tile.layer / (uint)g.splits;
  tile.a_first = g.a.first + batch * g.a.batch_step + tile.top * g.a.row_step;
  tile.b_first = g.b.first + batch * g.b.batch_step + tile.left * g.b.row_step;
  tile.c_first = g.c_first + batch * g.c_batch_step + tile.top + tile.left * g.c_step;
  tile.alpha = alpha;
  tile.beta = beta;
  if (members != 0) {
    tile.a_first += members[batch].offsets[0];
    tile.b_first += members[batch].offsets[1];
    tile.c_first += members[batch].offsets[2];
    tile.alpha = members[batch].alpha;
    tile.beta = members[batch].beta;
  }
  const Index split_begin = tile.layer % (uint)g.splits * g.split_length;
  const Index held_begin = max(tile.top - g.a.below, tile.left - g.b.below);
  const Index held_end = min(tile.top + g.tile_m + g.a.above, tile.left + g.tile_n + g.b.above);
  tile.begin = max(split_begin, held_begin) / k_unit * k_unit;
  tile.end = is_zero(tile.alpha) ? 0 : min(min(g.k, split_begin + g.split_length), held_end);
  return tile;
}

// Whether any of these rows and columns of the tile is written.
INLINE bool is_written(Tile tile, int i, int rows, int j, int columns) {
  return i - (j + columns - 1) <= tile.below && j - (i + rows - 1) <= tile.above;
}

// Whether all are, and none lies on a diagonal that ends a triangle.
INLINE bool is_inside(Tile tile, int i, int rows, int j, int columns) {
  return i + rows <= tile.rows && j + columns <= tile.columns && i + rows - 1 - j < tile.below &&
         j + columns - 1 - i < tile.above;
}

// From the sums with the real and with the imaginary parts of b; for real types, the first.
INLINE Run complex_sum(Gemm g, Run with_real, Run with_imaginary) {
#if PARTS == 2
  const Run turned = times_i(conjugate_run_if(with_imaginary, g.a.conjugate));
  return conjugate_run_if(with_real, g.a.conjugate) + turned * (Real)(g.b.conjugate ? -1 : 1);
#else
  return with_real;
#endif
}

// The lanes that are written of the run at the tile's (i, j).
INLINE int2 lanes_written(Tile tile, int i, int j) {
  return (int2)(j - tile.above - i, j < tile.columns ? min(tile.rows, j + tile.below + 1) - i : 0);
}

// What c gets at the tile's (i, j). `inside` is a constant wherever speed matters.
INLINE Run result_at(Gemm g, Tile tile, Run sum, global const Part* c, int i, int j, bool inside) {
  const Index at = tile.c_first + i + j * g.c_step;
  const int2 lanes = lanes_written(tile, i, j);
  Run result = scaled_run(sum, tile.alpha);
  if (!is_zero(tile.beta)) {
    result += scaled_run(inside ? load_run(c, at) : gather(c, at, 1, lanes.x, lanes.y), tile.beta);
  }
  return inside ? result : with_real_lane(result, tile.diagonal + j - i);
}

INLINE void write_result(Gemm g, Tile tile, Run result, global Part* c, int i, int j, bool inside) {
  const Index at = tile.c_first + i + j * g.c_step;
  const int2 lanes = lanes_written(tile, i, j);
  if (inside) {
    store_run(result, c, at);
  } else {
    scatter(result, c, at, 1, lanes.x, lanes.y);
  }
}
