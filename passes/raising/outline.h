// Moves ops into a computation of their own, which is the opposite of inlining.
#ifndef PICOHLO_PASSES_RAISING_OUTLINE_H_
#define PICOHLO_PASSES_RAISING_OUTLINE_H_

#include "hlo/ir/module.h"

namespace picohlo {

// Moves `ops` to a new computation, and gives the op with this opcode that calls it, in the place
// of the last of them. They are listed operands first, have no side effect, and only the last is
// used by others. Their other operands become parameters in the order of use: one for each value,
// or in a `fused-contraction` one for each use.
StatusOr<Instruction*> Outline(Opcode opcode, List<Instruction*> ops);

// Whether calls are already nested so deeply that outlining might pass the verifier's limit.
// Lowering has no such limit, so only a Pass needs to ask.
StatusOr<bool> IsNestedToTheLimit(const Module& module);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAISING_OUTLINE_H_
