#include "oracle/builtin/precise.hpp"

namespace clvet::builtin {
namespace {

constexpr mpfr_prec_t precision = 64;
constexpr mpfr_exp_t largest_exponent = 8000;

// A number whose digits are in the object itself, since allocating would cost more than most
// functions do.
class BigFloat {
 public:
  explicit BigFloat(Exact value = 0) {
    mpfr_custom_init_set(number_, MPFR_ZERO_KIND, 0, precision, limbs_.data());
    mpfr_set_d(number_, static_cast<double>(value), MPFR_RNDN);
  }
  BigFloat(const BigFloat&) = delete;
  BigFloat& operator=(const BigFloat&) = delete;

  mpfr_ptr get() { return number_; }

  // For a result that was rounded toward zero; `ternary` is not 0 if that lost something.
  Exact rounded_to_odd(int ternary) {
    const Exact sign = mpfr_signbit(number_) ? -1 : 1;
    if (mpfr_zero_p(number_) && ternary != 0) {
      return std::ldexp(sign, -largest_exponent);
    }
    if (mpfr_regular_p(number_) && std::abs(mpfr_get_exp(number_)) > largest_exponent) {
      return std::ldexp(sign, mpfr_get_exp(number_) > 0 ? largest_exponent : -largest_exponent);
    }
    // The first limb holds the lowest bit.
    limbs_.front() |= ternary != 0 ? 1 : 0;
    return mpfr_get_ld(number_, MPFR_RNDN);
  }

 private:
  std::array<mp_limb_t, precision / GMP_NUMB_BITS> limbs_{};
  mpfr_t number_;
};

}  // namespace

Exact precisely(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), Exact x) {
  BigFloat result;
  return result.rounded_to_odd(function(result.get(), BigFloat(x).get(), MPFR_RNDZ));
}

Exact precisely(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), Exact x, Exact y) {
  BigFloat result;
  return result.rounded_to_odd(
      function(result.get(), BigFloat(x).get(), BigFloat(y).get(), MPFR_RNDZ));
}

Exact precisely(int (*function)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t), Exact x, Exact n) {
  BigFloat result;
  return result.rounded_to_odd(
      function(result.get(), BigFloat(x).get(), static_cast<long>(n), MPFR_RNDZ));
}

Exact precise_fma(Exact x, Exact y, Exact z) {
  BigFloat result;
  return result.rounded_to_odd(
      mpfr_fma(result.get(), BigFloat(x).get(), BigFloat(y).get(), BigFloat(z).get(), MPFR_RNDZ));
}

Exact precise_lgamma(Exact x) {
  BigFloat result;
  int sign = 0;
  return result.rounded_to_odd(mpfr_lgamma(result.get(), &sign, BigFloat(x).get(), MPFR_RNDZ));
}

long low_bits_of_quotient(Exact x, Exact y) {
  long quotient = 0;
  mpfr_remquo(BigFloat().get(), &quotient, BigFloat(x).get(), BigFloat(y).get(), MPFR_RNDN);
  return quotient;
}

}  // namespace clvet::builtin
