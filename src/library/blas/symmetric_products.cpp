// Plans and launches symmetric_product.cl and symmetric_panels.cl.
#include <bit>

#include "blas/products.hpp"

namespace clvet::blas {
namespace {

// A group of either kernel that writes y takes this many outputs, which fill a memory transaction.
constexpr std::size_t outputs_in_group = 8;

bool is_hermitian_matrix(const Columns& a) {
  return a.structure == Structure::hermitian;
}

// Whether an element that is stored in an output's row is conjugated.
bool conjugates_row(const Columns& a) {
  return a.conjugate != (is_hermitian_matrix(a) && a.transposed);
}

void multiply_in_one_launch(LaunchSequence& s, const MatrixVector& p) {
  constexpr std::size_t largest_group = 512;
  // Rows that are short, as a band's are, would leave most of a large group idle.
  const std::size_t wanted =
      s.device().runs_on_cpu
          ? s.default_group()
          : (p.a.stored_length(p.a.desc.rows) > largest_group / 2 ? largest_group : 128);
  const std::size_t group = std::bit_floor(std::min(wanted, s.limits().items));
  const std::size_t rows = std::min(outputs_in_group, group);
  const Kernel kernel = s.kernel(Program::symmetric_product, "symv",
                                 {.options = macros_of({{"ROWS", rows}}),
                                  .group = static_cast<int>(group),
                                  .storage = s.storage_of(p.a.buffer, p.x.buffer, p.y.buffer)});
  s.launch(kernel, cl::divide_up(p.y.size, rows) * group, p.a, is_hermitian_matrix(p.a),
           conjugates_row(p.a), p.x, p.alpha, p.beta, p.y);
}

bool multiply_by_panels(LaunchSequence& s, const MatrixVector& p) {
  constexpr std::size_t group = 128;
  constexpr std::size_t vecs_in_item = 2;
  // A work-item holds a sum for each column of a panel, in registers and then in local memory.
  const std::size_t panel = s.type().number_bytes() > 8 ? 16 : 32;
  const std::size_t n = p.y.size;
  const std::size_t panels = n / panel;
  const std::size_t chunk = group * s.lanes() * vecs_in_item;
  const std::size_t chunks = cl::divide_up(n, chunk);
  const std::size_t bytes = (panels + chunks) * panels * panel * s.type().number_bytes();
  if (p.a.stored_length(p.a.desc.rows) < n || bytes > s.max_scratch_bytes() ||
      s.limits().items < group ||
      panel * (group + 2) * s.type().number_bytes() >= s.limits().local_bytes) {
    return false;
  }
  const bool is_aligned = p.a.desc.growth == 0 && s.is_aligned(p.x) &&
                          s.is_aligned(p.a.buffer, s.lanes(), {p.a.desc.first, p.a.desc.step});
  const Variant variant = {.options = macros_of({{"PANEL", panel}, {"ROWS", outputs_in_group}}),
                           .group = group,
                           .is_aligned = is_aligned,
                           .storage = s.storage_of(p.a.buffer, p.x.buffer, p.y.buffer)};
  const Kernel kernel = s.kernel(Program::symmetric_panels, "symv_panels", variant);
  const Kernel finish = s.kernel(Program::symmetric_panels, "finish_symv", variant);
  cl_mem partials = s.scratch(bytes);
  s.launch(kernel, panels * chunks * group, p.a, is_hermitian_matrix(p.a), conjugates_row(p.a), p.x,
           partials, static_cast<cl_int>(chunk));
  s.launch(finish, (panels * panel / outputs_in_group + n % panel) * group, p.a,
           is_hermitian_matrix(p.a), conjugates_row(p.a), p.x, partials, static_cast<cl_int>(chunk),
           p.alpha, p.beta, p.y);
  return true;
}

}  // namespace

bool multiply_symmetric(LaunchSequence& s, const MatrixVector& p) {
  // Up to this, reading each element twice costs less than a second launch.
  constexpr std::size_t most_for_one_launch = 2048 * 2048;

  const Columns& a = p.a;
  if (s.is_cpu_path() || s.device().is_cpu ||
      (a.structure != Structure::symmetric && !is_hermitian_matrix(a))) {
    return false;
  }
  bool is_done = true;
  s.fit([&] {
    if (p.y.size * a.stored_length(a.desc.rows) <= most_for_one_launch) {
      multiply_in_one_launch(s, p);
    } else {
      is_done = multiply_by_panels(s, p);
    }
  });
  return is_done;
}

}  // namespace clvet::blas
