// The screens of a sweep: each function of one float, in double and good to about 40 bits. They use
// no built-in function, so that none shares a defect with the function that it screens. This file
// is both OpenCL C and C++, since the host screens for a device that has no doubles.

#define SCREEN_INFINITY as_double(0x7FF0000000000000UL)
#define SCREEN_NAN as_double(0x7FF8000000000000UL)
// What a screen gives where the specification leaves the result open.
#define UNJUDGED 0x1p1023
// The error of a result that no limit permits.
#define BEYOND_ANY_LIMIT 1e30
#define SCREEN_PI 3.14159265358979323846
#define SCREEN_LN2 0.69314718055994530942
#define SCREEN_LN10 2.30258509299404568402

double magnitude(double x) {
  return as_double(as_ulong(x) & 0x7FFFFFFFFFFFFFFFUL);
}

double with_sign_of(double value, double x) {
  return as_double(as_ulong(magnitude(value)) | (as_ulong(x) & 0x8000000000000000UL));
}

// For a normal double.
int exponent_of(double x) {
  return (int)(as_ulong(magnitude(x)) >> 52) - 1023;
}

double power_of_two(int exponent) {
  return as_double((ulong)(exponent + 1023) << 52);
}

bool is_ordinary_number(double x) {
  return x != 0 && magnitude(x) < SCREEN_INFINITY;
}

// Functions with exact results

double screen_identity(double x) {
  return x;
}

double screen_negate(double x) {
  return -x;
}

double screen_fabs(double x) {
  return magnitude(x);
}

// Adding 2^52 leaves no room for a fraction.
double screen_rint(double x) {
  const double a = magnitude(x);
  return a < 0x1p52 ? with_sign_of((a + 0x1p52) - 0x1p52, x) : x;
}

double screen_floor(double x) {
  const double nearest = screen_rint(x);
  return nearest > x ? nearest - 1 : nearest;
}

double screen_ceil(double x) {
  return -screen_floor(-x);
}

double screen_trunc(double x) {
  return with_sign_of(screen_floor(magnitude(x)), x);
}

double screen_round(double x) {
  return with_sign_of(screen_floor(magnitude(x) + 0.5), x);
}

double screen_modf(double x) {
  return magnitude(x) == SCREEN_INFINITY ? 0 : x - screen_trunc(x);
}

// Only the fraction of a negative number needs rounding.
double screen_fract(double x) {
  const double fraction = screen_modf(x);
  const double rounded = fraction < 0 ? (double)(float)(fraction + 1) : fraction;
  return rounded == 1 ? 0x1.fffffep-1 : rounded;
}

double screen_logb(double x) {
  if (is_ordinary_number(x)) {
    return exponent_of(x);
  }
  return x == 0 ? -SCREEN_INFINITY : magnitude(x);
}

double screen_ilogb(double x) {
  return is_ordinary_number(x) ? exponent_of(x) : UNJUDGED;
}

double screen_frexp_exponent(double x) {
  return is_ordinary_number(x) ? exponent_of(x) + 1 : 0;
}

double screen_frexp(double x) {
  return x * power_of_two(-(int)screen_frexp_exponent(x));
}

double screen_sign(double x) {
  return (x > 0 ? 1 : 0) - (x < 0 ? 1 : 0);
}

double screen_isfinite(double x) {
  return magnitude(x) < SCREEN_INFINITY ? 1 : 0;
}

double screen_isinf(double x) {
  return magnitude(x) == SCREEN_INFINITY ? 1 : 0;
}

double screen_isnan(double x) {
  return x != x ? 1 : 0;
}

double screen_isnormal(double x) {
  return magnitude(x) >= 0x1p-126 ? screen_isfinite(x) : 0;
}

// A NaN may lose its sign on the way to a double.
double screen_signbit(double x) {
  return x != x ? UNJUDGED : (double)(as_ulong(x) >> 63);
}

double screen_logical_not(double x) {
  return x == 0 ? 1 : 0;
}

// Conversions to half

double ulp_of_half(double x) {
  const int exponent = exponent_of(x);
  return power_of_two((exponent < -14 ? -14 : exponent) - 10);
}

// `ulps` is x in ulps of a half, rounded to an integer.
double rounded_half(double x, double ulps, bool may_overflow) {
  const double value = ulps * ulp_of_half(x);
  if (!is_ordinary_number(x)) {
    return x;
  }
  const double largest = 65504;
  const double beyond = may_overflow ? SCREEN_INFINITY : largest;
  return magnitude(value) <= largest ? value : with_sign_of(beyond, x);
}

double screen_rint_to_half(double x) {
  return rounded_half(x, screen_rint(x / ulp_of_half(x)), true);
}

double screen_trunc_to_half(double x) {
  return rounded_half(x, screen_trunc(x / ulp_of_half(x)), false);
}

double screen_ceil_to_half(double x) {
  return rounded_half(x, screen_ceil(x / ulp_of_half(x)), x > 0);
}

double screen_floor_to_half(double x) {
  return -screen_ceil_to_half(-x);
}

// Roots

// Halving the exponent gives four bits, and each of Newton's steps doubles them.
double screen_rsqrt(double x) {
  if (!(x > 0 && x < SCREEN_INFINITY)) {
    return x < 0 ? SCREEN_NAN : 1 / x;
  }
  double root = as_double(0x5FE6EB50C7B537A9UL - (as_ulong(x) >> 1));
  UNROLL for (int step = 0; step < 4; ++step) {
    root *= 1.5 - 0.5 * x * root * root;
  }
  return root;
}

double screen_sqrt(double x) {
  return x == 0 || x == SCREEN_INFINITY ? x : x * screen_rsqrt(x);
}

double screen_reciprocal(double x) {
  const double root = screen_rsqrt(magnitude(x));
  return with_sign_of(root * root, x);
}

// Exponentials and logarithms

// exp(x) - 1 by its Taylor series, for |x| up to 0.35.
double small_expm1(double x) {
  double sum = 1;
  UNROLL for (int n = 12; n > 1; --n) {
    sum = 1 + sum * (x * (1.0 / n));
  }
  return x * sum;
}

// It stops far outside the range of floats, so that an underflow is not taken for an exact zero.
double screen_exp2(double x) {
  if (x != x) {
    return x;
  }
  const double clamped = magnitude(x) > 500 ? with_sign_of(500, x) : x;
  const double whole = screen_rint(clamped);
  return (1 + small_expm1((clamped - whole) * SCREEN_LN2)) * power_of_two((int)whole);
}

double screen_exp(double x) {
  return screen_exp2(x * (1 / SCREEN_LN2));
}

double screen_exp10(double x) {
  return screen_exp2(x * (SCREEN_LN10 / SCREEN_LN2));
}

double screen_expm1(double x) {
  return magnitude(x) < 0.35 ? small_expm1(x) : screen_exp(x) - 1;
}

// x + sign x^3 / 3 + x^5 / 5 + ..., which is atanh(x) for a sign of 1 and atan(x) for -1.
double odd_series(double x, double sign, int terms) {
  double sum = 0;
  UNROLL for (int n = 2 * terms - 1; n > 0; n -= 2) {
    sum = 1.0 / n + sum * (sign * x * x);
  }
  return x * sum;
}

double screen_log(double x) {
  if (!(x > 0 && x < SCREEN_INFINITY)) {
    return x < 0 ? SCREEN_NAN : screen_logb(x);
  }
  const int exponent = exponent_of(x * 1.4142);
  const double near_one = x * power_of_two(-exponent);
  return exponent * SCREEN_LN2 + 2 * odd_series((near_one - 1) / (near_one + 1), 1, 10);
}

double screen_log2(double x) {
  return screen_log(x) * (1 / SCREEN_LN2);
}

double screen_log10(double x) {
  return screen_log(x) * (1 / SCREEN_LN10);
}

double screen_log1p(double x) {
  return magnitude(x) < 0.25 ? 2 * odd_series(x / (2 + x), 1, 10) : screen_log(1 + x);
}

double screen_cbrt(double x) {
  return is_ordinary_number(x) ? with_sign_of(screen_exp(screen_log(magnitude(x)) / 3), x) : x;
}

// Hyperbolic functions

double screen_sinh(double x) {
  const double grown = screen_expm1(magnitude(x));
  return with_sign_of(0.5 * (grown + grown / (grown + 1)), x);
}

double screen_cosh(double x) {
  const double grown = screen_exp(magnitude(x));
  return 0.5 * (grown + 1 / grown);
}

double screen_tanh(double x) {
  const double grown = screen_expm1(2 * magnitude(x));
  return with_sign_of(grown / (grown + 2), x);
}

double screen_asinh(double x) {
  const double a = magnitude(x);
  return is_ordinary_number(x)
             ? with_sign_of(screen_log1p(a + a * a / (1 + screen_sqrt(1 + a * a))), x)
             : x;
}

double screen_acosh(double x) {
  return x < 1 ? SCREEN_NAN : screen_log1p((x - 1) + screen_sqrt((x - 1) * (x + 1)));
}

double screen_atanh(double x) {
  const double a = magnitude(x);
  return with_sign_of(0.5 * screen_log1p(2 * a / (1 - a)), x);
}

// Trigonometric functions

// An angle in quarter turns.
typedef struct {
  double whole;     // from -2 to 2
  double fraction;  // from -0.5 to 0.5
} Quarters;

double modulo_four(double x) {
  return x - 4 * screen_rint(0.25 * x);
}

Quarters add_quarters(Quarters angle, double more) {
  const double sum = angle.fraction + modulo_four(more);
  const double whole = screen_rint(sum);
  const Quarters total = {modulo_four(angle.whole + whole), sum - whole};
  return total;
}

Quarters quarters_of_half_turns(double x) {
  const Quarters none = {0, 0};
  return add_quarters(none, 2 * x);
}

// Payne and Hanek's reduction. Each piece of 2 / pi has 28 bits, so its product with a float is
// exact, and whole turns drop out of each product by itself.
Quarters quarters_of_radians(double x) {
  const double pieces[8] = {0xa2f9836p-28,  0xe4e4415p-56,  0x29fc275p-84,  0x7d1f534p-112,
                            0xddc0db6p-140, 0x295993cp-168, 0x439041fp-196, 0xe5163abp-224};
  Quarters angle = {0, 0};
  UNROLL for (int i = 0; i < 8; ++i) {
    angle = add_quarters(angle, x * pieces[i]);
  }
  return angle;
}

// The sine of the angle plus `turned` quarters, by the Taylor series of the sine or the cosine.
double sine_of(Quarters angle, int turned) {
  const double quadrant = modulo_four(angle.whole + turned);
  const double x = angle.fraction * (SCREEN_PI / 2);
  const bool is_cosine = magnitude(quadrant) == 1;
  double sum = 1;
  UNROLL for (int n = 14; n > 0; n -= 2) {
    sum = 1 - sum * (x * x * (is_cosine ? 1.0 / (n * (n - 1)) : 1.0 / (n * (n + 1))));
  }
  const double value = is_cosine ? sum : x * sum;
  return quadrant == 0 || quadrant == 1 ? value : -value;
}

// Adding 0 makes the cosine at a pole +0, which gives the infinity that tanpi must have there.
double tangent_of(Quarters angle) {
  return sine_of(angle, 0) / (sine_of(angle, 1) + 0.0);
}

double screen_sin(double x) {
  return sine_of(quarters_of_radians(x), 0);
}

double screen_cos(double x) {
  return sine_of(quarters_of_radians(x), 1);
}

double screen_tan(double x) {
  return tangent_of(quarters_of_radians(x));
}

double screen_half_sin(double x) {
  return magnitude(x) > 0x1p16 ? UNJUDGED : screen_sin(x);
}

double screen_half_cos(double x) {
  return magnitude(x) > 0x1p16 ? UNJUDGED : screen_cos(x);
}

double screen_half_tan(double x) {
  return magnitude(x) > 0x1p16 ? UNJUDGED : screen_tan(x);
}

double screen_sinpi(double x) {
  return sine_of(quarters_of_half_turns(x), 0);
}

double screen_cospi(double x) {
  return sine_of(quarters_of_half_turns(x), 1);
}

double screen_tanpi(double x) {
  return tangent_of(quarters_of_half_turns(x));
}

// The series is taken around the nearest of 0, pi / 4 and pi / 2.
double screen_atan(double x) {
  const double a = magnitude(x);
  const int eighths = (a > 0.4142 ? 1 : 0) + (a > 2.4142 ? 1 : 0);
  const double rest = eighths == 0 ? a : (eighths == 1 ? a - 1 : -1) / (eighths == 1 ? a + 1 : a);
  return with_sign_of(eighths * (SCREEN_PI / 4) + odd_series(rest, -1, 18), x);
}

double screen_asin(double x) {
  return screen_atan(x * screen_rsqrt((1 - x) * (1 + x)));
}

double screen_acos(double x) {
  return 2 * screen_atan(screen_sqrt((1 - x) / (1 + x)));
}

double screen_atanpi(double x) {
  return screen_atan(x) * (1 / SCREEN_PI);
}

double screen_asinpi(double x) {
  return screen_asin(x) * (1 / SCREEN_PI);
}

double screen_acospi(double x) {
  return screen_acos(x) * (1 / SCREEN_PI);
}

double screen_degrees(double x) {
  return x * (180 / SCREEN_PI);
}

double screen_radians(double x) {
  return x * (SCREEN_PI / 180);
}

// The error function and the gamma function

#define RSQRT_PI 0.56418958354775628695

// A series of positive terms, for |x| up to 2 (Abramowitz and Stegun, 7.1.6).
double small_erf(double x) {
  double sum = 1;
  UNROLL for (int n = 32; n > 0; --n) {
    sum = 1 + sum * (x * x * (2.0 / (2 * n + 1)));
  }
  return 2 * RSQRT_PI * x * sum * screen_exp(-x * x);
}

// A continued fraction, for x from 2 on (Abramowitz and Stegun, 7.1.14).
double large_erfc(double x) {
  if (x > 16) {
    return 0x1p-500;
  }
  double numerator = x;
  double denominator = 1;
  UNROLL for (int n = 40; n > 0; --n) {
    const double next = x * numerator + 0.5 * n * denominator;
    denominator = numerator;
    numerator = next;
  }
  return RSQRT_PI * screen_exp(-x * x) * denominator / numerator;
}

double screen_erf(double x) {
  return magnitude(x) < 2 ? small_erf(x) : with_sign_of(1 - large_erfc(magnitude(x)), x);
}

double screen_erfc(double x) {
  if (magnitude(x) < 2) {
    return 1 - small_erf(x);
  }
  const double tail = large_erfc(magnitude(x));
  return x < 0 ? 2 - tail : tail;
}

// Stirling's series, after a small x has been moved up by ten.
double positive_lgamma(double x) {
  double product = 1;
  double z = x;
  if (x < 10) {
    UNROLL for (int step = 0; step < 10; ++step) {
      product *= x + step;
    }
    z = x + 10;
  }
  const double inverse = 1 / z;
  const double s = inverse * inverse;
  const double last = 1.0 / 1680 - s * (1.0 / 1188 - s * (691.0 / 360360));
  const double tail = 1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * last));
  const double half_log_of_two_pi = 0.91893853320467274178;
  return (z - 0.5) * screen_log(z) - z + half_log_of_two_pi + inverse * tail - screen_log(product);
}

// A negative x is reflected: gamma(x) gamma(1 - x) = pi / sin(pi x).
double screen_lgamma(double x) {
  if (!is_ordinary_number(x)) {
    return x != x ? x : SCREEN_INFINITY;
  }
  if (x == 1 || x == 2) {
    return 0;
  }
  const double positive = positive_lgamma(x < 0 ? 1 - x : x);
  return x < 0 ? screen_log(SCREEN_PI / magnitude(screen_sinpi(x))) - positive : positive;
}

double screen_gamma_sign(double x) {
  const double sign = x > 0 ? screen_isfinite(x) : screen_sign(screen_sinpi(x));
  return sign == 0 ? UNJUDGED : sign;
}

double screen_tgamma(double x) {
  if (x == 0 || x == SCREEN_INFINITY) {
    return with_sign_of(SCREEN_INFINITY, x);
  }
  const double sign = screen_gamma_sign(x);
  return sign == UNJUDGED ? SCREEN_NAN : sign * screen_exp(screen_lgamma(x));
}

// Judging

typedef struct {
  double ulps;      // the limit, or 0 for an exact result
  double absolute;  // an error that is permitted however small the result is
  // A conversion to an integer has results from `lowest` to just below `beyond`.
  double lowest;
  double beyond;
  double flushed_below;  // a result that is smaller than this may be zero
  int converts;
  int saturates;
  int may_flush;  // its input
} Screening;

// What the function must give, where its screen gives `value`.
double screened_result(double value, Screening how) {
  if (!how.converts || (value >= how.lowest && value < how.beyond)) {
    return value;
  }
  if (!how.saturates) {
    return UNJUDGED;
  }
  return value != value ? 0 : (value < how.lowest ? how.lowest : how.beyond - 1);
}

// In ulps. The screen's own error cannot tell on which side of a power of two a result lies, so
// just above one it takes the smaller ulp.
double screened_error(double got, double value, Screening how) {
  if (value == UNJUDGED || got == value || (got != got && value != value) ||
      (got == 0 && magnitude(value) < how.flushed_below)) {
    return 0;
  }
  // A result that is exactly zero, infinite or NaN has no tolerance.
  if (how.ulps == 0 || got != got || !is_ordinary_number(value)) {
    return BEYOND_ANY_LIMIT;
  }
  const bool overflowed = magnitude(got) == SCREEN_INFINITY;
  if (overflowed && value * screen_sign(got) >= 0x1p128) {
    return 0;
  }
  const double error = magnitude((overflowed ? with_sign_of(0x1p128, got) : got) - value);
  const int exponent = exponent_of(value * (1 - 0x1p-36));
  const double ulps = error * power_of_two(23 - (exponent < -126 ? -126 : exponent));
  const double by_absolute = how.absolute > 0 ? error * (how.ulps / how.absolute) : ulps;
  const double least = by_absolute < ulps ? by_absolute : ulps;
  return least < BEYOND_ANY_LIMIT ? least : BEYOND_ANY_LIMIT;
}

// The same, for a subnormal input that may have been taken for either zero.
double error_if_flushed(double error, double got, double at_zero, double at_minus_zero,
                        Screening how) {
  const double by_zero = screened_error(got, screened_result(at_zero, how), how);
  const double by_minus_zero = screened_error(got, screened_result(at_minus_zero, how), how);
  const double flushed = by_zero < by_minus_zero ? by_zero : by_minus_zero;
  return flushed < error ? flushed : error;
}

typedef struct {
  double value;  // what the function must give, nearly
  double error;
  // The input or the value is zero, infinite or NaN, or a conversion saturates. The zeros of an
  // exact function, such as floor, are ordinary.
  bool is_special;
} ScreenedCall;

// `input` is the bits of x. The screen gives `at_x` there, and the other two at the zeros.
ScreenedCall screened_call(uint input, double got, double at_x, double at_zero,
                           double at_minus_zero, Screening how) {
  const uint size = input & 0x7FFFFFFFU;
  ScreenedCall call;
  call.value = screened_result(at_x, how);
  call.error = screened_error(got, call.value, how);
  call.is_special = size == 0 || size >= 0x7F800000U || call.value != at_x ||
                    magnitude(at_x) == SCREEN_INFINITY || (at_x == 0 && how.ulps > 0);
  if (how.may_flush && size != 0 && size < 0x00800000U) {
    call.error = error_if_flushed(call.error, got, at_zero, at_minus_zero, how);
  }
  // No device need support a signalling NaN.
  if (size > 0x7F800000U && size < 0x7FC00000U) {
    call.error = 0;
  }
  return call;
}

// The margin is far above the screens' own errors.
bool is_suspect(double error, Screening how) {
  return error > 0 && error > how.ulps - 0x1p-8;
}
