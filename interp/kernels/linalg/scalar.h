// Real and complex scalars under one set of names. Unlike std::complex, these call no function of
// libm or libgcc whose rounding differs between platforms.
#ifndef PICOHLO_INTERP_KERNELS_LINALG_SCALAR_H_
#define PICOHLO_INTERP_KERNELS_LINALG_SCALAR_H_

#include <cmath>
#include <limits>
#include <type_traits>

namespace picohlo::linalg {

template <typename R>
struct Complex {
  Complex() = default;
  constexpr Complex(R real, R imaginary = 0) : re(real), im(imaginary) {}

  friend Complex operator-(Complex a) { return {-a.re, -a.im}; }
  friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend Complex operator*(Complex a, R b) { return {a.re * b, a.im * b}; }
  friend Complex operator*(R a, Complex b) { return b * a; }
  friend Complex operator/(Complex a, R b) { return {a.re / b, a.im / b}; }
  // Smith's method, which does not square the divisor.
  friend Complex operator/(Complex a, Complex b) {
    if (b.im == 0) return a / b.re;
    if (std::abs(b.re) >= std::abs(b.im)) {
      const R ratio = b.im / b.re;
      return Complex(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio);
    }
    const R ratio = b.re / b.im;
    return Complex(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im);
  }
  friend bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  Complex& operator+=(Complex b) { return *this = *this + b; }
  Complex& operator-=(Complex b) { return *this = *this - b; }

  R re;
  R im;
};

template <typename T>
inline constexpr bool kIsComplex = !std::is_floating_point_v<T>;

template <typename T>
auto Re(T x) {
  if constexpr (kIsComplex<T>) {
    return x.re;
  } else {
    return x;
  }
}

template <typename T>
using Real = decltype(Re(T()));

template <typename T>
Real<T> Im([[maybe_unused]] T x) {
  if constexpr (kIsComplex<T>) {
    return x.im;
  } else {
    return 0;
  }
}

template <typename T>
T Conj(T x) {
  if constexpr (kIsComplex<T>) x.im = -x.im;
  return x;
}

// |re| + |im|, by which LAPACK compares sizes.
template <typename T>
Real<T> Abs1(T x) {
  return kIsComplex<T> ? std::abs(Re(x)) + std::abs(Im(x)) : std::abs(Re(x));
}

// Gives sqrt(a^2 + b^2) with no needless overflow or underflow.
template <typename R>
R Hypot(R a, R b) {
  const R scale = std::abs(a) > std::abs(b) ? std::abs(a) : std::abs(b);
  if (scale == 0 || !std::isfinite(scale)) return std::abs(a) + std::abs(b);
  a /= scale;
  b /= scale;
  return scale * std::sqrt(a * a + b * b);
}

template <typename T>
Real<T> Abs(T x) {
  return kIsComplex<T> ? Hypot(Re(x), Im(x)) : std::abs(Re(x));
}

// A complex number gets NaN in both parts.
template <typename T>
T NotANumber() {
  return T(1) * std::numeric_limits<Real<T>>::quiet_NaN();
}

}  // namespace picohlo::linalg

// Applies a macro to each type in which linear algebra is done, as for explicit instantiation.
#define PICOHLO_FOR_EACH_SCALAR(V) V(float) V(double) V(Complex<float>) V(Complex<double>)

#endif  // PICOHLO_INTERP_KERNELS_LINALG_SCALAR_H_
