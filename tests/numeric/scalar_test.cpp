#include "numeric/scalar.hpp"

#include <gmock/gmock.h>
#include <mpfr.h>

#include "numeric/random.hpp"

namespace clvet {
namespace {

constexpr std::array<std::pair<Rounding, mpfr_rnd_t>, 4> modes = {
    {{Rounding::nearest_even, MPFR_RNDN},
     {Rounding::toward_zero, MPFR_RNDZ},
     {Rounding::upward, MPFR_RNDU},
     {Rounding::downward, MPFR_RNDD}}};

Exact round_by_mpfr(const FloatFormat& format, Exact value, mpfr_rnd_t mode) {
  const mpfr_exp_t least = mpfr_get_emin();
  const mpfr_exp_t most = mpfr_get_emax();
  mpfr_t number;
  mpfr_init2(number, format.precision);
  const int direction = mpfr_set_ld(number, value, mode);
  // MPFR's exponents are those of a fraction in [0.5, 1).
  mpfr_set_emin(format.min_exponent - format.precision + 2);
  mpfr_set_emax(2 - format.min_exponent);
  mpfr_subnormalize(number, mpfr_check_range(number, direction, mode), mode);
  mpfr_set_emin(least);
  mpfr_set_emax(most);
  const Exact rounded = mpfr_get_ld(number, mode);
  mpfr_clear(number);
  return rounded;
}

TEST(Scalar, RealsRoundAsInMpfrInEveryMode) {
  Random random(1);
  for (const ScalarType& type : {scalar::f16, scalar::f32, scalar::f64}) {
    const FloatFormat format = type.format();
    for (int i = 0; i < 20000; ++i) {
      // Two bits more than the type has, so a quarter are ties. Every other is near overflow.
      const std::int64_t top = std::int64_t{4} << format.precision;
      const auto digits =
          static_cast<Exact>(i % 8 == 1 ? top - 1 - i % 3 : random.between(-top, top));
      const auto exponent = i % 2 == 1
                                ? -format.min_exponent + random.between(0, 3)
                                : random.between(format.min_exponent - format.precision - 3, 3);
      const Exact value = std::ldexp(digits, static_cast<int>(exponent) - format.precision - 2);
      for (const auto& [ours, theirs] : modes) {
        ASSERT_EQ(type.round(value, ours), round_by_mpfr(format, value, theirs)) << value;
        ASSERT_TRUE(type != scalar::f16 || from_half(to_half(static_cast<double>(value), ours)) ==
                                               type.round(value, ours));
      }
    }
  }
}

TEST(Scalar, IntegersSaturateAndKeepAllTheirBits) {
  EXPECT_EQ(scalar::i8.round(-2.5, Rounding::nearest_even), -2);
  EXPECT_EQ(scalar::i8.round(-2.5, Rounding::downward), -3);
  EXPECT_EQ(scalar::u8.round(254.1, Rounding::upward), 255);
  EXPECT_EQ(scalar::i32.round(NAN, Rounding::toward_zero), 0);
  EXPECT_EQ(scalar::u64.round(1e30, Rounding::toward_zero), Exact{UINT64_MAX});
  EXPECT_EQ(scalar::i64.round(-1e30, Rounding::toward_zero), Exact{INT64_MIN});
  EXPECT_EQ(scalar::i64.load_exact(bytes_of(INT64_MAX).data()), Exact{INT64_MAX});
  EXPECT_FALSE(scalar::i64.store(bytes_of(INT64_MAX).data(), 0x1p63));
}

TEST(Allowed, HoldsWideIntegersAndAnyNumberOfIntervals) {
  const Allowed wide = Allowed::near_integer(UINT64_MAX - 2, 1.5);
  for (std::uint64_t below = 0; below < 5; ++below) {
    EXPECT_EQ(wide.contains(Exact(UINT64_MAX - below)), below >= 1 && below <= 3) << below;
  }
  EXPECT_EQ(wide.describe(), "[18446744073709551612, 18446744073709551614]");
  Allowed many;
  for (const double value : {1, 3, 5, 7, 9}) {
    many.or_exactly(value);
  }
  EXPECT_TRUE(many.contains(9.0));
  EXPECT_FALSE(many.contains(8.0));
  EXPECT_EQ(many.describe(), "1 or 3 or 5 or 7 or 9");
}

}  // namespace
}  // namespace clvet
