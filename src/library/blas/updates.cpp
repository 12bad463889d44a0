// The element-wise routines, the rotations and the rank-one and rank-two updates.
#include "blas/updates.hpp"

#include <algorithm>

#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

// These bits mirror the macros of the same names in updates.cl.
constexpr cl_int has_x = 1;
constexpr cl_int has_y = 2;
constexpr cl_int has_z = 4;
constexpr cl_int rank_two = 1;
constexpr cl_int hermitian_update = 2;

// A kernel of updates.cl. Each work-item takes `span` elements of a vector, or of `columns`
// columns.
struct UpdateKernel {
  Kernel kernel;
  std::size_t span;
  std::size_t columns;
};

UpdateKernel update_kernel(LaunchSequence& s, const char* name, const tuning::Extent& extent,
                           bool is_aligned, const std::array<std::size_t, 3>& storage = {}) {
  const KernelConfig config = use_config(s, Tunable::update, extent);
  Variant variant = config.variant(is_aligned);
  variant.storage = storage;
  return {s.kernel(Program::updates, name, variant), config["VECS"] * s.lanes(), config["COLUMNS"]};
}

}  // namespace

void enqueue(LaunchSequence& s, const Update& u) {
  const bool changes_nothing = !u.x && u.beta == 1.0;
  if (u.z.size == 0 || u.batches == 0 || changes_nothing) {
    return;
  }
  const CheckedVector x = u.x.value_or(u.z);
  const CheckedVector y = u.y.value_or(u.z);
  const auto are_aligned = [&](cl_long from_x, cl_long from_z) {
    return s.is_aligned({}, s.lanes(), {from_x, from_z});
  };
  const bool is_aligned = s.is_aligned(x) && s.is_aligned(y) && s.is_aligned(u.z) &&
                          are_aligned(u.x_distance, u.z_distance) &&
                          std::ranges::all_of(u.entries, [&](const BatchEntry& entry) {
                            return are_aligned(entry.offsets[0], entry.offsets[1]);
                          });
  const cl_int terms = (u.x ? has_x : 0) | (u.y ? has_y : 0) | (u.beta != 0.0 ? has_z : 0);
  cl_mem entries = u.entries.empty() ? nullptr : s.upload(u.entries);
  s.fit([&] {
    const UpdateKernel update = update_kernel(s, "update", {u.z.size, u.batches}, is_aligned,
                                              s.storage_of(x.buffer, y.buffer, u.z.buffer));
    s.launch(update.kernel, cl::divide_up(u.z.size, update.span) * u.batches, cl_ulong{u.z.size},
             terms, u.alpha, x, y, u.beta, u.z, cl_ulong{u.batches}, u.x_distance, u.z_distance,
             entries);
  });
}

namespace untyped {
namespace {

using Pair = std::pair<CheckedVector, CheckedVector>;

// Checks two vectors of one size, of which y is an output.
Pair check_pair(LaunchSequence& s, const Vector& x, const Vector& y, std::size_t beyond_x = 0,
                std::size_t beyond_y = 0) {
  require_equal(y.size, x.size, "y.size", "x.size");
  require_output(y.conjugate, "y");
  return {s.check().vector(x, "x", beyond_x), s.check().vector(y, "y", beyond_y)};
}

void require_real(const LaunchSequence& s) {
  if (s.type().parts == 2) {
    throw ArgumentError("type", "the routine has no complex form");
  }
}

void rotate(const Request& request, const Vector& x, const Vector& y, bool swaps,
            Scalar rotation = 0, std::optional<Element> param = {}) {
  LaunchSequence s(request);
  require_output(x.conjugate, "x");
  const Pair checked = check_pair(s, x, y);
  const CheckedVector& xs = checked.first;
  const CheckedVector& ys = checked.second;
  Buffer parameters;
  if (param) {
    require_real(s);
    parameters = s.check().elements(*param, "param", 5);
  }
  if (xs.size > 0) {
    s.fit([&] {
      const UpdateKernel pair =
          update_kernel(s, "rotate_pair", xs.size, s.is_aligned(xs) && s.is_aligned(ys));
      s.launch(pair.kernel, cl::divide_up(xs.size, pair.span), cl_ulong{xs.size}, xs, ys, swaps,
               rotation, parameters, cl_ulong{param ? param->offset : 0});
    });
  }
  s.finish();
}

// A buffer and an offset, which a launch passes as two arguments.
struct Place {
  Buffer buffer;
  cl_ulong desc;
};

Place place_of(LaunchSequence& s, Element e, const char* name, std::size_t count = 1) {
  return {s.check().elements(e, name, count), e.offset};
}

template <std::size_t count>
void set_up(LaunchSequence& s, const char* kernel, const std::array<Place, count>& places) {
  require_real(s);
  std::apply(
      [&](const auto&... place) {
        s.launch_fitted(Program::rotations, kernel, {.group = 1}, 1, place...);
      },
      places);
  s.finish();
}

// a = alpha x y^T + a, or its rank-two or Hermitian form.
void update_rank(LaunchSequence& s, Scalar alpha, CheckedVector x, CheckedVector y,
                 const Columns& a, bool is_rank_two) {
  const bool is_hermitian = a.structure == Structure::hermitian;
  if (a.transposed && a.structure == Structure::general) {
    std::swap(x, y);
  } else if (a.transposed && is_hermitian) {
    x = x.conjugated_if(true);
    y = y.conjugated_if(true);
    alpha = std::conj(alpha);
  }
  if (alpha != 0.0 && x.size > 0 && y.size > 0) {
    s.fit([&] {
      const UpdateKernel rank = update_kernel(
          s, "update_rank", {x.size, y.size},
          s.is_aligned(x) && (!is_rank_two || s.is_aligned(y)) && a.desc.growth == 0 &&
              s.is_aligned(a.buffer, s.lanes(), {a.desc.first, a.desc.step}));
      const cl_int kind = (is_rank_two ? rank_two : 0) | (is_hermitian ? hermitian_update : 0);
      s.launch(rank.kernel, cl::divide_up(x.size, rank.span) * cl::divide_up(y.size, rank.columns),
               kind, alpha, x, y, a);
    });
  }
  s.finish();
}

Columns check_updated(LaunchSequence& s, const Matrix& a, const Vector& x, const Vector& y,
                      std::initializer_list<Structure> permitted) {
  require_structure(a, "a", permitted);
  require_output(a.conjugate, "a");
  if (a.storage == Storage::band) {
    throw ArgumentError("a.storage", "a band cannot hold the result");
  }
  const Columns checked = s.check().columns(a, "a");
  require_equal(x.size, a.rows, "x.size", "a.rows");
  require_equal(y.size, a.columns, "y.size", "a.columns");
  return checked;
}

}  // namespace

void rotg(const Request& request, Element a, Element b, Element c, Element sine) {
  LaunchSequence s(request);
  set_up(s, "set_up_rotation",
         std::array{place_of(s, a, "a"), place_of(s, b, "b"), place_of(s, c, "c"),
                    place_of(s, sine, "s")});
}

void rotmg(const Request& request, Element d1, Element d2, Element x1, Element y1, Element param) {
  LaunchSequence s(request);
  set_up(s, "set_up_modified_rotation",
         std::array{place_of(s, d1, "d1"), place_of(s, d2, "d2"), place_of(s, x1, "x1"),
                    place_of(s, y1, "y1"), place_of(s, param, "param", 5)});
}

void rot(const Request& request, const Vector& x, const Vector& y, double c, double s) {
  rotate(request, x, y, false, {c, s});
}

void rotm(const Request& request, const Vector& x, const Vector& y, Element param) {
  rotate(request, x, y, false, 0, param);
}

void swap(const Request& request, const Vector& x, const Vector& y) {
  rotate(request, x, y, true);
}

void scal(const Request& request, Scalar alpha, const Vector& x) {
  LaunchSequence s(request);
  require_output(x.conjugate, "x");
  const CheckedVector xs = s.check().vector(x, "x");
  enqueue(s, {.alpha = s.rounded(alpha), .x = xs, .z = xs});
  s.finish();
}

void copy(const Request& request, const Vector& x, const Vector& y) {
  LaunchSequence s(request);
  const auto [xs, ys] = check_pair(s, x, y);
  enqueue(s, {.alpha = 1, .x = xs, .z = ys});
  s.finish();
}

void convert(const Request& request, const Vector& x, const Vector& y, Type target) {
  if (target == request.type) {
    return copy(request, x, y);
  }
  const bool narrows = request.type == Type::f32 && target == Type::f16;
  if (!narrows && (request.type != Type::f16 || target != Type::f32)) {
    throw ArgumentError("type", "a copy converts only between f16 and f32");
  }
  LaunchSequence s({request.queue, Type::f32, request.events});
  require_equal(y.size, x.size, "y.size", "x.size");
  require_output(y.conjugate, "y");
  enqueue(s, Update{.alpha = 1,
                    .x = s.check().vector(x, "x", 0, !narrows),
                    .z = s.check().vector(y, "y", 0, narrows)});
  s.finish();
}

void axpy(const Request& request, Scalar alpha, const Vector& x, const Vector& y) {
  LaunchSequence s(request);
  const auto [xs, ys] = check_pair(s, x, y);
  if (s.rounded(alpha) != 0.0) {
    enqueue(s, {.alpha = s.rounded(alpha), .x = xs, .beta = 1, .z = ys});
  }
  s.finish();
}

void axpy_batched(const Request& request, const Vector& x, const Vector& y,
                  std::span<const AxpyMember<Scalar>> members) {
  LaunchSequence s(request);
  std::vector<BatchEntry> all;
  AxpyMember<Scalar> last;
  for (const auto& member : members) {
    all.push_back({{static_cast<cl_long>(member.offset_x), static_cast<cl_long>(member.offset_y)},
                   s.rounded(member.alpha)});
    last.offset_x = std::max(last.offset_x, member.offset_x);
    last.offset_y = std::max(last.offset_y, member.offset_y);
  }
  if (!all.empty()) {
    const auto [xs, ys] = check_pair(s, x, y, last.offset_x, last.offset_y);
    for (const std::span<const BatchEntry> some : s.split_for_upload(all)) {
      enqueue(s, {.x = xs, .beta = 1, .z = ys, .batches = some.size(), .entries = some});
    }
  }
  s.finish();
}

void had(const Request& request, Scalar alpha, const Vector& x, const Vector& y, Scalar beta,
         const Vector& z) {
  LaunchSequence s(request);
  require_equal(y.size, x.size, "y.size", "x.size");
  require_equal(z.size, x.size, "z.size", "x.size");
  require_output(z.conjugate, "z");
  Update update = {s.rounded(alpha), s.check().vector(x, "x"), s.check().vector(y, "y"),
                   s.rounded(beta), s.check().vector(z, "z")};
  if (update.alpha == 0.0) {
    update.x = update.y = std::nullopt;
  }
  enqueue(s, update);
  s.finish();
}

void ger(const Request& request, Scalar alpha, const Vector& x, const Vector& y, const Matrix& a) {
  LaunchSequence s(request);
  const Columns as = check_updated(s, a, x, y, {Structure::general});
  const CheckedVector xs = s.check().vector(x, "x");
  update_rank(s, s.rounded(alpha), xs, s.check().vector(y, "y"), as, false);
}

void syr(const Request& request, Scalar alpha, const Vector& x, const Matrix& a) {
  LaunchSequence s(request);
  const Columns as = check_updated(s, a, x, x, {Structure::symmetric, Structure::hermitian});
  const CheckedVector xs = s.check().vector(x, "x");
  update_rank(s, s.rounded(a.structure == Structure::hermitian ? alpha.real() : alpha), xs, xs, as,
              false);
}

void syr2(const Request& request, Scalar alpha, const Vector& x, const Vector& y, const Matrix& a) {
  LaunchSequence s(request);
  const Columns as = check_updated(s, a, x, y, {Structure::symmetric, Structure::hermitian});
  const CheckedVector xs = s.check().vector(x, "x");
  update_rank(s, s.rounded(alpha), xs, s.check().vector(y, "y"), as, true);
}

}  // namespace untyped
}  // namespace clvet::blas
