// The vector contract of vec.h for AVX2 with FMA and F16C.
#ifndef PICOHLO_INTERP_SIMD_AVX2_H_
#define PICOHLO_INTERP_SIMD_AVX2_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>

// Each needs those before it.
// clang-format off
#include "interp/simd/private_eigen.h"
#include <Eigen/src/Core/arch/SSE/PacketMath.h>
#include <Eigen/src/Core/arch/AVX/PacketMath.h>
#include "interp/simd/eigen_packets.h"
// clang-format on

#define PICOHLO_SIMD_AVX2 1

namespace picohlo::PICOHLO_ISA {

struct Native : EigenPackets<32> {
  static constexpr Isa kIsa = Isa::kAvx2;
  static constexpr int kVectorRegisters = 16;
  static constexpr bool kUnrollsLoops = true;
  static constexpr bool kBoundsAreIeee = false;

  PICOHLO_INLINE static Raw<float> Sqrt(Raw<float> x) { return _mm256_sqrt_ps(x); }
  PICOHLO_INLINE static Raw<double> Sqrt(Raw<double> x) { return _mm256_sqrt_pd(x); }

  template <int kBytes>
  PICOHLO_INLINE static Raw<float> SwapRuns(Raw<float> x) {
    if constexpr (kBytes == 16) return _mm256_permute2f128_ps(x, x, 1);
    return _mm256_permute_ps(x, kBytes == 8 ? 0x4e : 0xb1);
  }

  template <typename T>
  PICOHLO_INLINE static Raw<T> LoadPartial(const T* from, ptrdiff_t n) {
    const auto wanted =
        Raw<int32_t>{0, 1, 2, 3, 4, 5, 6, 7} < static_cast<int32_t>(n * (sizeof(T) / 4));
    return __builtin_bit_cast(Raw<T>, _mm256_maskload_ps(reinterpret_cast<const float*>(from),
                                                         __builtin_bit_cast(__m256i, wanted)));
  }

  template <typename T>
  PICOHLO_INLINE static void StorePartial(Raw<T> x, T* to, ptrdiff_t n) {
    if (n == kVectorBytes / ptrdiff_t{sizeof(T)}) return Write(to, x);
    // Masked stores are microcoded on AMD, and slower than these three.
    const ptrdiff_t words = n * static_cast<ptrdiff_t>(sizeof(T) / 4);
    auto* at = reinterpret_cast<float*>(to);
    const auto all = __builtin_bit_cast(__m256, x);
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
    if ((words & 1) != 0) Write(at, _mm_cvtss_f32(rest));
  }

  template <typename Stored, typename T>
  PICOHLO_INLINE static Raw<T> LoadAs(const void* from) {
    if constexpr (std::is_same_v<Stored, uint8_t>) {
      return __builtin_bit_cast(Raw<uint32_t>, _mm256_cvtepu8_epi32(_mm_loadu_si64(from)));
    } else if constexpr (std::is_same_v<Stored, uint16_t>) {
      return __builtin_bit_cast(Raw<uint32_t>, _mm256_cvtepu16_epi32(Read<__m128i>(from)));
    } else if constexpr (std::is_same_v<Stored, float> && std::is_same_v<T, double>) {
      return _mm256_cvtps_pd(Read<__m128>(from));
    } else {
      return CompilerVectors::LoadAs<Stored, T>(from);
    }
  }

  template <typename Stored, typename T>
  PICOHLO_INLINE static void StoreAs(void* to, Raw<T> x) {
    if constexpr (sizeof(Stored) > 2) {
      CompilerVectors::StoreAs<Stored, T>(to, x);
    } else {
      const auto words = __builtin_bit_cast(__m256i, x);
      const __m128i halfwords =
          _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
      if constexpr (sizeof(Stored) == 2) return Write(to, halfwords);
      _mm_storeu_si64(to, _mm_packus_epi16(halfwords, halfwords));
    }
  }

  PICOHLO_INLINE static Raw<float> LoadF16(const void* from) {
    return _mm256_cvtph_ps(Read<__m128i>(from));
  }
  PICOHLO_INLINE static void StoreF16(void* to, Raw<float> x) {
    Write(to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
  }
};

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_AVX2_H_
