// Every BLAS function and field of 0.1.0. These are compiled and linked, and never run.
#pragma once

#include <clvet/blas.hpp>
#include <clvet/blas_classic.hpp>
#include <clvet/blas_untyped.hpp>
#include <clvet/blas_views.hpp>

#include <tuple>

namespace client {

using namespace clvet::blas;

inline const Window window = {
    .channels = 1,
    .down = {.pixels = 1, .taps = 1, .padding = 0, .stride = 1, .dilation = 1},
    .across = Slide{},
    .flipped = false};

template <class T>
void call_typed(cl_command_queue queue, const clvet::Events& events) {
  const Vector<T> x = {nullptr, 1, 0, -1, false};
  const Matrix<T> a = {nullptr,
                       1,
                       1,
                       Layout::row_major,
                       0,
                       std::nullopt,
                       false,
                       Storage::dense,
                       0,
                       0,
                       Structure::general,
                       Triangle::lower,
                       Diagonal::unit};
  const Element<T> e = {nullptr, 0};
  const Element<Real<T>> real = {};
  const Scalar<T> s = 1;
  const std::vector<AxpyMember<Scalar<T>>> axpys = {{s, 0, 0}};
  const std::vector<GemmMember<Scalar<T>>> gemms = {{s, s, 0, 0, 0}};

  rotg(queue, e, e, e, e, events);
  rotmg(queue, e, e, e, e, e, events);
  rot(queue, x, x, 1, 0, events);
  rotm(queue, x, x, e, events);
  swap(queue, x, x, events);
  scal(queue, s, x, events);
  copy(queue, x, x, events);
  axpy(queue, s, x, x, events);
  axpy_batched(queue, x, x, axpys, events);
  had(queue, s, x, x, s, x, events);
  dot(queue, conjugated(x), x, e, events);
  sum(queue, x, e, events);
  asum(queue, x, real, events);
  nrm2(queue, x, real, events);
  amax(queue, x, Element<cl_uint>{}, events);
  amin(queue, x, Element<cl_ulong>{}, events);
  max(queue, x, Element<cl_uint>{}, events);
  min(queue, x, Element<cl_uint>{}, events);
  gemv(queue, s, banded(a, 1, 1), x, s, x, events);
  trmv(queue, triangular(a, Triangle::upper), x, events);
  trsv(queue, packed(triangular(a, Triangle::upper, Diagonal::stored)), x, events);
  ger(queue, s, x, x, a, events);
  syr(queue, s, x, symmetric(a, Triangle::upper), events);
  syr2(queue, s, x, x, hermitian(a, Triangle::upper), events);
  gemm(queue, s, transposed(a), adjoint(a), s, a, events);
  gemm_strided_batched(queue, s, a, a, s, a, Batches{1, 0, 0, 0}, events);
  gemm_batched(queue, a, a, a, gemms, events);
  symm(queue, Side::left, s, a, a, s, a, events);
  syrk(queue, s, a, s, a, events);
  syr2k(queue, s, a, a, s, a, events);
  trmm(queue, Side::right, s, a, a, events);
  trsm(queue, Side::left, s, a, a, events);
  omatcopy(queue, s, a, a, events);
  im2col(queue, window, e, e, events);
  col2im(queue, window, e, e, events);
  convgemm(queue, window, 1, 1, e, e, e, events);

  std::ignore = std::tie(x.buffer, x.size, x.offset, x.increment, x.conjugate, e.buffer, e.offset);
  std::ignore = std::tie(a.buffer, a.rows, a.columns, a.layout, a.offset, a.leading, a.conjugate,
                         a.storage, a.below, a.above, a.structure, a.triangle, a.diagonal);
  std::ignore = std::tie(axpys[0].alpha, axpys[0].offset_x, axpys[0].offset_y, gemms[0].alpha,
                         gemms[0].beta, gemms[0].offset_a, gemms[0].offset_b, gemms[0].offset_c);
}

template void call_typed<Half>(cl_command_queue, const clvet::Events&);
template void call_typed<float>(cl_command_queue, const clvet::Events&);
template void call_typed<double>(cl_command_queue, const clvet::Events&);
template void call_typed<std::complex<float>>(cl_command_queue, const clvet::Events&);
template void call_typed<std::complex<double>>(cl_command_queue, const clvet::Events&);

static_assert(Traits<Half>::type == Type::f16 && Traits<float>::type == Type::f32 &&
              Traits<double>::type == Type::f64 && Traits<std::complex<float>>::type == Type::c32 &&
              Traits<std::complex<double>>::type == Type::c64 && IndexType<cl_uint>);
static_assert(Storage::band != Storage::packed && Structure::symmetric != Structure::hermitian &&
              Structure::triangular != Structure::general && Half{.bits = 1}.bits == 1);

[[gnu::used]] inline void call_untyped(cl_command_queue queue) {
  const untyped::Request request = {.queue = queue, .type = Type::f32, .events = {}};
  const untyped::Vector x = Vector<float>{};
  const untyped::Matrix a = Matrix<float>{};
  const untyped::Element e = Element<float>{};
  const untyped::Scalar s = {1, 1};

  untyped::rotg(request, e, e, e, e);
  untyped::rotmg(request, e, e, e, e, e);
  untyped::rot(request, x, x, 1, 0);
  untyped::rotm(request, x, x, e);
  untyped::swap(request, x, x);
  untyped::scal(request, s, x);
  untyped::copy(request, x, x);
  untyped::axpy(request, s, x, x);
  untyped::axpy_batched(request, x, x, std::vector<AxpyMember<untyped::Scalar>>{});
  untyped::had(request, s, x, x, s, x);
  untyped::dot(request, x, x, e);
  untyped::sum(request, x, e);
  untyped::asum(request, x, e);
  untyped::nrm2(request, x, e);
  for (const auto kind :
       {untyped::Search::amax, untyped::Search::amin, untyped::Search::max, untyped::Search::min}) {
    untyped::search(request, kind, x, e, 4);
  }
  untyped::gemv(request, s, a, x, s, x);
  untyped::trmv(request, a, x);
  untyped::trsv(request, a, x);
  untyped::ger(request, s, x, x, a);
  untyped::syr(request, s, x, a);
  untyped::syr2(request, s, x, x, a);
  untyped::gemm(request, s, a, a, s, a);
  untyped::gemm(request, s, a, a, s, a, {.count = 1, .stride_a = 0, .stride_b = 0, .stride_c = 0});
  untyped::gemm_batched(request, a, a, a, std::vector<GemmMember<untyped::Scalar>>{});
  untyped::symm(request, Side::left, s, a, a, s, a);
  untyped::syrk(request, s, a, s, a);
  untyped::syr2k(request, s, a, a, s, a);
  untyped::trmm(request, Side::left, s, a, a);
  untyped::trsm(request, Side::left, s, a, a);
  untyped::omatcopy(request, s, a, a);
  untyped::im2col(request, window, e, e);
  untyped::col2im(request, window, e, e);
  untyped::convgemm(request, window, 1, 1, e, e, e);

  const classic::Operand operand = {
      .buffer = nullptr, .offset = 0, .stride = 1, .batch_stride = 0, .offsets = {}};
  const classic::Routine routine = classic::find_routine("gemm");
  routine(request,
          classic::Call{.layout = Layout::column_major,
                        .side = Side::left,
                        .triangle = Triangle::upper,
                        .diagonal = Diagonal::stored,
                        .transposes = {classic::Transpose::plain, classic::Transpose::conjugate},
                        .m = 1,
                        .n = 1,
                        .k = 1,
                        .kl = 0,
                        .ku = 0,
                        .batches = 1,
                        .window = window,
                        .filters = 0,
                        .alpha = s,
                        .beta = s,
                        .alphas = {s},
                        .betas = {s},
                        .operands = {operand}});
  std::ignore = classic::Transpose::none;

  for (const Path path : {Path::cpu, Path::gpu, Path::ampere, Path::hopper, current_path(queue)}) {
    set_path(queue, path);
  }
}

}  // namespace client
