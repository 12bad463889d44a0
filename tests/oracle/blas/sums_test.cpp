#include "oracle/blas/sums.hpp"

#include <gmock/gmock.h>
#include <mpfr.h>

#include "numeric/random.hpp"
#include "oracle/blas/convolution.hpp"
#include "oracle/blas/scalar_checks.hpp"
#include "oracle/blas/solves.hpp"

namespace clvet::blas_oracle {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Matrix by_rows(std::size_t rows, std::size_t columns, const std::vector<double>& values) {
  return {{rows, columns},
          [=](std::size_t i, std::size_t j) { return values.at(i * columns + j); }};
}

Sum dot(const std::vector<double>& x, const std::vector<double>& y) {
  Sum result;
  for_each_sum({{1, by_rows(1, x.size(), x), by_rows(y.size(), 1, y)}}, {1, 1}, nullptr,
               [&](std::size_t, std::size_t, const Sum& sum) { result = sum; });
  return result;
}

std::vector<std::size_t> indices(const Storage& storage) {
  std::vector<std::size_t> found;
  storage.for_each([&](std::size_t, std::size_t, std::size_t index) { found.push_back(index); });
  return found;
}

constexpr Arithmetic in_float = {&types[1], 0x1p-24};

TEST(BlasOracle, ItsOwnErrorIsAThousandthOfTheBoundForDoubles) {
  Random random(1);
  mpfr_t exact;
  mpfr_t product;
  mpfr_inits2(400, exact, product, nullptr);
  mpfr_set_zero(exact, 1);
  std::vector<double> x;
  std::vector<double> y;
  while (x.size() < 50) {
    mpfr_set_d(product, x.emplace_back(random.uniform(-2, 2)), MPFR_RNDN);
    mpfr_mul_d(product, product, y.emplace_back(random.uniform(-2, 2)), MPFR_RNDN);
    mpfr_add(exact, exact, product, MPFR_RNDN);
    const Sum sum = dot(x, y);
    mpfr_set_ld(product, sum.real, MPFR_RNDN);
    mpfr_sub(product, product, exact, MPFR_RNDN);
    const Arithmetic in_double = {&types[2], 0x1p-53};
    EXPECT_LE(std::abs(mpfr_get_d(product, MPFR_RNDN)), in_double.expect(sum).radius / 1000);
  }
  mpfr_clears(exact, product, nullptr);
}

// Adds `count` equal terms in half precision, in blocks of `block` and then the blocks' sums.
double sum_of_halves(double term, std::size_t count, std::size_t block) {
  const auto in_turn = [](double value, std::size_t times) {
    double sum = 0;
    for (std::size_t i = 0; i < times; ++i) {
      sum = types[0].round(sum + value).real();
    }
    return sum;
  };
  return in_turn(in_turn(term, block), count / block);
}

TEST(BlasOracle, ALongSumOfHalvesMayBeBlockedButMayNotStall) {
  const Arithmetic usual = {types.data(), 0x1p-11};
  const Arithmetic policy = {types.data(), 0x1p-11, 0x1p-5, long_sum_roundings(types[0])};
  for (const auto& [term, count] :
       {std::pair{1.0 / 4, std::size_t{16384}}, {9.0 / 32, 16384}, {9.0 / 32, 512}}) {
    const Sum sum = dot(std::vector(count, term), std::vector(count, 1.0));
    EXPECT_TRUE(usual.expect(sum).contains(sum_of_halves(term, count, count)));
    EXPECT_FALSE(policy.expect(sum).contains(sum_of_halves(term, count, count)));
    EXPECT_TRUE(policy.expect(sum).contains(sum_of_halves(term, count, 128)));
  }
}

TEST(BlasOracle, ALongNormOfHalvesMayNotStall) {
  const Matrix x = by_rows(16384, 1, std::vector(16384, 0.25));
  const Arithmetic policy = {types.data(), 0x1p-11, 0, long_sum_roundings(types[0])};
  const Allowed allowed = norm(x, 0, policy).front().allowed;
  EXPECT_TRUE(allowed.contains(32));
  EXPECT_FALSE(allowed.contains(std::sqrt(sum_of_halves(1.0 / 16, 16384, 16384))));
}

TEST(BlasOracle, TheBoundHoldsTheWorstOrderAndLittleMore) {
  // Each addition is a tie that rounds back to 1.
  std::vector<double> x(1000, 0x1p-24);
  x[0] = 1;
  const Expected expected = in_float.expect(dot(x, std::vector<double>(x.size(), 1)));
  EXPECT_TRUE(expected.contains(1));
  EXPECT_FALSE(expected.contains(1 - 0x1p-22));
}

TEST(BlasOracle, IntegersAreExactOnlyWhileTheirMagnitudesFit) {
  Arithmetic integers = in_float;
  integers.quantum = 1;
  EXPECT_EQ(integers.expect(dot({0x1p23, 0x1p23}, {1, -1})).radius, 0);
  EXPECT_GT(integers.expect(dot({0x1p23, 0x1p23, 1}, {1, -1, 1})).radius, 0);
}

TEST(BlasOracle, AnInfinityKeepsItsSignAndNanIsNoNumber) {
  const Expected infinite = in_float.expect(dot({HUGE_VAL, 1}, {-2, 1}));
  EXPECT_TRUE(infinite.contains(-HUGE_VAL));
  EXPECT_FALSE(infinite.contains(HUGE_VAL));
  EXPECT_FALSE(infinite.contains(std::nan("")));
  EXPECT_FALSE(in_float.expect(dot({1}, {1})).contains(std::nan("")));
}

TEST(BlasOracle, TheProbeNamesTheWrongRow) {
  const Matrix a = by_rows(2, 2, {1, 2, 3, 4});
  const auto rows = [&](const std::vector<double>& product) {
    return nonzero_rows({{1, a, a}, {-1, by_rows(2, 2, product)}}, 2, {5, 3});
  };
  EXPECT_THAT(rows({7, 10, 15, 22}), IsEmpty());
  EXPECT_THAT(rows({7, 10, 16, 21}), ElementsAre(1));
}

TEST(BlasOracle, StorageIsThatOfTheReferenceBlas) {
  EXPECT_THAT(indices({{3, 3, 1, 0}, Packing::band, false, 2}), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(indices({{3, 3, 0, 1}, Packing::band, false, 2}), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(indices({{3, 3, 0, 3}, Packing::packed, true}), ElementsAre(0, 1, 3, 2, 4, 5));
  EXPECT_THAT(indices({{3, 1}, Packing::dense, false, 3, -2}), ElementsAre(4, 2, 0));
}

TEST(BlasOracle, ANanSpoilsOnlyTheUnknownsAfterIt) {
  Matrix lower = by_rows(3, 3, std::vector<double>(9, 1));
  lower.above = 0;
  const System system = {lower, 1, by_rows(3, 1, {1, std::nan(""), 1})};
  EXPECT_THAT(system.nan_dependents(), ElementsAre(false, true, true));
}

TEST(BlasOracle, Col2imIsTheAdjointOfIm2col) {
  const Window window = {2, {5, 2, 1, 2, 2}, {4, 3, 0, 1, 1}, true};
  const auto numbered = [](std::size_t i, std::size_t j) {
    return static_cast<double>(7 * i + j * j);
  };
  const Matrix image = {{window.pixels(), 1}, numbered};
  const Matrix columns = {{window.patch_size(), window.positions()}, numbered};
  Number difference = 0;
  Storage{columns}.for_each([&](std::size_t i, std::size_t j, std::size_t) {
    difference += window.patches(image).at(i, j) * columns.at(i, j);
  });
  EXPECT_NE(difference, 0.0);
  const Matrix overlaps = window.overlaps(columns);
  Storage{overlaps}.for_each([&](std::size_t i, std::size_t j, std::size_t) {
    difference -= overlaps.at(i, j) * image.at(i);
  });
  EXPECT_EQ(difference, 0.0);
}

}  // namespace
}  // namespace clvet::blas_oracle
