// Raises f32 image layers that each feed only the next to a `layer-group`.
//
// A layer is a two-dimensional convolution with known weights, perhaps as a `fused-contraction`, or
// after the first a `reduce-window`. The group's computation has the views and scaling of their
// weights, and then the layers one after another. The elementwise ops between two layers, such as
// swish, become one `fusion` of the earlier layer and known numbers.
//
// A group says only that the images inside it need never be whole. Lowering knows the kernels and
// the threads, and decides which of the layers to run together.
#ifndef PICOHLO_PASSES_RAISING_LAYER_GROUPS_H_
#define PICOHLO_PASSES_RAISING_LAYER_GROUPS_H_

#include "passes/pass.h"

namespace picohlo {

// Epilogues should have been raised before.
StatusOr<bool> RaiseLayerGroups(Module& module);

inline constexpr Pass kLayerGroupRaising = MakePass<RaiseLayerGroups>(
    "raise-layer-groups", "Groups image layers that may run a band of lines at a time");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAISING_LAYER_GROUPS_H_
