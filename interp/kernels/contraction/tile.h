// The register tile of GEMM and convolution.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_TILE_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_TILE_H_

#include <cstddef>
#include <cstdint>

#include "interp/kernels/contraction/microkernels.h"
#include "interp/kernels/contraction/output.h"
#include "interp/kernels/contraction/widths.h"

namespace picohlo::PICOHLO_ISA {

inline constexpr Isa kIsa = Native::kIsa;

template <typename T>
PICOHLO_INLINE Vec<T> FmaInOrder(Vec<T> a, Vec<T> b, Vec<T> sum) {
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

PICOHLO_INLINE VecS32 Int16Dot(VecS32 a, VecS32 b, VecS32 sum) {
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

#if defined(PICOHLO_SIMD_NEON)
asm(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
    ".set .Lnumber_of_v\\n, \\n\n"
    ".endr");

// This is `sdot`, which the assembler refuses in a file for CPUs that may lack it.
PICOHLO_INLINE VecS32 Int8Dot(VecS32 a, VecS32 b, VecS32 sum) {
  asm(".inst 0x4e809400 | (.Lnumber_of_%2 << 16) | (.Lnumber_of_%1 << 5) | .Lnumber_of_%0"
      : "+w"(sum.raw)
      : "w"(a.raw), "w"(b.raw));
  return sum;
}
#elif defined(PICOHLO_SIMD_AVX2)
// A GEMM has no register left for it.
inline constexpr VecS32::Raw kInt16Ones = VecS32::Raw{} + 0x10001;

PICOHLO_INLINE VecS32 Int8Dot(VecS32 a, VecS32 b, VecS32 sum) {
  __m256i products;
  asm volatile("vpmaddubsw %3, %2, %1\n\tvpmaddwd %4, %1, %1\n\tvpaddd %1, %0, %0"
               : "+x"(sum.raw), "=&x"(products)
               : "x"(a.raw), "x"(b.raw), "m"(kInt16Ones));
  return sum;
}

PICOHLO_INLINE VecS32 PairedInt8Dot(VecS32 a0, VecS32 b0, VecS32 a1, VecS32 b1, VecS32 sum) {
  __m256i first;
  __m256i second;
  asm volatile(
      "vpmaddubsw %4, %3, %1\n\tvpmaddubsw %6, %5, %2\n\tvpaddw %2, %1, %1\n\t"
      "vpmaddwd %7, %1, %1\n\tvpaddd %1, %0, %0"
      : "+x"(sum.raw), "=&x"(first), "=&x"(second)
      : "x"(a0.raw), "x"(b0.raw), "x"(a1.raw), "x"(b1.raw), "m"(kInt16Ones));
  return sum;
}
#endif

template <typename T>
inline constexpr ElementType kSumType = std::is_integral_v<T> ? ElementType::kS32
                                        : sizeof(T) == 4      ? ElementType::kF32
                                                              : ElementType::kF64;

// Tiles have two heights. A short one still has enough sums to hide the latency of a multiply-add,
// so a shorter one would be no faster.
inline constexpr int kTallTile = MicrokernelOf(kIsa, TileKind::kDense, ElementType::kF32).mr;
inline constexpr int kShortTile = kTallTile - 2;

// The tile of this instruction set's row in the table of microkernels. T is the type of the sums.
template <typename T, TileKind kTileKind>
struct RegisterTile {
  static constexpr TileKind kKind = kTileKind;
  static constexpr Microkernel kRow = MicrokernelOf(kIsa, kKind, kSumType<T>);
  static constexpr bool kDepthwise = kKind == TileKind::kDepthwise;
  static constexpr int kRows = kRow.mr;
  static constexpr int kVectors = kRow.nr / Vec<T>::kLanes;
  using Sum = T;
  using A =
      std::conditional_t<kRow.a_type == kRow.sum_type, T,
                         std::conditional_t<kRow.a_type == ElementType::kS16, int16_t, int8_t>>;

  static_assert(kRows == kTallTile || kRows == kShortTile, "mr must be one of the two heights");
  static_assert(kVectors * Vec<T>::kLanes == kRow.nr && kPanelColumns<T> % kRow.nr == 0,
                "nr must be whole vectors, and divide a panel");
  static_assert(kRow.kr * sizeof(A) == sizeof(T), "kr elements of `a` must fill a lane");

  PICOHLO_INLINE static Vec<T> MultiplyAdd(Vec<T> a, Vec<T> b, Vec<T> sum) {
    if constexpr (kKind == TileKind::kDense) {
      return FmaInOrder(a, b, sum);
    } else if constexpr (kDepthwise) {
      return Fma(a, b, sum);
    } else if constexpr (kKind == TileKind::kInt16Dot) {
      return Int16Dot(a, b, sum);
    } else {
      return Int8Dot(a, b, sum);
    }
  }
};

template <typename T>
using Dense = RegisterTile<T, TileKind::kDense>;
inline constexpr int kTileVectors = Dense<float>::kVectors;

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

// The same for the two steps of a paired int8 dot.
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
      sums[r][v] = PairedInt8Dot(first, weights[0][v], second, weights[1][v], sums[r][v]);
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
inline constexpr ptrdiff_t kStepElements = Kind::kRow.kr;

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
  constexpr int kStepsAtOnce = Kind::kKind == TileKind::kPairedInt8Dot ? 2 : 1;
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
