#include "passes/dce.h"

#include "passes/support/dead_code.h"

namespace picohlo {

StatusOr<bool> EliminateDeadCode(Module& module) {
  TempArena temp(module.arena());
  bool* reached = temp.NewArray<bool>(module.computation_id_limit());
  if (reached == nullptr) return temp.status();
  reached[module.entry()->id()] = true;
  bool changed = false;
  for (Computation* computation : module.reversed_computations()) {
    if (!reached[computation->id()]) {
      module.Remove(computation);
      changed = true;
      continue;
    }
    for (Instruction* op : computation->reversed_instructions()) {
      if (IsDead(op)) {
        computation->Remove(op);
        changed = true;
        continue;
      }
      for (const Computation* callee : op->callees()) reached[callee->id()] = true;
    }
  }
  return changed;
}

}  // namespace picohlo
