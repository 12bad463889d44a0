// OpenBLAS, with the defect that FAKE_CBLAS_DEFECT names. Only the routines that have one are here.
#include <dlfcn.h>

#include <cmath>
#include <cstdlib>
#include <string_view>

namespace {

constexpr int upper = 121;
constexpr int non_unit = 131;
constexpr int plain_transpose = 112;
constexpr int conjugate_transpose = 113;

bool has_defect(std::string_view name) {
  const char* defect = std::getenv("FAKE_CBLAS_DEFECT");
  return defect != nullptr && name == defect;
}

template <class Result = void, class... Arguments>
Result forward(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library, name))(arguments...);
}

}  // namespace

extern "C" {

void cblas_saxpy(int n, float alpha, const float* x, int incx, float* y, int incy) {
  if (has_defect("reads_under_zero_alpha") && alpha == 0) {
    y[0] += alpha * x[0];
  }
  forward("cblas_saxpy", n, alpha, x, has_defect("forward_only") ? std::abs(incx) : incx, y, incy);
  if (has_defect("reads_gaps") && incx > 1 && n > 1) {
    y[0] += 0 * x[1];
  }
  if (has_defect("swallows_nan") && n > 0 && incy == 1) {
    for (int i = 0; i < n; ++i) {
      y[i] = std::isnan(y[i]) ? 0 : y[i];
    }
  }
}

float cblas_sdot(int n, const float* x, int incx, const float* y, int incy) {
  const auto sum = forward<float>("cblas_sdot", n, x, incx, y, incy);
  // An accumulator of 11 bits takes in no more than 2048 equal terms.
  return has_defect("stalled_sum") && n > 2048 ? sum * 2048 / static_cast<float>(n) : sum;
}

double cblas_ddot(int n, const double* x, int incx, const double* y, int incy) {
  const auto sum = forward<double>("cblas_ddot", n, x, incx, y, incy);
  return has_defect("double_in_float") ? static_cast<float>(sum) : sum;
}

float cblas_snrm2(int n, const float* x, int incx) {
  return has_defect("unscaled_norm") ? std::sqrt(forward<float>("cblas_sdot", n, x, incx, x, incx))
                                     : forward<float>("cblas_snrm2", n, x, incx);
}

std::size_t cblas_isamax(int n, const float* x, int incx) {
  auto best = forward<std::size_t>("cblas_isamax", n, x, incx);
  for (int i = 0; i < n && has_defect("last_tie"); ++i) {
    best = std::abs(x[i * incx]) == std::abs(x[best * incx]) ? i : best;
  }
  return best;
}

void cblas_srotg(float* a, float* b, float* c, float* s) {
  forward("cblas_srotg", a, b, c, s);
  *s = has_defect("rotation_sign") ? -*s : *s;
}

void cblas_srotmg(float* d1, float* d2, float* x1, float y1, float* parameters) {
  const float old_d2 = *d2;
  forward("cblas_srotmg", d1, d2, x1, y1, parameters);
  *d2 = has_defect("stale_weight") ? old_d2 : *d2;
  *d1 = has_defect("infinite_weight") ? HUGE_VALF : *d1;
}

void cblas_sgemv(int layout, int transpose, int m, int n, float alpha, const float* a, int lda,
                 const float* x, int incx, float beta, float* y, int incy) {
  const float old = y[0];
  const float weight = has_defect("relative_1e_4") ? alpha * 1.0001F : alpha;
  forward("cblas_sgemv", layout, transpose, m, n, weight, a, lda, x, incx, beta, y, incy);
  if (has_defect("reads_under_zero_beta") && beta == 0) {
    y[0] += beta * old;
  }
}

void cblas_cgemv(int layout, int transpose, int m, int n, const void* alpha, const void* a, int lda,
                 const void* x, int incx, const void* beta, void* y, int incy) {
  const bool drops = has_defect("dropped_conjugate") && transpose == conjugate_transpose;
  forward("cblas_cgemv", layout, drops ? plain_transpose : transpose, m, n, alpha, a, lda, x, incx,
          beta, y, incy);
}

void cblas_strsv(int layout, int triangle, int transpose, int diagonal, int n, const float* a,
                 int lda, float* x, int incx) {
  forward("cblas_strsv", layout, triangle, transpose,
          has_defect("reads_unit_diagonal") ? non_unit : diagonal, n, a, lda, x, incx);
  if (has_defect("blunt_solve")) {
    x[0] *= 1.0001F;
  }
}

void cblas_sgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k, float alpha,
                 const float* a, int lda, const float* b, int ldb, float beta, float* c, int ldc) {
  if (has_defect("empty_sum_keeps_c") && k == 0) {
    return;
  }
  forward("cblas_sgemm", layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
          ldc);
  if (has_defect("one_cell_of_many") && m > 500 && n > 500) {
    c[301 * ldc + 77] += 1;
  }
  // As if tensor cores with short mantissas took over at large sizes.
  for (int i = 0; has_defect("blunt_when_large") && m > 500 && i < m * n; ++i) {
    c[i] = (c[i] + 1024) - 1024;
  }
}

void cblas_ssyrk(int layout, int triangle, int transpose, int n, int k, float alpha, const float* a,
                 int lda, float beta, float* c, int ldc) {
  forward("cblas_ssyrk", layout, triangle, transpose, n, k, alpha, a, lda, beta, c, ldc);
  if (has_defect("other_triangle") && n > 1 && triangle == upper) {
    c[1] = c[ldc];
  }
}
}
