// The rarer f32 functions. Each is computed to some 35 bits in double, by series and correctly
// rounded operations alone, and rounded once.
#include <numbers>

#include "interp/math/large_angle.h"
#include "interp/math/scalar.h"
#include "interp/math/series.h"
#include "interp/math/wide_math.h"

namespace picohlo::math {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

constexpr float kNan = __builtin_nanf("");

float WithSignOf(float x, double magnitude) {
  return __builtin_copysignf(static_cast<float>(magnitude), x);
}

double WideExp(double x) { return base::WideExp(base::VecF64::Splat(x)).Lane(0); }
double WideLog(double x) { return x >= 0 ? base::WideLog(base::VecF64::Splat(x)).Lane(0) : kNan; }

double WideLog1p(double x) {
  return __builtin_fabs(x) < 0.25 ? base::TwiceAtanhNearZero(x / (2 + x)) : WideLog(1 + x);
}

// For |t| <= tan(pi / 8).
double AtanNearZero(double t) {
  const double square = t * t;
  const double fourth = square * square;
  return t * (Series(fourth, 1, 1.0 / 5, 1.0 / 9, 1.0 / 13, 1.0 / 17, 1.0 / 21) -
              square * Series(fourth, 1.0 / 3, 1.0 / 7, 1.0 / 11, 1.0 / 15, 1.0 / 19, 1.0 / 23));
}

// For 0 <= y <= x.
double AngleInFirstOctant(double y, double x) {
  if (y == x) return y == 0 ? 0 : pi / 4;
  if (y < x * (std::numbers::sqrt2 - 1)) return AtanNearZero(y / x);
  return pi / 4 + AtanNearZero((y - x) / (y + x));
}

double WideAtan2(double y, double x) {
  const double up = __builtin_fabs(y);
  const double across = __builtin_fabs(x);
  const double angle =
      up <= across ? AngleInFirstOctant(up, across) : pi / 2 - AngleInFirstOctant(across, up);
  return __builtin_copysign(__builtin_signbit(x) != 0 ? pi - angle : angle, y);
}

double OtherLeg(double x) { return __builtin_sqrt((1 - x) * (1 + x)); }

}  // namespace

float Acos(float x) { return static_cast<float>(WideAtan2(OtherLeg(x), x)); }

float Asin(float x) { return static_cast<float>(WideAtan2(x, OtherLeg(x))); }

float Atan2(float a, float b) { return static_cast<float>(WideAtan2(a, b)); }

float Acosh(float x) {
  if (x < 1) return kNan;
  const double wide = x;
  return static_cast<float>(WideLog(wide + __builtin_sqrt(wide * wide - 1)));
}

float Asinh(float x) {
  const double a = __builtin_fabsf(x);
  if (a < 0x1p-13) return x;
  return WithSignOf(x, WideLog(a + __builtin_sqrt(a * a + 1)));
}

float Atanh(float x) {
  const double a = __builtin_fabsf(x);
  return WithSignOf(x, WideLog1p(2 * a / (1 - a)) / 2);
}

float Cbrt(float x) { return WithSignOf(x, WideExp(WideLog(__builtin_fabsf(x)) / 3)); }

float Cosh(float x) {
  const double grown = WideExp(__builtin_fabsf(x));
  return static_cast<float>((grown + 1 / grown) / 2);
}

float Sinh(float x) {
  const double a = __builtin_fabsf(x);
  if (a < ln2 / 2)
    return WithSignOf(x, (base::WideExpm1NearZero(a) - base::WideExpm1NearZero(-a)) / 2);
  const double grown = WideExp(a);
  return WithSignOf(x, (grown - 1 / grown) / 2);
}

float Tan(float x) {
  const SineAndCosine both = SinCos(x);
  return static_cast<float>(both.sine / both.cosine);
}

float Power(float a, float b) {
  return static_cast<float>(
      base::WidePower(base::VecF64::Splat(a), base::VecF64::Splat(b)).Lane(0));
}

}  // namespace picohlo::math
