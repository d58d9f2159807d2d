// The ops that have kernels of their own here.
#ifndef PICOHLO_INTERP_LOWER_IMAGE_LAYERS_H_
#define PICOHLO_INTERP_LOWER_IMAGE_LAYERS_H_

#include "interp/kernels/image/kernels.h"
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/weights.h"
#include "interp/lower/lowering.h"

namespace picohlo {

bool IsSlidingDepthwise(const Contraction& contraction, const Weights& weights);
Status LowerSlidingDepthwise(Lowering& lowering, const Contraction& contraction,
                             const Weights& weights);

// A reduce-window or select-and-scatter whose window spans one or two spatial dimensions.
struct PoolMatch {
  // It lists the dimensions of the images, the spatial ones, and the channels.
  DimVector order;
  // It has all but the addresses and the tasks, for arrays that are dense in that order.
  Pool pool;
};

bool MatchPool(Lowering& lowering, const Instruction& op, PoolMatch& match);
// With a `layer`, it describes a reduce-window to its group and adds no step.
Status LowerPool(Lowering& lowering, const Instruction& op, GroupedLayer* layer = nullptr);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_IMAGE_LAYERS_H_
