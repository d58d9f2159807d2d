#include "passes/ragged_dot_expansion.h"

#include "hlo/expand/ragged_dot.h"

namespace picohlo {

StatusOr<bool> ExpandRaggedDots(Module& module) {
  if (!module.MayHave({Opcode::kRaggedDot})) return false;
  bool changed = false;
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!op->Is(Opcode::kRaggedDot)) continue;
      Builder b = Builder::Before(op);
      Instruction* value = BuildRaggedDot(b, *op);
      if (!b.ok()) return Prefixed(module.arena(), b.status(), *op, ": ");
      value->set_name(op->name());
      value->set_sharding(op->sharding());
      PICOHLO_RETURN_IF_ERROR(
          value->Set(attr::kFrontendAttributes(op->Get(attr::kFrontendAttributes))));
      op->ReplaceAllUsesWith(value);
      computation->Remove(op);
      changed = true;
    }
  }
  return changed;
}

}  // namespace picohlo
