// rotg and rotmg, for real types. Each runs as a single work-item.

KERNEL set_up_rotation(global Part* a, Index a_at, global Part* b, Index b_at, global Part* c,
                       Index c_at, global Part* s, Index s_at) {
  const Real x = load_real(a, a_at);
  const Real y = load_real(b, b_at);
  Real r = x;
  Real z = 0;
  Real cosine = 1;
  Real sine = 0;
  if (y != 0 && x == 0) {
    r = y;
    z = 1;
    cosine = 0;
    sine = 1;
  } else if (y != 0) {
    // A power of two scales without rounding.
    const bool x_is_larger = fabs(x) > fabs(y);
    const int exponent = clamp(ilogb(x_is_larger ? x : y), -2000, 2000);
    const Real scaled_x = ldexp(x, -exponent);
    const Real scaled_y = ldexp(y, -exponent);
    const Real root =
        copysign(sqrt(scaled_x * scaled_x + scaled_y * scaled_y), x_is_larger ? x : y);
    r = ldexp(root, exponent);
    cosine = scaled_x / root;
    sine = scaled_y / root;
    z = x_is_larger ? sine : (cosine != 0 ? 1 / cosine : 1);
  }
  store_real(r, a, a_at);
  store_real(z, b, b_at);
  store_real(cosine, c, c_at);
  store_real(sine, s, s_at);
}

// Scales a weight into the range 2^-24 to 2^24. Returns the factor that compensates its row of H.
INLINE Real rescale(Real* weight) {
  const Real step = 4096;
  Real factor = 1;
  while (*weight != 0 && fabs(*weight) <= 1 / (step * step)) {
    *weight *= step * step;
    factor /= step;
  }
  while (isfinite(*weight) && fabs(*weight) >= step * step) {
    *weight /= step * step;
    factor *= step;
  }
  return factor;
}

// The flag says which elements of H are stored: -1 all, 0 those off the diagonal (the others are
// 1), 1 those on it (the others are 1 and -1), and -2 none (H is the identity).
KERNEL set_up_modified_rotation(global Part* d1_memory, Index d1_at, global Part* d2_memory,
                                Index d2_at, global Part* x_memory, Index x_at,
                                global const Part* y_memory, Index y_at, global Part* param,
                                Index param_at) {
  Real d1 = load_real(d1_memory, d1_at);
  Real d2 = load_real(d2_memory, d2_at);
  Real x = load_real(x_memory, x_at);
  const Real y = load_real(y_memory, y_at);
  const Real p1 = d1 * x;
  const Real p2 = d2 * y;
  if (!(d1 < 0) && p2 == 0) {
    store_real((Real)-2, param, param_at);
    return;
  }
  const bool x_is_larger = fabs(p1 * x) > fabs(p2 * y);
  Real flag = x_is_larger ? 0 : 1;
  Real h11 = x_is_larger ? 1 : p1 / p2;
  Real h21 = x_is_larger ? -y / x : -1;
  Real h12 = x_is_larger ? p2 / p1 : 1;
  Real h22 = x_is_larger ? 1 : x / y;
  const Real determinant = h11 * h22 - h12 * h21;
  if (d1 < 0 || (x_is_larger ? determinant <= 0 : p2 * y < 0)) {
    // No real rotation exists.
    flag = -1;
    h11 = h21 = h12 = h22 = 0;
    d1 = d2 = x = 0;
  } else {
    const Real old_d1 = d1;
    d1 = (x_is_larger ? d1 : d2) / determinant;
    d2 = (x_is_larger ? d2 : old_d1) / determinant;
    const Real first_row = rescale(&d1);
    const Real second_row = rescale(&d2);
    x = (x_is_larger ? x : y) * determinant * first_row;
    flag = first_row == 1 && second_row == 1 ? flag : -1;
    h11 *= first_row;
    h12 *= first_row;
    h21 *= second_row;
    h22 *= second_row;
  }
  store_real(d1, d1_memory, d1_at);
  store_real(d2, d2_memory, d2_at);
  store_real(x, x_memory, x_at);
  store_real(flag, param, param_at);
  if (flag != 0) {
    store_real(h11, param, param_at + 1);
    store_real(h22, param, param_at + 4);
  }
  if (flag != 1) {
    store_real(h21, param, param_at + 2);
    store_real(h12, param, param_at + 3);
  }
}
