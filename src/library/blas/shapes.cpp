#include "blas/shapes.hpp"

#include <algorithm>

#include "blas/paths.hpp"

namespace clvet::blas {
namespace {

using tuning::Space;

constexpr const char* level2_products =
    "gemv,gbmv,hemv,hbmv,hpmv,symv,sbmv,spmv,trmv,tbmv,tpmv,trsv,tbsv,tpsv";
constexpr const char* level3 =
    "gemm,symm,hemm,syrk,herk,syr2k,her2k,trmm,trsm,convgemm,gemm_batched,gemm_strided_batched";

// All that `fits` may need. It outlives the call.
struct Limits {
  int group;
  int local_bytes;
  int real_bytes;
  int parts;
  int width;
};

Limits limits_of(const Sequence& s) {
  // NVIDIA reports 48 KiB, but Hopper gives a kernel's own arrays this much.
  constexpr cl_ulong hopper_local_bytes = 226 * 1024;
  constexpr cl_ulong plenty = 1 << 30;
  return {static_cast<int>(std::min<std::size_t>(s.limits().items, 1024)),
          static_cast<int>(s.path() == Path::hopper
                               ? hopper_local_bytes
                               : std::min<cl_ulong>(s.limits().local_bytes, plenty)),
          static_cast<int>(s.type().real_bytes()), static_cast<int>(s.type().parts), s.width()};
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

// A kernel that streams through memory. Each work-item needs `local_bytes` times its COLUMNS.
Space streaming(const Sequence& s, Space space, int local_bytes) {
  if (!s.has_cpu_shape()) {
    space.knobs.push_back({"GROUP", {32, 64, 128, 256, 512}});
  }
  space.shipped.insert({{"GROUP", s.usual_group()}, {"COLUMNS", 1}});
  space.fits = [limits = limits_of(s), local_bytes](const Choice& c) {
    return c.at("GROUP") <= limits.group &&
           c.at("GROUP") * c.at("COLUMNS") * local_bytes < limits.local_bytes;
  };
  return fitted(std::move(space), "GROUP", "GROUP", 1);
}

Space update(const Sequence& s) {
  const bool cpu = s.has_cpu_shape();
  return streaming(
      s,
      {.knobs = {{"RUNS", cpu ? std::vector{256, 1024, 4096} : std::vector{1, 2}},
                 {"COLUMNS", {2, 4, 8}}},
       .shipped = {{"RUNS", cpu ? 1024 : 1}, {"COLUMNS", 4}},
       .users = "rot,rotm,swap,scal,copy,axpy,axpy_batched,had,omatcopy,ger,geru,gerc,her,hpr,her2,"
                "hpr2,syr,spr,syr2,spr2,gemv,gbmv,hemv,hbmv,hpmv,symv,sbmv,spmv,trmm,syr2k"},
      0);
}

// LOAD is how many groups each compute unit is given.
Space reduce(const Sequence& s) {
  constexpr int tally_bytes = 40;
  return streaming(s,
                   {.knobs = {{"RUNS", {1, 2, 4, 8}}, {"LOAD", {2, 4, 8, 16, 32}}},
                    .shipped = {{"RUNS", s.device().runs_on_cpu ? 4 : 8}, {"LOAD", 8}},
                    .users = "dot,dotu,dotc,nrm2,asum,sum,amax,amin,max,min"},
                   tally_bytes);
}

// LOAD is how many work-items each compute unit is given.
Space product(const Sequence& s) {
  const bool cpu = s.has_cpu_shape();
  Space space = {
      .knobs = {{"COLUMNS", {2, 4, 8, 16}},
                {"LOAD", cpu ? std::vector{2, 4, 8} : std::vector{512, 1024, 2048, 4096}}},
      .shipped = {{"RUNS", cpu ? 512 : 1},
                  {"GROUP", std::min(s.usual_group(), 128)},
                  {"COLUMNS", cpu ? 8 : 4},
                  {"LOAD", cpu ? 4 : 1024}},
      .users = level2_products};
  return streaming(s, std::move(space), static_cast<int>(s.type().number_bytes()));
}

// A tile is PANELS_M by PANELS_N times what the registers hold.
Space gemm_cpu(const Sequence& s) {
  const Limits limits = limits_of(s);
  // Vectors of 64 bytes come with 32 registers, and shorter ones may have only 16.
  const bool is_wide = s.device().vector_bytes == 64;
  Space space = {.knobs = {{"ITEM_RUNS", {1, 2, 3, 4}},
                           {"ITEM_N", {4, 6, 8, 12}},
                           {"PANELS_M", {2, 3, 4, 6, 8, 12, 16, 24}},
                           {"PANELS_N", {8, 16, 24, 32, 48, 64, 96}},
                           {"TILE_K", {64, 96, 128, 192, 256, 384}, {"DEPTH"}}},
                 .shipped = {{"ITEM_RUNS", is_wide ? 4 : 2},
                             {"ITEM_N", 6},
                             {"PANELS_M", is_wide ? 4 : 16},
                             {"PANELS_N", 48},
                             {"TILE_K", 128}},
                 .users = level3};
  space.fits = [limits](const Choice& c) {
    const int tile_m = c.at("PANELS_M") * c.at("ITEM_RUNS") * limits.width;
    const int reals = tile_m * (c.at("PANELS_N") * c.at("ITEM_N") + c.at("TILE_K")) +
                      8 * c.at("ITEM_N") * (c.at("TILE_K") + limits.width);
    constexpr int padding = 1024;
    return c.at("ITEM_RUNS") * (c.at("ITEM_N") + 1) < 32 &&
           reals * limits.real_bytes + padding <= limits.local_bytes;
  };
  space = fitted(std::move(space), "PANELS_M", "PANELS_N", 4);
  space = fitted(std::move(space), "TILE_K", "TILE_K", 16);
  return fitted(std::move(space), "PANELS_M", "PANELS_N", 1);
}

struct GemmRow {
  Path path;  // and later ones, unless they have a row
  std::size_t part_bytes;
  // For large, medium and small problems: TILE_M, TILE_N, ITEM_M, ITEM_N, TILE_K, STAGES,
  // LOAD_MODE.
  std::array<std::array<int, 7>, 3> shapes;
};

constexpr std::array<GemmRow, 6> gemm_rows = {{
    {Path::gpu,
     2,
     {{{128, 128, 8, 8, 16, 2, 0}, {64, 64, 8, 8, 16, 2, 0}, {32, 32, 4, 4, 16, 2, 0}}}},
    {Path::gpu,
     4,
     {{{128, 128, 8, 8, 16, 2, 0}, {64, 64, 8, 8, 16, 2, 0}, {32, 32, 4, 4, 16, 2, 0}}}},
    {Path::gpu, 8, {{{128, 64, 8, 8, 8, 2, 0}, {64, 64, 8, 4, 8, 2, 0}, {32, 32, 4, 4, 16, 2, 0}}}},
    {Path::ampere,
     4,
     {{{128, 64, 8, 8, 16, 3, 1}, {64, 64, 8, 8, 16, 3, 0}, {32, 32, 4, 4, 16, 3, 0}}}},
    {Path::ampere,
     8,
     {{{128, 64, 8, 8, 8, 3, 1}, {64, 64, 8, 4, 8, 2, 0}, {32, 32, 2, 4, 16, 4, 0}}}},
    {Path::hopper,
     8,
     {{{128, 128, 8, 8, 16, 4, 2}, {64, 64, 8, 4, 8, 2, 0}, {32, 32, 2, 4, 16, 4, 0}}}},
}};

bool gemm_fits(const Choice& c, const Limits& limits) {
  const int tile_m = c.at("TILE_M");
  const int tile_n = c.at("TILE_N");
  const int group = tile_m / c.at("ITEM_M") * (tile_n / c.at("ITEM_N"));
  const int local_reals = c.at("STAGES") * c.at("TILE_K") * (tile_m + tile_n + 8);
  const bool fills_warps =
      c.at("MMA") == 0 || (tile_m >= 8 * c.at("ITEM_M") && tile_n >= 4 * c.at("ITEM_N"));
  // A smaller group would hold whole stages in its registers.
  constexpr int least_group = 4;
  return group >= least_group && group <= std::min(limits.group, 512) && fills_warps &&
         (c.at("LOAD_MODE") == 0 || (c.at("STAGES") > 2 && group >= 32)) &&
         std::min(c.at("ITEM_M"), c.at("ITEM_N")) >= limits.width &&
         c.at("ITEM_M") * c.at("ITEM_N") * limits.real_bytes <= 512 &&
         std::min(tile_m, tile_n) * c.at("TILE_K") >= group * limits.width &&
         local_reals * limits.real_bytes <= limits.local_bytes;
}

template <std::size_t size_class>
Space gemm_gpu(const Sequence& s) {
  const Path path = s.path();
  const std::size_t part_bytes = s.type().part_bytes;
  const auto row = std::find_if(gemm_rows.rbegin(), gemm_rows.rend(), [&](const GemmRow& r) {
    return r.path <= path && r.part_bytes == part_bytes;
  });
  // Halves must be widened on their way to local memory.
  const bool is_nvidia = path >= Path::ampere && part_bytes > 2;
  Space space = {.knobs = {{"TILE_M", {32, 64, 128, 256}},
                           {"TILE_N", {32, 64, 128, 256}},
                           {"ITEM_M", {2, 4, 8, 16}},
                           {"ITEM_N", {2, 4, 8, 16}},
                           {"TILE_K", {8, 16, 32}, {"DEPTH"}},
                           {"STAGES", is_nvidia ? std::vector{2, 3, 4, 5, 6, 8} : std::vector{2}},
                           {"LOAD_MODE", {0, 1, 2}, {"FEED"}}},
                 .users = level3};
  for (std::size_t i = 0; i < space.knobs.size(); ++i) {
    space.shipped[space.knobs[i].name] = row->shapes.at(size_class).at(i);
  }
  space.shipped["MMA"] = is_nvidia && part_bytes == 8 ? (path == Path::hopper ? 2 : 1) : 0;
  space.knobs.back().values.resize(!is_nvidia ? 1 : (path == Path::hopper ? 3 : 2));
  Limits limits = limits_of(s);
  limits.width = gemm_width(s.type());
  space.fits = [limits](const Choice& c) { return gemm_fits(c, limits); };
  return fitted(fitted(std::move(space), "TILE_K", "TILE_K", 8), "TILE_M", "TILE_N", 8);
}

Space gemm_half(const Sequence& s) {
  const bool wgmma = s.path() == Path::hopper;
  return {.knobs = {{"TILE_K", {16, 32, 64}, {"DEPTH"}}, {"STAGES", {2, 3, 4, 5, 6, 8}}},
          .shipped = {{"TILE_K", wgmma ? 64 : 16},
                      {"STAGES", wgmma ? 4 : 3},
                      {"WGMMA", wgmma ? 1 : 0},
                      {"GROUP", wgmma ? 288 : 256}},
          .fits =
              [limits = limits_of(s)](const Choice& c) {
                constexpr int bytes_for_each_k = (256 + 128) * 2;
                return c.at("GROUP") <= limits.group &&
                       c.at("STAGES") * c.at("TILE_K") * bytes_for_each_k < limits.local_bytes;
              },
          .users = level3};
}

struct Row {
  const char* name;
  Space (*describe)(const Sequence&);
  int version;  // see tuning::Space
};

// In the order of Tunable.
constexpr std::array<Row, 9> tunables = {{{"update", update, 1},
                                          {"reduce", reduce, 1},
                                          {"across", product, 1},
                                          {"down", product, 1},
                                          {"gemm", gemm_cpu, 1},
                                          {"gemm_large", gemm_gpu<0>, 1},
                                          {"gemm_medium", gemm_gpu<1>, 1},
                                          {"gemm_small", gemm_gpu<2>, 1},
                                          {"gemm_half", gemm_half, 1}}};

// "blas/gemm_large/f32/hopper". Only GEMM differs among the paths of a GPU.
tuning::Store::Key key_in_store(const Sequence& s, Tunable kernel) {
  const Path path = s.path();
  std::string name;
  name.reserve(40);
  name.append("blas/").append(tunables.at(static_cast<std::size_t>(kernel)).name).append("/");
  name.append(s.type().name).append("/");
  name.append(name_of(kernel < Tunable::gemm_cpu ? std::min(path, Path::gpu) : path));
  return {std::move(name), name_of_limits(s.device(), s.limits())};
}

std::function<Space()> describer(const Sequence& s, Tunable kernel) {
  return [&s, kernel] {
    const Row& row = tunables.at(static_cast<std::size_t>(kernel));
    Space space = row.describe(s);
    space.version = row.version;
    return space;
  };
}

}  // namespace

Variant TileConfig::variant(bool is_aligned) const {
  const auto group = entry_->choice.find("GROUP");
  return {entry_->options, group != entry_->choice.end() ? group->second : 0, 0, is_aligned};
}

TileConfig shape_of(const Sequence& s, Tunable kernel, const tuning::Extent& extent) {
  return TileConfig(s.device().tuning.entry(key_in_store(s, kernel), extent, describer(s, kernel)));
}

TileConfig use_shape(const Sequence& s, Tunable kernel, const tuning::Extent& extent) {
  return TileConfig(s.device().tuning.use(key_in_store(s, kernel), extent, describer(s, kernel)));
}

int gemm_width(const TypeInfo& type) {
  return type.part_bytes == 8 ? 2 : 4;
}

}  // namespace clvet::blas
