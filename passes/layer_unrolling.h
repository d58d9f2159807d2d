#ifndef PICOHLO_PASSES_LAYER_UNROLLING_H_
#define PICOHLO_PASSES_LAYER_UNROLLING_H_

#include "passes/pass.h"

namespace picohlo {

// Unrolls a scan over stacked layers: a loop of up to 256 known trips that multiplies by a slice of
// a constant stack. Each layer's weights are then a view that is packed once, and gets every kernel
// that an unrolled model gets. A stack of caches that the scan slices, updates and stacks again is
// updated where it lies. It changes no result. SimplifyLoops must have sunk the constants.
StatusOr<bool> UnrollLayers(Module& module);

inline constexpr Pass kLayerUnrolling =
    MakePass<UnrollLayers>("unroll-layers", "Unrolls a scan over stacked layers");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_LAYER_UNROLLING_H_
