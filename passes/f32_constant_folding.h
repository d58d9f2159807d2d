#ifndef PICOHLO_PASSES_F32_CONSTANT_FOLDING_H_
#define PICOHLO_PASSES_F32_CONSTANT_FOLDING_H_

#include "passes/pass.h"

namespace picohlo {

// FoldConstants() for a firmware, without the reference evaluator. It folds only what a batch norm
// is made of: f32 reshapes, broadcasts, arithmetic and square roots. The values are the same.
StatusOr<bool> FoldF32Constants(Module& module);

inline constexpr Pass kF32ConstantFolding = MakePass<FoldF32Constants>(
    "fold-f32-constants", "Folds f32 arithmetic alone, in far less code");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_F32_CONSTANT_FOLDING_H_
