#ifndef PICOHLO_INTERP_KERNELS_UNRANKED_MINIMUM_BROADCAST_H_
#define PICOHLO_INTERP_KERNELS_UNRANKED_MINIMUM_BROADCAST_H_

#include <cstdint>

#include "hlo/base/list.h"

namespace picohlo {

// Shapes that broadcast, at the lowest rank that pairs their elements in the same way: dimensions
// that are 1 in all are dropped, and neighbours in which the same operands stretch are merged.
struct MinimumBroadcast {
  // `result` is what the operands broadcast to.
  MinimumBroadcast(List<Dims> operands, Dims result);

  int rank() const { return extents.size(); }
  bool Stretches(int operand, int dim) const { return (stretched[dim] >> operand & 1) != 0; }

  DimVector extents;
  // For each dimension, a bit for each operand whose size there is 1.
  PerDim<uint32_t> stretched;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_UNRANKED_MINIMUM_BROADCAST_H_
