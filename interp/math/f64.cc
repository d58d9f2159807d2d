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

double Logistic(double x) {
  const double small = std::exp(-std::fabs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

}  // namespace picohlo::math
