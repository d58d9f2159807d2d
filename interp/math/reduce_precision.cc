#include <bit>
#include <cstdint>
#include <limits>

#include "interp/math/scalar.h"

namespace picohlo::math {
namespace {

template <typename Bits, typename T>
T Reduce(T x, int64_t exponent_bits, int64_t mantissa_bits) {
  constexpr int kOwnMantissaBits = std::numeric_limits<T>::digits - 1;
  constexpr int kOwnExponentBits = 8 * sizeof(T) - 1 - kOwnMantissaBits;
  constexpr Bits kOne = 1;
  constexpr Bits kSign = kOne << (8 * sizeof(T) - 1);
  if (__builtin_isnan(x)) return x;
  const Bits sign = std::bit_cast<Bits>(x) & kSign;
  Bits magnitude = std::bit_cast<Bits>(x) ^ sign;
  if (mantissa_bits >= 0 && mantissa_bits < kOwnMantissaBits) {
    const Bits unit = kOne << (kOwnMantissaBits - mantissa_bits);
    const Bits odd = (magnitude & unit) != 0 ? 1 : 0;
    magnitude = (magnitude + unit / 2 - 1 + odd) & ~(unit - 1);
  }
  if (exponent_bits >= 1 && exponent_bits < kOwnExponentBits) {
    constexpr Bits kOwnBias = (kOne << (kOwnExponentBits - 1)) - 1;
    const Bits bias = (kOne << (exponent_bits - 1)) - 1;
    const Bits exponent = magnitude >> kOwnMantissaBits;
    if (exponent > kOwnBias + bias) {
      magnitude = std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
    } else if (exponent <= kOwnBias - bias) {
      magnitude = 0;
    }
  }
  return std::bit_cast<T>(sign | magnitude);
}

}  // namespace

float ReducePrecision(float x, int64_t exponent_bits, int64_t mantissa_bits) {
  return Reduce<uint32_t>(x, exponent_bits, mantissa_bits);
}

double ReducePrecision(double x, int64_t exponent_bits, int64_t mantissa_bits) {
  return Reduce<uint64_t>(x, exponent_bits, mantissa_bits);
}

}  // namespace picohlo::math
