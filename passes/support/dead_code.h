#ifndef PICOHLO_PASSES_SUPPORT_DEAD_CODE_H_
#define PICOHLO_PASSES_SUPPORT_DEAD_CODE_H_

#include "hlo/ir/computation.h"

namespace picohlo {

// It can be removed as it stands.
inline bool IsDead(const Instruction* op) {
  return !op->has_uses() && !op->is_root() && !op->Is(Opcode::kParameter) && !op->has_side_effect();
}

// Says whether there were any.
inline bool RemoveDeadInstructions(Computation& computation) {
  const int count = computation.instruction_count();
  for (Instruction* op : computation.reversed_instructions()) {
    if (IsDead(op)) computation.Remove(op);
  }
  return computation.instruction_count() != count;
}

}  // namespace picohlo

#endif  // PICOHLO_PASSES_SUPPORT_DEAD_CODE_H_
