// Real and complex arithmetic under one set of names, for qr_system-inl.hpp, which says how both are
// included.

struct Complex {
  Complex() = default;
  RANKWISE_INLINE explicit Complex(Real real, Real imaginary = Real(0)) : re(real), im(imaginary) {}

  Real re;
  Real im;
};

RANKWISE_INLINE Real real_part(Real x) { return x; }
RANKWISE_INLINE Real largest_part(Real x) { return fabs(x); }
RANKWISE_INLINE Real plus_square(Real sum, Real x) { return plus_product(sum, x, x); }
RANKWISE_INLINE Real plus_conjugate_product(Real sum, Real x, Real y) { return plus_product(sum, x, y); }
RANKWISE_INLINE Real with_unit_length(Real x) { return if_above(Real(0) - x, 0, Real(-1), Real(1)); }

RANKWISE_INLINE Complex operator+(Complex x, Complex y) { return Complex(x.re + y.re, x.im + y.im); }
RANKWISE_INLINE Complex operator*(Complex x, Real y) { return Complex(x.re * y, x.im * y); }
RANKWISE_INLINE Real real_part(Complex x) { return x.re; }
RANKWISE_INLINE Real largest_part(Complex x) { return fmax(fabs(x.re), fabs(x.im)); }
RANKWISE_INLINE Real plus_square(Real sum, Complex x) { return plus_square(plus_square(sum, x.re), x.im); }

RANKWISE_INLINE Complex plus_conjugate_product(Complex sum, Complex x, Complex y) {
  return Complex(plus_product(plus_product(sum.re, x.re, y.re), x.im, y.im),
                 minus_product(plus_product(sum.im, x.re, y.im), x.im, y.re));
}

RANKWISE_INLINE Complex minus_product(Complex sum, Complex x, Complex y) {
  return Complex(plus_product(minus_product(sum.re, x.re, y.re), x.im, y.im),
                 minus_product(minus_product(sum.im, x.re, y.im), x.im, y.re));
}

RANKWISE_INLINE Complex operator/(Complex x, Complex y) {
  return plus_conjugate_product(Complex(Real(0)), y, x) * (Real(1) / plus_square(Real(0), y));
}

/// A number whose square is below this counts as zero in a matrix that has been scaled.
constexpr double least_square = 1e-280;

RANKWISE_INLINE Complex with_unit_length(Complex x) {
  const Real square = plus_square(Real(0), x);
  const Complex unit = x * (Real(1) / sqrt(square));
  return Complex(if_above(square, least_square, unit.re, Real(1)),
                 if_above(square, least_square, unit.im, Real(0)));
}
