// The exact operations on vectors of floats: sign bits, rounding to whole numbers and square roots.
#ifndef PICOHLO_INTERP_SIMD_VEC_FLOAT_H_
#define PICOHLO_INTERP_SIMD_VEC_FLOAT_H_

#include "interp/simd/vec.h"

namespace picohlo::PICOHLO_ISA {

template <typename T>
inline constexpr UnsignedBits<T> kSignBit = UnsignedBits<T>{1} << (8 * sizeof(T) - 1);

template <template <typename> class V, typename T>
PICOHLO_INLINE V<T> Magnitude(V<T> x) {
  return BitCast<T>(BitCast<UnsignedBits<T>>(x) & ~kSignBit<T>);
}

// `value`, negated where the sign bit of `sign` is set.
template <template <typename> class V, typename T>
PICOHLO_INLINE V<T> FlipSign(V<T> value, V<T> sign) {
  using Bits = UnsignedBits<T>;
  return BitCast<T>(BitCast<Bits>(value) ^ (BitCast<Bits>(sign) & kSignBit<T>));
}

#if defined(PICOHLO_SIMD_NONE)
#define PICOHLO_FLOAT_FUNCTIONS(Function, builtin, packet_function)                    \
  PICOHLO_INLINE VecF32 Function(VecF32 x) { return {__builtin_##builtin##f(x.raw)}; } \
  PICOHLO_INLINE VecF64 Function(VecF64 x) { return {__builtin_##builtin(x.raw)}; }
#else
#define PICOHLO_FLOAT_FUNCTIONS(Function, builtin, packet_function) \
  PICOHLO_INLINE VecF32 Function(VecF32 x) {                        \
    return VecF32::FromPacket(packet_function(x.ToPacket()));       \
  }                                                                 \
  PICOHLO_INLINE VecF64 Function(VecF64 x) {                        \
    return VecF64::FromPacket(packet_function(x.ToPacket()));       \
  }
#endif

PICOHLO_FLOAT_FUNCTIONS(Floor, floor, packet::pfloor)
PICOHLO_FLOAT_FUNCTIONS(Ceil, ceil, packet::pceil)
PICOHLO_FLOAT_FUNCTIONS(RoundToEven, rint, packet::print)

// Eigen's psqrt is an approximation.
#if defined(PICOHLO_SIMD_AVX2)
PICOHLO_INLINE VecF32 Sqrt(VecF32 x) { return {_mm256_sqrt_ps(x.raw)}; }
PICOHLO_INLINE VecF64 Sqrt(VecF64 x) { return {_mm256_sqrt_pd(x.raw)}; }
#elif defined(PICOHLO_SIMD_NEON)
PICOHLO_INLINE VecF32 Sqrt(VecF32 x) { return VecF32::FromPacket(vsqrtq_f32(x.ToPacket())); }
PICOHLO_INLINE VecF64 Sqrt(VecF64 x) { return VecF64::FromPacket(vsqrtq_f64(x.ToPacket())); }
#else
PICOHLO_FLOAT_FUNCTIONS(Sqrt, sqrt, )
#endif

#undef PICOHLO_FLOAT_FUNCTIONS

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_VEC_FLOAT_H_
