#ifndef PICOHLO_PASSES_RAGGED_DOT_EXPANSION_H_
#define PICOHLO_PASSES_RAGGED_DOT_EXPANSION_H_

#include "passes/pass.h"

namespace picohlo {

// Replaces each `ragged-dot` by a `dot` with every group, and a mask. It comes before the padder
// and the partitioner, which do not know the op.
StatusOr<bool> ExpandRaggedDots(Module& module);

inline constexpr Pass kRaggedDotExpansion =
    MakePass<ExpandRaggedDots>("expand-ragged-dot", "Writes ragged-dot as a masked dot");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAGGED_DOT_EXPANSION_H_
