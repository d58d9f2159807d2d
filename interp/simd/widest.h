#ifndef PICOHLO_INTERP_SIMD_WIDEST_H_
#define PICOHLO_INTERP_SIMD_WIDEST_H_

#include <type_traits>

#include "interp/simd/batch.h"

namespace picohlo::PICOHLO_ISA {

// Long chains of arithmetic work on this type. Without vectors a batch would only be more code.
template <typename T>
using WidestOf = std::conditional_t<kVectorBytes == 0, Vec<T>, Batch<T>>;
using Widest = WidestOf<float>;

template <typename T>
PICOHLO_INLINE WidestOf<T> LoadWidest(const T* from) {
  using V = Vec<T>;
  if constexpr (kVectorBytes == 0) {
    return V::Load(from);
  } else {
    return {V::Load(from), V::Load(from + V::kLanes), V::Load(from + 2 * V::kLanes),
            V::Load(from + 3 * V::kLanes)};
  }
}

template <typename T>
PICOHLO_INLINE void StoreWidest(Vec<T> x, T* to) {
  x.Store(to);
}

template <typename T>
PICOHLO_INLINE void StoreWidest(Batch<T> x, T* to) {
  constexpr int kLanes = Vec<T>::kLanes;
  x.v0.Store(to);
  x.v1.Store(to + kLanes);
  x.v2.Store(to + 2 * kLanes);
  x.v3.Store(to + 3 * kLanes);
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_WIDEST_H_
