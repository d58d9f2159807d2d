// The exact operations on vectors of floats: sign bits, rounding and square roots.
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

#define PICOHLO_FLOAT_FUNCTIONS(Function)                                        \
  PICOHLO_INLINE VecF32 Function(VecF32 x) { return {Native::Function(x.raw)}; } \
  PICOHLO_INLINE VecF64 Function(VecF64 x) { return {Native::Function(x.raw)}; }
PICOHLO_FLOAT_FUNCTIONS(Floor)
PICOHLO_FLOAT_FUNCTIONS(Ceil)
PICOHLO_FLOAT_FUNCTIONS(RoundToEven)
PICOHLO_FLOAT_FUNCTIONS(Sqrt)
#undef PICOHLO_FLOAT_FUNCTIONS

PICOHLO_INLINE VecF32 RoundToBf16(VecF32 x) {
  const VecU32 bits = BitCast<uint32_t>(x);
  const VecU32 rounded = bits + 0x7fff + ((bits >> 16) & 1);
  // NOLINTNEXTLINE(misc-redundant-expression): a NaN must not carry, nor lose its whole payload.
  return BitCast<float>(Select(x != x, bits | 0x00400000, rounded) & 0xffff0000);
}

PICOHLO_INLINE VecF32 RoundToF16(VecF32 x) {
  uint16_t halves[VecF32::kLanes];
  StoreF16(halves, x);
  return LoadF16(halves);
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_VEC_FLOAT_H_
