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
  PICOHLO_INLINE static V Load(const std::byte* from) { return V::template LoadAs<Stored>(from); }
  PICOHLO_INLINE static void Store(std::byte* to, V x) { x.template StoreAs<Stored>(to); }
};

using BytePort = Port<uint8_t, uint32_t>;
using HalfwordPort = Port<uint16_t, uint32_t>;
using F32AsF64Port = Port<float, double>;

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
  PICOHLO_INLINE static VecF32 Load(const std::byte* from) { return LoadF16(from); }
  PICOHLO_INLINE static void Store(std::byte* to, VecF32 x) { StoreF16(to, x); }
};

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_TILE_VECTOR_PORTS_H_
