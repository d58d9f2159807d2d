#ifndef PICOHLO_PASSES_WEIGHT_FOLDING_H_
#define PICOHLO_PASSES_WEIGHT_FOLDING_H_

#include "passes/pass.h"

namespace picohlo {

// Turns the per-channel constant arithmetic after an f32 or f64 dot or convolution with constant
// weights into `add(multiply(op, broadcast(scale)), broadcast(bias))`, which the kernels apply to
// sums in registers. The weights take no scale, so no product can overflow that did not before.
// This reassociates, so ops stay as they are if they ask for the highest precision, or if folding
// could cancel, overflow or underflow.
// Transposes around any dot or convolution go into its dimension numbers. Run it after
// simplification and constant folding.
StatusOr<bool> FoldWeights(Module& module);

inline constexpr Pass kWeightFolding =
    MakePass<FoldWeights>("fold-weights", "Folds batch norm and transposes into products");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_WEIGHT_FOLDING_H_
