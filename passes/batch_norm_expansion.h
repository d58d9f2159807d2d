#ifndef PICOHLO_PASSES_BATCH_NORM_EXPANSION_H_
#define PICOHLO_PASSES_BATCH_NORM_EXPANSION_H_

#include "passes/pass.h"

namespace picohlo {

// Replaces `batch-norm-inference`, `-training` and `-grad` of static shapes by elementwise ops and
// reductions. Types narrower than f32 are computed in f32 and rounded once.
StatusOr<bool> ExpandBatchNorm(Module& module);

inline constexpr Pass kBatchNormExpansion =
    MakePass<ExpandBatchNorm>("expand-batch-norm", "Writes the batch-norm ops as arithmetic");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_BATCH_NORM_EXPANSION_H_
