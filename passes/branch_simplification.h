#ifndef PICOHLO_PASSES_BRANCH_SIMPLIFICATION_H_
#define PICOHLO_PASSES_BRANCH_SIMPLIFICATION_H_

#include "passes/pass.h"

namespace picohlo {

// Copies the constants, and views of them, that a `conditional` hands to a branch into that branch,
// so that weights are known where they are used. Hands over no element that the branch ignores.
StatusOr<bool> SimplifyBranches(Module& module);

inline constexpr Pass kBranchSimplification = MakePass<SimplifyBranches>(
    "simplify-branches", "Sinks constants into branches, and removes unused operands");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_BRANCH_SIMPLIFICATION_H_
