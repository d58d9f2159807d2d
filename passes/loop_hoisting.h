#ifndef PICOHLO_PASSES_LOOP_HOISTING_H_
#define PICOHLO_PASSES_LOOP_HOISTING_H_

#include "passes/pass.h"

namespace picohlo {

// Computes once, ahead of a `while`, what its body computes from constants and from state that it
// passes along unchanged. Views, scaled weights and ops that make their operands larger stay, since
// they cost little where they are and memory outside.
StatusOr<bool> HoistLoopInvariants(Module& module);

inline constexpr Pass kLoopHoisting = MakePass<HoistLoopInvariants>(
    "hoist", "Moves work that is the same in each iteration out of loops");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_LOOP_HOISTING_H_
