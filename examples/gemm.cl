// Where a matrix's elements are in its buffer.
typedef struct {
  int rows;
  int columns;
  long row_stride;
} Shape;

// c = a * b, through tiles in local memory.
kernel void gemm(global const float* a, Shape a_shape, global const float* b, Shape b_shape,
                 global float* c) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < a_shape.columns; k += TILE) {
    const bool is_in_a = row < a_shape.rows && k + x < a_shape.columns;
    const bool is_in_b = k + y < b_shape.rows && column < b_shape.columns;
    a_tile[y][x] = is_in_a ? a[row * a_shape.row_stride + k + x] : 0;
    b_tile[y][x] = is_in_b ? b[(k + y) * b_shape.row_stride + column] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; ++i) {
      sum += a_tile[y][i] * b_tile[i][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < a_shape.rows && column < b_shape.columns) {
    c[row * b_shape.columns + column] = sum;
  }
}
