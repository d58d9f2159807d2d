#ifndef PICOHLO_PASSES_BATCH_NORM_EXPANSION_H_
#define PICOHLO_PASSES_BATCH_NORM_EXPANSION_H_

#include "hlo/build/builder.h"
#include "passes/pass.h"

namespace picohlo {

// Replaces `batch-norm-inference`, `-training` and `-grad` of static shapes by elementwise ops and
// reductions. Types narrower than f32 are computed in f32 and rounded once.
StatusOr<bool> ExpandBatchNorm(Module& module);

// The value of one such op. `count` is the number of elements of each feature, if that is dynamic.
Instruction* BuildBatchNorm(Builder& b, Instruction* op, Instruction* count = nullptr);

inline constexpr Pass kBatchNormExpansion =
    MakePass<ExpandBatchNorm>("expand-batch-norm", "Writes the batch-norm ops as arithmetic");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_BATCH_NORM_EXPANSION_H_
