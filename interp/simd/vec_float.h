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

#define PICOHLO_FLOAT_FUNCTIONS(Function)                                        \
  PICOHLO_INLINE VecF32 Function(VecF32 x) { return {Native::Function(x.raw)}; } \
  PICOHLO_INLINE VecF64 Function(VecF64 x) { return {Native::Function(x.raw)}; }
PICOHLO_FLOAT_FUNCTIONS(Floor)
PICOHLO_FLOAT_FUNCTIONS(Ceil)
PICOHLO_FLOAT_FUNCTIONS(RoundToEven)
PICOHLO_FLOAT_FUNCTIONS(Sqrt)
#undef PICOHLO_FLOAT_FUNCTIONS

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_VEC_FLOAT_H_
