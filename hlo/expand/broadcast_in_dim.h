#ifndef PICOHLO_HLO_EXPAND_BROADCAST_IN_DIM_H_
#define PICOHLO_HLO_EXPAND_BROADCAST_IN_DIM_H_

#include "hlo/build/builder.h"

namespace picohlo {

// A broadcast to the bounded `shape` in which, as in StableHLO, a dimension of 1 may stretch.
Instruction* BroadcastInDim(Builder& b, Instruction* x, Shape shape, Dims mapping);

// The same with the dimensions aligned at the last, as in NumPy.
Instruction* BroadcastTrailing(Builder& b, Instruction* x, Shape shape);

}  // namespace picohlo

#endif  // PICOHLO_HLO_EXPAND_BROADCAST_IN_DIM_H_
