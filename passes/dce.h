#ifndef PICOHLO_PASSES_DCE_H_
#define PICOHLO_PASSES_DCE_H_

#include "passes/pass.h"

namespace picohlo {

// Removes the instructions that no root or side effect needs, and the computations that the entry
// does not reach. Parameters stay.
StatusOr<bool> EliminateDeadCode(Module& module);

inline constexpr Pass kDce =
    MakePass<EliminateDeadCode>("dce", "Removes unused instructions and computations");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DCE_H_
