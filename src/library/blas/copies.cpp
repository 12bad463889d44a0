#include "blas/copies.hpp"

#include "blas/updates.hpp"

namespace clvet::blas {
namespace {

using cl::divide_up;

// Mirrors the struct in copies.cl.
struct TriangleInfo {
  cl_long structure;
  cl_long lower;
  cl_long unit;
};
static_assert(has_index_count<TriangleInfo>(3));

}  // namespace

void copy_matrix(LaunchSequence& s, Coefficient alpha, Dense a, Dense b) {
  if (b.desc.row_step != 1) {
    a = a.transposed();
    b = b.transposed();
  }
  if (a.structure == Structure::general && a.desc.row_step == 1) {
    const auto first_column = [](const Dense& m) {
      return CheckedVector{m.buffer, m.rows, {m.desc.first, 1, m.desc.conjugate}};
    };
    return enqueue(s, Update{.alpha = alpha,
                             .x = first_column(a),
                             .z = first_column(b),
                             .batches = a.columns,
                             .x_distance = a.desc.column_step,
                             .z_distance = b.desc.column_step});
  }
  s.fit([&] {
    const std::size_t tile = s.largest_side(
        32, [&](std::size_t side) { return side * (side + 1) * s.type().number_bytes(); });
    const Kernel kernel =
        s.kernel(Program::copies, "copy_matrix", {"-DTILE=" + std::to_string(tile)});
    s.launch(kernel, divide_up(a.rows, tile) * divide_up(a.columns, tile) * kernel.group,
             cl_ulong{a.rows}, cl_ulong{a.columns}, alpha, a,
             TriangleInfo{static_cast<cl_long>(a.structure), a.lower ? 1 : 0, a.unit ? 1 : 0}, b);
  });
}

Dense copied(LaunchSequence& s, const Dense& a, bool by_rows) {
  cl_mem buffer = s.scratch(a.rows * a.columns * s.type().bytes());
  const Dense copy = by_rows ? Dense::by_columns(buffer, a.columns, a.rows).transposed()
                             : Dense::by_columns(buffer, a.rows, a.columns);
  copy_matrix(s, 1, a, copy);
  return copy;
}

}  // namespace clvet::blas
