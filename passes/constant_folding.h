#ifndef PICOHLO_PASSES_CONSTANT_FOLDING_H_
#define PICOHLO_PASSES_CONSTANT_FOLDING_H_

#include "passes/pass.h"

namespace picohlo {

// Replaces ops on constants by their values, from the reference evaluator. It folds what is tiny,
// and vectors and small arrays that do not grow. It makes no constant of a broadcast or an iota,
// nor of a view, widening or scaling of a weight. Its work is bounded by the size of the module.
StatusOr<bool> FoldConstants(Module& module);

inline constexpr Pass kConstantFolding = MakePass<FoldConstants>(
    "fold-constants", "Computes small values that depend only on constants");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_CONSTANT_FOLDING_H_
