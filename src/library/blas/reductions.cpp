// Sums, norms and searches.
#include <algorithm>

#include "blas/tunables.hpp"

namespace clvet::blas::untyped {
namespace {

// Mirrors KIND_* in reductions.cl.
enum class Kind : cl_int { sum, real_sum, norm, index_32, index_64 };

std::size_t bytes_of_result(Kind kind, const TypeInfo& type) {
  const std::array<std::size_t, 5> bytes = {type.bytes(), type.part_bytes, type.part_bytes,
                                            sizeof(cl_uint), sizeof(cl_ulong)};
  return bytes.at(static_cast<std::size_t>(kind));
}

// `rest` is the arguments that this kernel takes after the common ones.
template <class... Rest>
void reduce(LaunchSequence& s, const char* name, Kind kind, const CheckedVector& x, bool is_aligned,
            Element result, const Rest&... rest) {
  // A second launch costs as much as one group takes to reduce this many elements.
  const std::size_t least_span = s.is_cpu_path() ? 1 << 17 : 1 << 16;
  // Some drivers end a loop after 65535 iterations.
  constexpr std::size_t most_blocks = 1 << 11;

  const Buffer target = s.check().elements(result, "result", 1, bytes_of_result(kind, s.type()));
  s.fit([&] {
    const KernelConfig config = use_config(s, Tunable::reduce, x.size);
    const std::size_t block = s.lanes() * config["VECS"] * config["GROUP"];
    const std::size_t wanted = s.device().compute_units * config["LOAD"];
    const std::size_t blocks = std::min(cl::divide_up(x.size, wanted * block), most_blocks);
    const std::size_t span = std::max(
        blocks * block, x.size <= least_span || s.is_cpu_path() ? std::max(least_span, block) : 0);
    const std::size_t groups = std::max<std::size_t>(cl::divide_up(x.size, span), 1);
    const Variant variant = config.variant(is_aligned);
    const Kernel kernel = s.kernel(Program::reductions, name, variant);
    const Kernel merge =
        groups > 1 ? s.kernel(Program::reductions, "merge_partials", variant) : kernel;
    cl_mem partials = groups > 1 ? s.scratch(groups * max_partial_bytes) : nullptr;
    s.launch(kernel, groups * kernel.group, kind, cl_ulong{x.size}, cl_ulong{span}, x, partials,
             target, cl_ulong{result.offset}, rest...);
    if (groups > 1) {
      s.launch(merge, 1, kind, static_cast<cl_int>(groups), partials, target,
               cl_ulong{result.offset});
    }
  });
  s.finish();
}

template <class... Rest>
void reduce_one(const Request& request, const char* name, Kind kind, const Vector& x,
                Element result, const Rest&... rest) {
  LaunchSequence s(request);
  const CheckedVector xs = s.check().vector(x, "x");
  reduce(s, name, kind, xs, s.is_aligned(xs), result, rest...);
}

}  // namespace

void dot(const Request& request, const Vector& x, const Vector& y, Element result) {
  LaunchSequence s(request);
  require_equal(y.size, x.size, "y.size", "x.size");
  const CheckedVector xs = s.check().vector(x, "x");
  const CheckedVector ys = s.check().vector(y, "y");
  reduce(s, "reduce_sum", Kind::sum, xs, s.is_aligned(xs) && s.is_aligned(ys), result, ys);
}

void sum(const Request& request, const Vector& x, Element result) {
  reduce_one(request, "reduce_sum", Kind::sum, x, result, CheckedVector());
}

void asum(const Request& request, const Vector& x, Element result) {
  reduce_one(request, "reduce_sum", Kind::real_sum, x, result, CheckedVector());
}

void nrm2(const Request& request, const Vector& x, Element result) {
  reduce_one(request, "reduce_squares", Kind::norm, x, result);
}

void search(const Request& request, Search kind, const Vector& x, Element result,
            std::size_t index_bytes) {
  if (index_bytes != 8 && (index_bytes != 4 || x.size > cl_ulong{1} << 32)) {
    throw ArgumentError("index_bytes", "it must be 8, or 4 for at most 2^32 elements");
  }
  reduce_one(request, "search", index_bytes == 4 ? Kind::index_32 : Kind::index_64, x, result,
             kind == Search::amax || kind == Search::amin,
             kind == Search::amax || kind == Search::max);
}

}  // namespace clvet::blas::untyped
