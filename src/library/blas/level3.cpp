// The level 3 routines, each reduced to matrix products and copies.
#include <algorithm>
#include <utility>

#include "blas/copies.hpp"
#include "blas/gemm.hpp"
#include "blas/solves.hpp"

namespace clvet::blas {
namespace {

using cl::divide_up;

// c = beta c
void scale(LaunchSequence& s, Coefficient beta, const Dense& c) {
  enqueue(s, Product{0, {.rows = c.rows}, {.columns = c.columns}, beta, c});
}

Dense check_general(LaunchSequence& s, const untyped::Matrix& a, const char* name,
                    std::size_t beyond = 0, bool is_narrow = false) {
  require_structure(a, name, {Structure::general});
  return s.check().dense(a, name, beyond, is_narrow);
}

void require_product(const untyped::Matrix& a, const untyped::Matrix& b, const untyped::Matrix& c) {
  require_equal(b.rows, a.columns, "b.rows", "a.columns");
  require_equal(c.rows, a.rows, "c.rows", "a.rows");
  require_equal(c.columns, b.columns, "c.columns", "b.columns");
  require_output(c.conjugate, "c");
}

Product check_gemm(LaunchSequence& s, const untyped::Matrix& a, const untyped::Matrix& b,
                   const untyped::Matrix& c, const std::array<std::size_t, 3>& beyond) {
  require_product(a, b, c);
  return {1, check_general(s, a, "a", beyond[0], s.type().is_narrow(0)),
          check_general(s, b, "b", beyond[1], s.type().is_narrow(1)), 0,
          check_general(s, c, "c", beyond[2])};
}

// Checks a and b. If a is on the right, returns their transposes, which puts it on the left.
std::pair<Dense, Dense> check_sided(LaunchSequence& s, Side side, const untyped::Matrix& a,
                                    const untyped::Matrix& b,
                                    std::initializer_list<Structure> permitted) {
  require_structure(a, "a", permitted);
  const bool on_left = side == Side::left;
  require_equal(on_left ? b.rows : b.columns, a.rows, on_left ? "b.rows" : "b.columns", "a.rows");
  const Dense as = s.check().dense(a, "a");
  const Dense bs = check_general(s, b, "b");
  return {on_left ? as : as.transposed(), on_left ? bs : bs.transposed()};
}

Dense check_symmetric_output(LaunchSequence& s, const untyped::Matrix& c,
                             const untyped::Matrix& a) {
  require_structure(c, "c", {Structure::symmetric, Structure::hermitian});
  require_equal(c.rows, a.rows, "c.rows", "a.rows");
  require_output(c.conjugate, "c");
  return s.check().dense(c, "c");
}

// Returns a's adjoint if c is Hermitian, and else its transpose.
Dense flipped_for(const Dense& c, const Dense& a) {
  return a.transposed().conjugated_if(c.structure == Structure::hermitian);
}

Coefficient real_for(const LaunchSequence& s, const Dense& c, Coefficient value) {
  return s.rounded(c.structure == Structure::hermitian ? value.real() : value);
}

// Concatenates the parts horizontally, in scratch memory.
Dense side_by_side(LaunchSequence& s, std::initializer_list<Dense> parts) {
  const std::size_t rows = parts.begin()->rows;
  const std::size_t k = parts.begin()->columns;
  const std::size_t columns = parts.size() * k;
  const Dense all = Dense::by_columns(s.scratch(rows * columns * s.type().bytes()), rows, columns);
  std::size_t left = 0;
  for (const Dense& part : parts) {
    copy_matrix(s, 1, part, all.block(0, rows, std::exchange(left, left + k), k));
  }
  return all;
}

// Two products would round c to half precision in between, so this makes one: [a b] [b a]^T.
void syr2k_of_halves(LaunchSequence& s, Coefficient alpha, const Dense& a, const Dense& b,
                     Coefficient beta, const Dense& c) {
  const std::size_t n = a.rows;
  const std::size_t k = a.columns;
  const std::size_t row_bytes = k * sizeof(Half);
  if (3 * n * row_bytes <= s.max_scratch_bytes()) {
    const Dense all = side_by_side(s, {a, b, a});
    return enqueue(s, Product{alpha, all.block(0, n, 0, 2 * k),
                              all.block(0, n, k, 2 * k).transposed(), beta, c});
  }
  if (n == 1) {
    return enqueue(s, Product{2.0 * alpha, a, b.transposed(), beta, c});
  }
  // The copies do not fit one buffer, so compute c in blocks, each over all of K. Here n >= 2 and a
  // fits a buffer, so two of its rows do.
  const std::size_t side = std::max<std::size_t>(s.max_scratch_bytes() / (2 * row_bytes), 1);
  for (std::size_t i = 0; i < n; i += side) {
    const LaunchSequence::ScratchScope for_rows(s);
    const std::size_t height = std::min(side, n - i);
    const Dense left = side_by_side(s, {a.block(i, height, 0, k), b.block(i, height, 0, k)});
    for (std::size_t j = c.lower ? 0 : i; j < (c.lower ? i + 1 : n); j += side) {
      const LaunchSequence::ScratchScope for_columns(s);
      const std::size_t width = std::min(side, n - j);
      const Dense right = side_by_side(s, {b.block(j, width, 0, k), a.block(j, width, 0, k)});
      Dense part = c.block(i, height, j, width);
      part.structure = i == j ? c.structure : Structure::general;
      part.lower = c.lower;
      enqueue(s, Product{alpha, left, right.transposed(), beta, part});
    }
  }
}

}  // namespace

void untyped::gemm(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b,
                   Scalar beta, const Matrix& c, const Batches& batches) {
  LaunchSequence s(request, MixedTypes::taken);
  if (batches.count > 0) {
    const std::size_t last = batches.count - 1;
    Product product =
        check_gemm(s, a, b, c,
                   {saturating_mul(last, batches.stride_a), saturating_mul(last, batches.stride_b),
                    saturating_mul(last, batches.stride_c)});
    if (last > 0 && batches.stride_c == 0 && !product.c.is_empty()) {
      throw ArgumentError("batches.stride_c", "it is 0, so the outputs would overlap");
    }
    product.alpha = s.rounded(alpha);
    product.beta = s.rounded(beta);
    product.batches = last > 0 ? batches : Batches();
    enqueue_gemm(s, product);
  }
  s.finish();
}

void untyped::gemm_batched(const Request& request, const Matrix& a, const Matrix& b,
                           const Matrix& c, std::span<const GemmMember<Scalar>> members) {
  LaunchSequence s(request, MixedTypes::taken);
  std::vector<BatchEntry> all;
  std::array<std::size_t, 3> last = {};
  for (const auto& member : members) {
    const std::array offsets = {member.offset_a, member.offset_b, member.offset_c};
    all.push_back({{}, s.rounded(member.alpha), s.rounded(member.beta)});
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      all.back().offsets.at(i) = static_cast<cl_long>(offsets.at(i));
      last.at(i) = std::max(last.at(i), offsets.at(i));
    }
  }
  if (!all.empty()) {
    Product product = check_gemm(s, a, b, c, last);
    for (const std::span<const BatchEntry> some : s.split_for_upload(all)) {
      product.batches.count = some.size();
      product.entries = some;
      enqueue(s, product);
    }
  }
  s.finish();
}

void untyped::gemmtr(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b,
                     Scalar beta, const Matrix& c) {
  LaunchSequence s(request);
  require_product(a, b, c);
  require_structure(c, "c", {Structure::triangular});
  if (c.diagonal == Diagonal::unit) {
    throw ArgumentError("c.diagonal", "an output's diagonal must be stored");
  }
  enqueue(s, Product{s.rounded(alpha), check_general(s, a, "a"), check_general(s, b, "b"),
                     s.rounded(beta), s.check().dense(c, "c")});
  s.finish();
}

void untyped::symm(const Request& request, Side side, Scalar alpha, const Matrix& a,
                   const Matrix& b, Scalar beta, const Matrix& c) {
  LaunchSequence s(request);
  require_equal(c.rows, b.rows, "c.rows", "b.rows");
  require_equal(c.columns, b.columns, "c.columns", "b.columns");
  require_output(c.conjugate, "c");
  const auto [as, bs] = check_sided(s, side, a, b, {Structure::symmetric, Structure::hermitian});
  const Dense given = check_general(s, c, "c");
  const Dense cs = side == Side::left ? given : given.transposed();
  if (s.rounded(alpha) == 0.0 || cs.is_empty()) {
    scale(s, s.rounded(beta), cs);
  } else {
    enqueue(s, Product{s.rounded(alpha), copied(s, as, false), bs, s.rounded(beta), cs});
  }
  s.finish();
}

void untyped::syrk(const Request& request, Scalar alpha, const Matrix& a, Scalar beta,
                   const Matrix& c) {
  LaunchSequence s(request);
  const Dense as = check_general(s, a, "a");
  const Dense cs = check_symmetric_output(s, c, a);
  enqueue(s, Product{real_for(s, cs, alpha), as, flipped_for(cs, as), real_for(s, cs, beta), cs});
  s.finish();
}

void untyped::syr2k(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b,
                    Scalar beta, const Matrix& c) {
  LaunchSequence s(request);
  require_equal(b.rows, a.rows, "b.rows", "a.rows");
  require_equal(b.columns, a.columns, "b.columns", "a.columns");
  const Dense as = check_general(s, a, "a");
  const Dense bs = check_general(s, b, "b");
  const Dense cs = check_symmetric_output(s, c, a);
  alpha = s.rounded(alpha);
  beta = real_for(s, cs, beta);
  if (s.type().part_bytes == 2 && alpha != 0.0 && !as.is_empty()) {
    syr2k_of_halves(s, alpha, as, bs, beta, cs);
  } else {
    enqueue(s, Product{alpha, as, flipped_for(cs, bs), beta, cs});
    enqueue(s, Product{cs.structure == Structure::hermitian ? std::conj(alpha) : alpha, bs,
                       flipped_for(cs, as), 1, cs});
  }
  s.finish();
}

void untyped::trmm(const Request& request, Side side, Scalar alpha, const Matrix& a,
                   const Matrix& b) {
  LaunchSequence s(request);
  require_output(b.conjugate, "b");
  const auto checked = check_sided(s, side, a, b, {Structure::triangular});
  const Dense& as = checked.first;
  const Dense& bs = checked.second;
  alpha = s.rounded(alpha);
  if (alpha == 0.0 || bs.is_empty()) {
    scale(s, 0, bs);
    return s.finish();
  }
  Dense whole = copied(s, as, false);
  whole.structure = Structure::triangular;
  whole.lower = as.lower;
  // A GPU loads a factor fastest if consecutive addresses have the same k.
  const bool by_rows = bs.desc.row_step != 1;
  const Dense old = copied(s, bs, by_rows || !s.is_cpu_path());
  enqueue(s, Product{alpha, whole, old, 0, bs});
  s.fit([&] {
    const Kernel recompute = s.kernel(Program::triangles, "recompute_nonfinite", {});
    const std::size_t span = s.is_cpu_path() ? 1 << 16 : 16 * recompute.group;
    const std::size_t spans = divide_up(by_rows ? bs.columns : bs.rows, span);
    s.launch(recompute, spans * (by_rows ? bs.rows : bs.columns) * recompute.group,
             cl_ulong{bs.rows}, cl_ulong{bs.columns}, static_cast<cl_int>(span), as.lower, alpha,
             whole, old, bs);
  });
  s.finish();
}

void untyped::trsm(const Request& request, Side side, Scalar alpha, const Matrix& a,
                   const Matrix& b) {
  LaunchSequence s(request);
  require_output(b.conjugate, "b");
  const auto [as, bs] = check_sided(s, side, a, b, {Structure::triangular});
  if (s.rounded(alpha) == 0.0 || bs.is_empty()) {
    scale(s, 0, bs);
  } else {
    solve(s, s.rounded(alpha), as, bs);
  }
  s.finish();
}

void untyped::omatcopy(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b) {
  LaunchSequence s(request);
  require_equal(b.rows, a.rows, "b.rows", "a.rows");
  require_equal(b.columns, a.columns, "b.columns", "a.columns");
  require_output(b.conjugate, "b");
  const Dense as = s.check().dense(a, "a");
  const Dense bs = check_general(s, b, "b");
  if (!bs.is_empty()) {
    copy_matrix(s, s.rounded(alpha), as, bs);
  }
  s.finish();
}

}  // namespace clvet::blas
