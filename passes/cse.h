#ifndef PICOHLO_PASSES_CSE_H_
#define PICOHLO_PASSES_CSE_H_

#include "passes/pass.h"

namespace picohlo {

// Merges equal instructions of a computation, and makes callers share one of several equal scalar
// computations, such as reducers. Constants that are not tiny are equal only at the same address.
StatusOr<bool> EliminateCommonSubexpressions(Module& module);

inline constexpr Pass kCse = MakePass<EliminateCommonSubexpressions>(
    "cse", "Merges instructions that compute the same value");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_CSE_H_
