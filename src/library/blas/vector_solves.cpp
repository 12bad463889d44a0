// Level 2's triangular solves.
#include <algorithm>

#include "blas/products.hpp"
#include "blas/solves.hpp"

namespace clvet::blas {
namespace {

// Mirrors the struct in systems.cl.
struct System {
  cl_long bandwidth;
  cl_long transposed;
  cl_long backwards;
  cl_long conjugate;
  cl_long unit;
};
static_assert(has_index_count<System>(5));

System system_of(const Columns& a) {
  return {static_cast<cl_long>(a.stored_length(a.desc.rows) - 1), a.transposed ? 1 : 0,
          a.lower == a.transposed ? 1 : 0, a.conjugate ? 1 : 0, a.unit ? 1 : 0};
}

// Launches nothing, and returns false, if the device or the system does not suit the kernel.
bool solve_in_one_launch(LaunchSequence& s, const Columns& a, const CheckedVector& x) {
  constexpr std::size_t group = 256;
  // A larger block of complex doubles would not fit local memory.
  const std::size_t block = s.type().bytes() > 8 ? 32 : 64;
  const std::size_t reals = x.size * s.type().parts + 1;
  if (s.path() < Path::ampere || x.size <= block || s.limits() != s.device().limits ||
      s.limits().items < group || reals * s.type().real_bytes > s.max_scratch_bytes()) {
    return false;
  }
  const Variant variant = {"-DBLOCK=" + std::to_string(block), group};
  const Kernel clear = s.kernel(Program::solve_chained, "clear_mailbox", variant);
  const Kernel kernel = s.kernel(Program::solve_chained, "solve_chained", variant);
  const System system = system_of(a);
  cl_mem mailbox = s.scratch(reals * s.type().real_bytes);
  s.launch(clear, reals, cl_ulong{x.size}, mailbox);
  s.launch(kernel, cl::divide_up(x.size, block) * group, a, system,
           system.backwards != 0 ? x.reversed() : x, mailbox);
  return true;
}

// Solves for `count` unknowns from `first`. The terms of the unknowns that were solved earlier have
// already been subtracted from x.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the count
void solve_by_halves(LaunchSequence& s, const Columns& a, const CheckedVector& x, std::size_t first,
                     std::size_t count) {
  const bool backwards = a.lower == a.transposed;
  const std::size_t bandwidth = a.stored_length(a.desc.rows) - 1;
  // With a narrow band, the products between blocks are too small to be worth a launch, so one
  // group solves a much larger block.
  const std::size_t leaf = bandwidth <= 64 ? 2048 : (s.is_cpu_path() ? 128 : 256);
  if (count <= leaf) {
    const Columns block = a.block(first, count, first, count);
    const CheckedVector part = backwards ? x.part(first, count).reversed() : x.part(first, count);
    s.fit([&] { s.launch(solver(s, "solve_vector"), 1, block, system_of(a), part); });
    return;
  }
  const std::size_t upper = upper_half(count, leaf);
  const std::size_t middle = first + upper;
  const std::size_t before = std::min(upper, bandwidth);
  const std::size_t after = std::min(count - upper, bandwidth);
  solve_by_halves(s, a, x, backwards ? middle : first, backwards ? count - upper : upper);
  const CheckedVector above = x.part(middle - before, before);
  const CheckedVector below = x.part(middle, after);
  if (bandwidth > 0 && backwards) {
    multiply(s, {-1, a.block(middle - before, before, middle, after), below, 1, above});
  } else if (bandwidth > 0) {
    multiply(s, {-1, a.block(middle, after, middle - before, before), above, 1, below});
  }
  solve_by_halves(s, a, x, backwards ? first : middle, backwards ? upper : count - upper);
}

}  // namespace

void untyped::trsv(const Request& request, const Matrix& a, const Vector& x) {
  LaunchSequence s(request);
  const auto checked = check_in_place(s, a, x);
  bool is_solved = x.size == 0;
  s.fit_on_any_path(
      [&] { is_solved = is_solved || solve_in_one_launch(s, checked.first, checked.second); });
  if (!is_solved) {
    solve_by_halves(s, checked.first, checked.second, 0, x.size);
  }
  s.finish();
}

}  // namespace clvet::blas
