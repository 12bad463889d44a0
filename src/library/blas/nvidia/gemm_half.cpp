// Launches gemm_half.cl.
#include "blas/gemm_job.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {

// Returns false, and launches nothing, if the packed factors would be larger than the operands, or
// if there are too few tiles to occupy the device.
bool run_packed_halves(LaunchSequence& s, const Job& job) {
  // These mirror gemm_half.cl.
  constexpr std::size_t tile_m = 256;
  constexpr std::size_t tile_n = 128;
  constexpr std::size_t packed_rows = 128;
  constexpr std::size_t packed_k = 64;
  constexpr std::size_t pack_group = 256;
  // The portable kernel is about this many times slower, but can occupy the device by split-K.
  constexpr std::size_t advantage = 12;

  Gemm g = job.g;
  g.cut_into(tile_m, tile_n);
  const std::size_t blocks = (g.tiles_m * tile_m + g.tiles_n * tile_n) / packed_rows *
                             cl::divide_up(g.k, packed_k) * g.batches;
  const std::size_t bytes = blocks * packed_rows * packed_k * sizeof(cl_half);
  const std::size_t units = s.device().compute_units;
  const bool pays = 2 * bytes <= job.max_scratch_bytes && g.groups() * advantage >= units;
  const KernelConfig offered = config_of(s, Tunable::gemm_half, g.extent());
  if (g.k == 0 || !offered.fits() || !(pays || offered.serves_every_size())) {
    return false;
  }
  const KernelConfig config = use_config(s, Tunable::gemm_half, g.extent());
  Variant variant = config.variant(is_aligned(s, job, 2, 8));
  variant.width = 8;
  const Kernel kernel = s.kernel(Program::gemm_half, "gemm", variant);
  const Kernel pack = {s.kernel(Program::gemm_half, "pack", variant).built, pack_group};
  cl_mem packed = s.scratch(bytes);
  cl_mem entries = upload_entries(s, job);
  s.launch(pack, blocks * pack_group, g, job.a, is_aligned(s, job, 0, 8), job.b,
           is_aligned(s, job, 1, 8), entries, packed);
  s.launch(kernel, g.groups() * kernel.group, g, job.alpha, job.beta, packed, job.c, entries);
  return true;
}

}  // namespace clvet::blas
