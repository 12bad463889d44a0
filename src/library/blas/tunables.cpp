#include "blas/tunables.hpp"

#include <algorithm>

#include "blas/nvidia/hopper_tiles.hpp"
#include "blas/paths.hpp"

namespace clvet::blas {
namespace {

using tuning::Space;

constexpr const char* level2_products =
    "gemv,gbmv,hemv,hbmv,hpmv,symv,sbmv,spmv,trmv,tbmv,tpmv,trsv,tbsv,tpsv";
constexpr const char* level3 =
    "gemm,symm,hemm,syrk,herk,syr2k,her2k,trmm,trsm,convgemm,gemm_batched,gemm_strided_batched";

// What a Space's `fits` needs, by value, since the Space outlives the call that made it.
struct Limits {
  int group;
  int local_bytes;
  int real_bytes;
  int parts;
  int width;
};

Limits limits_of(const LaunchSequence& s) {
  // NVIDIA reports 48 KiB, but on Hopper a kernel's static local arrays may take this much.
  constexpr cl_ulong hopper_local_bytes = 226 * 1024;
  constexpr cl_ulong plenty = 1 << 30;
  return {static_cast<int>(std::min<std::size_t>(s.limits().items, 1024)),
          static_cast<int>(s.path() == Path::hopper
                               ? hopper_local_bytes
                               : std::min<cl_ulong>(s.limits().local_bytes, plenty)),
          static_cast<int>(s.type().real_bytes), static_cast<int>(s.type().parts), s.width()};
}

// Halves the larger of two knobs until the shipped choice fits a small device.
Space fitted(Space space, const char* one, const char* other, int least) {
  for (Choice& shipped = space.shipped; !space.fits(shipped);) {
    int& larger = shipped.at(shipped.at(one) > shipped.at(other) ? one : other);
    if (larger <= least) {
      break;
    }
    larger /= 2;
  }
  return space;
}

// Adds the knob GROUP and the limits that all memory-bound kernels share. Each work-item needs
// COLUMNS times `local_bytes` of local memory.
Space streaming(const LaunchSequence& s, Space space, int local_bytes) {
  if (!s.is_cpu_path()) {
    space.knobs.push_back({"GROUP", {32, 64, 128, 256, 512}});
  }
  space.shipped.insert({{"GROUP", s.default_group()}, {"COLUMNS", 1}});
  space.fits = [limits = limits_of(s), local_bytes](const Choice& c) {
    return c.at("GROUP") <= limits.group &&
           c.at("GROUP") * c.at("COLUMNS") * local_bytes < limits.local_bytes;
  };
  return fitted(std::move(space), "GROUP", "GROUP", 1);
}

Space update(const LaunchSequence& s) {
  const bool cpu = s.is_cpu_path();
  return streaming(
      s,
      {.knobs = {{"VECS", cpu ? std::vector{256, 1024, 4096} : std::vector{1, 2}, {"RUNS"}},
                 {"COLUMNS", {2, 4, 8}}},
       .shipped = {{"VECS", cpu ? 1024 : 1}, {"COLUMNS", 4}},
       .users = "rot,rotm,swap,scal,copy,axpy,axpy_batched,had,omatcopy,ger,geru,gerc,her,hpr,her2,"
                "hpr2,syr,spr,syr2,spr2,gemv,gbmv,hemv,hbmv,hpmv,symv,sbmv,spmv,trmm,syr2k"},
      0);
}

// LOAD is how many groups each compute unit is given.
Space reduce(const LaunchSequence& s) {
  return streaming(s,
                   {.knobs = {{"VECS", {1, 2, 4, 8}, {"RUNS"}}, {"LOAD", {2, 4, 8, 16, 32}}},
                    .shipped = {{"VECS", s.device().runs_on_cpu ? 4 : 8}, {"LOAD", 8}},
                    .users = "dot,dotu,dotc,nrm2,asum,sum,amax,amin,max,min"},
                   max_partial_bytes);
}

// LOAD is how many work-items each compute unit is given.
Space product(const LaunchSequence& s) {
  const bool cpu = s.is_cpu_path();
  // VECS has only one value, but is a knob so that files can give it under its former name.
  const int vecs = cpu ? 512 : 1;
  Space space = {
      .knobs = {{"VECS", {vecs}, {"RUNS"}},
                {"COLUMNS", {2, 4, 8, 16}},
                {"LOAD", cpu ? std::vector{2, 4, 8} : std::vector{512, 1024, 2048, 4096}}},
      .shipped = {{"VECS", vecs},
                  {"GROUP", std::min(s.default_group(), 128)},
                  {"COLUMNS", cpu ? 8 : 4},
                  {"LOAD", cpu ? 4 : 1024}},
      .users =
          std::string(level2_products) + (s.is_cpu_path() ? ",gemm,gemm_strided_batched" : "")};
  return streaming(s, std::move(space), static_cast<int>(s.type().number_bytes()));
}

// A tile is PANELS_M by PANELS_N register blocks, each of ITEM_VECS vectors by ITEM_N columns.
Space gemm_cpu(const LaunchSequence& s) {
  const Limits limits = limits_of(s);
  // A CPU with vectors of 64 bytes (AVX-512) has 32 vector registers. Others may have only 16.
  const bool is_wide = s.device().vector_bytes == 64;
  Space space = {.knobs = {{"ITEM_VECS", {1, 2, 3, 4}, {"ITEM_RUNS"}},
                           {"ITEM_N", {4, 6, 8, 12}},
                           {"PANELS_M", {2, 3, 4, 6, 8, 12, 16, 24}},
                           {"PANELS_N", {8, 16, 24, 32, 48, 64, 96}},
                           {"TILE_K", {64, 96, 128, 192, 256, 384}, {"DEPTH"}}},
                 .shipped = {{"ITEM_VECS", is_wide ? 4 : 2},
                             {"ITEM_N", 6},
                             {"PANELS_M", is_wide ? 4 : 16},
                             {"PANELS_N", 48},
                             {"TILE_K", 128}},
                 .users = level3};
  space.fits = [limits](const Choice& c) {
    const int tile_m = c.at("PANELS_M") * c.at("ITEM_VECS") * limits.width;
    const int reals = tile_m * (c.at("PANELS_N") * c.at("ITEM_N") + c.at("TILE_K")) +
                      8 * c.at("ITEM_N") * (c.at("TILE_K") + limits.width);
    constexpr int padding = 1024;
    return c.at("ITEM_VECS") * (c.at("ITEM_N") + 1) < 32 &&
           reals * limits.real_bytes + padding <= limits.local_bytes;
  };
  space = fitted(std::move(space), "PANELS_M", "PANELS_N", 4);
  space = fitted(std::move(space), "TILE_K", "TILE_K", 16);
  return fitted(std::move(space), "PANELS_M", "PANELS_N", 1);
}

// The shipped values of gemm_gpu.cl's knobs.
struct GemmTiles {
  int tile_m;
  int tile_n;
  int tile_k;
  int item_m;
  int item_n;
  int stages = 2;
  int load_mode = 0;
};

struct GemmRow {
  Path path;  // the row also serves later paths that have none of their own
  std::size_t part_bytes;
  GemmTiles large;
  GemmTiles medium;
  GemmTiles small;
};

// clang-format off
constexpr std::array<GemmRow, 6> gemm_rows = {{
    {.path = Path::gpu, .part_bytes = 2,
     .large  = {.tile_m = 128, .tile_n = 128, .tile_k = 16, .item_m = 8, .item_n = 8},
     .medium = {.tile_m =  64, .tile_n =  64, .tile_k = 16, .item_m = 8, .item_n = 8},
     .small  = {.tile_m =  32, .tile_n =  32, .tile_k = 16, .item_m = 4, .item_n = 4}},
    {.path = Path::gpu, .part_bytes = 4,
     .large  = {.tile_m = 128, .tile_n = 128, .tile_k = 16, .item_m = 8, .item_n = 8},
     .medium = {.tile_m =  64, .tile_n =  64, .tile_k = 16, .item_m = 8, .item_n = 8},
     .small  = {.tile_m =  32, .tile_n =  32, .tile_k = 16, .item_m = 4, .item_n = 4}},
    {.path = Path::gpu, .part_bytes = 8,
     .large  = {.tile_m = 128, .tile_n =  64, .tile_k =  8, .item_m = 8, .item_n = 8},
     .medium = {.tile_m =  64, .tile_n =  64, .tile_k =  8, .item_m = 8, .item_n = 4},
     .small  = {.tile_m =  32, .tile_n =  32, .tile_k = 16, .item_m = 4, .item_n = 4}},
    {.path = Path::ampere, .part_bytes = 4,
     .large  = {.tile_m = 128, .tile_n =  64, .tile_k = 16, .item_m = 8, .item_n = 8,
                .stages = 3, .load_mode = 1},
     .medium = {.tile_m =  64, .tile_n =  64, .tile_k = 16, .item_m = 8, .item_n = 8,
                .stages = 3},
     .small  = {.tile_m =  32, .tile_n =  32, .tile_k = 16, .item_m = 4, .item_n = 4,
                .stages = 3}},
    {.path = Path::ampere, .part_bytes = 8,
     .large  = {.tile_m = 128, .tile_n =  64, .tile_k =  8, .item_m = 8, .item_n = 8,
                .stages = 3, .load_mode = 1},
     .medium = {.tile_m =  64, .tile_n =  64, .tile_k =  8, .item_m = 8, .item_n = 4},
     .small  = {.tile_m =  32, .tile_n =  32, .tile_k = 16, .item_m = 2, .item_n = 4,
                .stages = 4}},
    {.path = Path::hopper, .part_bytes = 8,
     .large  = {.tile_m = 128, .tile_n = 128, .tile_k = 16, .item_m = 8, .item_n = 8,
                .stages = 4, .load_mode = 2},
     .medium = {.tile_m =  64, .tile_n =  64, .tile_k =  8, .item_m = 8, .item_n = 4},
     .small  = {.tile_m =  32, .tile_n =  32, .tile_k = 16, .item_m = 2, .item_n = 4,
                .stages = 4}},
}};
// clang-format on

bool gemm_fits(const Choice& c, const Limits& limits) {
  const int tile_m = c.at("TILE_M");
  const int tile_n = c.at("TILE_N");
  const int group = tile_m / c.at("ITEM_M") * (tile_n / c.at("ITEM_N"));
  const int local_reals = c.at("STAGES") * c.at("TILE_K") * (tile_m + tile_n + 8);
  const bool fills_warps =
      c.at("MMA") == 0 || (tile_m >= 8 * c.at("ITEM_M") && tile_n >= 4 * c.at("ITEM_N"));
  // In a smaller group, each work-item's share of a stage would not fit its registers.
  constexpr int least_group = 4;
  return group >= least_group && group <= std::min(limits.group, 512) && fills_warps &&
         (c.at("LOAD_MODE") == 0 || (c.at("STAGES") > 2 && group >= 32)) &&
         std::min(c.at("ITEM_M"), c.at("ITEM_N")) >= limits.width &&
         c.at("ITEM_M") * c.at("ITEM_N") * limits.real_bytes <= 512 &&
         std::min(tile_m, tile_n) * c.at("TILE_K") >= group * limits.width &&
         local_reals * limits.real_bytes <= limits.local_bytes;
}

template <GemmTiles GemmRow::*size_class>
Space gemm_gpu(const LaunchSequence& s) {
  const Path path = s.path();
  const std::size_t part_bytes = s.type().factor_bytes[0];
  const auto row = std::find_if(gemm_rows.rbegin(), gemm_rows.rend(), [&](const GemmRow& r) {
    return r.path <= path && r.part_bytes == part_bytes;
  });
  const bool is_nvidia = has_cp_async(s);
  std::vector load_modes = {0};
  if (is_nvidia) {
    load_modes = path == Path::hopper ? std::vector{0, 1, 2} : std::vector{0, 1};
  }
  Space space = {.knobs = {{"TILE_M", {32, 64, 128, 256}},
                           {"TILE_N", {32, 64, 128, 256}},
                           {"ITEM_M", {2, 4, 8, 16}},
                           {"ITEM_N", {2, 4, 8, 16}},
                           {"TILE_K", {8, 16, 32}, {"DEPTH"}},
                           {"STAGES", is_nvidia ? std::vector{2, 3, 4, 5, 6, 8} : std::vector{2}},
                           {"LOAD_MODE", load_modes, {"FEED"}}},
                 .users = level3};
  const GemmTiles& tiles = (*row).*size_class;
  space.shipped = {{"TILE_M", tiles.tile_m},      {"TILE_N", tiles.tile_n},
                   {"TILE_K", tiles.tile_k},      {"ITEM_M", tiles.item_m},
                   {"ITEM_N", tiles.item_n},      {"STAGES", tiles.stages},
                   {"LOAD_MODE", tiles.load_mode}};
  space.shipped["MMA"] = is_nvidia && part_bytes == 8 ? (path == Path::hopper ? 2 : 1) : 0;
  Limits limits = limits_of(s);
  limits.width = gemm_width(s.type());
  space.fits = [limits](const Choice& c) { return gemm_fits(c, limits); };
  return fitted(fitted(std::move(space), "TILE_K", "TILE_K", 8), "TILE_M", "TILE_N", 8);
}

Space gemm_half(const LaunchSequence& s) {
  return {.knobs = {{"TILE_K", {16, 32, 64}, {"DEPTH"}}, {"STAGES", {2, 3, 4, 5, 6, 8}}},
          // The kernel does not read WGMMA, but stored choices have it.
          .shipped = {{"TILE_K", 16}, {"STAGES", 3}, {"WGMMA", 0}, {"GROUP", 256}},
          .fits =
              [limits = limits_of(s)](const Choice& c) {
                constexpr int bytes_for_each_k = (256 + 128) * 2;
                return c.at("GROUP") <= limits.group &&
                       c.at("STAGES") * c.at("TILE_K") * bytes_for_each_k < limits.local_bytes;
              },
          .users = level3};
}

// LOAD is how many work-items each compute unit is given, for one column.
Space gemm_thin(const LaunchSequence& s) {
  return {.knobs = {{"GROUP", {32, 64, 128, 256}}, {"LOAD", {512, 1024, 2048, 4096, 8192}}},
          .shipped = {{"GROUP", std::min(s.default_group(), 128)}, {"LOAD", 2048}},
          .users = std::string(level3) + "," + level2_products};
}

// A tile of 0 by 0 leaves the choice to the model in gemm_hopper.cpp.
Space gemm_hopper(const LaunchSequence& s) {
  constexpr int group = 384;
  return {.knobs = {{"TILE_M", {0, 32, 64, 128, 192, 256}}, {"TILE_N", {0, 32, 64, 128}}},
          .shipped = {{"TILE_M", 0}, {"TILE_N", 0}},
          .fits =
              [limits = limits_of(s), bytes = s.type().factor_bytes[0]](const Choice& c) {
                const std::size_t m = c.at("TILE_M");
                const std::size_t n = c.at("TILE_N");
                const bool exists = std::ranges::any_of(hopper_tiles, [&](const HopperTile& tile) {
                  return tile.bytes == bytes && tile.m == m && tile.n == n;
                });
                return limits.group >= group && (exists || m + n == 0);
              },
          .users = level3};
}

struct Row {
  const char* name;
  Space (*describe)(const LaunchSequence&);
  int version;  // see tuning::Space
};

// In the order of Tunable. The names are stored in tuning files, and must not change.
constexpr std::array<Row, 11> tunables = {{
    {.name = "update", .describe = update, .version = 1},
    {.name = "reduce", .describe = reduce, .version = 1},
    {.name = "across", .describe = product, .version = 1},
    {.name = "down", .describe = product, .version = 1},
    {.name = "gemm", .describe = gemm_cpu, .version = 1},
    {.name = "gemm_large", .describe = gemm_gpu<&GemmRow::large>, .version = 1},
    {.name = "gemm_medium", .describe = gemm_gpu<&GemmRow::medium>, .version = 1},
    {.name = "gemm_small", .describe = gemm_gpu<&GemmRow::small>, .version = 1},
    {.name = "gemm_half", .describe = gemm_half, .version = 1},
    {.name = "gemm_thin", .describe = gemm_thin, .version = 1},
    {.name = "gemm_hopper", .describe = gemm_hopper, .version = 1},
}};

// "blas/gemm_large/f32/hopper". The path is the last one at which the kernel changes.
tuning::Store::Key key_in_store(const LaunchSequence& s, Tunable kernel) {
  const Path path = s.path();
  std::string name;
  name.reserve(40);
  name.append("blas/").append(tunables.at(static_cast<std::size_t>(kernel)).name).append("/");
  name.append(s.type().name).append("/");
  const Path last = kernel < Tunable::gemm_cpu     ? Path::gpu
                    : kernel == Tunable::gemm_half ? Path::ampere
                                                   : Path::hopper;
  name.append(name_of(std::min(path, last)));
  return {std::move(name), name_of_limits(s.device(), s.limits())};
}

std::function<Space()> describer(const LaunchSequence& s, Tunable kernel) {
  return [&s, kernel] {
    const Row& row = tunables.at(static_cast<std::size_t>(kernel));
    Space space = row.describe(s);
    space.version = row.version;
    return space;
  };
}

}  // namespace

Variant KernelConfig::variant(bool is_aligned) const {
  const auto group = entry_->choice.find("GROUP");
  return {entry_->options, group != entry_->choice.end() ? group->second : 0, 0, is_aligned};
}

KernelConfig config_of(const LaunchSequence& s, Tunable kernel, const tuning::Extent& extent) {
  return KernelConfig(
      s.device().tuning.entry(key_in_store(s, kernel), extent, describer(s, kernel)));
}

KernelConfig use_config(const LaunchSequence& s, Tunable kernel, const tuning::Extent& extent) {
  return KernelConfig(s.device().tuning.use(key_in_store(s, kernel), extent, describer(s, kernel)));
}

std::optional<Tunable> forced_kernel(const LaunchSequence& s) {
  const std::string_view forced = s.device().tuning.forced();
  for (std::size_t i = 0; i < tunables.size() && !forced.empty(); ++i) {
    if (key_in_store(s, static_cast<Tunable>(i)).name == forced) {
      return static_cast<Tunable>(i);
    }
  }
  return std::nullopt;
}

bool has_cp_async(const LaunchSequence& s) {
  return s.path() >= Path::ampere && s.type().factor_bytes[0] > 2;
}

int gemm_width(const TypeInfo& type) {
  return type.part_bytes == 8 ? 2 : 4;
}

}  // namespace clvet::blas
