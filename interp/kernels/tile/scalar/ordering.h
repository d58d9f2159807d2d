#ifndef PICOHLO_INTERP_KERNELS_TILE_SCALAR_ORDERING_H_
#define PICOHLO_INTERP_KERNELS_TILE_SCALAR_ORDERING_H_

#include <cstdint>

#include "hlo/ir/attribute.h"

namespace picohlo::scalar {

// A pred. Neither `less`, `equal` nor `greater` holds for a NaN.
inline uint32_t Holds(Comparison direction, bool less, bool equal, bool greater) {
  switch (direction) {
    case Comparison::kEq:
      return equal;
    case Comparison::kNe:
      return !equal;
    case Comparison::kGe:
      return greater || equal;
    case Comparison::kGt:
      return greater;
    case Comparison::kLe:
      return less || equal;
    default:
      return less;
  }
}

}  // namespace picohlo::scalar

#endif  // PICOHLO_INTERP_KERNELS_TILE_SCALAR_ORDERING_H_
