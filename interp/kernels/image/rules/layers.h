// The ops that have kernels of their own here.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_RULES_LAYERS_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_RULES_LAYERS_H_

#include "interp/kernels/image/compute/kernels.h"
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/weights.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// Whether the window is one for an ImageAxis.
bool IsPlainWindow(const WindowDim& window);

bool IsSlidingDepthwise(Lowering& lowering, const Contraction& contraction, const Weights& weights);
Status LowerSlidingDepthwise(Lowering& lowering, const Contraction& contraction,
                             const Weights& weights, const Instruction& last);

// A reduce-window or select-and-scatter whose window spans one or two spatial dimensions.
struct PoolMatch {
  // Of the dimensions: the images, the spatial ones, and the channels.
  DimVector order;
  // All but the addresses and the tasks, for arrays that are dense in that order.
  Pool pool;
};

bool MatchPool(Lowering& lowering, const Instruction& op, PoolMatch& match);
Status LowerPool(Lowering& lowering, const Instruction& op);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_RULES_LAYERS_H_
