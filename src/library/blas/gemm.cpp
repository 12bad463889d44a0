#include "blas/gemm.hpp"

#include <algorithm>

#include "blas/copies.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

using cl::divide_up;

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

  void cut_into(std::size_t rows, std::size_t columns) {
    tile_m = rows;
    tile_n = columns;
    tiles_m = divide_up(m, rows);
    tiles_n = divide_up(n, columns);
  }

  tuning::Extent extent() const { return {m, n, k, batches}; }
  std::size_t groups() const { return tiles_m * tiles_n * splits * batches; }

  // The groups that have work to do: about half of them if only a triangle of c is written.
  std::size_t busy_groups() const {
    const bool is_triangle = c_below == 0 || c_above == 0;
    return is_triangle ? (groups() + std::max(tiles_m, tiles_n) * splits) / 2 : groups();
  }
};
static_assert(has_index_count<Gemm>(32));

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
};

cl_long diagonals(const Dense& a, bool lower_side) {
  return a.structure == Structure::general || a.lower == lower_side ? every_diagonal : 0;
}

Factor factor_of(const Dense& a, std::size_t batch_step) {
  return {
      a.desc.first,       a.desc.row_step,     a.desc.column_step, static_cast<cl_long>(batch_step),
      diagonals(a, true), diagonals(a, false), a.desc.conjugate};
}

// `copied_bytes` is the scratch memory that copies of the factors already use.
Job job_of(const LaunchSequence& s, Product p, std::size_t copied_bytes = 0) {
  std::vector<BatchEntry> entries(p.entries.begin(), p.entries.end());
  if (p.c.desc.row_step != 1) {
    p.a = std::exchange(p.b, p.a.transposed()).transposed();
    p.c = p.c.transposed();
    std::swap(p.batches.stride_a, p.batches.stride_b);
    for (BatchEntry& entry : entries) {
      std::swap(entry.offsets[0], entry.offsets[1]);
    }
  }
  Gemm g = {p.c.rows,
            p.c.columns,
            p.alpha == 0.0 ? 0 : p.a.columns,
            factor_of(p.a, p.batches.stride_a),
            factor_of(p.b.transposed(), p.batches.stride_b),
            p.c.desc.first,
            p.c.desc.column_step,
            static_cast<cl_long>(p.batches.stride_c),
            diagonals(p.c, true),
            diagonals(p.c, false),
            p.c.structure == Structure::hermitian ? 1 : 0,
            p.batches.count};
  g.split_length = g.k;
  g.across_first = p.a.structure == Structure::triangular ? 1 : 0;
  g.backwards = g.a.above == 0 || g.b.above == 0 ? 1 : 0;
  // With k = 0, set alpha to 0: Inf * 0 would give NaN.
  if (g.k == 0) {
    p.alpha = 0;
    for (BatchEntry& entry : entries) {
      entry.alpha = 0;
    }
  }
  const std::size_t operands = (g.m * g.k + g.k * g.n + g.m * g.n) * g.batches * s.type().bytes();
  return {g,
          p.alpha,
          p.beta,
          p.a.buffer,
          p.b.buffer,
          p.c.buffer,
          std::move(entries),
          std::min(operands - copied_bytes, s.max_scratch_bytes())};
}

cl_mem upload_entries(LaunchSequence& s, const Job& job) {
  return job.entries.empty() ? nullptr : s.upload(job.entries);
}

// Whether vectors of `lanes` elements are aligned in every problem of the batch. `which` is 0 for
// a, 1 for b and 2 for c.
bool is_aligned(const LaunchSequence& s, const Job& job, std::size_t which, std::size_t lanes) {
  const Gemm& g = job.g;
  const Factor& f = which == 0 ? g.a : g.b;
  const bool first_is =
      which == 2 ? s.is_aligned(job.c, lanes, {g.c_first, g.c_step, g.c_batch_step})
                 : s.is_aligned(which == 0 ? job.a : job.b, lanes,
                                {f.first, f.row_step == 1 ? f.k_step : f.row_step, f.batch_step});
  return first_is && std::ranges::all_of(job.entries, [&](const BatchEntry& entry) {
           return entry.offsets.at(which) % lanes == 0;
         });
}

void run_on_cpu(LaunchSequence& s, Job job) {
  // With fewer multiplications than this in a tile, scheduling it costs more than computing it.
  constexpr std::size_t min_tile_work = 1 << 19;

  const KernelConfig config = use_config(s, Tunable::gemm_cpu, job.g.extent());
  Gemm& g = job.g;
  const std::size_t item_m = config["ITEM_VECS"] * s.lanes();
  const std::size_t item_n = config["ITEM_N"] / s.type().parts;
  const std::size_t panels_m = divide_up(g.m, item_m);
  const std::size_t panels_n = divide_up(g.n, item_n);
  std::size_t down = divide_up(panels_m, config["PANELS_M"]);
  std::size_t across = divide_up(panels_n, config["PANELS_N"]);
  const auto cut = [&] {
    g.cut_into(divide_up(panels_m, down) * item_m, divide_up(panels_n, across) * item_n);
  };
  // Cut c into equal tiles, and into enough of them that no core idles for long.
  const std::size_t cores = s.device().compute_units;
  const auto is_balanced = [&] {
    const std::size_t busy = g.busy_groups();
    return busy % cores == 0 || busy >= 4 * cores || g.tile_m * g.tile_n * g.k < 2 * min_tile_work;
  };
  for (cut(); !is_balanced() && (g.tile_m > item_m || g.tile_n > item_n); cut()) {
    ++(g.tile_n == item_n || (g.tile_m > g.tile_n && g.tile_m > item_m) ? down : across);
  }
  s.launch(s.kernel(Program::gemm_cpu, "gemm", config.variant()), g.groups(), g, job.alpha,
           job.beta, job.a, job.b, job.c, upload_entries(s, job));
}

// A CPU device with no vector units, such as llvmpipe, takes a minute to compile each tiled kernel,
// so it gets the plain one. But it ends any loop after 65535 iterations, so the longest sums still
// need the tiled kernel's split-K.
bool prefers_plain(const LaunchSequence& s, const Job& job) {
  constexpr std::size_t longest_sum = 1 << 18;
  return s.device().is_cpu && !s.device().has_vector_units && job.g.k <= longest_sum;
}

void run_plain(LaunchSequence& s, Job job) {
  const Kernel kernel = s.kernel(Program::gemm_plain, "gemm", {});
  job.g.cut_into(kernel.group, 1);
  s.launch(kernel, job.g.groups() * kernel.group, job.g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_entries(s, job));
}

std::size_t partial_bytes(const Gemm& g, const TypeInfo& type) {
  return g.splits > 1 ? g.groups() * g.tile_m * g.tile_n * type.number_bytes() : 0;
}

// The knobs of gemm_gpu.cl that the host needs.
struct Tiles {
  explicit Tiles(const KernelConfig& config)
      : tile_m(config["TILE_M"]),
        tile_n(config["TILE_N"]),
        item_m(config["ITEM_M"]),
        item_n(config["ITEM_N"]),
        tile_k(config["TILE_K"]) {}

  std::size_t group() const { return tile_m / item_m * (tile_n / item_n); }

  std::size_t tile_m;
  std::size_t tile_n;
  std::size_t item_m;
  std::size_t item_n;
  std::size_t tile_k;
};

// Estimates a plan's time, in multiplications of one compute unit. The constants are rough, and
// only rank the plans.
double cost_of(const Gemm& g, const Tiles& tiles, const LaunchSequence& s) {
  constexpr double k_to_start_and_end = 32;
  constexpr double second_launch = 1'000'000;
  constexpr double partial_number = 40;
  constexpr double items_to_hide_latency = 256;

  const std::size_t units = s.device().compute_units;
  const auto waves = static_cast<double>(divide_up(g.busy_groups(), units));
  const auto item_m = static_cast<double>(tiles.item_m);
  const auto item_n = static_cast<double>(tiles.item_n);
  const auto tile_m = static_cast<double>(tiles.tile_m);
  const auto tile_n = static_cast<double>(tiles.tile_n);
  const double items = waves * static_cast<double>(tiles.group());
  // Loads from local and from global memory, for each multiplication.
  const double overhead = 1 + 1 / item_m + 1 / item_n + 8 / tile_m + 8 / tile_n;
  const double idleness = std::max(1.0, (1 + items_to_hide_latency / items) / 2);
  const double sums = waves * tile_m * tile_n * overhead * idleness *
                      (static_cast<double>(g.split_length) + k_to_start_and_end);
  const double partials =
      static_cast<double>(partial_bytes(g, s.type())) / 4 / static_cast<double>(units);
  return sums + (g.splits > 1 ? second_launch + partials * partial_number : 0);
}

// Returns `g` with K cut into about `splits` parts, or unchanged if split-K is not possible.
Gemm with_split_k(const LaunchSequence& s, const Job& job, const Gemm& g, std::size_t tile_k,
                  std::size_t splits) {
  // Some drivers end a loop after 65535 iterations.
  splits = std::max(splits, s.device().runs_on_cpu ? divide_up(g.k, 1024) : 1);
  Gemm divided = g;
  if (splits > 1 && g.batches == 1 && job.entries.empty() && g.k > tile_k) {
    divided.split_length = divide_up(divide_up(g.k, splits), tile_k) * tile_k;
    divided.splits = divide_up(g.k, divided.split_length);
  }
  return partial_bytes(divided, s.type()) > job.max_scratch_bytes ? g : divided;
}

// Chooses the tile size and the split-K with the lowest cost. Empty if no kernel fits the limits.
std::optional<std::pair<Tunable, Gemm>> plan_for_gpu(const LaunchSequence& s, const Job& job) {
  std::vector<Tunable> kernels = {Tunable::gemm_small, Tunable::gemm_medium, Tunable::gemm_large};
  const auto forced = std::ranges::find_if(kernels, [&](Tunable kernel) {
    return config_of(s, kernel, job.g.extent()).serves_every_size();
  });
  // On a CPU device, larger tiles gain too little to be worth their time to compile.
  if (forced != kernels.end() || s.device().runs_on_cpu) {
    kernels = {forced != kernels.end() ? *forced : Tunable::gemm_small};
  }
  std::optional<std::tuple<double, Tunable, Gemm>> best;
  for (const Tunable kernel : kernels) {
    const KernelConfig knobs = config_of(s, kernel, job.g.extent());
    if (!knobs.fits()) {
      continue;
    }
    const Tiles sizes(knobs);
    Gemm g = job.g;
    g.cut_into(sizes.tile_m / s.type().parts, sizes.tile_n / s.type().parts);
    const std::size_t tiles = g.busy_groups();
    for (const std::size_t load : {0, 1, 2, 4}) {
      const Gemm divided =
          with_split_k(s, job, g, sizes.tile_k, load * s.device().compute_units / tiles);
      const double cost = cost_of(divided, sizes, s);
      if (!best || cost < std::get<0>(*best)) {
        best = {cost, kernel, divided};
      }
    }
  }
  return best ? std::optional(std::pair(std::get<1>(*best), std::get<2>(*best))) : std::nullopt;
}

void run_on_gpu(LaunchSequence& s, const Job& job) {
  const auto plan = plan_for_gpu(s, job);
  if (!plan) {
    return run_plain(s, job);
  }
  const Gemm& g = plan->second;
  const KernelConfig config = use_config(s, plan->first, g.extent());
  const std::size_t lanes = gemm_width(s.type()) / s.type().parts;
  const auto has_whole_vecs = [&](const Factor& f, std::size_t rows) {
    return (f.row_step == 1 ? rows : g.k) % lanes == 0;
  };
  const bool aligned = is_aligned(s, job, 0, lanes) && is_aligned(s, job, 1, lanes) &&
                       is_aligned(s, job, 2, lanes) && has_whole_vecs(g.a, g.m) &&
                       has_whole_vecs(g.b, g.n);
  Variant variant = config.variant(aligned);
  variant.group = static_cast<int>(Tiles(config).group());
  variant.width = gemm_width(s.type());
  variant.options += g.a.row_step != 1 ? " -DA_ALONG_K=1" : " -DA_ALONG_K=0";
  variant.options += g.b.row_step != 1 ? " -DB_ALONG_K=1" : " -DB_ALONG_K=0";
  const bool bulk_copy = config["LOAD_MODE"] == 2 && aligned && g.a.row_step == 1 &&
                         g.b.row_step == 1 && g.k % config["TILE_K"] == 0;
  variant.options += bulk_copy ? " -DBULK_COPY=1" : " -DBULK_COPY=0";
  const Kernel kernel = s.kernel(Program::gemm_gpu, "gemm", variant);
  const Kernel finish = g.splits > 1 ? s.kernel(Program::gemm_gpu, "finish_gemm", variant) : kernel;
  cl_mem partials = g.splits > 1 ? s.scratch(partial_bytes(g, s.type())) : nullptr;
  s.launch(kernel, g.groups() * kernel.group, g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_entries(s, job), partials);
  if (g.splits > 1) {
    const std::size_t items_per_sum = items_per_sum_for(finish, g.splits, g.m * g.n);
    s.launch(finish, g.m * g.n * items_per_sum, g, job.alpha, job.beta, job.c, partials,
             static_cast<cl_int>(items_per_sum));
  }
}

// Returns false, and launches nothing, if the packed factors would be larger than the operands, or
// if there are too few tiles to occupy the device.
bool run_on_tensor_cores(LaunchSequence& s, const Job& job) {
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
                             divide_up(g.k, packed_k) * g.batches;
  const std::size_t bytes = blocks * packed_rows * packed_k * sizeof(cl_half);
  const std::size_t units = s.device().compute_units;
  const bool pays = bytes <= job.max_scratch_bytes && g.groups() * advantage >= units;
  const KernelConfig offered = config_of(s, Tunable::gemm_half, g.extent());
  if (g.k == 0 || !offered.fits() || !(pays || offered.serves_every_size())) {
    return false;
  }
  const KernelConfig config = use_config(s, Tunable::gemm_half, g.extent());
  const bool wgmma = config["WGMMA"] != 0;
  const Variant variant = config.variant(is_aligned(s, job, 2, 8));
  const Kernel kernel = s.kernel(Program::gemm_half, "gemm", variant);
  const Kernel pack = {s.kernel(Program::gemm_half, "pack", variant).built, pack_group};
  cl_mem packed = s.scratch(bytes);
  cl_mem entries = upload_entries(s, job);
  s.launch(pack, blocks * pack_group, g, job.a, is_aligned(s, job, 0, 8), job.b,
           is_aligned(s, job, 1, 8), entries, packed);
  s.launch(kernel, (wgmma ? std::min(g.groups(), units) : g.groups()) * kernel.group, g, job.alpha,
           job.beta, packed, job.c, entries);
  return true;
}

// cp.async is slow at transposing. So a factor that is contiguous along K is transposed first, if
// each of its elements is used often enough to repay the copy. With floats the multiplications
// dominate, so one such factor does no harm, and a copy is made only if both are.
Job job_for(LaunchSequence& s, Product p) {
  constexpr std::size_t enough_uses = 1536;
  constexpr std::size_t enough_numbers = 1 << 20;
  const auto repays = [&](const Dense& factor, std::size_t uses) {
    return factor.desc.row_step != 1 && uses * s.type().parts >= enough_uses &&
           factor.rows * factor.columns >= enough_numbers && factor.structure == Structure::general;
  };
  if (s.path() < Path::ampere || s.type().part_bytes == 2 || p.alpha == 0.0 ||
      p.batches.count > 1 || !p.entries.empty() ||
      (s.type().part_bytes == 4 && (p.a.desc.row_step == 1 || p.b.desc.column_step == 1))) {
    return job_of(s, p);
  }
  std::size_t numbers = 0;
  if (repays(p.a, p.b.columns)) {
    p.a = copied(s, p.a, false);
    numbers += p.a.rows * p.a.columns;
  }
  if (repays(p.b.transposed(), p.a.rows) && (numbers == 0 || s.type().part_bytes == 8)) {
    p.b = copied(s, p.b, true);
    numbers += p.b.rows * p.b.columns;
  }
  return job_of(s, p, numbers * s.type().bytes());
}

void run(LaunchSequence& s, const Job& job) {
  if (s.is_cpu_path() && config_of(s, Tunable::gemm_cpu, job.g.extent()).fits()) {
    run_on_cpu(s, job);
  } else if (s.is_cpu_path() || prefers_plain(s, job)) {
    run_plain(s, job);
  } else if (s.path() < Path::ampere || s.type().part_bytes != 2 || !run_on_tensor_cores(s, job)) {
    run_on_gpu(s, job);
  }
}

}  // namespace

void enqueue(LaunchSequence& s, const Product& product) {
  const bool adds_nothing = product.alpha == 0.0 || product.a.columns == 0;
  if (product.c.is_empty() || product.batches.count == 0 || (adds_nothing && product.beta == 1.0)) {
    return;
  }
  const LaunchSequence::ScratchScope step(s);
  const Job job = job_for(s, product);
  // A build fails before any of its kernels is launched, so it is safe to retry on another path.
  for (;;) {
    try {
      return s.fit([&] { run(s, job); });
    } catch (const OpenclError& error) {
      if (s.path() < Path::ampere ||
          (error.code() != CL_BUILD_PROGRAM_FAILURE && error.code() != CL_INVALID_BINARY)) {
        throw;
      }
      s.fall_back(error);
    }
  }
}

}  // namespace clvet::blas
