#include "blas/gemm.hpp"

#include <algorithm>

#include "blas/copies.hpp"
#include "blas/shapes.hpp"

namespace clvet::blas {
namespace {

using cl::divide_up;

// These two are as in gemm.cl.
struct Factor {
  cl_long first;
  cl_long row_step;
  cl_long k_step;
  cl_long batch_step;
  cl_long below;
  cl_long above;
  cl_long conjugate;
};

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

  // Those that have work to do.
  std::size_t busy_groups() const {
    const bool is_triangle = c_below == 0 || c_above == 0;
    return is_triangle ? (groups() + std::max(tiles_m, tiles_n) * splits) / 2 : groups();
  }
};

// A product whose c is stored by columns, ready for any of the kernels.
struct Job {
  Gemm g;
  Coefficient alpha;
  Coefficient beta;
  Buffer a;
  Buffer b;
  Buffer c;
  std::vector<Member> members;
  std::size_t most_scratch;
};

cl_long diagonals(const Dense& a, bool lower_side) {
  return a.structure == Structure::general || a.lower == lower_side ? every_diagonal : 0;
}

Factor factor_of(const Dense& a, std::size_t batch_step) {
  return {
      a.form.first,       a.form.row_step,     a.form.column_step, static_cast<cl_long>(batch_step),
      diagonals(a, true), diagonals(a, false), a.form.conjugate};
}

// `copied_bytes` of scratch memory are in use for copies of the factors.
Job job_of(const Sequence& s, Product p, std::size_t copied_bytes = 0) {
  std::vector<Member> members(p.members.begin(), p.members.end());
  if (p.c.form.row_step != 1) {
    p.a = std::exchange(p.b, p.a.transposed()).transposed();
    p.c = p.c.transposed();
    std::swap(p.batches.stride_a, p.batches.stride_b);
    for (Member& member : members) {
      std::swap(member.offsets[0], member.offsets[1]);
    }
  }
  Gemm g = {p.c.rows,
            p.c.columns,
            p.alpha == 0.0 ? 0 : p.a.columns,
            factor_of(p.a, p.batches.stride_a),
            factor_of(p.b.transposed(), p.batches.stride_b),
            p.c.form.first,
            p.c.form.column_step,
            static_cast<cl_long>(p.batches.stride_c),
            diagonals(p.c, true),
            diagonals(p.c, false),
            p.c.structure == Structure::hermitian ? 1 : 0,
            p.batches.count};
  g.split_length = g.k;
  g.across_first = p.a.structure == Structure::triangular ? 1 : 0;
  g.backwards = g.a.above == 0 || g.b.above == 0 ? 1 : 0;
  // An infinite alpha must not meet the sum of nothing.
  if (g.k == 0) {
    p.alpha = 0;
    for (Member& member : members) {
      member.alpha = 0;
    }
  }
  const std::size_t operands = (g.m * g.k + g.k * g.n + g.m * g.n) * g.batches * s.type().bytes();
  return {g,
          p.alpha,
          p.beta,
          p.a.buffer,
          p.b.buffer,
          p.c.buffer,
          std::move(members),
          std::min(operands - copied_bytes, s.most_scratch())};
}

cl_mem upload_members(Sequence& s, const Job& job) {
  return job.members.empty() ? nullptr : s.upload(job.members);
}

// Whether runs of `lanes` are aligned in every problem of the batch. `which` is 0 for a, and so on.
bool is_aligned(const Sequence& s, const Job& job, std::size_t which, std::size_t lanes) {
  const Gemm& g = job.g;
  const Factor& f = which == 0 ? g.a : g.b;
  const bool first_is =
      which == 2 ? s.is_aligned(job.c, lanes, {g.c_first, g.c_step, g.c_batch_step})
                 : s.is_aligned(which == 0 ? job.a : job.b, lanes,
                                {f.first, f.row_step == 1 ? f.k_step : f.row_step, f.batch_step});
  return first_is && std::ranges::all_of(job.members, [&](const Member& member) {
           return member.offsets.at(which) % lanes == 0;
         });
}

void run_on_cpu(Sequence& s, Job job) {
  // Below this many multiplications, a CPU takes longer to share the work out than to do it.
  constexpr std::size_t least_share = 1 << 19;

  const TileConfig shape = use_shape(s, Tunable::gemm_cpu, job.g.extent());
  Gemm& g = job.g;
  const std::size_t item_m = shape["ITEM_RUNS"] * s.lanes();
  const std::size_t item_n = shape["ITEM_N"] / s.type().parts;
  const std::size_t panels_m = divide_up(g.m, item_m);
  const std::size_t panels_n = divide_up(g.n, item_n);
  std::size_t down = divide_up(panels_m, shape["PANELS_M"]);
  std::size_t across = divide_up(panels_n, shape["PANELS_N"]);
  const auto cut = [&] {
    g.cut_into(divide_up(panels_m, down) * item_m, divide_up(panels_n, across) * item_n);
  };
  // Equal tiles, and enough of them that no core idles for long.
  const std::size_t cores = s.device().compute_units;
  const auto is_shared_well = [&] {
    const std::size_t busy = g.busy_groups();
    return busy % cores == 0 || busy >= 4 * cores || g.tile_m * g.tile_n * g.k < 2 * least_share;
  };
  for (cut(); !is_shared_well() && (g.tile_m > item_m || g.tile_n > item_n); cut()) {
    ++(g.tile_n == item_n || (g.tile_m > g.tile_n && g.tile_m > item_m) ? down : across);
  }
  s.launch(s.kernel(Program::gemm_cpu, "gemm", shape.variant()), g.groups(), g, job.alpha, job.beta,
           job.a, job.b, job.c, upload_members(s, job));
}

// A CPU with no vector units, such as llvmpipe, takes a minute to compile each tiled kernel. But it
// ends a loop after 65535 turns, so the longest sums still need that kernel's slices.
bool is_best_plain(const Sequence& s, const Job& job) {
  constexpr std::size_t longest_sum = 1 << 18;
  return s.device().is_cpu && !s.device().has_vector_units && job.g.k <= longest_sum;
}

void run_plainly(Sequence& s, Job job) {
  const Kernel kernel = s.kernel(Program::gemm_plain, "gemm", {});
  job.g.cut_into(kernel.group, 1);
  s.launch(kernel, job.g.groups() * kernel.group, job.g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_members(s, job));
}

std::size_t partial_bytes(const Gemm& g, const TypeInfo& type) {
  return g.splits > 1 ? g.groups() * g.tile_m * g.tile_n * type.number_bytes() : 0;
}

// The knobs of gemm_gpu.cl that the host needs.
struct Tiles {
  explicit Tiles(const TileConfig& shape)
      : tile_m(shape["TILE_M"]),
        tile_n(shape["TILE_N"]),
        item_m(shape["ITEM_M"]),
        item_n(shape["ITEM_N"]),
        k_length(shape["TILE_K"]) {}

  std::size_t group() const { return tile_m / item_m * (tile_n / item_n); }

  std::size_t tile_m;
  std::size_t tile_n;
  std::size_t item_m;
  std::size_t item_n;
  std::size_t k_length;
};

// In multiplications of one compute unit. The constants are rough, and only rank the plans.
double cost_of(const Gemm& g, const Tiles& tiles, const Sequence& s) {
  constexpr double k_to_start_and_end = 32;
  constexpr double second_launch = 1'000'000;
  constexpr double partial_number = 40;
  constexpr double items_to_hide_latency = 256;

  const std::size_t units = s.device().compute_units;
  const auto turns = static_cast<double>(divide_up(g.busy_groups(), units));
  const auto item_m = static_cast<double>(tiles.item_m);
  const auto item_n = static_cast<double>(tiles.item_n);
  const auto tile_m = static_cast<double>(tiles.tile_m);
  const auto tile_n = static_cast<double>(tiles.tile_n);
  const double items = turns * static_cast<double>(tiles.group());
  // Loads from local and from global memory, for each multiplication.
  const double overhead = 1 + 1 / item_m + 1 / item_n + 8 / tile_m + 8 / tile_n;
  const double idleness = std::max(1.0, (1 + items_to_hide_latency / items) / 2);
  const double sums = turns * tile_m * tile_n * overhead * idleness *
                      (static_cast<double>(g.split_length) + k_to_start_and_end);
  const double partials =
      static_cast<double>(partial_bytes(g, s.type())) / 4 / static_cast<double>(units);
  return sums + (g.splits > 1 ? second_launch + partials * partial_number : 0);
}

// `g` with its sums cut into about so many slices, where that is possible.
Gemm with_split_k(const Sequence& s, const Job& job, const Gemm& g, std::size_t k_length,
                  std::size_t splits) {
  // Some drivers end a loop after 65535 turns.
  splits = std::max(splits, s.device().runs_on_cpu ? divide_up(g.k, 1024) : 1);
  Gemm divided = g;
  if (splits > 1 && g.batches == 1 && job.members.empty() && g.k > k_length) {
    divided.split_length = divide_up(divide_up(g.k, splits), k_length) * k_length;
    divided.splits = divide_up(g.k, divided.split_length);
  }
  return partial_bytes(divided, s.type()) > job.most_scratch ? g : divided;
}

// The kernel and the sharing out that should be the fastest, if any kernel fits the limits.
std::optional<std::pair<Tunable, Gemm>> plan_for_gpu(const Sequence& s, const Job& job) {
  std::vector<Tunable> kernels = {Tunable::gemm_small, Tunable::gemm_medium, Tunable::gemm_large};
  const auto forced = std::ranges::find_if(kernels, [&](Tunable kernel) {
    return shape_of(s, kernel, job.g.extent()).serves_every_size();
  });
  // A CPU that plays a GPU gains too little from larger tiles to repay their compiling.
  if (forced != kernels.end() || s.device().runs_on_cpu) {
    kernels = {forced != kernels.end() ? *forced : Tunable::gemm_small};
  }
  std::optional<std::tuple<double, Tunable, Gemm>> best;
  for (const Tunable kernel : kernels) {
    const TileConfig knobs = shape_of(s, kernel, job.g.extent());
    if (!knobs.fits()) {
      continue;
    }
    const Tiles shape(knobs);
    Gemm g = job.g;
    g.cut_into(shape.tile_m / s.type().parts, shape.tile_n / s.type().parts);
    const std::size_t tiles = g.busy_groups();
    for (const std::size_t load : {0, 1, 2, 4}) {
      const Gemm divided =
          with_split_k(s, job, g, shape.k_length, load * s.device().compute_units / tiles);
      const double cost = cost_of(divided, shape, s);
      if (!best || cost < std::get<0>(*best)) {
        best = {cost, kernel, divided};
      }
    }
  }
  return best ? std::optional(std::pair(std::get<1>(*best), std::get<2>(*best))) : std::nullopt;
}

void run_on_gpu(Sequence& s, const Job& job) {
  const auto plan = plan_for_gpu(s, job);
  if (!plan) {
    return run_plainly(s, job);
  }
  const Gemm& g = plan->second;
  const TileConfig shape = use_shape(s, plan->first, g.extent());
  const std::size_t lanes = gemm_width(s.type()) / s.type().parts;
  const auto has_whole_runs = [&](const Factor& f, std::size_t rows) {
    return (f.row_step == 1 ? rows : g.k) % lanes == 0;
  };
  const bool aligned = is_aligned(s, job, 0, lanes) && is_aligned(s, job, 1, lanes) &&
                       is_aligned(s, job, 2, lanes) && has_whole_runs(g.a, g.m) &&
                       has_whole_runs(g.b, g.n);
  Variant variant = shape.variant(aligned);
  variant.group = static_cast<int>(Tiles(shape).group());
  variant.width = gemm_width(s.type());
  variant.options += g.a.row_step != 1 ? " -DA_ALONG_K=1" : " -DA_ALONG_K=0";
  variant.options += g.b.row_step != 1 ? " -DB_ALONG_K=1" : " -DB_ALONG_K=0";
  const bool by_lines = shape["LOAD_MODE"] == 2 && aligned && g.a.row_step == 1 &&
                        g.b.row_step == 1 && g.k % shape["TILE_K"] == 0;
  variant.options += by_lines ? " -DBY_LINES=1" : " -DBY_LINES=0";
  const Kernel kernel = s.kernel(Program::gemm_gpu, "gemm", variant);
  const Kernel finish = g.splits > 1 ? s.kernel(Program::gemm_gpu, "finish_gemm", variant) : kernel;
  cl_mem partials = g.splits > 1 ? s.scratch(partial_bytes(g, s.type())) : nullptr;
  s.launch(kernel, g.groups() * kernel.group, g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_members(s, job), partials);
  if (g.splits > 1) {
    const std::size_t team = team_for_splits(finish, g.splits, g.m * g.n);
    s.launch(finish, g.m * g.n * team, g, job.alpha, job.beta, job.c, partials,
             static_cast<cl_int>(team));
  }
}

// Returns false if the padded factors would outgrow the operands, or leave most of the device idle.
bool run_on_tensor_cores(Sequence& s, const Job& job) {
  // As in gemm_half.cl.
  constexpr std::size_t tile_m = 256;
  constexpr std::size_t tile_n = 128;
  constexpr std::size_t packed_rows = 128;
  constexpr std::size_t packed_k = 64;
  constexpr std::size_t pack_group = 256;
  // The other kernel, which can cut the sums into slices, is slower by about this factor.
  constexpr std::size_t advantage = 12;

  Gemm g = job.g;
  g.cut_into(tile_m, tile_n);
  const std::size_t blocks = (g.tiles_m * tile_m + g.tiles_n * tile_n) / packed_rows *
                             divide_up(g.k, packed_k) * g.batches;
  const std::size_t bytes = blocks * packed_rows * packed_k * sizeof(cl_half);
  const std::size_t units = s.device().compute_units;
  const bool pays = bytes <= job.most_scratch && g.groups() * advantage >= units;
  const TileConfig offered = shape_of(s, Tunable::gemm_half, g.extent());
  if (g.k == 0 || !offered.fits() || !(pays || offered.serves_every_size())) {
    return false;
  }
  const TileConfig shape = use_shape(s, Tunable::gemm_half, g.extent());
  const bool wgmma = shape["WGMMA"] != 0;
  const Variant variant = shape.variant(is_aligned(s, job, 2, 8));
  const Kernel kernel = s.kernel(Program::gemm_half, "gemm", variant);
  const Kernel pack = {s.kernel(Program::gemm_half, "pack", variant).built, pack_group};
  cl_mem packed = s.scratch(bytes);
  cl_mem members = upload_members(s, job);
  s.launch(pack, blocks * pack_group, g, job.a, is_aligned(s, job, 0, 8), job.b,
           is_aligned(s, job, 1, 8), members, packed);
  s.launch(kernel, (wgmma ? std::min(g.groups(), units) : g.groups()) * kernel.group, g, job.alpha,
           job.beta, packed, job.c, members);
  return true;
}

// cp.async is slow to transpose. So a factor that lies along its depth is transposed beforehand, if
// each of its numbers will be used often enough to repay that. Floats take so much longer
// to multiply than to load that one such factor does no harm.
Job job_for(Sequence& s, Product p) {
  constexpr std::size_t enough_uses = 1536;
  constexpr std::size_t enough_numbers = 1 << 20;
  const auto repays = [&](const Dense& factor, std::size_t uses) {
    return factor.form.row_step != 1 && uses * s.type().parts >= enough_uses &&
           factor.rows * factor.columns >= enough_numbers && factor.structure == Structure::general;
  };
  if (s.path() < Path::ampere || s.type().part_bytes == 2 || p.alpha == 0.0 ||
      p.batches.count > 1 || !p.members.empty() ||
      (s.type().part_bytes == 4 && (p.a.form.row_step == 1 || p.b.form.column_step == 1))) {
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

void run(Sequence& s, const Job& job) {
  if (s.has_cpu_shape() && shape_of(s, Tunable::gemm_cpu, job.g.extent()).fits()) {
    run_on_cpu(s, job);
  } else if (s.has_cpu_shape() || is_best_plain(s, job)) {
    run_plainly(s, job);
  } else if (s.path() < Path::ampere || s.type().part_bytes != 2 || !run_on_tensor_cores(s, job)) {
    run_on_gpu(s, job);
  }
}

}  // namespace

void enqueue(Sequence& s, const Product& product) {
  const bool adds_nothing = product.alpha == 0.0 || product.a.columns == 0;
  if (product.c.is_empty() || product.batches.count == 0 || (adds_nothing && product.beta == 1.0)) {
    return;
  }
  const Sequence::Step step(s);
  const Job job = job_for(s, product);
  // A program is built before anything of it is launched.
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
