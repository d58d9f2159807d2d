#include "passes/tuple_simplification.h"

#include "passes/support/rewriter.h"

namespace picohlo {
namespace {

Instruction* TakeElement(Builder& b, Instruction* op) {
  Instruction* tuple = op->operand(0);
  const int64_t index = op->Get(attr::kIndex);
  if (tuple->Is(Opcode::kTuple)) return tuple->operand(index);
  // A barrier for each element lets the unused ones die.
  if (tuple->Is(Opcode::kOptimizationBarrier) && tuple->sharding() == nullptr &&
      tuple->operand(0)->Is(Opcode::kTuple)) {
    return b.Op(Opcode::kOptimizationBarrier, {tuple->operand(0)->operand(index)});
  }
  return tuple->Is(Opcode::kConstant) ? b.Constant(tuple->literal().elements()[index]) : nullptr;
}

// tuple(t[0], ..., t[n - 1]) => t
Instruction* FindRepackedTuple(Instruction* op) {
  Instruction* whole = nullptr;
  for (int i = 0; i < op->operand_count(); ++i) {
    const Instruction* element = op->operand(i);
    if (!element->Is(Opcode::kGetTupleElement) || element->Get(attr::kIndex) != i ||
        (whole != nullptr && element->operand(0) != whole)) {
      return nullptr;
    }
    whole = element->operand(0);
  }
  return whole != nullptr && whole->shape() == op->shape() ? whole : nullptr;
}

Instruction* SimplifyTuple(Builder& b, Instruction* op) {
  if (op->Is(Opcode::kGetTupleElement)) return TakeElement(b, op);
  return op->Is(Opcode::kTuple) && op->sharding() == nullptr ? FindRepackedTuple(op) : nullptr;
}

}  // namespace

StatusOr<bool> SimplifyTuples(Module& module) {
  if (!module.MayHave({Opcode::kGetTupleElement})) return false;
  return ApplyRewrite(module, SimplifyTuple);
}

}  // namespace picohlo
