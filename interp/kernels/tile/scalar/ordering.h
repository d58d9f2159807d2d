#ifndef PICOHLO_INTERP_KERNELS_TILE_SCALAR_ORDERING_H_
#define PICOHLO_INTERP_KERNELS_TILE_SCALAR_ORDERING_H_

#include <cstdint>

#include "interp/kernels/tile/kernels.h"

namespace picohlo::scalar {

// Gives a pred. Neither `less`, `equal` nor `greater` holds for a NaN.
inline uint32_t Holds(Relation relation, bool less, bool equal, bool greater) {
  switch (relation) {
    case Relation::kEq:
      return equal;
    case Relation::kNe:
      return !equal;
    case Relation::kGe:
      return greater || equal;
    case Relation::kGt:
      return greater;
    case Relation::kLe:
      return less || equal;
    default:
      return less;
  }
}

}  // namespace picohlo::scalar

#endif  // PICOHLO_INTERP_KERNELS_TILE_SCALAR_ORDERING_H_
