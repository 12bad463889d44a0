// GEMM for a CPU. One work-item computes a tile of up to TILE_M by TILE_N in local memory, which on
// a CPU stays in the core's cache. It packs TILE_K steps of K from each factor at a time, and
// multiplies them in a register block of ITEM_VECS vectors by ITEM_N columns. The sizes along M and
// N count reals.

#define ITEM_M (ITEM_VECS * WIDTH)
#define TILE_M (PANELS_M * ITEM_M)
#define TILE_N (PANELS_N * ITEM_N)
#define STRIP (8 * ITEM_N)  // columns of b that are packed together
// Not a power of two, so that the columns of b fall in different sets of the cache.
#define B_PITCH (TILE_K + LANES)

// The index of vector `r` of line `line` in a packed factor. For a, a line is one k, and the layout
// is [r / ITEM_VECS][line][r % ITEM_VECS]. For b, a line is one column, and the layout is
// [line][r].
INLINE int packed_at(bool of_a, int line, int r) {
  return of_a ? ((uint)r / ITEM_VECS * TILE_K + line) * ITEM_VECS + (uint)r % ITEM_VECS
              : line * (B_PITCH / LANES) + r;
}

// Packs `lines` lines of `length` elements, padded with zeros to `all_lines` lines of `vecs`
// vectors.
INLINE void pack(local Vec* packed, bool of_a, global const void* source, Index first,
                 Index line_step, Index step, int lines, int length, int all_lines, int vecs) {
  const int bytes = of_a ? A_BYTES : B_BYTES;
  const int whole_vecs = length / LANES;
  int whole_lines = lines;
  if (step == 1) {
    for (int line = 0; line < lines; ++line) {
      for (int r = 0; r < whole_vecs; ++r) {
        packed[packed_at(of_a, line, r)] =
            load_factor_vec(source, bytes, first + line * line_step + r * LANES);
      }
    }
  } else {
    whole_lines = lines / LANES * LANES;
    for (int r = 0; r < whole_vecs; ++r) {
      for (int line = 0; line < whole_lines; line += LANES) {
        Vec square[LANES];
        UNROLL for (int i = 0; i < LANES; ++i) {
          square[i] = load_factor_vec(source, bytes, first + line + (r * LANES + i) * step);
        }
        transpose(square);
        UNROLL for (int i = 0; i < LANES; ++i) {
          packed[packed_at(of_a, line + i, r)] = square[i];
        }
      }
    }
  }
  for (int line = 0; line < all_lines; ++line) {
    for (int r = line < whole_lines ? whole_vecs : 0; r < vecs; ++r) {
      packed[packed_at(of_a, line, r)] =
          gather_factor(source, bytes, first + line * line_step + r * LANES * step, step, 0,
                        line < lines ? length - r * LANES : 0);
    }
  }
}

INLINE void multiply(local Vec* totals, bool is_first, local const Vec* a, local const Real* b,
                     int k_length) {
  Vec sums[ITEM_N][ITEM_VECS];
  UNROLL for (int e = 0; e < ITEM_N * ITEM_VECS; ++e) {
    sums[e / ITEM_VECS][e % ITEM_VECS] = 0;
  }
  _Pragma("unroll 4") for (Index l = 0; l < k_length; ++l) {
    UNROLL for (int j = 0; j < ITEM_N; ++j) {
      const Real factor = b[(j / PARTS * B_PITCH + l) * PARTS + j % PARTS];
      UNROLL for (int r = 0; r < ITEM_VECS; ++r) {
        sums[j][r] = a[l * ITEM_VECS + r] * factor + sums[j][r];
      }
    }
  }
  UNROLL for (int e = 0; e < ITEM_N * ITEM_VECS; ++e) {
    const Vec sum = sums[e / ITEM_VECS][e % ITEM_VECS];
    totals[e] = is_first ? sum : totals[e] + sum;
  }
}

KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const APart* a, global const BPart* b,
            global Part* c, global const BatchEntry* entries) {
  local Vec packed_a[TILE_M / ITEM_M][TILE_K * ITEM_VECS];
  local Vec packed_b[STRIP / PARTS * B_PITCH / LANES];
  local Vec totals[TILE_N / ITEM_N][TILE_M / ITEM_M][ITEM_N * ITEM_VECS];
  const Tile tile = locate_tile(g, get_group_id(0), 1, alpha, beta, entries);
  if (!is_written(tile, 0, tile.rows, 0, tile.columns)) {
    return;
  }
  const int item_rows = ITEM_M / PARTS;
  const int item_columns = ITEM_N / PARTS;
  const int panels = (tile.rows + item_rows - 1) / item_rows;
  for (Index l = tile.begin; l < tile.end; l += TILE_K) {
    const int k_length = min(tile.end - l, (Index)TILE_K);
    pack(packed_a[0], true, a, tile.a_first + l * g.a.k_step, g.a.k_step, g.a.row_step, k_length,
         tile.rows, k_length, panels * ITEM_VECS);
    for (int left = 0; left < tile.columns; left += STRIP / PARTS) {
      const int columns = min(tile.columns - left, STRIP / PARTS);
      pack(packed_b, false, b, tile.b_first + left * g.b.row_step + l * g.b.k_step, g.b.row_step,
           g.b.k_step, columns, k_length,
           (columns + item_columns - 1) / item_columns * item_columns,
           (k_length + LANES - 1) / LANES);
      for (int j = 0; j < columns; j += item_columns) {
        for (int panel = 0; panel < panels; ++panel) {
          if (is_written(tile, panel * item_rows, item_rows, left + j, item_columns)) {
            multiply(totals[(left + j) / item_columns][panel], l == tile.begin, packed_a[panel],
                     (local const Real*)packed_b + j * B_PITCH * PARTS, k_length);
          }
        }
      }
    }
  }
  for (int j = 0; j < tile.columns; ++j) {
    for (int i = 0; i < tile.rows; i += LANES) {
      if (!is_written(tile, i, LANES, j, 1)) {
        continue;
      }
      local const Vec* total = totals[j / item_columns][i / item_rows] +
                               j % item_columns * PARTS * ITEM_VECS + i % item_rows / LANES;
      const Vec sum =
          tile.begin < tile.end ? complex_sum(g, total[0], total[(PARTS - 1) * ITEM_VECS]) : (Vec)0;
      const bool inside = is_inside(tile, i, LANES, j, 1);
      write_result(g, tile, result_at(g, tile, sum, c, i, j, inside), c, i, j, inside);
    }
  }
}
