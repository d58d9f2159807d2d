// The f64 functions, and the exact remainder, from the C library.
#include <cmath>

#include "interp/math/scalar.h"

namespace picohlo::math {

double Acos(double x) { return std::acos(x); }
double Acosh(double x) { return std::acosh(x); }
double Asin(double x) { return std::asin(x); }
double Asinh(double x) { return std::asinh(x); }
double Atanh(double x) { return std::atanh(x); }
double Cbrt(double x) { return std::cbrt(x); }
double Cos(double x) { return std::cos(x); }
double Cosh(double x) { return std::cosh(x); }
double Erf(double x) { return std::erf(x); }
double Exp(double x) { return std::exp(x); }
double Expm1(double x) { return std::expm1(x); }
double Log(double x) { return std::log(x); }
double Log1p(double x) { return std::log1p(x); }
double Sin(double x) { return std::sin(x); }
double Sinh(double x) { return std::sinh(x); }
double Sqrt(double x) { return std::sqrt(x); }
double Tan(double x) { return std::tan(x); }
double Tanh(double x) { return std::tanh(x); }
double Rsqrt(double x) { return 1 / std::sqrt(x); }
double Atan2(double a, double b) { return std::atan2(a, b); }
double Power(double a, double b) { return std::pow(a, b); }
double Remainder(double a, double b) { return std::fmod(a, b); }
float Remainder(float a, float b) { return std::fmod(a, b); }

// The method is that of the f32 function. The polynomial has a relative error of 8.7e-15.
double Erfc(double x) {
  static constexpr double kHighestFirst[] = {
      6.2088171641031898e-10,  -3.5506673157215118e-09, -1.0749014715353637e-08,
      1.0761141311377287e-08,  1.0282868364204961e-07,  9.3483928746233362e-09,
      -8.1681719166226664e-07, 3.7722626681594774e-07,  5.7034649216802791e-06,
      -1.1287823667771592e-05, -2.4396344163809168e-05, 0.00015065481330604297,
      -0.00019925750475143411, -0.00075778393543461198, 0.005031970107107024,
      -0.016197731942467174,   0.037167515529144886,    -0.066330366054681622,
      0.09373283499792251,     -0.1010390660223109,     0.068097054254781186,
      0.015379652102315483,    -0.13962111684056541,    1.2329951186255537};
  const double a = std::fabs(x);
  const double u = 1 - 8 / (a + 4);
  double scaled = 0;
  for (const double coefficient : kHighestFirst) scaled = scaled * u + coefficient;
  const double of_positive = std::exp(-(a * a)) * (scaled / (1 + 2 * a));
  return x < 0 ? 2 - of_positive : of_positive;
}

double Logistic(double x) {
  const double small = std::exp(-std::fabs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

}  // namespace picohlo::math
