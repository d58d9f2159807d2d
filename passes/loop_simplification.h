#ifndef PICOHLO_PASSES_LOOP_SIMPLIFICATION_H_
#define PICOHLO_PASSES_LOOP_SIMPLIFICATION_H_

#include "passes/pass.h"

namespace picohlo {

// Copies the constants, and views of them, that a `while` passes along unchanged into its body and
// condition, so that weights are known where they are used. Removes the elements of the state that
// neither the result, the condition nor a side effect needs.
StatusOr<bool> SimplifyLoops(Module& module);

inline constexpr Pass kLoopSimplification = MakePass<SimplifyLoops>(
    "simplify-loops", "Sinks constants into loops, and removes unused state");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_LOOP_SIMPLIFICATION_H_
