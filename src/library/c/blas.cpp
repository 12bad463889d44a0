// The C functions for BLAS, over blas_untyped.hpp.
#include <algorithm>
#include <vector>

#include "c/boundary.hpp"
#include "clvet/blas_untyped.hpp"

namespace clvet::c {
namespace {

namespace u = blas::untyped;

blas::Type type_of(int32_t type, const char* name) {
  return enumerator(std::int64_t{type} - CLVET_F16, blas::Type::f16_f32_f32, name);
}

u::Request request_of(const clvet_request* given) {
  const clvet_request& request = required(given, "request");
  return {request.queue, type_of(request.type, "type"), events_of(request.events)};
}

blas::Side side_of(int32_t side) {
  return enumerator(side, blas::Side::right, "side");
}

// Each `from` checks one argument, and gives it in its C++ form.

u::Scalar from(const clvet_scalar* given, const char* name) {
  const clvet_scalar& scalar = required(given, name);
  return {scalar.real, scalar.imag};
}

u::Element from(const clvet_element* given, const char* name) {
  const clvet_element& element = required(given, name);
  return {element.buffer, element.offset};
}

u::Vector from(const clvet_vector* given, const char* name) {
  const clvet_vector& x = required(given, name);
  return {x.buffer, x.size, x.offset, x.increment != 0 ? x.increment : 1, x.conjugate != 0};
}

u::Matrix from(const clvet_matrix* given, const char* name) {
  const clvet_matrix& a = required(given, name);
  const u::Matrix stored = {
      .buffer = a.buffer,
      .rows = a.rows,
      .columns = a.columns,
      .layout = enumerator(a.layout, blas::Layout::row_major, name, ".layout"),
      .offset = a.offset,
      .leading = a.leading != 0 ? std::optional(a.leading) : std::nullopt,
      .conjugate = a.conjugate != 0,
      .storage = enumerator(a.storage, blas::Storage::packed, name, ".storage"),
      .below = a.below,
      .above = a.above,
      .structure = enumerator(a.structure, blas::Structure::triangular, name, ".structure"),
      .triangle = enumerator(a.triangle, blas::Triangle::lower, name, ".triangle"),
      .diagonal = a.unit_diagonal != 0 ? blas::Diagonal::unit : blas::Diagonal::stored,
  };
  return a.transpose != 0 ? transposed(stored) : stored;
}

blas::Batches from(const clvet_batches* given, const char* name) {
  const clvet_batches& batches = required(given, name);
  return {batches.count, batches.stride_a, batches.stride_b, batches.stride_c};
}

blas::Slide slide_of(const clvet_slide& slide) {
  return {slide.pixels, slide.taps, slide.padding, std::max<std::size_t>(slide.stride, 1),
          std::max<std::size_t>(slide.dilation, 1)};
}

blas::Window from(const clvet_window* given, const char* name) {
  const clvet_window& window = required(given, name);
  return {window.channels, slide_of(window.down), slide_of(window.across), window.flipped != 0};
}

auto members_of(const clvet_axpy_member* members, std::size_t count) {
  std::vector<blas::AxpyMember<u::Scalar>> all;
  for (const clvet_axpy_member& member : list(members, count, "members")) {
    all.push_back({from(&member.alpha, "alpha"), member.offset_x, member.offset_y});
  }
  return all;
}

auto members_of(const clvet_gemm_member* members, std::size_t count) {
  std::vector<blas::GemmMember<u::Scalar>> all;
  for (const clvet_gemm_member& member : list(members, count, "members")) {
    all.push_back({from(&member.alpha, "alpha"), from(&member.beta, "beta"), member.offset_a,
                   member.offset_b, member.offset_c});
  }
  return all;
}

}  // namespace

extern "C" {

clvet_status clvet_current_path(cl_command_queue queue, int32_t* path) {
  return guarded([&] { required(path, "path") = static_cast<int32_t>(blas::current_path(queue)); });
}

clvet_status clvet_set_path(cl_command_queue queue, int32_t path) {
  return guarded([&] { blas::set_path(queue, blas::Path{path}); });
}

clvet_status clvet_rotg(const clvet_request* request, const clvet_element* a,
                        const clvet_element* b, const clvet_element* c, const clvet_element* s) {
  return guarded([&] {
    u::rotg(request_of(request), from(a, "a"), from(b, "b"), from(c, "c"), from(s, "s"));
  });
}

clvet_status clvet_rotmg(const clvet_request* request, const clvet_element* d1,
                         const clvet_element* d2, const clvet_element* x1, const clvet_element* y1,
                         const clvet_element* param) {
  return guarded([&] {
    u::rotmg(request_of(request), from(d1, "d1"), from(d2, "d2"), from(x1, "x1"), from(y1, "y1"),
             from(param, "param"));
  });
}

clvet_status clvet_rot(const clvet_request* request, const clvet_vector* x, const clvet_vector* y,
                       double c, double s) {
  return guarded([&] { u::rot(request_of(request), from(x, "x"), from(y, "y"), c, s); });
}

clvet_status clvet_rotm(const clvet_request* request, const clvet_vector* x, const clvet_vector* y,
                        const clvet_element* param) {
  return guarded(
      [&] { u::rotm(request_of(request), from(x, "x"), from(y, "y"), from(param, "param")); });
}

clvet_status clvet_swap(const clvet_request* request, const clvet_vector* x,
                        const clvet_vector* y) {
  return guarded([&] { u::swap(request_of(request), from(x, "x"), from(y, "y")); });
}

clvet_status clvet_scal(const clvet_request* request, const clvet_scalar* alpha,
                        const clvet_vector* x) {
  return guarded([&] { u::scal(request_of(request), from(alpha, "alpha"), from(x, "x")); });
}

clvet_status clvet_copy(const clvet_request* request, const clvet_vector* x,
                        const clvet_vector* y) {
  return guarded([&] { u::copy(request_of(request), from(x, "x"), from(y, "y")); });
}

clvet_status clvet_copy_as(const clvet_request* request, const clvet_vector* x,
                           const clvet_vector* y, int32_t target) {
  return guarded([&] {
    u::convert(request_of(request), from(x, "x"), from(y, "y"), type_of(target, "target"));
  });
}

clvet_status clvet_axpy(const clvet_request* request, const clvet_scalar* alpha,
                        const clvet_vector* x, const clvet_vector* y) {
  return guarded(
      [&] { u::axpy(request_of(request), from(alpha, "alpha"), from(x, "x"), from(y, "y")); });
}

clvet_status clvet_axpy_batched(const clvet_request* request, const clvet_vector* x,
                                const clvet_vector* y, const clvet_axpy_member* members,
                                size_t count) {
  return guarded([&] {
    u::axpy_batched(request_of(request), from(x, "x"), from(y, "y"), members_of(members, count));
  });
}

clvet_status clvet_had(const clvet_request* request, const clvet_scalar* alpha,
                       const clvet_vector* x, const clvet_vector* y, const clvet_scalar* beta,
                       const clvet_vector* z) {
  return guarded([&] {
    u::had(request_of(request), from(alpha, "alpha"), from(x, "x"), from(y, "y"),
           from(beta, "beta"), from(z, "z"));
  });
}

clvet_status clvet_dot(const clvet_request* request, const clvet_vector* x, const clvet_vector* y,
                       const clvet_element* result) {
  return guarded(
      [&] { u::dot(request_of(request), from(x, "x"), from(y, "y"), from(result, "result")); });
}

clvet_status clvet_sum(const clvet_request* request, const clvet_vector* x,
                       const clvet_element* result) {
  return guarded([&] { u::sum(request_of(request), from(x, "x"), from(result, "result")); });
}

clvet_status clvet_asum(const clvet_request* request, const clvet_vector* x,
                        const clvet_element* result) {
  return guarded([&] { u::asum(request_of(request), from(x, "x"), from(result, "result")); });
}

clvet_status clvet_nrm2(const clvet_request* request, const clvet_vector* x,
                        const clvet_element* result) {
  return guarded([&] { u::nrm2(request_of(request), from(x, "x"), from(result, "result")); });
}

clvet_status clvet_search(const clvet_request* request, int32_t kind, const clvet_vector* x,
                          const clvet_element* result, size_t index_bytes) {
  return guarded([&] {
    u::search(request_of(request), enumerator(kind, u::Search::min, "kind"), from(x, "x"),
              from(result, "result"), index_bytes);
  });
}

clvet_status clvet_gemv(const clvet_request* request, const clvet_scalar* alpha,
                        const clvet_matrix* a, const clvet_vector* x, const clvet_scalar* beta,
                        const clvet_vector* y) {
  return guarded([&] {
    u::gemv(request_of(request), from(alpha, "alpha"), from(a, "a"), from(x, "x"),
            from(beta, "beta"), from(y, "y"));
  });
}

clvet_status clvet_trmv(const clvet_request* request, const clvet_matrix* a,
                        const clvet_vector* x) {
  return guarded([&] { u::trmv(request_of(request), from(a, "a"), from(x, "x")); });
}

clvet_status clvet_trsv(const clvet_request* request, const clvet_matrix* a,
                        const clvet_vector* x) {
  return guarded([&] { u::trsv(request_of(request), from(a, "a"), from(x, "x")); });
}

clvet_status clvet_ger(const clvet_request* request, const clvet_scalar* alpha,
                       const clvet_vector* x, const clvet_vector* y, const clvet_matrix* a) {
  return guarded([&] {
    u::ger(request_of(request), from(alpha, "alpha"), from(x, "x"), from(y, "y"), from(a, "a"));
  });
}

clvet_status clvet_syr(const clvet_request* request, const clvet_scalar* alpha,
                       const clvet_vector* x, const clvet_matrix* a) {
  return guarded(
      [&] { u::syr(request_of(request), from(alpha, "alpha"), from(x, "x"), from(a, "a")); });
}

clvet_status clvet_syr2(const clvet_request* request, const clvet_scalar* alpha,
                        const clvet_vector* x, const clvet_vector* y, const clvet_matrix* a) {
  return guarded([&] {
    u::syr2(request_of(request), from(alpha, "alpha"), from(x, "x"), from(y, "y"), from(a, "a"));
  });
}

clvet_status clvet_gemm(const clvet_request* request, const clvet_scalar* alpha,
                        const clvet_matrix* a, const clvet_matrix* b, const clvet_scalar* beta,
                        const clvet_matrix* c) {
  return guarded([&] {
    u::gemm(request_of(request), from(alpha, "alpha"), from(a, "a"), from(b, "b"),
            from(beta, "beta"), from(c, "c"));
  });
}

clvet_status clvet_gemm_strided_batched(const clvet_request* request, const clvet_scalar* alpha,
                                        const clvet_matrix* a, const clvet_matrix* b,
                                        const clvet_scalar* beta, const clvet_matrix* c,
                                        const clvet_batches* batches) {
  return guarded([&] {
    u::gemm(request_of(request), from(alpha, "alpha"), from(a, "a"), from(b, "b"),
            from(beta, "beta"), from(c, "c"), from(batches, "batches"));
  });
}

clvet_status clvet_gemm_batched(const clvet_request* request, const clvet_matrix* a,
                                const clvet_matrix* b, const clvet_matrix* c,
                                const clvet_gemm_member* members, size_t count) {
  return guarded([&] {
    u::gemm_batched(request_of(request), from(a, "a"), from(b, "b"), from(c, "c"),
                    members_of(members, count));
  });
}

clvet_status clvet_gemmtr(const clvet_request* request, const clvet_scalar* alpha,
                          const clvet_matrix* a, const clvet_matrix* b, const clvet_scalar* beta,
                          const clvet_matrix* c) {
  return guarded([&] {
    u::gemmtr(request_of(request), from(alpha, "alpha"), from(a, "a"), from(b, "b"),
              from(beta, "beta"), from(c, "c"));
  });
}

clvet_status clvet_symm(const clvet_request* request, int32_t side, const clvet_scalar* alpha,
                        const clvet_matrix* a, const clvet_matrix* b, const clvet_scalar* beta,
                        const clvet_matrix* c) {
  return guarded([&] {
    u::symm(request_of(request), side_of(side), from(alpha, "alpha"), from(a, "a"), from(b, "b"),
            from(beta, "beta"), from(c, "c"));
  });
}

clvet_status clvet_syrk(const clvet_request* request, const clvet_scalar* alpha,
                        const clvet_matrix* a, const clvet_scalar* beta, const clvet_matrix* c) {
  return guarded([&] {
    u::syrk(request_of(request), from(alpha, "alpha"), from(a, "a"), from(beta, "beta"),
            from(c, "c"));
  });
}

clvet_status clvet_syr2k(const clvet_request* request, const clvet_scalar* alpha,
                         const clvet_matrix* a, const clvet_matrix* b, const clvet_scalar* beta,
                         const clvet_matrix* c) {
  return guarded([&] {
    u::syr2k(request_of(request), from(alpha, "alpha"), from(a, "a"), from(b, "b"),
             from(beta, "beta"), from(c, "c"));
  });
}

clvet_status clvet_trmm(const clvet_request* request, int32_t side, const clvet_scalar* alpha,
                        const clvet_matrix* a, const clvet_matrix* b) {
  return guarded([&] {
    u::trmm(request_of(request), side_of(side), from(alpha, "alpha"), from(a, "a"), from(b, "b"));
  });
}

clvet_status clvet_trsm(const clvet_request* request, int32_t side, const clvet_scalar* alpha,
                        const clvet_matrix* a, const clvet_matrix* b) {
  return guarded([&] {
    u::trsm(request_of(request), side_of(side), from(alpha, "alpha"), from(a, "a"), from(b, "b"));
  });
}

clvet_status clvet_omatcopy(const clvet_request* request, const clvet_scalar* alpha,
                            const clvet_matrix* a, const clvet_matrix* b) {
  return guarded(
      [&] { u::omatcopy(request_of(request), from(alpha, "alpha"), from(a, "a"), from(b, "b")); });
}

clvet_status clvet_im2col(const clvet_request* request, const clvet_window* window,
                          const clvet_element* im, const clvet_element* col) {
  return guarded([&] {
    u::im2col(request_of(request), from(window, "window"), from(im, "im"), from(col, "col"));
  });
}

clvet_status clvet_col2im(const clvet_request* request, const clvet_window* window,
                          const clvet_element* col, const clvet_element* im) {
  return guarded([&] {
    u::col2im(request_of(request), from(window, "window"), from(col, "col"), from(im, "im"));
  });
}

clvet_status clvet_convgemm(const clvet_request* request, const clvet_window* window,
                            size_t filters, size_t batches, const clvet_element* im,
                            const clvet_element* kernel, const clvet_element* result) {
  return guarded([&] {
    u::convgemm(request_of(request), from(window, "window"), filters, batches, from(im, "im"),
                from(kernel, "kernel"), from(result, "result"));
  });
}

}  // extern "C"
}  // namespace clvet::c
