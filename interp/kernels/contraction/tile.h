// The register tile of matrix products and convolutions.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_TILE_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_TILE_H_

#include <cstddef>
#include <cstdint>

#include "interp/kernels/contraction/kernels.h"
#include "interp/kernels/contraction/output.h"
#include "interp/kernels/contraction/widths.h"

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
  static constexpr int kRows = kTallTile;
  static constexpr int kVectors = kTileVectors;
  PICOHLO_INLINE static Vec<T> MultiplyAdd(Vec<T> a, Vec<T> b, Vec<T> sum) {
#if defined(PICOHLO_SIMD_AVX2)
    // Left to itself, g++ reorders an unrolled loop until it has to move and spill the sums.
    if constexpr (sizeof(T) == 4) {
      asm volatile("vfmadd231ps %2, %1, %0" : "+x"(sum.raw) : "x"(a.raw), "x"(b.raw));
    } else {
      asm volatile("vfmadd231pd %2, %1, %0" : "+x"(sum.raw) : "x"(a.raw), "x"(b.raw));
    }
    return sum;
#else
    return Fma(a, b, sum);
#endif
  }
};

// Each column has its own element of `a`.
template <typename T>
struct Depthwise : Dense<T> {
  static constexpr bool kDepthwise = true;
  // NEON needs registers for the vectors of `a`.
  static constexpr int kVectors = kVectorBytes == 0 ? kTileVectors : 2;
  PICOHLO_INLINE static Vec<T> MultiplyAdd(Vec<T> a, Vec<T> b, Vec<T> sum) {
    return Fma(a, b, sum);
  }
};

// As Dense, but a lane holds two s16 and gains both products.
struct Pairs {
  using Sum = int32_t;
  using A = int16_t;
  static constexpr bool kDepthwise = false;
  static constexpr int kRows = kTallTile;
  // NEON needs registers for both halves of `b`.
  static constexpr int kVectors = 2;
  PICOHLO_INLINE static VecS32 MultiplyAdd(VecS32 a, VecS32 b, VecS32 sum) {
#if defined(PICOHLO_SIMD_AVX2)
    __m256i products;
    asm volatile("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"
                 : "+x"(sum.raw), "=&x"(products)
                 : "x"(a.raw), "x"(b.raw));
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

#if defined(PICOHLO_SIMD_NEON)
asm(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
    ".set .Lnumber_of_v\\n, \\n\n"
    ".endr");
#endif

#if !defined(PICOHLO_SIMD_NONE)
// A lane holds four bytes and gains all their products. See QuadKernels for when that is exact.
struct Quads {
  using Sum = int32_t;
  using A = int8_t;
  static constexpr bool kDepthwise = false;
  static constexpr int kRows = kTallTile;
  static constexpr int kVectors = kTileVectors;
#if defined(PICOHLO_SIMD_AVX2)
  // No register is left for it.
  static constexpr VecS32::Raw kOnes = VecS32::Raw{} + 0x10001;
  PICOHLO_INLINE static VecS32 MultiplyAdd(VecS32 a, VecS32 b, VecS32 sum) {
    __m256i products;
    asm volatile("vpmaddubsw %3, %2, %1\n\tvpmaddwd %4, %1, %1\n\tvpaddd %1, %0, %0"
                 : "+x"(sum.raw), "=&x"(products)
                 : "x"(a.raw), "x"(b.raw), "m"(kOnes));
    return sum;
  }
#else
  // This is `sdot`, which the assembler refuses in a file for CPUs that may lack it.
  PICOHLO_INLINE static VecS32 MultiplyAdd(VecS32 a, VecS32 b, VecS32 sum) {
    asm(".inst 0x4e809400 | (.Lnumber_of_%2 << 16) | (.Lnumber_of_%1 << 5) | .Lnumber_of_%0"
        : "+w"(sum.raw)
        : "w"(a.raw), "w"(b.raw));
    return sum;
  }
#endif
};
#endif

#if defined(PICOHLO_SIMD_AVX2)
// Two steps are summed in 16 bits, which saves one multiplication in four.
struct SmallQuads : Quads {
  static constexpr int kRows = kShortTile;
  PICOHLO_INLINE static VecS32 MultiplyAddTwo(VecS32 a0, VecS32 b0, VecS32 a1, VecS32 b1,
                                              VecS32 sum) {
    __m256i first;
    __m256i second;
    asm volatile(
        "vpmaddubsw %4, %3, %1\n\tvpmaddubsw %6, %5, %2\n\tvpaddw %2, %1, %1\n\t"
        "vpmaddwd %7, %1, %1\n\tvpaddd %1, %0, %0"
        : "+x"(sum.raw), "=&x"(first), "=&x"(second)
        : "x"(a0.raw), "x"(b0.raw), "x"(a1.raw), "x"(b1.raw), "m"(kOnes));
    return sum;
  }
};
#endif

template <typename T>
PICOHLO_INLINE Vec<T> Broadcast(const void* from) {
#if defined(PICOHLO_SIMD_AVX2)
  if constexpr (std::is_integral_v<T>) {
    // On AMD the integer broadcast takes a vector unit, and the float one does not.
    VecF32 bits = VecF32::Splat(LoadUnaligned<float>(from));
    asm volatile("" : "+x"(bits.raw));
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

PICOHLO_INLINE void Prefetch(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may point past every array.
  if constexpr (kVectorBytes != 0) __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

// Adds the products of one step along the depth to a tile.
template <typename Kind, bool kRagged, int kRows, int kVectors, typename T>
PICOHLO_INLINE void AddStep(const typename Kind::A* const (&a)[kRows], ptrdiff_t a_offset,
                            const T* b, ptrdiff_t columns, Vec<T> (&sums)[kRows][kVectors]) {
  Vec<T> weights[kVectors];
  PICOHLO_UNROLL
  for (int v = 0; v < kVectors; ++v) weights[v] = LoadColumns<kRagged>(b, v, columns);
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) {
    // NEON has registers for only half the rows' elements, and g++ would load them all first.
    if (kVectorBytes == 16 && r == kTallTile / 2) asm volatile("");
    Vec<T> x;
    if constexpr (!Kind::kDepthwise) x = Broadcast<T>(a[r] + a_offset);
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      if constexpr (Kind::kDepthwise) x = LoadColumns<kRagged>(a[r] + a_offset, v, columns);
      sums[r][v] = Kind::MultiplyAdd(x, weights[v], sums[r][v]);
    }
  }
}

// The same for two steps of SmallQuads.
template <typename Kind, int kRows, int kVectors, typename T>
PICOHLO_INLINE void AddTwoSteps(const int8_t* const (&a)[kRows], ptrdiff_t a_offset, const T* b,
                                Vec<T> (&sums)[kRows][kVectors]) {
  Vec<T> weights[2][kVectors];
  PICOHLO_UNROLL
  for (int v = 0; v < kVectors; ++v) {
    weights[0][v] = LoadColumns<false>(b, v, 0);
    weights[1][v] = LoadColumns<false>(b + kPanelColumns<T>, v, 0);
  }
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) {
    const Vec<T> first = Broadcast<T>(a[r] + a_offset);
    const Vec<T> second = Broadcast<T>(a[r] + a_offset + sizeof(T));
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      sums[r][v] = Kind::MultiplyAddTwo(first, weights[0][v], second, weights[1][v], sums[r][v]);
    }
  }
}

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
    AddStep<Kind, kRagged>(a, a_offset, b + b_offset, columns, sums);
    if constexpr (!Kind::kDepthwise && kVectorBytes != 0) {
      Prefetch(lookahead.address);
      lookahead.address += lookahead.step;
    }
    a_offset += a_stride;
    b_offset += b_stride;
  } while (--remaining != 0);
}

// The elements of `a` that one step takes.
template <typename Kind>
inline constexpr ptrdiff_t kStepElements = sizeof(typename Kind::Sum) / sizeof(typename Kind::A);

// As AddRun() where the depth of `a` is adjacent and `b` is in a packed panel. A core that is
// shared with another thread is limited by the instructions that it issues, and this has a fifth
// fewer.
template <typename Kind, int kRows, int kVectors, typename T>
PICOHLO_INLINE void AddAdjacentRun(const typename Kind::A* const (&a)[kRows], ptrdiff_t a_offset,
                                   const T* b, ptrdiff_t steps, Vec<T> (&sums)[kRows][kVectors],
                                   Lookahead& lookahead) {
  using A = typename Kind::A;
  constexpr ptrdiff_t kPanel = kPanelColumns<T>;
  // NEON's steps are twice as long, and it has no registers to spare.
  constexpr bool kUnrolls = kVectorBytes == 32;
  constexpr int kStepsAtOnce = Kind::kRows == kTallTile ? 1 : 2;
  // In bytes, and hidden below with the other counters, or the compiler would derive more of them.
  ptrdiff_t at = a_offset * ptrdiff_t{sizeof(A)};
  const auto add_step = [&](ptrdiff_t i) PICOHLO_INLINE_LAMBDA {
    const A* rows[kRows];
    PICOHLO_UNROLL
    for (int r = 0; r < kRows; ++r) {
      rows[r] = reinterpret_cast<const A*>(reinterpret_cast<const std::byte*>(a[r]) + at);
    }
    if constexpr (kStepsAtOnce == 2) {
      AddTwoSteps<Kind>(rows, i * kStepElements<Kind>, b + i * kPanel, sums);
    } else {
      AddStep<Kind, false>(rows, i * kStepElements<Kind>, b + i * kPanel, 0, sums);
    }
  };
  const auto advance = [&](ptrdiff_t count) PICOHLO_INLINE_LAMBDA {
    at += count * ptrdiff_t{sizeof(T)};
    b += count * kPanel;
    asm("" : "+r"(at), "+r"(b), "+r"(lookahead.address));
  };
  if constexpr (kUnrolls) {
    for (ptrdiff_t groups = steps >> 2; groups != 0; --groups) {
      PICOHLO_UNROLL
      for (int i = 0; i < 4; i += kStepsAtOnce) add_step(i);
      Prefetch(lookahead.address);
      Prefetch(lookahead.address + 2 * lookahead.step);
      lookahead.address += 4 * lookahead.step;
      advance(4);
    }
    steps &= 3;
  }
  for (; steps != 0; steps -= kStepsAtOnce) {
    add_step(0);
    if constexpr (!kUnrolls && kVectorBytes != 0) {
      Prefetch(lookahead.address);
      lookahead.address += lookahead.step;
    }
    advance(kStepsAtOnce);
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

// These two keep a tile in memory with a panel's columns in each row.
template <typename T, int kRows, int kVectors>
PICOHLO_INLINE void StoreTile(const Vec<T> (&sums)[kRows][kVectors], T* to) {
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) {
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      sums[r][v].Store(to + r * kPanelColumns<T> + v * Vec<T>::kLanes);
    }
  }
}

template <typename T, int kRows, int kVectors>
PICOHLO_INLINE void AddTile(const T* from, Vec<T> (&sums)[kRows][kVectors]) {
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) {
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      sums[r][v] = sums[r][v] + Vec<T>::Load(from + r * kPanelColumns<T> + v * Vec<T>::kLanes);
    }
  }
}

// How many of the remaining rows the next tile takes, such that at most one is wasted in all.
PICOHLO_INLINE int NextTileRows(ptrdiff_t remaining) {
  const bool is_short =
      remaining <= kShortTile || (remaining > kTallTile && remaining <= ptrdiff_t{2} * kShortTile);
  return is_short ? kShortTile : kTallTile;
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_TILE_H_
