// A matrix product in the form that the GEMM kernels take, and the launchers of those kernels.
#pragma once

#include <algorithm>

#include "blas/gemm.hpp"

namespace clvet::blas {

// These two structs mirror gemm.cl, which explains their fields.
struct Factor {
  cl_long first;
  cl_long row_step;
  cl_long k_step;
  cl_long batch_step;
  cl_long below;
  cl_long above;
  cl_long conjugate;
};
static_assert(has_index_count<Factor>(7));

struct Gemm {
  cl_ulong m;
  cl_ulong n;
  cl_ulong k;
  Factor a;
  Factor b;
  cl_long c_first;
  cl_long c_step;
  cl_long c_batch_step;
  cl_long c_below;
  cl_long c_above;
  cl_long hermitian;
  cl_ulong batches;
  cl_ulong tile_m = 0;
  cl_ulong tile_n = 0;
  cl_ulong tiles_m = 0;
  cl_ulong tiles_n = 0;
  cl_ulong splits = 1;
  cl_ulong split_length = 0;
  cl_long across_first = 0;
  cl_long backwards = 0;
  cl_long has_triangle = 0;

  void cut_into(std::size_t rows, std::size_t columns) {
    tile_m = rows;
    tile_n = columns;
    tiles_m = cl::divide_up(m, rows);
    tiles_n = cl::divide_up(n, columns);
  }

  // `which` is 0 for a and 1 for b. The rows of b are the columns of c.
  Factor& factor(std::size_t which) { return which == 0 ? a : b; }
  const Factor& factor(std::size_t which) const { return which == 0 ? a : b; }
  std::size_t rows_of(std::size_t which) const { return which == 0 ? m : n; }
  // How many products each of its elements is in.
  std::size_t uses_of(std::size_t which) const { return rows_of(1 - which); }

  tuning::Extent extent() const { return {m, n, k, batches}; }
  double multiplications() const {
    return static_cast<double>(m * n * batches) * static_cast<double>(k);
  }
  std::size_t groups() const { return tiles_m * tiles_n * splits * batches; }

  bool is_triangle() const { return c_below == 0 || c_above == 0; }

  // The groups that have work to do: about half of them if only a triangle of c is written.
  std::size_t busy_groups() const {
    return is_triangle() ? (groups() + std::max(tiles_m, tiles_n) * splits) / 2 : groups();
  }
};
static_assert(has_index_count<Gemm>(33));

// A product whose c is stored by columns, ready for any of the kernels.
struct Job {
  Gemm g;
  Coefficient alpha;
  Coefficient beta;
  Buffer a;
  Buffer b;
  Buffer c;
  std::vector<BatchEntry> entries;
  std::size_t max_scratch_bytes;

  Buffer& buffer(std::size_t which) { return which == 0 ? a : b; }
  const Buffer& buffer(std::size_t which) const { return which == 0 ? a : b; }

  bool is_single() const { return g.batches == 1 && entries.empty(); }
};

Job job_of(const LaunchSequence& s, Product p);
cl_mem upload_entries(LaunchSequence& s, const Job& job);

// Whether vectors of `lanes` elements are aligned in every problem of the batch. `which` is 0 for
// a, 1 for b and 2 for c.
bool is_aligned(const LaunchSequence& s, const Job& job, std::size_t which, std::size_t lanes);

// Replaces a (0) or b (1) of a single product by a copy in scratch memory that is contiguous along
// M or N. Its lines are padded to a multiple of `lanes` elements.
void copy_factor(LaunchSequence& s, Job& job, std::size_t which, std::size_t lanes);

// Returns `g` with K cut into about `splits` parts, or unchanged if split-K is not possible.
Gemm with_split_k(const LaunchSequence& s, const Job& job, const Gemm& g, std::size_t tile_k,
                  std::size_t splits);
// The bytes of all the splits' partial sums.
std::size_t partial_bytes(const Gemm& g, const TypeInfo& type);
// Returns `g` with the partial sums as its c. `c_batch_step` leads from one split's to the next.
Gemm into_partials(Gemm g);

// The launch that adds up the partial sums. It is built before the kernel that makes them runs.
class SplitFinish {
 public:
  // Does nothing, and has no `partials`, unless `is_needed`.
  SplitFinish(LaunchSequence& s, const Job& job, const Gemm& g, bool is_needed);

  cl_mem partials() const { return partials_; }
  void launch(LaunchSequence& s, const Job& job) const;

 private:
  Gemm g_;
  Kernel kernel_ = {};
  cl_mem partials_ = nullptr;
};

// Whether c has at most so many rows or columns, and the product is not tiny.
bool is_thin(const Gemm& g, std::size_t columns);

// The least nanoseconds for a product of two launches. The host decides it: those of H200s have
// taken from 12,500 to 17,000.
constexpr double two_launches = 15'000;
// The nanoseconds that SplitFinish's launch adds on the device.
constexpr double finish_launch = 3500;

// Those that return a bool launch nothing, and return false, if their kernel does not suit the job.
void run_plain(LaunchSequence& s, Job job);
bool run_on_cpu(LaunchSequence& s, Job job);
bool run_thin(LaunchSequence& s, Job job);
bool run_tiled(LaunchSequence& s, Job job);
bool run_packed_halves(LaunchSequence& s, const Job& job);
bool run_on_hopper(LaunchSequence& s, Job job);
// It suits the job only if its estimated nanoseconds are fewer than `time_to_beat`.
bool run_unaligned(LaunchSequence& s, const Job& job, double time_to_beat);

}  // namespace clvet::blas
