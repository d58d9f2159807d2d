#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_WIDEST_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_WIDEST_H_

#include <type_traits>

#include "interp/simd/batch.h"

namespace picohlo::PICOHLO_ISA {

// Long chains of f32 arithmetic work on this type. Without vectors a batch would only be more code.
using Widest = std::conditional_t<kVectorBytes == 0, VecF32, Batch<float>>;

template <typename V = Widest>
PICOHLO_INLINE V LoadWidest(const float* from) {
  constexpr int kLanes = VecF32::kLanes;
  if constexpr (V::kLanes == 1) {
    return V::Load(from);
  } else {
    return {VecF32::Load(from), VecF32::Load(from + kLanes), VecF32::Load(from + 2 * kLanes),
            VecF32::Load(from + 3 * kLanes)};
  }
}

PICOHLO_INLINE void StoreWidest(VecF32 x, float* to) { x.Store(to); }

PICOHLO_INLINE void StoreWidest(Batch<float> x, float* to) {
  constexpr int kLanes = VecF32::kLanes;
  x.v0.Store(to);
  x.v1.Store(to + kLanes);
  x.v2.Store(to + 2 * kLanes);
  x.v3.Store(to + 3 * kLanes);
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_WIDEST_H_
