#ifndef PICOHLO_PASSES_WEIGHT_FOLDING_H_
#define PICOHLO_PASSES_WEIGHT_FOLDING_H_

#include "passes/pass.h"

namespace picohlo {

// Turns an f32 or f64 dot or convolution with constant weights W, and the per-channel constant
// arithmetic after it, into `add(op(x, multiply(W, broadcast(scale))), broadcast(bias))`. This
// reassociates, so ops stay as they are if they ask for the highest precision, or if folding could
// cancel, overflow or underflow. The elements of W are only measured: packing applies the scale.
// Transposes around any dot or convolution go into its dimension numbers. Run it after
// simplification and constant folding.
StatusOr<bool> FoldWeights(Module& module);

inline constexpr Pass kWeightFolding =
    MakePass<FoldWeights>("fold-weights", "Folds batch norm and transposes into weights");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_WEIGHT_FOLDING_H_
