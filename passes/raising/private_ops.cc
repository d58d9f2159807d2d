#include "passes/raising/private_ops.h"

#include "hlo/match/match.h"

namespace picohlo::raising {

bool ArePrivateOps(List<Instruction*> inputs, Instruction* last) {
  // A GELU with XLA's expansion of erfc has about 70.
  constexpr int kMaxOps = 96;
  InlineVector<Instruction*, kMaxOps> ops = {last};
  for (int i = 0; i < ops.size(); ++i) {
    if (ops[i]->sharding() != nullptr) return false;
    for (Instruction* operand : ops[i]->operands()) {
      if (!operand->shape().is_static()) return false;
      if (SplatSource(operand) != nullptr || inputs.Contains(operand) || ops.Contains(operand)) {
        continue;
      }
      if (ops.full()) return false;
      ops.push_back(operand);
    }
  }
  for (const Instruction* op : ops.list().from(1)) {
    if (op->is_root()) return false;
    for (const Use* use : op->uses()) {
      if (!ops.Contains(use->user())) return false;
    }
  }
  return last->shape().is_static();
}

}  // namespace picohlo::raising
