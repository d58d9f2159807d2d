// The register tile of matrix products and convolutions.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_COMPUTE_TILE_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_COMPUTE_TILE_H_

#include <cstddef>
#include <cstdint>

#include "interp/kernels/contraction/compute/kernels.h"
#include "interp/kernels/contraction/compute/output.h"
#include "interp/kernels/contraction/compute/widths.h"

namespace picohlo::PICOHLO_ISA {

// A tall tile is 12 of AVX2's 16 registers and 24 of NEON's 32. A short one still has enough sums
// to hide the latency of a multiply-add, so that a shorter one would be no faster.
inline constexpr int kTallTile = kVectorBytes == 0 ? 4 : kTileRows;
inline constexpr int kShortTile = kTallTile - 2;
inline constexpr int kTileVectors = kVectorBytes == 32 ? 2 : 4;

// The ways in which a tile multiplies.

// An element of `a` meets all the columns.
template <typename T>
struct Dense {
  using Sum = T;
  using A = T;
  static constexpr bool kDepthwise = false;
  static constexpr int kVectors = kTileVectors;
  PICOHLO_INLINE static Vec<T> MultiplyAdd(Vec<T> a, Vec<T> b, Vec<T> sum) {
    return Fma(a, b, sum);
  }
};

// Each column has its own element of `a`.
template <typename T>
struct Depthwise : Dense<T> {
  static constexpr bool kDepthwise = true;
};

// As Dense, but a lane holds two s16 and gains both products.
struct Pairs {
  using Sum = int32_t;
  using A = int16_t;
  static constexpr bool kDepthwise = false;
  // NEON needs registers for both halves of `b`.
  static constexpr int kVectors = 2;
  PICOHLO_INLINE static VecS32 MultiplyAdd(VecS32 a, VecS32 b, VecS32 sum) {
#if defined(PICOHLO_SIMD_AVX2)
    const __m256i products =
        _mm256_madd_epi16(__builtin_bit_cast(__m256i, a.raw), __builtin_bit_cast(__m256i, b.raw));
    // Given an ordinary addition, g++ moves and spills the sums.
    asm("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(products));
    return sum;
#elif defined(PICOHLO_SIMD_NEON)
    const int16x8_t pair = vreinterpretq_s16_s32(a.raw);
    const int32x4_t even = vmlal_laneq_s16(sum.raw, vmovn_s32(b.raw), pair, 0);
    return {vmlal_laneq_s16(even, vshrn_n_s32(b.raw, 16), pair, 1)};
#else
    return sum + (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
  }
};

template <typename T>
PICOHLO_INLINE Vec<T> Broadcast(const void* from) {
#if defined(PICOHLO_SIMD_AVX2)
  if constexpr (std::is_integral_v<T>) {
    // On AMD the integer broadcast takes a vector unit, and the float one does not.
    VecF32 bits = VecF32::Splat(LoadUnaligned<float>(from));
    asm("" : "+x"(bits.raw));
    return BitCast<T>(bits);
  }
#endif
  return Vec<T>::Splat(LoadUnaligned<T>(from));
}

// Brings what is read next into the cache, a little on each step along the depth.
struct Lookahead {
  uintptr_t address;
  uintptr_t step;
};

// Adds the products of one run of the depth, which is not empty, to a tile.
template <typename Kind, bool kRagged, int kRows, int kVectors, typename T>
PICOHLO_INLINE void AddRun(const typename Kind::A* const (&a)[kRows], ptrdiff_t a_offset,
                           const T* b, const PairLoop& run, ptrdiff_t columns,
                           Vec<T> (&sums)[kRows][kVectors], Lookahead& lookahead) {
  ptrdiff_t remaining = run.count;
  const ptrdiff_t a_stride = run.first;
  const ptrdiff_t b_stride = run.second;
  ptrdiff_t b_offset = 0;
  do {
    // Keeps one index for all the rows, where the compiler would step a pointer for each.
    asm("" : "+r"(a_offset));
    Vec<T> weights[kVectors];
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) weights[v] = LoadColumns<kRagged>(b + b_offset, v, columns);
    PICOHLO_UNROLL
    for (int r = 0; r < kRows; ++r) {
      PICOHLO_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        Vec<T> x;
        if constexpr (Kind::kDepthwise) {
          x = LoadColumns<kRagged>(a[r] + a_offset, v, columns);
        } else {
          x = Broadcast<T>(a[r] + a_offset);
        }
        sums[r][v] = Kind::MultiplyAdd(x, weights[v], sums[r][v]);
      }
    }
    if constexpr (!Kind::kDepthwise && kVectorBytes != 0) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may point past every array.
      __builtin_prefetch(reinterpret_cast<const void*>(lookahead.address), 0, 2);
      lookahead.address += lookahead.step;
    }
    a_offset += a_stride;
    b_offset += b_stride;
  } while (--remaining != 0);
}

// As AddRun() for a depthwise tile whose rows are as far apart as its kTaps taps, so that each
// input is loaded once for all the rows that use it.
template <int kTaps, int kRows, int kVectors>
PICOHLO_INLINE void AddSlidingRun(const float* a, const float* b, const PairLoop& run,
                                  VecF32 (&sums)[kRows][kVectors]) {
  const ptrdiff_t a_stride = run.first;
  const ptrdiff_t b_stride = run.second;
  PICOHLO_UNROLL
  for (int v = 0; v < kVectors; ++v) {
    VecF32 weights[kTaps];
    PICOHLO_UNROLL
    for (int t = 0; t < kTaps; ++t) weights[t] = LoadColumns<false>(b + t * b_stride, v, 0);
    ptrdiff_t offset = 0;
    PICOHLO_UNROLL
    for (int i = 0; i < kRows + kTaps - 1; ++i, offset += a_stride) {
      asm volatile("" : "+r"(offset));
      VecF32 x = LoadColumns<false>(a + offset, v, 0);
#if defined(PICOHLO_SIMD_AVX2)
      // Or it would be loaded again by each multiply-add.
      asm volatile("" : "+x"(x.raw));
#endif
      PICOHLO_UNROLL
      for (int t = 0; t < kTaps; ++t) {
        if (i >= t && i - t < kRows) sums[i - t][v] = Fma(x, weights[t], sums[i - t][v]);
      }
    }
  }
}

template <typename T, int kRows, int kVectors>
PICOHLO_INLINE void Clear(Vec<T> (&sums)[kRows][kVectors]) {
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) {
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) sums[r][v] = Vec<T>::Zero();
  }
}

// How many of the remaining rows the next tile takes, such that at most one is wasted in all.
PICOHLO_INLINE int NextTileRows(ptrdiff_t remaining) {
  const bool is_short =
      remaining <= kShortTile || (remaining > kTallTile && remaining <= ptrdiff_t{2} * kShortTile);
  return is_short ? kShortTile : kTallTile;
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_COMPUTE_TILE_H_
