// A port moves lanes between memory and a vector, where an element may be stored narrower.
//
// Each has the types Stored and Lane, and Load and Store for a whole vector. LoadOne fills every
// lane from one element, and StoreOne writes the first lane.
#ifndef PICOHLO_INTERP_KERNELS_TILE_VECTOR_PORTS_H_
#define PICOHLO_INTERP_KERNELS_TILE_VECTOR_PORTS_H_

#include <cstddef>
#include <cstdint>

#include "interp/simd/vec.h"

namespace picohlo::PICOHLO_ISA {

template <typename T>
PICOHLO_INLINE T Read(const std::byte* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
PICOHLO_INLINE void Write(std::byte* to, T value) {
  __builtin_memcpy(to, &value, sizeof(T));
}

// Elements are converted as by static_cast. An integer Lane of an 8- or 16-bit port is uint32_t,
// and holds a value that fits.
template <typename StoredType, typename LaneType = StoredType>
struct Port {
  using Stored = StoredType;
  using Lane = LaneType;
  using V = Vec<Lane>;

  PICOHLO_INLINE static V LoadOne(const std::byte* from) {
    return V::Splat(static_cast<Lane>(Read<Stored>(from)));
  }
  PICOHLO_INLINE static void StoreOne(std::byte* to, V x) {
    Write(to, static_cast<Stored>(x.Lane(0)));
  }

#if defined(PICOHLO_SIMD_NONE)
  PICOHLO_INLINE static V Load(const std::byte* from) { return LoadOne(from); }
  PICOHLO_INLINE static void Store(std::byte* to, V x) { StoreOne(to, x); }
#else
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias.
  typedef Stored Packed __attribute__((vector_size(V::kLanes * sizeof(Stored))));

  PICOHLO_INLINE static V Load(const std::byte* from) {
    Packed packed;
    __builtin_memcpy(&packed, from, sizeof(packed));
    return {__builtin_convertvector(packed, typename V::Raw)};
  }
  PICOHLO_INLINE static void Store(std::byte* to, V x) {
    const Packed packed = __builtin_convertvector(x.raw, Packed);
    __builtin_memcpy(to, &packed, sizeof(packed));
  }
#endif
};

using BytePort = Port<uint8_t, uint32_t>;
using HalfwordPort = Port<uint16_t, uint32_t>;
using F32AsF64Port = Port<float, double>;

// g++ converts these a lane or a half at a time.
#if defined(PICOHLO_SIMD_AVX2)

PICOHLO_INLINE __m128i PackHalfwords(VecU32 x) {
  const auto words = __builtin_bit_cast(__m256i, x.raw);
  return _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
}

template <>
PICOHLO_INLINE VecU32 BytePort::Load(const std::byte* from) {
  return {__builtin_bit_cast(VecU32::Raw, _mm256_cvtepu8_epi32(_mm_loadu_si64(from)))};
}
template <>
PICOHLO_INLINE void BytePort::Store(std::byte* to, VecU32 x) {
  const __m128i halfwords = PackHalfwords(x);
  _mm_storeu_si64(to, _mm_packus_epi16(halfwords, halfwords));
}
template <>
PICOHLO_INLINE VecU32 HalfwordPort::Load(const std::byte* from) {
  return {__builtin_bit_cast(VecU32::Raw, _mm256_cvtepu16_epi32(Read<__m128i>(from)))};
}
template <>
PICOHLO_INLINE void HalfwordPort::Store(std::byte* to, VecU32 x) {
  Write(to, PackHalfwords(x));
}
template <>
PICOHLO_INLINE VecF64 F32AsF64Port::Load(const std::byte* from) {
  return {_mm256_cvtps_pd(Read<__m128>(from))};
}

#elif defined(PICOHLO_SIMD_NEON)

PICOHLO_INLINE uint16x4_t PackHalfwords(VecU32 x) {
  return vmovn_u32(__builtin_bit_cast(uint32x4_t, x.raw));
}

template <>
PICOHLO_INLINE VecU32 BytePort::Load(const std::byte* from) {
  const uint8x8_t bytes = vreinterpret_u8_u32(vdup_n_u32(Read<uint32_t>(from)));
  return {__builtin_bit_cast(VecU32::Raw, vmovl_u16(vget_low_u16(vmovl_u8(bytes))))};
}
template <>
PICOHLO_INLINE void BytePort::Store(std::byte* to, VecU32 x) {
  const uint16x4_t halfwords = PackHalfwords(x);
  Write(to, vget_lane_u32(vreinterpret_u32_u8(vmovn_u16(vcombine_u16(halfwords, halfwords))), 0));
}
template <>
PICOHLO_INLINE VecU32 HalfwordPort::Load(const std::byte* from) {
  return {__builtin_bit_cast(VecU32::Raw, vmovl_u16(Read<uint16x4_t>(from)))};
}
template <>
PICOHLO_INLINE VecF64 F32AsF64Port::Load(const std::byte* from) {
  return VecF64::FromPacket(vcvt_f64_f32(Read<float32x2_t>(from)));
}

#endif

// f16 in memory, f32 in lanes. Storing rounds to nearest even.
struct F16Port {
  using Stored = uint16_t;
  using Lane = float;

  PICOHLO_INLINE static VecF32 LoadOne(const std::byte* from) {
    return VecF32::Splat(static_cast<float>(Read<Eigen::half>(from)));
  }
  PICOHLO_INLINE static void StoreOne(std::byte* to, VecF32 x) {
    Write(to, Eigen::half(x.Lane(0)));
  }

#if defined(PICOHLO_SIMD_AVX2)
  PICOHLO_INLINE static VecF32 Load(const std::byte* from) {
    return {_mm256_cvtph_ps(Read<__m128i>(from))};
  }
  PICOHLO_INLINE static void Store(std::byte* to, VecF32 x) {
    Write(to, _mm256_cvtps_ph(x.raw, _MM_FROUND_TO_NEAREST_INT));
  }
#elif defined(PICOHLO_SIMD_NEON)
  PICOHLO_INLINE static VecF32 Load(const std::byte* from) {
    return VecF32::FromPacket(vcvt_f32_f16(Read<float16x4_t>(from)));
  }
  PICOHLO_INLINE static void Store(std::byte* to, VecF32 x) {
    Write(to, vcvt_f16_f32(x.ToPacket()));
  }
#else
  PICOHLO_INLINE static VecF32 Load(const std::byte* from) { return LoadOne(from); }
  PICOHLO_INLINE static void Store(std::byte* to, VecF32 x) { StoreOne(to, x); }
#endif
};

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_TILE_VECTOR_PORTS_H_
