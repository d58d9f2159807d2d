#include "interp/kernels/transformer/pattern.h"

#include "hlo/match/match.h"

namespace picohlo {

bool ClaimBetween(Lowering& lowering, List<const Instruction*> inputs, const Instruction& last) {
  // Exact GELU has about 70.
  constexpr int kMaxOps = 96;
  InlineVector<const Instruction*, kMaxOps> ops = {&last};
  for (int i = 0; i < ops.size(); ++i) {
    for (Instruction* operand : ops[i]->operands()) {
      if (SplatSource(operand) != nullptr || inputs.Contains(operand) || ops.Contains(operand)) {
        continue;
      }
      if (ops.full()) return false;
      ops.push_back(operand);
    }
  }
  const List<const Instruction*> inner = ops.list().from(1);
  for (const Instruction* op : inner) {
    if (op->is_root() || lowering.IsClaimed(op)) return false;
    for (const Use* use : op->uses()) {
      if (!ops.Contains(use->user())) return false;
    }
  }
  for (const Instruction* op : inner) lowering.Claim(op);
  return true;
}

bool IsUniform(Instruction* value, float& number) {
  const Instruction* source = SplatSource(value);
  if (source == nullptr || source->type() != ElementType::kF32) return false;
  number = static_cast<float>(source->literal().GetDouble());
  return true;
}

}  // namespace picohlo
