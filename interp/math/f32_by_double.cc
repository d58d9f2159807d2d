// The rarer f32 functions. Each is computed to some 35 bits in double, by series and correctly
// rounded operations alone, and rounded once.
#include <bit>
#include <cstdint>
#include <numbers>

#include "interp/math/large_angle.h"
#include "interp/math/scalar.h"
#include "interp/math/series.h"

namespace picohlo::math {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

constexpr double kInfinity = __builtin_inf();
constexpr float kNan = __builtin_nanf("");

float WithSignOf(float x, double magnitude) {
  return __builtin_copysignf(static_cast<float>(magnitude), x);
}

// For |r| <= ln 2 / 2.
double Expm1NearZero(double r) {
  const double square = r * r;
  return r * Series(square, 1, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880) +
         square * Series(square, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320, 1.0 / 3628800);
}

// Saturates well outside the range of f32.
double WideExp(double x) {
  if (x > 200) return kInfinity;
  if (x < -200) return 0;
  constexpr double kBiasedRounder = 0x1.8p52 + 1023;
  const double rounded = x * std::numbers::log2e + kBiasedRounder;
  const auto scale = std::bit_cast<double>(std::bit_cast<uint64_t>(rounded) << 52);
  return (1 + Expm1NearZero(x - (rounded - kBiasedRounder) * ln2)) * scale;
}

// log((1 + s) / (1 - s)), for |s| < 0.18.
double TwiceAtanhNearZero(double s) {
  const double square = s * s;
  const double fourth = square * square;
  return s * (Series(fourth, 2, 2.0 / 5, 2.0 / 9, 2.0 / 13) +
              square * Series(fourth, 2.0 / 3, 2.0 / 7, 2.0 / 11, 2.0 / 15));
}

// For an x that is not a subnormal double.
double WideLog(double x) {
  if (!(x > 0)) return x == 0 ? -kInfinity : kNan;
  if (x == kInfinity) return x;
  const auto bits = std::bit_cast<int64_t>(x);
  const int64_t exponent = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto near_one = std::bit_cast<double>(bits - (exponent << 52));
  return static_cast<int32_t>(exponent) * ln2 + TwiceAtanhNearZero((near_one - 1) / (near_one + 1));
}

double WideLog1p(double x) {
  return __builtin_fabs(x) < 0.25 ? TwiceAtanhNearZero(x / (2 + x)) : WideLog(1 + x);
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
  if (a < ln2 / 2) return WithSignOf(x, (Expm1NearZero(a) - Expm1NearZero(-a)) / 2);
  const double grown = WideExp(a);
  return WithSignOf(x, (grown - 1 / grown) / 2);
}

float Tan(float x) {
  const SineAndCosine both = SinCos(x);
  return static_cast<float>(both.sine / both.cosine);
}

float Power(float a, float b) {
  if (b == 0 || a == 1) return 1;
  // A square can lie exactly between two floats, where only exact arithmetic rounds it to even.
  if (b == 2) return a * a;
  bool negate = false;
  if (__builtin_signbit(a) != 0) {
    // Every float from 2^24 up is even.
    const bool large = __builtin_fabsf(b) >= 0x1p24f;
    const int32_t truncated = __builtin_fabsf(b) < 0x1p24f ? static_cast<int32_t>(b) : 0;
    const bool whole = large || static_cast<float>(truncated) == b;
    if (!whole && a != 0 && a != -kInfinity) return kNan;
    negate = whole && (truncated & 1) != 0;
    if (a == -1) return negate ? -1 : 1;
  }
  const auto magnitude = static_cast<float>(WideExp(b * WideLog(__builtin_fabsf(a))));
  return negate ? -magnitude : magnitude;
}

}  // namespace picohlo::math
