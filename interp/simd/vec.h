// A thin vector type for the sources of a picohlo_isa_library: 32 bytes on AVX2, 16 on NEON, and
// one lane elsewhere. Every operation gives the same bits in each lane on all three, NaN payloads
// aside. Fma, selects, bounds and shuffles are Eigen's packet primitives; the operators are the
// compiler's, since Eigen 3.4 has few for AVX2 integers.
#ifndef PICOHLO_INTERP_SIMD_VEC_H_
#define PICOHLO_INTERP_SIMD_VEC_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "interp/simd/private_eigen.h"

#define PICOHLO_INLINE inline __attribute__((always_inline))

namespace picohlo::PICOHLO_ISA {

namespace packet = Eigen::internal;

// kVectorRegisters is how many Vec<float> fit in the register file.
#if defined(PICOHLO_SIMD_AVX2)
inline constexpr int kVectorBytes = 32;
inline constexpr int kVectorRegisters = 16;
#elif defined(PICOHLO_SIMD_NEON)
inline constexpr int kVectorBytes = 16;
inline constexpr int kVectorRegisters = 32;
#else
inline constexpr int kVectorBytes = 0;
inline constexpr int kVectorRegisters = 16;
#endif

// T is float, double, or a 32- or 64-bit integer. Addresses need only T's own alignment.
template <typename T>
struct Vec {
  using Element = T;
#if defined(PICOHLO_SIMD_NONE)
  static constexpr int kLanes = 1;
  using Raw = T;
  using Packet = T;
#else
  static constexpr int kLanes = kVectorBytes / sizeof(T);
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias.
  typedef T Raw __attribute__((vector_size(kVectorBytes)));
  // The float packet with lanes of this width.
  using Packet =
      typename packet::packet_traits<std::conditional_t<sizeof(T) == 4, float, double>>::type;
#endif

  PICOHLO_INLINE static Vec Zero() { return {Raw{}}; }
  // Subtracting +0 changes nothing, not even -0, and is compiled to a broadcast.
  PICOHLO_INLINE static Vec Splat(T value) { return {value - Raw{}}; }
  PICOHLO_INLINE static Vec Load(const T* from);
  PICOHLO_INLINE void Store(T* to) const;
  // These touch only the first n elements, 0 <= n <= kLanes. The other lanes are loaded as zero.
  PICOHLO_INLINE static Vec LoadPartial(const T* from, ptrdiff_t n);
  PICOHLO_INLINE void StorePartial(T* to, ptrdiff_t n) const;
  // 0, 1, 2...
  PICOHLO_INLINE static Vec LaneIndices();

  PICOHLO_INLINE T Lane([[maybe_unused]] int index) const {
#if defined(PICOHLO_SIMD_NONE)
    return raw;
#else
    return raw[index];
#endif
  }

  PICOHLO_INLINE static Vec FromPacket(Packet p) { return {__builtin_bit_cast(Raw, p)}; }
  PICOHLO_INLINE Packet ToPacket() const { return __builtin_bit_cast(Packet, raw); }

  Raw raw;
};

using VecF32 = Vec<float>;
using VecF64 = Vec<double>;
using VecS32 = Vec<int32_t>;
using VecU32 = Vec<uint32_t>;

template <typename T>
using SignedBits = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;
template <typename T>
using UnsignedBits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

// What a comparison gives: each lane is all ones or all zeros.
template <typename T>
using Mask = Vec<SignedBits<T>>;

template <typename To, typename From>
PICOHLO_INLINE Vec<To> BitCast(Vec<From> x) {
  return {__builtin_bit_cast(typename Vec<To>::Raw, x.raw)};
}

// static_cast of each lane, between types of one width. A float must be in the integer's range.
template <typename To, typename From>
PICOHLO_INLINE Vec<To> Convert(Vec<From> x) {
#if defined(PICOHLO_SIMD_NONE)
  return {static_cast<To>(x.raw)};
#else
  return {__builtin_convertvector(x.raw, typename Vec<To>::Raw)};
#endif
}

// The right operand of an operator may be a scalar. Integer +, -, * and << wrap; a shift count must
// be less than the width.
#define PICOHLO_SCALAR_OPERAND(op)                                       \
  template <typename T>                                                  \
  PICOHLO_INLINE auto operator op(Vec<T> a, std::type_identity_t<T> b) { \
    return a op Vec<T>::Splat(b);                                        \
  }
#define PICOHLO_PLAIN_OPERATOR(op)                        \
  template <typename T>                                   \
  PICOHLO_INLINE Vec<T> operator op(Vec<T> a, Vec<T> b) { \
    return {a.raw op b.raw};                              \
  }                                                       \
  PICOHLO_SCALAR_OPERAND(op)
#define PICOHLO_WRAPPING_OPERATOR(op)                                        \
  template <typename T>                                                      \
  PICOHLO_INLINE Vec<T> operator op(Vec<T> a, Vec<T> b) {                    \
    using U = std::conditional_t<std::is_integral_v<T>, UnsignedBits<T>, T>; \
    return BitCast<T>(Vec<U>{BitCast<U>(a).raw op BitCast<U>(b).raw});       \
  }                                                                          \
  PICOHLO_SCALAR_OPERAND(op)
#define PICOHLO_COMPARISON(op)                                            \
  template <typename T>                                                   \
  PICOHLO_INLINE Mask<T> operator op(Vec<T> a, Vec<T> b) {                \
    if constexpr (Vec<T>::kLanes == 1) {                                  \
      return {a.raw op b.raw ? -1 : 0};                                   \
    } else {                                                              \
      return {__builtin_bit_cast(typename Mask<T>::Raw, a.raw op b.raw)}; \
    }                                                                     \
  }                                                                       \
  PICOHLO_SCALAR_OPERAND(op)

PICOHLO_WRAPPING_OPERATOR(+)
PICOHLO_WRAPPING_OPERATOR(-)
PICOHLO_WRAPPING_OPERATOR(*)
PICOHLO_WRAPPING_OPERATOR(<<)
PICOHLO_PLAIN_OPERATOR(/)
PICOHLO_PLAIN_OPERATOR(>>)
PICOHLO_PLAIN_OPERATOR(&)
PICOHLO_PLAIN_OPERATOR(|)
PICOHLO_PLAIN_OPERATOR(^)
PICOHLO_COMPARISON(==)
PICOHLO_COMPARISON(!=)
PICOHLO_COMPARISON(<)
PICOHLO_COMPARISON(<=)
PICOHLO_COMPARISON(>)
PICOHLO_COMPARISON(>=)

#undef PICOHLO_SCALAR_OPERAND
#undef PICOHLO_PLAIN_OPERATOR
#undef PICOHLO_WRAPPING_OPERATOR
#undef PICOHLO_COMPARISON

template <typename T>
PICOHLO_INLINE Vec<T> operator-(Vec<T> x) {
  if constexpr (std::is_integral_v<T>) {
    return Vec<T>::Zero() - x;
  } else {
    return {-x.raw};
  }
}

template <typename T>
PICOHLO_INLINE Vec<T> operator~(Vec<T> x) {
  return {~x.raw};
}

template <typename T>
PICOHLO_INLINE Vec<T> Select(Mask<T> mask, Vec<T> on_true, Vec<T> on_false) {
#if defined(PICOHLO_SIMD_NONE)
  return mask.raw != 0 ? on_true : on_false;
#else
  return Vec<T>::FromPacket(
      packet::pselect(mask.ToPacket(), on_true.ToPacket(), on_false.ToPacket()));
#endif
}

// Whether any lane of a mask is set.
template <typename T>
PICOHLO_INLINE bool Any(Vec<T> mask) {
#if defined(PICOHLO_SIMD_NONE)
  return mask.raw != 0;
#else
  return packet::predux_any(BitCast<float>(mask).ToPacket());
#endif
}

// a * b + c, rounded once.
template <typename T>
PICOHLO_INLINE Vec<T> Fma(Vec<T> a, Vec<T> b, Vec<T> c) {
  if constexpr (std::is_integral_v<T>) {
    return a * b + c;
#if defined(PICOHLO_SIMD_NONE)
  } else if constexpr (sizeof(T) == 4) {
    return {__builtin_fmaf(a.raw, b.raw, c.raw)};
  } else {
    return {__builtin_fma(a.raw, b.raw, c.raw)};
#else
  } else {
    return Vec<T>::FromPacket(packet::pmadd(a.ToPacket(), b.ToPacket(), c.ToPacket()));
#endif
  }
}

// One instruction each. A NaN `x` stays NaN; `bound` is not NaN. Where both are zero the sign
// depends on the target, so ReLU is AtLeast(x, zero) + zero.
template <typename T>
PICOHLO_INLINE Vec<T> AtLeast(Vec<T> x, Vec<T> bound) {
#if !defined(PICOHLO_SIMD_NONE)
  if constexpr (!std::is_integral_v<T>) {
    return Vec<T>::FromPacket(packet::pmax(x.ToPacket(), bound.ToPacket()));
  }
#endif
  return {x.raw < bound.raw ? bound.raw : x.raw};
}

template <typename T>
PICOHLO_INLINE Vec<T> AtMost(Vec<T> x, Vec<T> bound) {
#if !defined(PICOHLO_SIMD_NONE)
  if constexpr (!std::is_integral_v<T>) {
    return Vec<T>::FromPacket(packet::pmin(x.ToPacket(), bound.ToPacket()));
  }
#endif
  return {bound.raw < x.raw ? bound.raw : x.raw};
}

// NaN if either is NaN, and -0 < +0. NEON does that itself. Elsewhere a NaN or a tie gives the
// first operand, so both orders are merged.
template <typename T>
PICOHLO_INLINE Vec<T> Min(Vec<T> a, Vec<T> b) {
#if !defined(PICOHLO_SIMD_NEON)
  if constexpr (!std::is_integral_v<T>) {
    using Bits = SignedBits<T>;
    return BitCast<T>(BitCast<Bits>(AtMost(a, b)) | BitCast<Bits>(AtMost(b, a)));
  }
#endif
  return AtMost(a, b);
}

template <typename T>
PICOHLO_INLINE Vec<T> Max(Vec<T> a, Vec<T> b) {
#if !defined(PICOHLO_SIMD_NEON)
  if constexpr (!std::is_integral_v<T>) {
    using Bits = SignedBits<T>;
    const Vec<Bits> one = BitCast<Bits>(AtLeast(a, b));
    const Vec<Bits> other = BitCast<Bits>(AtLeast(b, a));
    // Zeros of both signs give -0 - -0, which is +0.
    return BitCast<T>(one | other) - BitCast<T>(one ^ other);
  }
#endif
  return AtLeast(a, b);
}

// Transposes a square of kLanes rows.
template <typename T>
PICOHLO_INLINE void Transpose([[maybe_unused]] Vec<T> (&rows)[Vec<T>::kLanes]) {
#if !defined(PICOHLO_SIMD_NONE)
  packet::PacketBlock<typename Vec<T>::Packet, Vec<T>::kLanes> block;
#pragma GCC unroll 8
  for (int i = 0; i < Vec<T>::kLanes; ++i) block.packet[i] = rows[i].ToPacket();
  packet::ptranspose(block);
#pragma GCC unroll 8
  for (int i = 0; i < Vec<T>::kLanes; ++i) rows[i] = Vec<T>::FromPacket(block.packet[i]);
#endif
}

// Copies of a fixed size are single moves that may alias anything.
template <typename T>
PICOHLO_INLINE Vec<T> Vec<T>::Load(const T* from) {
  Raw loaded;
  __builtin_memcpy(&loaded, from, sizeof(loaded));
  return {loaded};
}

template <typename T>
PICOHLO_INLINE void Vec<T>::Store(T* to) const {
  const Raw stored = raw;
  __builtin_memcpy(to, &stored, sizeof(stored));
}

template <typename T>
PICOHLO_INLINE Vec<T> Vec<T>::LaneIndices() {
  static constexpr T kIndices[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  return Load(kIndices);
}

#if defined(PICOHLO_SIMD_NEON)
// NEON has no masks, and these inline would be half of a ragged tile's code. They are static so
// that the compiler knows which registers a call leaves alone.
[[gnu::noinline, maybe_unused]] static float32x4_t LoadWords(const void* from, ptrdiff_t n) {
  if (n == 4) return vld1q_f32(static_cast<const float*>(from));
  float32x2_t pair = vdup_n_f32(0);
  float last = 0;
  if ((n & 2) != 0) __builtin_memcpy(&pair, from, sizeof(pair));
  if ((n & 1) != 0) __builtin_memcpy(&last, static_cast<const float*>(from) + n - 1, sizeof(last));
  const float32x2_t single = vset_lane_f32(last, vdup_n_f32(0), 0);
  return (n & 2) != 0 ? vcombine_f32(pair, single) : vcombine_f32(single, pair);
}

[[gnu::noinline, maybe_unused]] static void StoreWords(float32x4_t words, void* to, ptrdiff_t n) {
  if (n == 4) return vst1q_f32(static_cast<float*>(to), words);
  const float32x2_t pair = vget_low_f32(words);
  const float last = n == 1 ? vgetq_lane_f32(words, 0) : vgetq_lane_f32(words, 2);
  if ((n & 2) != 0) __builtin_memcpy(to, &pair, sizeof(pair));
  if ((n & 1) != 0) __builtin_memcpy(static_cast<float*>(to) + n - 1, &last, sizeof(last));
}
#endif

template <typename T>
PICOHLO_INLINE Vec<T> Vec<T>::LoadPartial(const T* from, ptrdiff_t n) {
#if defined(PICOHLO_SIMD_AVX2)
  const VecS32 wanted = VecS32::LaneIndices() < static_cast<int32_t>(n * (sizeof(T) / 4));
  return BitCast<T>(VecF32{_mm256_maskload_ps(reinterpret_cast<const float*>(from),
                                              __builtin_bit_cast(__m256i, wanted.raw))});
#elif defined(PICOHLO_SIMD_NEON)
  if (__builtin_constant_p(n) && n == kLanes) return Load(from);
  return {__builtin_bit_cast(Raw, LoadWords(from, n * static_cast<ptrdiff_t>(sizeof(T) / 4)))};
#else
  return n == kLanes ? Load(from) : Zero();
#endif
}

template <typename T>
PICOHLO_INLINE void Vec<T>::StorePartial(T* to, ptrdiff_t n) const {
#if defined(PICOHLO_SIMD_AVX2)
  if (n == kLanes) return Store(to);
  // Masked stores are microcoded on AMD, and slower than these three.
  const ptrdiff_t words = n * static_cast<ptrdiff_t>(sizeof(T) / 4);
  auto* at = reinterpret_cast<float*>(to);
  const __m256 all = BitCast<float>(*this).raw;
  __m128 rest = _mm256_castps256_ps128(all);
  if ((words & 4) != 0) {
    _mm_storeu_ps(at, rest);
    rest = _mm256_extractf128_ps(all, 1);
    at += 4;
  }
  if ((words & 2) != 0) {
    _mm_storeu_si64(at, _mm_castps_si128(rest));
    rest = _mm_movehl_ps(rest, rest);
    at += 2;
  }
  if ((words & 1) != 0) {
    const float last = _mm_cvtss_f32(rest);
    __builtin_memcpy(at, &last, sizeof(last));
  }
#elif defined(PICOHLO_SIMD_NEON)
  if (__builtin_constant_p(n) && n == kLanes) return Store(to);
  StoreWords(__builtin_bit_cast(float32x4_t, raw), to, n * static_cast<ptrdiff_t>(sizeof(T) / 4));
#else
  if (n == kLanes) Store(to);
#endif
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_VEC_H_
