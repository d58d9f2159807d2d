// The part of the vector contract that Eigen's packet primitives give. The operators are the
// compiler's, since Eigen 3.4 has few for AVX2 integers, and its psqrt is an approximation.
//
// Include it after Eigen's headers for the instruction set.
#ifndef PICOHLO_INTERP_SIMD_EIGEN_PACKETS_H_
#define PICOHLO_INTERP_SIMD_EIGEN_PACKETS_H_

#include <type_traits>

#include "interp/simd/compiler_vectors.h"
#include "interp/simd/private_eigen.h"

namespace picohlo::PICOHLO_ISA {

template <int kBytes>
struct EigenPackets : CompilerVectors<kBytes> {
  // The packet of floats whose lanes are as wide as those of V.
  template <typename V>
  using Packet = typename Eigen::internal::packet_traits<
      std::conditional_t<sizeof(V{}[0]) == 4, float, double>>::type;
  template <typename V>
  PICOHLO_INLINE static Packet<V> ToPacket(V x) {
    return __builtin_bit_cast(Packet<V>, x);
  }

  template <typename V, typename Mask>
  PICOHLO_INLINE static V Select(Mask mask, V on_true, V on_false) {
    return __builtin_bit_cast(
        V, Eigen::internal::pselect(ToPacket(mask), ToPacket(on_true), ToPacket(on_false)));
  }
  template <typename Mask>
  PICOHLO_INLINE static bool Any(Mask mask) {
    using Floats = typename Eigen::internal::packet_traits<float>::type;
    return Eigen::internal::predux_any(__builtin_bit_cast(Floats, mask));
  }

#define PICOHLO_FROM_EIGEN(Function, primitive)                                               \
  template <typename V, typename... Rest>                                                     \
  PICOHLO_INLINE static V Function(V x, Rest... rest) {                                       \
    return __builtin_bit_cast(V, Eigen::internal::primitive(ToPacket(x), ToPacket(rest)...)); \
  }
  PICOHLO_FROM_EIGEN(Fma, pmadd)
  PICOHLO_FROM_EIGEN(AtLeast, pmax)
  PICOHLO_FROM_EIGEN(AtMost, pmin)
  PICOHLO_FROM_EIGEN(Floor, pfloor)
  PICOHLO_FROM_EIGEN(Ceil, pceil)
  PICOHLO_FROM_EIGEN(RoundToEven, print)
#undef PICOHLO_FROM_EIGEN

  template <typename V, int kLanes>
  PICOHLO_INLINE static void Transpose(V (&rows)[kLanes]) {
    using Row = decltype(rows[0].raw);
    Eigen::internal::PacketBlock<Packet<Row>, kLanes> block;
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) block.packet[i] = ToPacket(rows[i].raw);
    Eigen::internal::ptranspose(block);
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) rows[i].raw = __builtin_bit_cast(Row, block.packet[i]);
  }
};

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_EIGEN_PACKETS_H_
