// cblas_?gemmtr, against plain loops, since the system's BLAS may be too old to have it.
#include <gmock/gmock.h>

#include <cmath>
#include <complex>

#include "compat/libraries.hpp"
#include "platform/shared_library.hpp"
#include "support/drivers.hpp"
#include "text/format.hpp"

namespace clvet::testing::gemmtr {
namespace {

enum Flag { by_rows = 101, by_columns, as_is = 111, flipped, adjoint, upper = 121, lower };

struct Problem {
  int layout = by_columns;
  int triangle = upper;
  int a_transpose = as_is;
  int b_transpose = as_is;
  int n = 3;
  int k = 2;
};

template <class T>
T number(int real, int imaginary) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(real);
  } else {
    return T(std::complex<double>(real, imaginary));
  }
}

// A padded matrix of small integers, whose products are exact. Its size is that after `transpose`.
template <class T>
struct HostMatrix {
  HostMatrix(int layout, int transpose, int rows, int columns, int seed)
      : has_dense_rows((layout == by_rows) == (transpose == as_is)),
        conjugate(transpose == adjoint),
        leading((has_dense_rows ? columns : rows) + seed),
        values(leading * (has_dense_rows ? rows : columns)) {
    for (int i = 0; i < std::ssize(values); ++i) {
      values[i] = number<T>((i + seed) * 5 % 11 - 5, i * seed % 7 - 3);
    }
  }

  T& at(int i, int j) { return values[has_dense_rows ? i * leading + j : j * leading + i]; }

  T get(int i, int j) {
    if constexpr (std::is_floating_point_v<T>) {
      return at(i, j);
    } else {
      return conjugate ? std::conj(at(i, j)) : at(i, j);
    }
  }

  bool has_dense_rows;
  bool conjugate;
  int leading;
  std::vector<T> values;
};

template <class... Arguments>
void call(char type, const Problem& p, Arguments... arguments) {
  [[maybe_unused]] static const auto* const device = new Device(open_device());
  SharedLibrary(our_cblas(), {})
      .get<void(int, int, int, int, int, int, Arguments...)>(fmt::format("cblas_{}gemmtr", type))(
          p.layout, p.triangle, p.a_transpose, p.b_transpose, p.n, p.k, arguments...);
}

// The whole of c is compared, so the other triangle and the padding must keep their values.
template <class T>
void expect_product(char type, const Problem& p, T alpha, T beta) {
  HostMatrix<T> a(p.layout, p.a_transpose, p.n, p.k, 1);
  HostMatrix<T> b(p.layout, p.b_transpose, p.k, p.n, 2);
  HostMatrix<T> c(p.layout, as_is, p.n, p.n, 3);
  HostMatrix<T> expected = c;
  for (int i = 0; i < p.n; ++i) {
    for (int j = p.triangle == upper ? i : 0; j < (p.triangle == upper ? p.n : i + 1); ++j) {
      T sum = 0;
      for (int l = 0; l < p.k; ++l) {
        sum += a.get(i, l) * b.get(l, j);
      }
      expected.at(i, j) = alpha * sum + beta * c.at(i, j);
      // What a zero beta multiplies must not be read.
      c.at(i, j) = beta == T(0) ? T(NAN) : c.at(i, j);
    }
  }
  const auto run = [&](auto passed_alpha, auto passed_beta) {
    call(type, p, passed_alpha, a.values.data(), a.leading, b.values.data(), b.leading, passed_beta,
         c.values.data(), c.leading);
  };
  if constexpr (std::is_floating_point_v<T>) {
    run(alpha, beta);
  } else {
    run(&alpha, &beta);
  }
  EXPECT_EQ(c.values, expected.values)
      << fmt::format("{}gemmtr {} {} {} {}, n = {}, k = {}", type, p.layout, p.triangle,
                     p.a_transpose, p.b_transpose, p.n, p.k);
}

template <class T>
void expect_every_form(char type, int n, int k) {
  for (const int layout : {by_rows, by_columns}) {
    for (const int triangle : {upper, lower}) {
      for (const int a : {as_is, flipped, adjoint}) {
        for (const int b : {as_is, flipped, adjoint}) {
          expect_product(type, {layout, triangle, a, b, n, k}, number<T>(2, -1), number<T>(-3, 2));
        }
      }
      const Problem plain = {.layout = layout, .triangle = triangle, .n = n, .k = k};
      expect_product<T>(type, plain, 2, 0);
      expect_product<T>(type, plain, 0, 2);
      expect_product<T>(type, {.layout = layout, .triangle = triangle, .k = 0}, 2, 3);
    }
  }
}

TEST(Gemmtr, UpdatesOneTriangleInEveryForm) {
  expect_every_form<float>('s', 7, 5);
  expect_every_form<std::complex<double>>('z', 7, 5);
}

TEST(ReleaseGemmtr, DoesSoInEveryTypeAndOverSeveralTiles) {
  expect_every_form<float>('s', 150, 37);
  expect_every_form<double>('d', 150, 37);
  expect_every_form<std::complex<float>>('c', 75, 37);
  expect_every_form<std::complex<double>>('z', 75, 37);
}

void expect_refusal(int position, const Problem& p, int lda = 3, int ldb = 3, int ldc = 3) {
  EXPECT_EXIT(call('s', p, 1.F, nullptr, lda, nullptr, ldb, 1.F, nullptr, ldc),
              ::testing::ExitedWithCode(255),
              fmt::format("cblas_sgemmtr: parameter {} is illegal", position));
}

TEST(Gemmtr, NamesAnIllegalArgument) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  expect_refusal(1, {.layout = 0});
  expect_refusal(2, {.triangle = 0});
  expect_refusal(3, {.a_transpose = 0});
  expect_refusal(4, {.b_transpose = 0});
  expect_refusal(5, {.n = -1});
  expect_refusal(6, {.k = -1});
  expect_refusal(9, {}, 2);
  expect_refusal(11, {.layout = by_rows}, 2, 2);
  expect_refusal(14, {}, 3, 2, 2);
}

}  // namespace
}  // namespace clvet::testing::gemmtr
