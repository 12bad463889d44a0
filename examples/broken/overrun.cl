// ../transpose.cl with a bug: it takes the width for a multiple of the tile.

// Transposes through a tile in local memory, so that reads and writes both run along rows.
kernel void transpose(global const float* in, global float* out, int width, int height) {
  // The extra column keeps a column's elements in different banks.
  local float tile[TILE][TILE + 1];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int left = get_group_id(0) * TILE;
  const int top = get_group_id(1) * TILE;
  if (left + x < width && top + y < height) {
    tile[y][x] = in[(top + y) * width + left + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (top + x < height) {
    out[(left + y) * height + top + x] = tile[x][y];
  }
}
