// Transposes matrices, and expands a stored triangle to a whole matrix. The host defines TILE.

// Loops over this work-item's positions in one line of the tile. It has only one if GROUP >= TILE.
#define FOR_OWN_POSITIONS(e, length) \
  for (int e = LOCAL_ID % TILE; e < (length); e = GROUP < TILE ? e + GROUP : INT_MAX)

// The values of the host's enum Structure, which says what lies outside a stored triangle.
#define GENERAL 0
#define SYMMETRIC 1
#define HERMITIAN 2
#define TRIANGULAR 3

typedef struct {
  Index structure;
  Index lower;
  Index unit;
} TriangleInfo;
ASSERT_INDEX_COUNT(TriangleInfo, 3);

INLINE Number implied_element(global const Part* a, Dense as, TriangleInfo info, Index i, Index j) {
  if (i == j && info.unit) {
    return from_real((Real)1);
  }
  const bool is_stored = info.structure == GENERAL || (info.lower ? i >= j : i <= j);
  if (!is_stored && info.structure == TRIANGULAR) {
    return 0;
  }
  const Number value = dense_element(a, as, is_stored ? i : j, is_stored ? j : i);
  if (info.structure != HERMITIAN) {
    return value;
  }
  return i == j ? from_real(REAL_PART(value)) : conjugate_if(value, !is_stored);
}

#if GROUP == 1 && TILE >= LANES
// Copies a whole tile on a CPU, in squares of LANES by LANES that are transposed in registers.
INLINE void copy_in_registers(global const Part* a, Index a_first, Index a_step, bool transposes,
                              bool conjugate, bool scales, Scalar alpha, global Part* b,
                              Index b_first, Index b_step) {
  _Pragma("nounroll") for (int e = 0; e < TILE * TILE / (LANES * LANES); ++e) {
    const int i = e % (TILE / LANES) * LANES;
    const int j = e / (TILE / LANES) * LANES;
    const Index from = a_first + (transposes ? i * a_step + j : i + j * a_step);
    Vec square[LANES];
    UNROLL for (int line = 0; line < LANES; ++line) {
      square[line] = load_vec(a, from + line * a_step);
    }
    if (transposes) {
      transpose(square);
    }
    UNROLL for (int line = 0; line < LANES; ++line) {
      const Vec vec = conjugate_vec_if(square[line], conjugate);
      store_vec(scales ? scaled_vec(vec, alpha) : vec, b, b_first + i + (j + line) * b_step);
    }
  }
}
#endif

// b = alpha a, where b is whole and stored by columns. A tile passes through local memory, so that
// both matrices are walked in the order of their addresses.
KERNEL copy_matrix(Index rows, Index columns, Scalar alpha, global const Part* a, Dense as,
                   TriangleInfo info, global Part* b, Dense bs) {
  local Number tile[TILE][TILE + 1];
  const uint tiles_down = (rows + TILE - 1) / TILE;
  const Index top = (Index)((uint)get_group_id(0) % tiles_down) * TILE;
  const Index left = (Index)((uint)get_group_id(0) / tiles_down) * TILE;
  const int height = min(rows - top, (Index)TILE);
  const int width = min(columns - left, (Index)TILE);
  const bool scales = alpha.x != 1 || alpha.y != 0;
  const bool is_mirrored = info.structure != GENERAL && (info.lower ? top < left : top > left);
  const bool is_zeros = is_mirrored && info.structure == TRIANGULAR;
  if (is_zeros || (info.structure != GENERAL && top == left)) {
    _Pragma("nounroll") for (int e = LOCAL_ID; e < TILE * width; e += GROUP) {
      if (e % TILE < height) {
        tile[e / TILE][e % TILE] = implied_element(a, as, info, top + e % TILE, left + e / TILE);
      }
    }
  } else {
    const Index row_step = is_mirrored ? as.column_step : as.row_step;
    const Index column_step = is_mirrored ? as.row_step : as.column_step;
    const bool conjugate = as.conjugate != (is_mirrored && info.structure == HERMITIAN);
    const bool by_rows = row_step != 1;
    const Index first = as.first + top * row_step + left * column_step;
    const Index step = by_rows ? row_step : column_step;
    const int lines = by_rows ? height : width;
    const int length = by_rows ? width : height;
#if GROUP == 1 && TILE >= LANES
    if (lines == TILE && length == TILE) {
      copy_in_registers(a, first, step, by_rows, conjugate, scales, alpha, b,
                        bs.first + top + left * bs.column_step, bs.column_step);
      return;
    }
#endif
    _Pragma("unroll 4") for (int line = LOCAL_ID / TILE; line < lines;
                             line += max(GROUP / TILE, 1)) {
      FOR_OWN_POSITIONS(e, length) {
        tile[by_rows ? e : line][by_rows ? line : e] =
            conjugate_if(load(a, first + line * step + e), conjugate);
      }
    }
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  _Pragma("nounroll") for (int j = LOCAL_ID / TILE; j < width; j += max(GROUP / TILE, 1)) {
    const Index first = bs.first + top + (left + j) * bs.column_step;
    FOR_OWN_POSITIONS(i, height) {
      store(scales ? scaled(tile[j][i], alpha) : tile[j][i], b, first + i);
    }
  }
}
