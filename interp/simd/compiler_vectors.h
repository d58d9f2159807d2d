// The part of the vector contract that the compiler's vector extensions give at any width.
#ifndef PICOHLO_INTERP_SIMD_COMPILER_VECTORS_H_
#define PICOHLO_INTERP_SIMD_COMPILER_VECTORS_H_

#include "interp/simd/unaligned.h"

namespace picohlo::PICOHLO_ISA {

template <typename T, int kBytes>
struct CompilerVector {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias.
  typedef T Type __attribute__((vector_size(kBytes)));
};

template <int kBytes>
struct CompilerVectors {
  static constexpr int kVectorBytes = kBytes;

  template <typename T>
  using Raw = typename CompilerVector<T, kBytes>::Type;
  // As many elements of `Stored` as a vector has of T.
  template <typename Stored, typename T>
  using Narrow = typename CompilerVector<Stored, kBytes / sizeof(T) * sizeof(Stored)>::Type;

  template <typename V>
  PICOHLO_INLINE static auto Lane(V x, int index) {
    return x[index];
  }
  template <typename To, typename V>
  PICOHLO_INLINE static Raw<To> Convert(V x) {
    return __builtin_convertvector(x, Raw<To>);
  }
  template <typename Bits, typename V>
  PICOHLO_INLINE static Raw<Bits> ToMask(V comparison) {
    return __builtin_bit_cast(Raw<Bits>, comparison);
  }

  // g++ does some of these a lane or a half at a time, so a set may hide them with its own.
  template <typename Stored, typename T>
  PICOHLO_INLINE static Raw<T> LoadAs(const void* from) {
    return Convert<T>(Read<Narrow<Stored, T>>(from));
  }
  template <typename Stored, typename T>
  PICOHLO_INLINE static void StoreAs(void* to, Raw<T> x) {
    using Packed = Narrow<Stored, T>;
    Write(to, __builtin_convertvector(x, Packed));
  }
};

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_COMPILER_VECTORS_H_
