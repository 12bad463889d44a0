#include "blas/nvidia/factor_copies.hpp"

#include <utility>

#include "blas/nvidia/hopper_tiles.hpp"

namespace clvet::blas {
namespace {

// Mirrors the struct in pad_factors.cl.
struct Lines {
  static constexpr std::size_t vec_bytes = 16;

  cl_long first;
  cl_long step;
  cl_ulong length;
  cl_ulong count;
  cl_ulong vecs;

  std::size_t bytes() const { return count * vecs * vec_bytes; }
};
static_assert(has_index_count<Lines>(5));

// The lines of a (0) or b (1) of halves, if they follow each other evenly through the batch.
Lines lines_of(const Job& job, std::size_t which) {
  const Factor& f = job.g.factor(which);
  const std::size_t rows = job.g.rows_of(which);
  const bool along_k = f.row_step != 1;
  const std::size_t length = along_k ? job.g.k : rows;
  const std::size_t pitch = cl::divide_up(length * sizeof(Half), line_bytes) * line_bytes;
  return {f.first, along_k ? f.row_step : f.k_step, length,
          (along_k ? rows : job.g.k) * job.g.batches, pitch / Lines::vec_bytes};
}

bool is_one_matrix(const Job& job, std::size_t which) {
  const Lines lines = lines_of(job, which);
  const cl_long batch_step = job.g.factor(which).batch_step;
  return job.is_single() || (job.entries.empty() &&
                             std::cmp_equal(batch_step, lines.count / job.g.batches * lines.step));
}

void pad_halves(LaunchSequence& s, Job& job, const FactorCopies& copies) {
  const Kernel kernel = s.kernel(Program::pad_factors, "pad_factors");
  const std::array given = {job.a, job.b};
  std::array<Lines, 2> lines = {};
  for (std::size_t which = 0; which < 2; ++which) {
    if (copies.is_copied.at(which)) {
      const Lines& copied = lines.at(which) = lines_of(job, which);
      const auto pitch = static_cast<cl_long>(copied.vecs * Lines::vec_bytes / sizeof(Half));
      Factor& f = job.g.factor(which);
      f.first = 0;
      (f.row_step != 1 ? f.row_step : f.k_step) = pitch;
      f.batch_step = pitch * static_cast<cl_long>(copied.count / job.g.batches);
      Buffer& buffer = job.buffer(which);
      buffer = {.handle = s.scratch(copied.bytes()), .is_narrow = buffer.is_narrow};
    }
  }
  s.launch(kernel, copies.bytes / Lines::vec_bytes, given[0], lines[0], job.a, given[1], lines[1],
           job.b);
}

// Halves are copied if the tensor copies cannot read them, or would be slow to. Empty if they
// cannot, and copies would not pay.
std::optional<FactorCopies> copies_of_halves(const LaunchSequence& s, const Job& job) {
  // Below this many multiplications, the copies' launches cost more than the tensor cores gain.
  constexpr double least_work = 0x1p26;
  // Lines that begin within a 32-byte sector load at half the speed. A copy is repaid if each
  // element is used this often.
  constexpr std::size_t sector_bytes = 32;
  constexpr std::size_t enough_uses = 2560;

  const Gemm& g = job.g;
  const bool may_copy = g.multiplications() >= least_work;
  FactorCopies copies;
  for (std::size_t which = 0; which < 2; ++which) {
    const bool is_used_often = may_copy && job.is_single() && g.uses_of(which) >= enough_uses &&
                               std::min({g.m, g.n, g.k}) >= enough_uses / 2;
    if (!is_aligned(s, job, which, (is_used_often ? sector_bytes : offset_unit) / sizeof(Half))) {
      if (!may_copy || !is_one_matrix(job, which)) {
        return std::nullopt;
      }
      copies.is_copied.at(which) = true;
      copies.bytes += lines_of(job, which).bytes();
    }
  }
  // A tensor copy's coordinates have 32 bits.
  return copies.bytes / offset_unit < INT32_MAX ? std::optional(copies) : std::nullopt;
}

// The largest tile of floats beats gemm_gpu.cl by a few per cent, if it fills every multiprocessor
// and both factors are contiguous along M and N. Empty if it does not, or transposing would not
// pay.
std::optional<FactorCopies> copies_of_many_floats(const LaunchSequence& s, const Job& job) {
  constexpr double least_occupancy = 0.93;
  constexpr std::size_t shortest_sum = 2048;
  constexpr std::size_t enough_uses = 3072;

  Gemm g = job.g;
  g.cut_into(256, 128);
  const std::size_t units = s.device().compute_units;
  const std::size_t room = cl::divide_up(g.groups(), units) * units * g.tile_m * g.tile_n;
  if (!job.is_single() || g.has_triangle != 0 || g.k < shortest_sum ||
      static_cast<double>(g.m * g.n) < least_occupancy * static_cast<double>(room)) {
    return std::nullopt;
  }
  FactorCopies copies;
  for (std::size_t which = 0; which < 2; ++which) {
    if (g.factor(which).row_step != 1 || !is_aligned(s, job, which, offset_unit / sizeof(float))) {
      if (g.uses_of(which) < enough_uses) {
        return std::nullopt;
      }
      copies.is_copied.at(which) = true;
      copies.bytes +=
          cl::divide_up(g.rows_of(which) * sizeof(float), line_bytes) * line_bytes * g.k;
    }
  }
  return copies;
}

}  // namespace

std::optional<FactorCopies> copies_for(const LaunchSequence& s, const Job& job, bool is_tuned) {
  // Floats with up to this many rows or columns have tiles of their own.
  constexpr std::size_t thin_floats = 32;
  const std::size_t bytes = s.part_bytes(job.a);
  if (bytes == sizeof(Half)) {
    return copies_of_halves(s, job);
  }
  if (bytes == sizeof(float) && !is_tuned && !(is_thin(job.g, thin_floats) && job.is_single())) {
    return copies_of_many_floats(s, job);
  }
  const bool are_aligned =
      is_aligned(s, job, 0, offset_unit / bytes) && is_aligned(s, job, 1, offset_unit / bytes);
  return are_aligned ? std::optional(FactorCopies()) : std::nullopt;
}

void make_copies(LaunchSequence& s, Job& job, const FactorCopies& copies) {
  if (copies.bytes > 0 && s.part_bytes(job.a) == sizeof(Half)) {
    return pad_halves(s, job, copies);
  }
  for (std::size_t which = 0; which < 2; ++which) {
    if (copies.is_copied.at(which)) {
      copy_factor(s, job, which, line_bytes / sizeof(float));
    }
  }
}

}  // namespace clvet::blas
