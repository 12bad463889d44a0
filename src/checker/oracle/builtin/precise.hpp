// MPFR's functions, on doubles and with results that are rounded to odd in an Exact.
#pragma once

#include <cstdint>
// mpfr.h declares its functions on intmax_t only after <cstdint>.
#include <mpfr.h>

#include "numeric/allowed.hpp"

namespace clvet::builtin {

// A finite result that an Exact cannot hold is given as one far beyond the range of a double, and
// so is never taken for an exact zero or infinity.
Exact precisely(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), Exact x);
Exact precisely(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), Exact x, Exact y);
Exact precisely(int (*function)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t), Exact x, Exact n);
Exact precise_fma(Exact x, Exact y, Exact z);
Exact precise_lgamma(Exact x);

// The low bits of the integer nearest to x / y, with the sign of that quotient.
long low_bits_of_quotient(Exact x, Exact y);

}  // namespace clvet::builtin
